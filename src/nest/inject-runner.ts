import { nest } from './nest-parts';

/**
 * The injection token of a named runner.
 *
 * @example
 * const billing = app.get<ToolRunner>(getRunnerToken('billing'));
 */
export function getRunnerToken(name: string): string {
  return `ToolRunner(${name})`;
}

/**
 * Injects one of several runners by its name.
 *
 * @example
 * constructor(@InjectRunner('billing') private readonly runner: ToolRunner) {}
 */
export function InjectRunner(name: string): PropertyDecorator & ParameterDecorator {
  return nest.common.Inject(getRunnerToken(name));
}
