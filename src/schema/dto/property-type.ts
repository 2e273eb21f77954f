import { adopt, unusablePatterns } from '../json-schema/adopt';
import { choicesOf, typesOf, type Node } from '../json-schema/node';
import { adviceOn, type Unsettled } from './advice';
import type { Declaration } from './declarations';
import { innermost, type Property, type ValueType } from './dto';
import { jsonTypeFor } from './dto-schema';
import type { Surroundings } from './reflect-property';
import { settleType } from './settle-type';
import { spelledOut } from './swagger-hints';

/** Weighs the type that reflection settles on against the schema that the app declares, if it does. */
export function propertyType(
  { rules, transforms, hint, design }: Declaration,
  surroundings: Surroundings,
): Pick<Property, 'type' | 'declared' | 'replaced'> {
  const { initial, fixes, dtoOf, complain } = surroundings;
  const transformed = transforms.transform !== undefined;
  const type = settleType(
    { rules, transformer: transforms.type, transformed, hint, design: design.type, initial: initial[0] },
    dtoOf,
  );
  const { schema } = transforms.note;
  const documented = !schema && isVague(type) ? spelledOut(hint) : undefined;
  const declared = schema
    ? adopted(schema, 'a @JsonSchema', surroundings)
    : documented && adopted(documented, 'an @ApiProperty', surroundings);
  const declaredTypes =
    declared && (choicesOf(declared) ? [] : typesOf(declared)?.filter((name) => name !== 'null'));
  if (type.kind === 'unsettled') {
    const excused =
      declared && (transformed || !rules.nested) && type.why !== 'conflict' && type.why !== 'needs-each';
    if (!excused) complain(adviceOn(type, design, fixes));
    return { type: { kind: 'any' }, declared, replaced: true };
  }
  if (!declaredTypes) return { type, declared, replaced: false };
  const agrees =
    declaredTypes.length === 1 &&
    declaredTypes[0]?.replace('integer', 'number') === jsonTypeFor(type)?.replace('integer', 'number');
  // Rules hold after a transform, so they say nothing of what the model sends to one.
  return {
    type,
    declared,
    replaced: !agrees || (transformed && jsonTypeFor(type) !== 'object' && jsonTypeFor(type) !== 'array'),
  };
}

function adopted(schema: object, from: string, { complain }: Surroundings): Node {
  const refuse = (problem: string): void => complain(`has ${from} that can't be used: ${problem}.`);
  const node = adopt(schema as Node, {}, refuse);
  for (const pattern of unusablePatterns(node)) refuse(`/${pattern}/u is not a valid regular expression`);
  return node;
}

const isVague = (type: ValueType | Unsettled): boolean =>
  type.kind === 'unsettled' ? type.why.startsWith('unknown') : innermost(type).kind === 'object';
