import { refuse } from '../api-error';
import type { ScriptedRequest } from '../wire';

const NO_FORCED_TOOL = /(?:opus|sonnet)-5-[56]\b|fable-5-[12]\b|mythos-5-1\b/;

export function checkParameters(request: ScriptedRequest): void {
  for (const name of ['temperature', 'top_p', 'top_k']) {
    if (request[name] != null) refuse(`\`${name}\` is deprecated for this model.`);
  }
  // Each of these belongs elsewhere: in a header, or inside tool_choice.
  for (const name of ['betas', 'disable_parallel_tool_use']) {
    if (name in request) refuse(`${name}: Extra inputs are not permitted`);
  }
  if (request.max_tokens < 0) refuse('max_tokens: Input should be greater than or equal to 0');
  checkToolChoice(request);
}

function checkToolChoice({ tool_choice: choice, tools, model, thinking }: ScriptedRequest): void {
  if (!choice || choice.type === 'auto') return;
  if (choice.type === 'none') {
    if (!('disable_parallel_tool_use' in choice)) return;
    refuse('tool_choice.none.disable_parallel_tool_use: Extra inputs are not permitted');
  }
  if (choice.type !== 'any' && choice.type !== 'tool') {
    refuse("tool_choice.type: Input should be 'auto', 'any', 'tool' or 'none'");
  }
  if (NO_FORCED_TOOL.test(model))
    refuse('tool_choice: type "tool" and "any" are not supported for this model.');
  if (thinking?.type === 'enabled') refuse('Thinking may not be enabled when tool_choice forces tool use.');
  if (!tools?.length) refuse(`tool_choice.${choice.type} may only be specified while providing tools`);
  if (choice.type === 'tool' && !tools.some(({ name }) => name === choice.name)) {
    refuse(`Tool '${choice.name}' not found in provided tools`);
  }
}
