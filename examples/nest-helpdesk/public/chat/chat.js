import { call, readEvents } from './api.js';
import { el, lineOf } from './lines.js';

const POLL_MS = 700;

const [about, lines, trouble, ideas, composer, input] = [
  'about',
  'lines',
  'trouble',
  'ideas',
  'composer',
  'text',
].map((id) => document.getElementById(id));

// The conversation is in the address, so it survives a reload.
let runId = location.hash.slice(1) || undefined;
let streaming = false;
let unsent;
let shown;
let timer;
let offline = false;

function append(line) {
  lines.append(line);
  lines.scrollTop = lines.scrollHeight;
  return line;
}

async function send(text) {
  if (streaming || text.trim() === '') return;
  streaming = true;
  // Sending the same text again after a failure keeps its id, in case it did arrive.
  if (unsent?.text !== text) unsent = { text, requestId: crypto.randomUUID() };
  if (input.value === text) input.value = '';
  trouble.textContent = '';
  shown = undefined;
  const asked = append(el('p', 'user', text));
  let reply;
  try {
    await readEvents(await call('messages', { ...unsent, runId }), (event) => {
      if (event.runId && !runId) history.replaceState(null, '', `#${(runId = event.runId)}`);
      if (event.type === 'failure') throw new Error(event.message);
      if (event.type === 'request') reply = el('p', 'assistant');
      if (event.type === 'discard') reply?.replaceChildren();
      if (event.type === 'text') append(reply).append(event.text);
      if (event.type === 'result') append(lineOf({ kind: 'call', ...event.call }));
    });
    unsent = undefined;
  } catch (error) {
    trouble.textContent = error.message;
    input.value ||= text;
    asked.remove();
  }
  streaming = false;
  await refresh();
}

async function decide(id, decision) {
  await call(`approvals/${id}/${decision}`, {}).catch((error) => (trouble.textContent = error.message));
  await refresh();
}

/** Shows the stored conversation, and watches it while a manager or the worker has it. */
async function refresh() {
  if (!runId || streaming) return;
  let watch = true;
  try {
    const json = await (await call(`runs/${encodeURIComponent(runId)}`)).text();
    const run = JSON.parse(json);
    watch = run.status === 'running' || run.status === 'awaiting_approval';
    if (offline) trouble.textContent = '';
    offline = false;
    if (json !== shown && !streaming) show(run, json);
  } catch (error) {
    if (error.status === 404) return location.replace('/chat/');
    offline = true;
    trouble.textContent = `${error.message} Trying again…`;
  }
  clearTimeout(timer);
  if (watch) timer = setTimeout(() => void refresh(), POLL_MS);
}

function show(run, json) {
  shown = json;
  lines.replaceChildren(...run.lines.map((line) => lineOf(line, decide)));
  if (run.status === 'stopped' || run.status === 'failed') {
    lines.append(el('p', 'warning', `The assistant stopped early (${run.stopReason}).`));
  }
  lines.scrollTop = lines.scrollHeight;
}

composer.addEventListener('submit', (event) => {
  event.preventDefault();
  void send(input.value);
});
for (const idea of ideas.children) idea.addEventListener('click', () => void send(idea.textContent));

const { name, live } = await (await call('session')).json();
about.textContent = `Signed in as ${name}. Claude is ${live ? 'live' : 'scripted: start with --live for the real one'}.`;
await refresh();
