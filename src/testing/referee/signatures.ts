import { refuse } from '../api-error';
import { Binding, callDigest, readSignature, signatureField } from '../signature';
import type { Turn } from '../turns';
import { isRecord, isThinking, type ScriptedBlock, type ScriptedRequest } from '../wire';

const BOUND = [
  ['system', 'The `system` prompt differs from the one this block was created with.'],
  ['tools', 'The `tools` list differs from the one this block was created with.'],
  ['history', 'Content before this block differs from when it was created.'],
] as const;

/** Each thinking block is as it was sent, and so is all that it was bound to. */
export function checkSignatures(request: ScriptedRequest, turns: Turn[]): void {
  const controls = request.thinking?.block_binding;
  const enforced = !(isRecord(controls) && controls.prefix_mismatch_behavior === 'drop_block');
  const binding = new Binding(request);
  for (const { role, blocks } of turns) {
    let thought: { invalid: string; calls: Map<unknown, string> } | undefined;
    for (const { block, path } of blocks) {
      if (isThinking(block)) {
        const invalid = `${path}: Invalid \`${signatureField(block)}\` in \`${block.type}\` block`;
        const signed = readSignature(block);
        const actual = binding.of(block);
        if (signed?.own !== actual.own) refuse(invalid);
        const changed = BOUND.find(([part]) => signed[part] !== actual[part]);
        if (changed && enforced)
          refuse(`${invalid}. The block is bound to a different conversation. ${changed[1]}`);
        thought = { invalid, calls: new Map(Object.entries(signed.calls)) };
      } else if (thought && enforced && isEdited(block, thought.calls)) {
        refuse(
          `${thought.invalid}. The \`tool_use\` block at ${path} differs from the one it was created with.`,
        );
      }
      binding.add(role, block);
    }
  }
}

function isEdited(block: ScriptedBlock, calls: Map<unknown, string>): boolean {
  return calls.has(block.id) && calls.get(block.id) !== callDigest(block);
}
