import type { ContentBlock, Message } from '../domain/message';
import { blocksOf } from './blocks';
import { NOT_RUN } from './opening-messages';

/** The web server tools whose results are in a reply. */
export function untrustedInReply(content: readonly ContentBlock[]): string[] {
  const names: string[] = [];
  for (const block of content) {
    // The call counts too: when code made it, the page's text can come back as that code's output.
    const name = block.type === 'server_tool_use' ? block.name : WEB_RESULTS.get(block.type);
    if (name?.startsWith('web_') && !names.includes(name)) names.push(name);
  }
  return names;
}

const WEB_RESULTS = new Map([
  ['web_search_tool_result', 'web_search'],
  ['web_fetch_tool_result', 'web_fetch'],
]);

/** The tools whose results are in a caller's messages. Nobody can tell where such a result's text came from. */
export function untrustedInSupplied(messages: readonly Message[]): string[] {
  const toolOf = new Map<string, string>();
  const names = new Set<string>();
  for (const message of messages) {
    for (const block of blocksOf(message)) {
      if ('id' in block && 'name' in block) toolOf.set(block.id, block.name);
      else if (block.type === 'search_result') names.add(block.type);
      else if ('tool_use_id' in block && block.content !== NOT_RUN) {
        names.add(toolOf.get(block.tool_use_id) ?? WEB_RESULTS.get(block.type) ?? block.type);
      }
    }
  }
  return [...names];
}
