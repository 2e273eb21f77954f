import { pathToFileURL } from 'node:url';
import Database from 'libsql';

export interface OrderLine {
  sku: string;
  item: string;
  ordered: number;
  received: number;
  unitPriceCents: number;
  /** How many of the missing units have been claimed. */
  claimed: number;
}

export interface Order {
  orderId: string;
  supplier: string;
  /** Null until the delivery has come. */
  deliveredOn: string | null;
  lines: OrderLine[];
}

export interface Claim {
  claimId: number;
  orderId: string;
  sku: string;
  quantity: number;
  amountCents: number;
}

const CLAIM = 'id as claimId, order_id as orderId, sku, quantity, amount_cents as amountCents';

/** The ERP through a connection that SQLite itself keeps from writing. */
export class ErpReader {
  readonly db: Database.Database;

  constructor(file: string) {
    this.db = new Database(`${pathToFileURL(file).href}?mode=ro`, { timeout: 5000 });
  }

  order(orderId: string): Order | undefined {
    const [order] = this.db
      .prepare('select id as orderId, supplier, delivered_on as deliveredOn from orders where id = ?')
      .all(orderId) as Omit<Order, 'lines'>[];
    const lines = this.db
      .prepare(
        `select sku, item, ordered, received, unit_price_cents as unitPriceCents, claimed
         from line_status where order_id = ? order by sku`,
      )
      .all(orderId) as OrderLine[];
    return order && { ...order, lines };
  }

  claims(): Claim[] {
    return this.db.prepare(`select ${CLAIM} from claims order by id`).all() as Claim[];
  }
}

/** The one writable connection. */
export class ErpWriter {
  private readonly db: Database.Database;

  constructor(file: string) {
    this.db = new Database(file, { timeout: 5000 });
  }

  /** Undefined if that many units are not missing, or are claimed already. The same key gives the same claim. */
  fileClaim(
    claim: { orderId: string; sku: string; quantity: number; reason: string },
    by: string,
    key: string,
  ): Claim | undefined {
    const { orderId, sku, quantity, reason } = claim;
    this.db
      .prepare(
        `insert into claims (order_id, sku, quantity, amount_cents, reason, filed_by, idempotency_key)
         select order_id, sku, :quantity, :quantity * unit_price_cents, :reason, :by, :key
         from line_status join orders on orders.id = order_id
         where order_id = :orderId and sku = :sku and delivered_on is not null and :quantity <= ordered - received - claimed
         on conflict (idempotency_key) do nothing`,
      )
      .run({ orderId, sku, quantity, reason, by, key });
    return this.db.prepare(`select ${CLAIM} from claims where idempotency_key = ?`).all(key)[0] as
      Claim | undefined;
  }
}
