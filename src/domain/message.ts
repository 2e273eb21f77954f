import type * as Sdk from '@anthropic-ai/sdk/resources/messages';

/**
 * One message of a conversation, as the Messages API takes it.
 *
 * @example
 * const history: Message[] = [...run.messages, { role: 'user', content: 'And the next order?' }];
 */
export type Message = Sdk.MessageParam;
export type ContentBlock = Sdk.ContentBlockParam;
export type ToolUse = Sdk.ToolUseBlockParam;
export type ResultContent = NonNullable<Sdk.ToolResultBlockParam['content']>;
export type SystemPrompt = string | Sdk.TextBlockParam[];

/**
 * A tool as it is sent: one of yours, or one of Anthropic's server tools.
 *
 * @example
 * const definitions: ToolDefinition[] = runner.definitions(actor);
 */
export type ToolDefinition = Sdk.ToolUnion;
