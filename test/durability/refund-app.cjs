// A small refund service on the built package. Its effects go to a ledger file that toolgate knows nothing of.
require('reflect-metadata');
const { appendFileSync } = require('node:fs');
const { IsIn, IsNumber, IsOptional, IsString } = require('class-validator');
const { postgresStore, sqliteStore, Tool, ToolCtx, ToolRunner, Verdict, Write } = require('toolgate');
const { lastResults, scriptedClaude, toolCall } = require('toolgate/testing');

/** `database` is `{ sqlite: file }` or `{ postgres: url }`. */
function openStore(database) {
  if (database.sqlite) {
    const db = new (require('libsql'))(database.sqlite);
    return { store: sqliteStore(db), close: async () => void db.close() };
  }
  const pool = new (require('pg').Pool)({ connectionString: database.postgres, max: 5 });
  return { store: postgresStore(pool), close: () => pool.end() };
}

/** `reach` is awaited on both sides of each effect. `deploy` picks a version of the code. */
function refundRunner({ store, ledger, leaseMs, deploy = {}, reach = async () => {}, logger }) {
  const claude = scriptedClaude(answer);
  return new ToolRunner({
    name: 'refunds',
    client: claude.client,
    model: 'claude-opus-5-6',
    tools: [refundTools(ledger, deploy, reach)],
    store,
    policy: ({ input }) => verdictOn(input.amount, deploy),
    onApproval:
      deploy.mailbox && ((approval) => appendFileSync(deploy.mailbox, `${JSON.stringify(approval)}\n`)),
    limits: leaseMs ? { leaseMs } : {},
    logger,
  });
}

function verdictOn(amount, { policy, expiresInMs }) {
  if (policy === 'deny') return Verdict.deny('Refunds are closed.');
  if (policy === 'allow' || amount < 10) return Verdict.allow();
  if (amount < 100) return Verdict.confirm({ expiresInMs });
  return Verdict.escalate({ role: 'manager', quorum: amount < 1000 ? 1 : 2, expiresInMs });
}

function refundTools(ledger, deploy, reach) {
  class RefundDto {
    constructor() {
      if (deploy.currency) this.currency = deploy.currency;
    }
  }
  IsString()(RefundDto.prototype, 'order');
  IsNumber()(RefundDto.prototype, 'amount');
  if (deploy.currency)
    Reflect.decorate([IsOptional(), IsString(), IsIn(['EUR', 'USD'])], RefundDto.prototype, 'currency');

  class Refunds {
    terms() {
      return { days: 30 };
    }

    async refund(refund, context) {
      await reach('before the effect');
      appendFileSync(ledger, `${JSON.stringify({ ...refund, key: context.idempotencyKey })}\n`);
      await reach('after the effect');
      return { refunded: refund.amount };
    }
  }
  const decorate = (method, ...decorators) =>
    Reflect.decorate(
      decorators,
      Refunds.prototype,
      method,
      Object.getOwnPropertyDescriptor(Refunds.prototype, method),
    );
  const { description = 'Refunds an order.', version, idempotent } = deploy;
  decorate('terms', Tool({ description: 'Returns the terms of refunds.' }));
  if (!deploy.removed) {
    ToolCtx()(Refunds.prototype, 'refund', 1);
    const write = deploy.unmarked ? [] : [Write({ idempotent })];
    decorate('refund', Tool({ description, version, input: RefundDto }), ...write);
  }
  return new Refunds();
}

/** The user's message is a JSON list of refunds. Claude reads the terms, proposes them all, and repeats their results. */
function answer(request) {
  const results = lastResults(request);
  if (results.length === 0) return toolCall('terms');
  if (results[0].tool === 'refund') return results.map(({ text }) => text).join('\n');
  const asked = request.messages
    .filter(({ role }) => role === 'user')
    .flatMap(({ content }) => (typeof content === 'string' ? [content] : content.map(({ text }) => text)))
    .findLast((text) => text?.startsWith('[{'));
  return JSON.parse(asked).map((refund) => toolCall('refund', refund));
}

module.exports = { openStore, refundRunner };
