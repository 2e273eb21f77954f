import { memoryStore, ToolRunner } from 'toolgate';
import { Service } from 'typedi';
import { ACTOR, baseOptions, serviceOf } from '../work/toolgate-options.mjs';

/** With its defaults: typedi, prompt caching, no threads and no store. */
export function create(settings) {
  const { threads = false, stored } = settings;
  const runner = runnerOf(settings, { threads, ...(stored && { name: 'bench', store: memoryStore() }) });
  return conversingWith(runner, stored ? ACTOR : undefined);
}

export function runnerOf(settings, options) {
  const Purchasing = serviceOf(settings.tools);
  Service()(Purchasing);
  return new ToolRunner({ ...baseOptions(settings), tools: [Purchasing], ...options });
}

export function conversingWith(runner, actor) {
  return async (input, onText) => {
    const onEvent = (event) => event.type === 'text' && onText(event.text);
    return (await runner.run({ input, actor, onEvent })).text;
  };
}
