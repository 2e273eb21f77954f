import { createHash } from 'node:crypto';
import { copyInput } from './check/copy-input';
import { report, type Problem } from './check/problems';
import { blank, structureCheck } from './check/structure-check';
import { whenReady, type Converted, type InputSource } from './input-source';
import type { Checked, InputSpec } from './input-spec';
import { asSchema, type Node } from './json-schema/node';
import { overlap } from './json-schema/overlap';
import { wireFormOf } from './json-schema/wire-form';
import { restoreValue } from './stored/restore-value';
import { showValue } from './stored/show-value';
import { storeValue } from './stored/store-value';

const refused = (problems: readonly Problem[]): Checked => ({ ok: false, problems: report(problems) });
const verdictOn = ({ value, problems }: Converted): Checked =>
  problems.length > 0 ? refused(problems) : { ok: true, value };

export function specOf(source: InputSource): InputSpec {
  const { wire, strictness } = wireFormOf(source.schema);
  const misfitsOf = structureCheck(() => source.structure());
  let shape: string | undefined;
  return {
    schema: asSchema(source.schema),
    wire: asSchema(wire),
    undecorated: source.undecorated,
    strictness,
    structure: () => asSchema(source.structure()),
    get shape() {
      return (shape ??= createHash('sha256')
        .update(JSON.stringify(source.outline()))
        .digest('base64url')
        .slice(0, 22));
    },
    check(raw) {
      const hazards: Problem[] = [];
      const input = copyInput(raw, hazards);
      if (hazards.length > 0) return refused(hazards);
      const misfits = misfitsOf(input);
      if (!misfits) return whenReady(source.convert(input), verdictOn);
      if (misfits.some(({ at }) => at.length === 0)) return refused(misfits);
      blank(input, misfits);
      return refused([...misfits, ...source.furtherProblems(input)]);
    },
    recheck: (value) => whenReady(source.recheck(value), report),
    store: (value) => storeValue(value, source.layout),
    restore: (stored) => restoreValue(stored, source.layout),
    show: (stored) => showValue(stored, source.layout),
    canBeExpressedBy: (earlierWire) => overlap(earlierWire as Node, source.schema),
  };
}
