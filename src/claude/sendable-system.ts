import type { SystemPrompt } from '../domain/message';
import { sendable } from './blocks';
import { wireCopy } from './well-formed';

/** A copy that the API accepts. Undefined when nothing but white space is left. */
export function sendableSystem(system: SystemPrompt | undefined): SystemPrompt | undefined {
  if (typeof system === 'string') return system.trim() === '' ? undefined : system.toWellFormed();
  const blocks = sendable(wireCopy(system ?? [])) as Exclude<SystemPrompt, string>;
  return blocks.length > 0 ? blocks : undefined;
}
