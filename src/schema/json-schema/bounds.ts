import type { Node } from './node';

const RANGES = [
  { least: 'minimum', most: 'maximum', unit: '' },
  { least: 'minLength', most: 'maxLength', unit: ' character' },
  { least: 'minItems', most: 'maxItems', unit: ' item' },
];

export const BOUNDS: ReadonlySet<string> = new Set(RANGES.flatMap(({ least, most }) => [least, most]));

/** Says each pair of bounds in one short sentence, since a description is billed with every request. */
export function boundSentences(bounds: Node): string[] {
  const sentences: string[] = [];
  for (const { least, most, unit } of RANGES) {
    const from = bounds[least] as number | undefined;
    const to = bounds[most] as number | undefined;
    if (from === undefined && to === undefined) continue;
    const units = unit && (to ?? from) !== 1 ? `${unit}s` : unit;
    if (to === undefined) sentences.push(unit && from === 1 ? 'Not empty.' : `At least ${from}${units}.`);
    else if (from === undefined) sentences.push(`At most ${to}${units}.`);
    else if (from === to) sentences.push(`Exactly ${to}${units}.`);
    else sentences.push(`${unit ? '' : 'From '}${from} to ${to}${units}.`);
  }
  return sentences;
}
