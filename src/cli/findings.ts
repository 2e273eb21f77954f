import type { CatalogTool } from '../catalog/catalog-tool';
import { snakeCase } from '../catalog/snake-case';
import { undecoratedAdvice } from '../catalog/undecorated-fields';
import type { Schema } from '../schema/input-spec';

export const RULES = [
  'unmarked-write',
  'thin-description',
  'undescribed-parameter',
  'undecorated-field',
] as const;

export interface Finding {
  readonly tool: string;
  readonly rule: (typeof RULES)[number];
  readonly message: string;
}

const FEWEST_WORDS = 15;

const words = (list: string) => new Set(list.split(/\s+/));
const WRITE_VERBS =
  words(`accept activate add apply approve archive assign ban block book buy cancel change charge clear close
  create deactivate decline delete deploy destroy disable drop edit enable erase execute file grant import insert invite issue
  mark merge modify move notify patch pay place post publish purge put refund register reject remove rename replace reply reset
  restart restore revoke save schedule send set submit subscribe suspend terminate transfer unsubscribe update upload upsert
  void withdraw write`);
const READ_VERBS =
  words(`calculate can check compare count describe estimate explain fetch find get has is list load look lookup
  preview query quote read search show summarize validate view`);
// These make the word before them a noun: `refund_status`, `transfer_history`.
const READ_NOUNS = words('details history info policy status summary');

export function findingsOf(tool: CatalogTool): Finding[] {
  const findings: Finding[] = [];
  const flag = (rule: Finding['rule'], message: string) => findings.push({ tool: tool.name, rule, message });

  const verb = tool.write ? undefined : (writeVerb(tool.method) ?? writeVerb(tool.name));
  if (verb) {
    flag(
      'unmarked-write',
      `"${verb}" sounds like a change, but it runs unasked. If it changes anything, add @Write() to ${tool.where}.`,
    );
  }
  const segments = new Intl.Segmenter('en', { granularity: 'word' }).segment(tool.description);
  const count = [...segments].filter(({ isWordLike }) => isWordLike).length;
  if (count < FEWEST_WORDS) {
    flag(
      'thin-description',
      `the description has ${count} of at least ${FEWEST_WORDS} words. Say what it does, when to use it, when not, and what it does not return.`,
    );
  }
  const bare = [...new Set(undescribed(tool.input.structure(), ''))];
  if (bare.length > 0) {
    const fix = tool.parameters.some(({ kind }) => kind === 'arg')
      ? '@Arg(name, { description })'
      : "@Describe('...')";
    flag(
      'undescribed-parameter',
      `nothing says what ${bare.join(', ')} ${bare.length > 1 ? 'mean' : 'means'}. Add ${fix}.`,
    );
  }
  if (tool.input.undecorated.length > 0) flag('undecorated-field', undecoratedAdvice(tool.input.undecorated));
  return findings;
}

/** A name's first verb decides, wherever it stands: `erp_delete_order` writes, and `get_refund` reads. */
function writeVerb(name: string): string | undefined {
  const parts = snakeCase(name).split(/[_-]/);
  const index = parts.findIndex((part) => WRITE_VERBS.has(part) || READ_VERBS.has(part));
  const [verb = '', next = ''] = parts.slice(index);
  const isNoun =
    READ_VERBS.has(next) || (READ_NOUNS.has(next) && !/^(?:set|update|change|delete|clear|send)$/.test(verb));
  return index >= 0 && WRITE_VERBS.has(verb) && !isNoun ? verb : undefined;
}

function undescribed(schema: Schema, path: string): string[] {
  const children = (keyword: string) => Object.entries((schema[keyword] ?? {}) as Record<string, Schema>);
  return [
    ...children('properties').flatMap(([key, property]) => [
      ...(property.description || 'const' in property ? [] : [path + key]),
      ...undescribed(property, `${path}${key}.`),
    ]),
    ...children('$defs').flatMap(([name, definition]) => undescribed(definition, `${name}.`)),
    ...[schema.items, schema.additionalProperties, schema.anyOf, schema.oneOf, schema.allOf]
      .flat()
      .flatMap((inner) => (inner && typeof inner === 'object' ? undescribed(inner as Schema, path) : [])),
  ];
}
