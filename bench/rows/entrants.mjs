export const TOOLGATE = 'toolgate';
export const TOOLGATE_THREADS = 'toolgate, threads';
export const SDK = 'SDK runner';
export const SDK_THREADS = 'SDK runner, threads';

export const STREAMED = {
  [SDK]: { runner: 'sdk-runner' },
  [SDK_THREADS]: { runner: 'sdk-runner', threads: true },
  'Vercel ai': { runner: 'vercel-ai' },
  LangChain: { runner: 'langchain' },
  'OpenAI Agents': { runner: 'openai-agents' },
};

export const OURS = { [TOOLGATE]: { runner: 'toolgate' } };
export const OURS_THREADED = { [TOOLGATE_THREADS]: { runner: 'toolgate', threads: true } };
export const OURS_STORED = { 'toolgate, memoryStore': { runner: 'toolgate', stored: true } };
export const OURS_WATCHED = {
  'toolgate, subclassed client': { runner: 'toolgate', subclassed: true },
  'toolgate, client with middleware': { runner: 'toolgate', middleware: true },
};
export const FLOOR = { Floor: { runner: 'floor' } };
export const FLOOR_THREADED = { 'Floor, threads': { runner: 'floor', threads: true } };

/** The same entrants with other settings, under longer labels. */
export function variants(entrants, suffix, settings) {
  return Object.fromEntries(
    Object.entries(entrants).map(([label, params]) => [`${label}, ${suffix}`, { ...params, ...settings }]),
  );
}

export function only(entrants, ...labels) {
  return Object.fromEntries(labels.map((label) => [label, entrants[label]]));
}

export const UNSTREAMED = variants(STREAMED, 'unstreamed', { stream: false });
