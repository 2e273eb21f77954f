import type {
  DocumentBlockParam,
  ImageBlockParam,
  TextBlockParam,
} from '@anthropic-ai/sdk/resources/messages';

export type ContentPart = string | TextBlockParam | ImageBlockParam | DocumentBlockParam;

/**
 * Return one from a tool to show Claude images or documents. Any other return value is sent as data, whatever it looks like.
 *
 * @example
 * return new ToolContent([
 *   'The signed delivery note:',
 *   { type: 'image', source: { type: 'base64', media_type: 'image/png', data: scan.toString('base64') } },
 * ]);
 */
export class ToolContent {
  constructor(readonly parts: readonly ContentPart[]) {}
}
