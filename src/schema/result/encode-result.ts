import type { Class } from '../../domain/class';
import type { ResultContent } from '../../domain/message';
import { cutText } from './cut-text';
import { encodeContent } from './encode-content';
import { Projection } from './projection';
import { ToolContent } from './tool-content';

const NO_VALUE = 'Done. The tool returned no value.';

/** What the model sees of a return value: text as it is, content blocks as blocks, and anything else as JSON. */
export function encodeResult(result: unknown, maxChars: number, expose?: Class): ResultContent {
  if (result instanceof ToolContent) {
    const blocks = encodeContent(result, maxChars);
    return blocks.length > 0 ? blocks : NO_VALUE;
  }
  if (typeof result === 'string') {
    // The API refuses blank text, so that is quoted.
    const text = cutText(result, maxChars);
    if (/\S/.test(text)) return text;
  }
  const data = new Projection(maxChars).of(result, expose && { declared: expose, exposedOnly: true });
  return data === undefined ? NO_VALUE : cutText(JSON.stringify(data), maxChars);
}
