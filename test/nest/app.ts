import {
  Injectable,
  SetMetadata,
  type CanActivate,
  type ExecutionContext,
  type INestApplication,
  type ModuleMetadata,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { Test } from '@nestjs/testing';
import { memoryStore, ToolConfigError, ToolRunner, Verdict, type Actor } from 'toolgate';
import { ToolgateModule, type ToolgateOptions } from 'toolgate/nest';
import { lastResults, scriptedClaude, toolCall } from 'toolgate/testing';

export const description = 'A tool of the test app.';
export const clerk = { id: 'clerk', roles: ['clerk'], tenant: 'acme' };
export const admin = { id: 'admin', roles: ['admin'], tenant: 'acme' };

export const Roles = (...roles: string[]) => SetMetadata('roles', roles);

@Injectable()
export class RolesGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext) {
    const roles = this.reflector.getAllAndOverride('roles', [context.getHandler(), context.getClass()]);
    const { user } = context.switchToHttp().getRequest();
    return !roles || roles.some((role) => user.roles.includes(role));
  }
}

/** The message that makes the Claude of `baseOptions` call a tool. It then says the result. */
export const asking = (tool: string, input: object = {}) => JSON.stringify([tool, input]);

export function baseOptions(): ToolgateOptions {
  const claude = scriptedClaude((request) => {
    const [result] = lastResults(request);
    if (result) return result.text;
    const content: any = request.messages.at(-1)!.content;
    const [tool, input] = JSON.parse(typeof content === 'string' ? content : content.at(-1).text);
    return toolCall(tool, input);
  });
  return {
    name: 'test',
    client: claude.client,
    model: 'claude-opus-5-6',
    store: memoryStore(),
    policy: () => Verdict.allow(),
    worker: false,
  };
}

const open: INestApplication[] = [];
afterEach(async () => {
  for (const app of open.splice(0)) await app.close();
});

/** Starts an app. Without `options`, `metadata` imports ToolgateModule itself. */
export async function boot(
  metadata: ModuleMetadata,
  options: Partial<ToolgateOptions> | null = {},
  beforeInit: (app: INestApplication) => unknown = () => undefined,
) {
  const toolgate = options ? [ToolgateModule.forRoot({ ...baseOptions(), ...options })] : [];
  const module = await Test.createTestingModule({
    ...metadata,
    imports: [...toolgate, ...(metadata.imports ?? [])],
  }).compile();
  const errors: string[] = [];
  const logger = { log() {}, warn() {}, error: (...parts) => void errors.push(parts.join(' ')) };
  const app = module.createNestApplication({ logger, forceCloseConnections: true });
  await beforeInit(app);
  await app.init();
  open.push(app);
  const runner = app.get(ToolRunner);
  const call = async (tool: string, input: object = {}, actor: Actor = clerk) => {
    const run = await runner.run({ input: asking(tool, input), actor });
    return { outcome: run.calls[0].outcome, text: run.text, run };
  };
  return { app, runner, call, errors };
}

export async function problemsOf(starting: Promise<unknown>): Promise<readonly string[]> {
  const error = await starting.then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(ToolConfigError);
  return error.problems;
}

export function signal<T = void>() {
  let resolve!: (value: T) => void;
  const promise = new Promise<T>((done) => (resolve = done));
  return { promise, resolve };
}
