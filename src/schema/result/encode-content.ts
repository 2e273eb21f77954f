import type {
  DocumentBlockParam,
  ImageBlockParam,
  TextBlockParam,
} from '@anthropic-ai/sdk/resources/messages';
import { cutText } from './cut-text';
import type { ContentPart, ToolContent } from './tool-content';

type Block = TextBlockParam | ImageBlockParam | DocumentBlockParam;

// In base64 characters. A request holds 32 MB in all.
const MAX_IMAGE = 5 * 2 ** 20;
const MAX_MEDIA = 20 * 2 ** 20;
const MAX_FILES = 100;
const MEDIA_TYPES = {
  image: ['image/jpeg', 'image/png', 'image/gif', 'image/webp'],
  document: ['application/pdf'],
};

/**
 * Copies of the blocks, with their text cut to `maxChars` in all.
 * A block that the API is known to refuse would end the conversation for good, so a notice takes its place.
 */
export function encodeContent({ parts }: ToolContent, maxChars: number): Block[] {
  let chars = maxChars;
  let media = MAX_MEDIA;
  let files = MAX_FILES;
  const spend = (text: string): string => {
    const kept = cutText(text, chars);
    chars -= text.length;
    return kept;
  };
  const say = (text: string): Block[] =>
    chars >= 0 && /\S/.test(text) ? [{ type: 'text', text: spend(text) }] : [];
  const leaveOut = (why: string): Block[] => say(`[A part of the result was left out: ${why}.]`);

  const encode = (part: ContentPart): Block[] => {
    if (typeof part === 'string') return say(part);
    if (part?.type === 'text' && typeof part.text === 'string') return say(part.text);
    if ((part?.type !== 'image' && part?.type !== 'document') || !part.source) {
      return leaveOut('it is not text, an image or a document');
    }
    if (files-- <= 0) return leaveOut(`a result holds ${MAX_FILES} images and documents`);
    // A cache mark in the history would use up the request's four.
    const { cache_control: _mark, source, ...rest } = part;
    const block = (kept: object): Block[] => [{ ...wellFormed(rest), source: kept } as Block];
    switch (source.type) {
      case 'base64': {
        const { data, media_type } = source;
        if (!MEDIA_TYPES[part.type].includes(media_type))
          return leaveOut(`its media type must be ${MEDIA_TYPES[part.type].join(' or ')}`);
        if (typeof data !== 'string' || data === '') return leaveOut('its data must be base64 text');
        if (data.length > Math.min(media, part.type === 'image' ? MAX_IMAGE : media))
          return leaveOut(`the ${part.type} is too large`);
        if (/[^A-Za-z0-9+/=\r\n]/.test(data)) return leaveOut('its data must be base64 text');
        media -= data.length;
        return block({ type: 'base64', media_type, data: data.replace(/[\r\n]/g, '') });
      }
      case 'text':
        if (part.type !== 'document' || typeof source.data !== 'string' || !/\S/.test(source.data))
          return leaveOut('it holds no text');
        return chars < 0 ? [] : block({ type: 'text', media_type: 'text/plain', data: spend(source.data) });
      case 'content': {
        const content = [source.content].flat().flatMap(encode);
        return content.length === 0 ? [] : block({ type: 'content', content });
      }
      case 'url':
      case 'file':
        return block(wellFormed(source));
      default:
        return leaveOut('its source is of an unknown type');
    }
  };
  return [parts].flat().flatMap(encode);
}

function wellFormed(value: object): object {
  return JSON.parse(
    JSON.stringify(value, (_key, field: unknown) =>
      typeof field === 'string' ? field.toWellFormed() : field,
    ),
  );
}
