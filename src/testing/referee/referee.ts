import { ApiError } from '../api-error';
import { turnsOf } from '../turns';
import type { ScriptedRequest } from '../wire';
import { checkCacheMarks } from './cache-marks';
import { checkMessages } from './messages';
import { checkPairing } from './pairing';
import { checkParameters } from './parameters';
import { checkSignatures } from './signatures';
import { checkTools } from './tools';

/**
 * Throws the first refusal that the API would give a request of the right shape. It shares no code with the
 * modules that build requests, so that a mistake there is not repeated here.
 */
export function referee(request: ScriptedRequest, grammarLimit: number): void {
  const turns = turnsOf(request.messages);
  checkParameters(request);
  checkTools(request);
  checkMessages(request, turns);
  checkPairing(request, turns);
  checkCacheMarks(request);
  checkSignatures(request, turns);
  if ((request.tools ?? []).filter((tool) => tool.strict).length > grammarLimit) {
    throw new ApiError(
      400,
      'The compiled grammar is too large, which would cause performance issues. Simplify your tool schemas or reduce the number of strict tools.',
    );
  }
}
