import { substance } from './substance';
import { innerBlocks, isRecord } from './wire';

const CHARS_PER_TOKEN = 4;
const MEDIA_TOKENS = 1600;

/** An estimate for one block or tool definition. Ids and signatures are left out, so equal conversations cost the same. */
export function tokensIn(part: Record<string, unknown>): number {
  switch (part.type) {
    case 'text':
      return tokensInText(part.text as string);
    case 'thinking':
    case 'redacted_thinking':
      return tokensInText((part.thinking ?? '') as string);
    case 'tool_use':
    case 'server_tool_use':
      return tokensInText(JSON.stringify([part.name, part.input]));
    case 'tool_result':
      return innerBlocks(part).reduce((sum, block) => sum + tokensIn(block), 0);
    default:
      return isMedia(part) ? MEDIA_TOKENS : tokensInText(JSON.stringify(substance(part)));
  }
}

function isMedia({ source }: Record<string, unknown>): boolean {
  return isRecord(source) && source.type !== 'text' && source.type !== 'content';
}

function tokensInText(text: string): number {
  return Math.ceil(text.length / CHARS_PER_TOKEN);
}
