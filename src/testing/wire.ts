/**
 * A content block as it travels, of any type.
 *
 * @example
 * const block: ScriptedBlock = { type: 'text', text: 'Let me look that up.' };
 */
export interface ScriptedBlock {
  type: string;
  [field: string]: unknown;
}

export interface WireMessage {
  role: string;
  content: string | ScriptedBlock[];
}

export interface WireTool {
  name: string;
  type?: string | null;
  description?: string;
  input_schema?: Record<string, unknown>;
  strict?: boolean;
  [field: string]: unknown;
}

/**
 * The JSON body of a Messages request.
 *
 * @example
 * const claude = scriptedClaude((request: ScriptedRequest) => `I have ${request.tools?.length} tools.`);
 */
export interface ScriptedRequest {
  model: string;
  max_tokens: number;
  messages: WireMessage[];
  system?: string | ScriptedBlock[];
  tools?: WireTool[];
  tool_choice?: { type: string; name?: string; disable_parallel_tool_use?: boolean };
  output_config?: {
    format?: { type: string; schema: Record<string, unknown> } | null;
    effort?: string | null;
  };
  thinking?: { type: string; [field: string]: unknown };
  thread?: { type: string; previous_message_id?: string } | null;
  stream?: boolean;
  [field: string]: unknown;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** To the API, a string is short for one text block. */
export function blocksOf(content: unknown): ScriptedBlock[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? (content as ScriptedBlock[]) : [];
}

export function isThinking(block: ScriptedBlock): boolean {
  return block.type === 'thinking' || block.type === 'redacted_thinking';
}

export function isBlank(block: ScriptedBlock): boolean {
  return block.type === 'text' && (block.text as string).trim() === '';
}

export function isServerCall(block: ScriptedBlock): boolean {
  return block.type === 'server_tool_use' || block.type === 'mcp_tool_use';
}

export function isServerResult(block: ScriptedBlock): boolean {
  return block.type.endsWith('_tool_result');
}

/** The blocks that a tool result or a search result holds. */
export function innerBlocks(block: Record<string, unknown>): ScriptedBlock[] {
  return block.type === 'tool_result' || block.type === 'search_result' ? blocksOf(block.content) : [];
}
