import type { ToolDefinition } from '../domain/message';
import type { CatalogTool } from './catalog-tool';

/** One of Anthropic's own tools that reads and computes at Anthropic, and so needs no gate. */
export type ServerTool = Extract<
  ToolDefinition,
  { type: `${'web_search' | 'web_fetch' | 'code_execution' | 'tool_search_tool'}_${string}` }
>;

// The date is left open, so that a newer version of a known tool works. The first group is the name that the API demands.
const SERVER_TOOL = /^(web_search|web_fetch|code_execution|tool_search_tool_(?:bm25|regex))(?:_\d{8})?$/;

const SEARCH_TOOL: ServerTool = Object.freeze({
  type: 'tool_search_tool_bm25_20251119',
  name: 'tool_search_tool_bm25',
});

/** The server tools, and a search tool if anything is deferred and none of them can find it. */
export function withSearch(
  serverTools: readonly ServerTool[],
  tools: readonly CatalogTool[],
): readonly ServerTool[] {
  const defers = tools.some((tool) => tool.deferred) || serverTools.some((tool) => tool.defer_loading);
  return defers && !serverTools.some(isSearchTool) ? [...serverTools, SEARCH_TOOL] : serverTools;
}

function isSearchTool(tool: ServerTool): boolean {
  return tool.name.startsWith('tool_search_tool_');
}

/** Why a plain object in `tools` can't be offered, with the fix. */
export function serverToolProblem(tool: Record<string, unknown>): string | undefined {
  const { type } = tool;
  if (typeof type !== 'string' || type === 'custom' || type === 'function') {
    return 'is a plain object, which nothing would handle. Write the tool as a @Tool method, and pass its class or an instance.';
  }
  if (type.startsWith('mcp')) {
    return `("${type}") would act on outside systems past the gate. Call that server from a @Tool method instead.`;
  }
  const name = SERVER_TOOL.exec(type)?.[1];
  if (!name) {
    return `("${type}") is not one of the server tools that toolgate offers: web search, web fetch, code execution and tool search. Write it as a @Tool method, so that its calls are handled and gated.`;
  }
  if (tool.name !== name) return `("${type}") must have name: '${name}'.`;
  if (tool.defer_loading && isSearchTool(tool as unknown as ServerTool)) {
    return 'is the search tool, which finds deferred tools and is never deferred itself. Remove its defer_loading.';
  }
  if (tool.defer_loading && tool.cache_control)
    return `("${type}") can't have both defer_loading and cache_control. Remove one.`;
  return undefined;
}
