import type { Actor } from '../domain/actor';
import type { Approval } from '../domain/approval';
import { RunAccessError, RunConflictError } from '../domain/errors';
import type { Page } from '../domain/page';
import { optionalText, paged, requiredText } from './parameters';
import { presentApproval, presentUnknown } from './present';
import type { Params } from './read-body';
import { Refusal } from './refusal';
import type { ApprovalView, SessionView, UnknownView } from './views';
import type { Visit } from './visit';

export interface Endpoint {
  readonly method: 'GET' | 'POST';
  readonly answer: (visit: Visit, parameters: Params) => Promise<object>;
}

export const ENDPOINTS: ReadonlyMap<string, Endpoint> = new Map([
  ['/api/session', { method: 'GET', answer: session }],
  ['/api/approvals', { method: 'GET', answer: listApprovals }],
  ['/api/approval', { method: 'GET', answer: showApproval }],
  ['/api/approve', { method: 'POST', answer: approve }],
  ['/api/reject', { method: 'POST', answer: reject }],
  ['/api/unknown-outcomes', { method: 'GET', answer: listUnknown }],
  ['/api/settle', { method: 'POST', answer: settle }],
]);

async function session(visit: Visit): Promise<SessionView> {
  return { viewer: await visit.person(visit.actor), isOperator: (await visit.operatorScope()) !== undefined };
}

async function listApprovals(visit: Visit, parameters: Params): Promise<Page<ApprovalView>> {
  const { view = 'open' } = parameters;
  if (view !== 'open' && view !== 'past') throw new Refusal(400, '`view` must be open or past.');
  const page = await paged(parameters, (paging) =>
    visit.runner.approvals({ by: visit.actor, view, ...paging }),
  );
  return { ...page, items: await Promise.all(page.items.map((item) => presentApproval(item, visit))) };
}

async function showApproval(visit: Visit, parameters: Params): Promise<{ approval: ApprovalView }> {
  const approval = await visit.runner
    .approval(requiredText(parameters, 'id'), { by: visit.actor })
    .catch(refuseIfNotTheirs);
  return { approval: await presentApproval(approval, visit) };
}

function approve(visit: Visit, parameters: Params): Promise<object> {
  return decide(visit, parameters, (id) => visit.runner.approve(id, { by: visit.actor }));
}

function reject(visit: Visit, parameters: Params): Promise<object> {
  const reason = requiredText(parameters, 'reason');
  return decide(visit, parameters, (id) => visit.runner.reject(id, { by: visit.actor, reason }));
}

async function decide(
  visit: Visit,
  parameters: Params,
  record: (id: string) => Promise<Approval>,
): Promise<{ approval: ApprovalView }> {
  const approval = await record(requiredText(parameters, 'id')).catch(async (error: unknown) => {
    if (!(error instanceof RunConflictError)) return refuseIfNotTheirs(error);
    throw new Refusal(409, 'This answer was not recorded.', await showApproval(visit, parameters));
  });
  return { approval: await presentApproval(approval, visit) };
}

async function listUnknown(visit: Visit, parameters: Params): Promise<Page<UnknownView>> {
  const scope = await scopeOf(visit);
  const page = await paged(parameters, (paging) =>
    visit.runner.admin.unknownOutcomes({ ...scope, ...paging }),
  );
  return { ...page, items: await Promise.all(page.items.map((item) => presentUnknown(item, visit))) };
}

async function settle(visit: Visit, parameters: Params): Promise<{ happened: boolean }> {
  const scope = await scopeOf(visit);
  const { happened } = parameters;
  if (typeof happened !== 'boolean') throw new Refusal(400, '`happened` must be true or false.');
  await visit.runner.admin
    .reconcile(requiredText(parameters, 'runId'), requiredText(parameters, 'callId'), {
      ...scope,
      by: visit.actor,
      happened,
      result: optionalText(parameters, 'note'),
    })
    .catch((error: unknown) => {
      if (!(error instanceof RunConflictError)) refuseIfNotTheirs(error);
      throw new Refusal(409, 'This is no longer unknown, so your answer was not recorded.');
    });
  return { happened };
}

async function scopeOf(visit: Visit): Promise<{ tenantOf?: Actor }> {
  const scope = await visit.operatorScope();
  if (!scope) throw new Refusal(403, 'Only operators can see and settle unknown outcomes.');
  return scope;
}

function refuseIfNotTheirs(error: unknown): never {
  throw error instanceof RunAccessError
    ? new Refusal(404, 'This request no longer exists, or is not yours to decide.')
    : error;
}
