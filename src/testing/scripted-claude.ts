import type { Anthropic } from '@anthropic-ai/sdk';
import { ApiError } from './api-error';
import { eventStream } from './event-stream';
import { isolatedClient } from './isolated-client';
import { loopbackServer, type LoopbackServer } from './loopback-server';
import { replyEvents } from './reply-events';
import { replyMessage } from './reply-message';
import { Script } from './script';
import type { ScriptedStep, StepFunction } from './step';
import type { ScriptedRequest } from './wire';

export interface ScriptedClaude {
  readonly client: Anthropic;
  readonly fetch: typeof fetch;
  readonly requests: readonly ScriptedRequest[];
  listen(): Promise<LoopbackServer>;
  assertDone(): void;
}

export function scriptedClaude(steps: readonly ScriptedStep[] | StepFunction): ScriptedClaude {
  const script = new Script(steps);
  const requests: ScriptedRequest[] = [];
  const problems: string[] = [];
  const send: typeof fetch = async (input, init) => {
    const http = new Request(input, init);
    const request = (await http.json()) as ScriptedRequest;
    requests.push(request);
    try {
      const reply = await script.next(request);
      if ('error' in reply)
        return new ApiError(reply.error.status, reply.error.message).toResponse(reply.error.headers);
      const message = replyMessage(reply, request);
      if (!request.stream) return Response.json(message);
      const body = eventStream(
        replyEvents(message, reply.chunkSize ?? 64),
        reply,
        init?.signal ?? http.signal,
        () => {},
      );
      return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
    } catch (error) {
      problems.push(`Request ${requests.length} ${(error as Error).message}`);
      return new ApiError(400, problems.at(-1)).toResponse();
    }
  };
  return {
    client: isolatedClient(send),
    fetch: send,
    requests,
    listen: () => loopbackServer(send),
    assertDone() {
      if (problems.length > 0) throw new Error(problems.join('\n'));
      if (script.unused.length > 0) throw new Error(`${script.unused.length} step(s) were not used.`);
    },
  };
}
