import type { ScriptedBlock } from './wire';

/**
 * A block in which Claude calls a tool. Without an `id`, it gets a new one each time that it is sent.
 *
 * @example
 * scriptedClaude([toolCall('erp_get_order', { orderId: '4500012345' }), 'It has arrived.']);
 */
export function toolCall(name: string, input: unknown = {}, id?: string): ScriptedBlock {
  return { type: 'tool_use', ...(id === undefined ? {} : { id }), name, input };
}
