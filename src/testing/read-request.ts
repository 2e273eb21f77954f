import { refuse, Refusal } from './api-error';
import { isRecord, type ScriptedRequest } from './wire';

const MAX_BYTES = 32_000_000;
const VERTEX_PATH = /\/models\/([^/:]+):(?:streamRawPredict|rawPredict)$/;

/** The body of a Messages request, or the refusal that the API gives before it looks at any field. */
export async function readRequest(http: Request): Promise<{ sent: ScriptedRequest; chars: number }> {
  const { pathname } = new URL(http.url);
  const modelInPath = VERTEX_PATH.exec(pathname)?.[1];
  if (http.method !== 'POST' || !(modelInPath || pathname.endsWith('/v1/messages'))) {
    throw new Refusal(404, `Only POST /v1/messages is scripted, not ${http.method} ${pathname}`);
  }
  const text = await http.text();
  if (Buffer.byteLength(text) > MAX_BYTES) throw new Refusal(413);
  const body = parse(text);
  if (!isRecord(body)) refuse('The request body must be a JSON object');
  return {
    sent: (modelInPath ? { model: modelInPath, ...body } : body) as ScriptedRequest,
    chars: text.length,
  };
}

function parse(text: string): unknown {
  try {
    // Half a surrogate pair can travel only as an escape, and a reviver is slow.
    return JSON.parse(text, /\\ud[89a-f]/i.test(text) ? wellFormed : undefined);
  } catch (error) {
    refuse(`The request body is not valid JSON: ${(error as Error).message}`);
  }
}

function wellFormed(key: string, value: unknown): unknown {
  if (key.isWellFormed() && (typeof value !== 'string' || value.isWellFormed())) return value;
  throw new SyntaxError(`lone surrogate in string, at the key ${JSON.stringify(key)}`);
}
