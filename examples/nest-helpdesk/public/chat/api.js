/** A GET, or with a body a POST. What it throws has a message for the person, and the status if there was one. */
export async function call(path, body) {
  const init = body && {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const response = await fetch(`/chat/api/${path}`, init).catch(() => {
    throw new Error('The server can’t be reached.');
  });
  if (response.status === 401) location.assign('/');
  if (response.ok) return response;
  const { message } = await response.json();
  throw Object.assign(new Error([message].flat().join(' ')), { status: response.status });
}

/** The events of a streamed answer. EventSource can't post. */
export async function readEvents(response, onEvent) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split('\n');
    rest = lines.pop();
    for (const line of lines) if (line.startsWith('data: ')) onEvent(JSON.parse(line.slice(6)));
  }
}
