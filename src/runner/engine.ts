import { buildCatalog } from '../catalog/build-catalog';
import { typediResolver } from '../catalog/typedi-resolver';
import type { Claude } from '../claude/claude';
import { connectClaude } from '../claude/connect-claude';
import { sendableSystem } from '../claude/sendable-system';
import { ToolConfigError } from '../domain/errors';
import type { Gate } from '../gate/gate';
import type { JournalHome } from '../gate/journal';
import { traceApprovals } from '../gate/spans';
import { checkGate, limitsOf, usableOptions } from './check-options';
import { DueRuns } from './due-runs';
import type { Limits, ToolRunnerOptions } from './options';
import { Setups } from './setups';
import { steadyLogger } from './steady-logger';

/** A runner's parts, built and checked. */
export interface Engine extends Gate, JournalHome {
  readonly limits: Limits;
  readonly model: string;
  readonly claude: Claude;
  readonly setups: Setups;
  readonly dueRuns: DueRuns;
  readonly onApproval: ToolRunnerOptions['onApproval'];
}

export function buildEngine(given: ToolRunnerOptions): Engine {
  const problems: string[] = [];
  const options = usableOptions(given, problems);
  const { name = '', model, store, policy, mapError, onApproval, tools, strict, validation } = options;
  const { resolver = typediResolver() } = options;
  const logger = steadyLogger(options.logger ?? console);
  const limits = limitsOf(options.limits, problems);
  const catalog = buildCatalog({ tools, resolver, strict, validation, logger }, problems);
  const claude = connectClaude(options, [...catalog.tools.keys()], problems);
  checkGate(given, catalog, resolver, problems);
  if (problems.length > 0) throw new ToolConfigError(problems);

  const dueRuns = new DueRuns(store, logger);
  return {
    name,
    model,
    store,
    policy,
    mapError,
    onApproval,
    logger,
    resolver,
    limits,
    catalog,
    claude,
    dueRuns,
    announces: onApproval !== undefined,
    leaseMs: limits.leaseMs,
    setups: new Setups(catalog, sendableSystem(options.system), store),
    appended({ state, isDue }, events) {
      traceApprovals(state, events);
      dueRuns.note(state.id, isDue);
    },
  };
}
