import { withSentences, type Node } from '../json-schema/node';
import { requirementOf, sentenceOf } from '../json-schema/requirements';
import type { Rule } from '../libraries/class-validator';
import type { Property } from './dto';
import { customSentence, requirementsOf } from './rule-words';

/** Adds what a property's rules enforce: as keywords where those are exact, and otherwise in words. */
export function withRules(node: Node, property: Property): Node {
  const { key, conditional, sometimesRequired } = property;
  const inner = node.items
    ? 'items'
    : typeof node.additionalProperties === 'object'
      ? 'additionalProperties'
      : undefined;
  // Decorators are applied from the last written to the first.
  const written = property.rules.rules.toReversed();
  const forItems = inner ? written.filter((rule) => rule.each) : [];
  const own = constrained(node, inner ? written.filter((rule) => !rule.each) : written, key, conditional);
  if (inner && forItems.length > 0) own[inner] = constrained(node[inner] as Node, forItems, key, conditional);
  return sometimesRequired ? withSentences(own, ['Required in some cases.']) : own;
}

function constrained(base: Node, rules: Rule[], key: string, conditional: boolean): Node {
  const node = { ...base };
  const sentences: string[] = [];
  for (const rule of rules) {
    const { meaning } = rule;
    if (conditional || rule.condition) {
      const said = meaning
        ? meaning.values && node.enum
          ? []
          : requirementsOf(meaning).map(sentenceOf)
        : [customSentence(rule, key)];
      sentences.push(...said.map((sentence) => sentence.replace(/^Must/, 'Where it applies, must')));
    } else if (meaning) {
      const { keywords = {}, words } = meaning;
      for (const keyword of Object.keys(keywords)) {
        const unsaid = addKeyword(node, keyword, keywords[keyword]);
        if (unsaid) sentences.push(sentenceOf(unsaid));
      }
      if (words) sentences.push(sentenceOf(words));
    } else sentences.push(customSentence(rule, key));
  }
  return withSentences(node, sentences);
}

/** Gives back, in words, what could not be added. */
function addKeyword(node: Node, keyword: string, value: unknown): string | undefined {
  const present = node[keyword];
  if (value === undefined || value === present || (typeof value === 'number' && !Number.isFinite(value)))
    return undefined;
  if (keyword === 'minLength' && !node.type?.includes('string')) return undefined;
  // class-validator compares objects, dates too, by identity or by the app's own function, and counts the keys of an instance.
  const inexact =
    (keyword === 'uniqueItems' &&
      (!/string|number|integer|boolean/.test(String(node.items?.type)) ||
        node.items?.format === 'date-time')) ||
    (keyword === 'minProperties' && node.additionalProperties !== true);
  if (inexact) return requirementOf(keyword, value);
  if (present === undefined) node[keyword] = value;
  else if (/^min|Minimum$/.test(keyword)) node[keyword] = Math.max(present as number, value as number);
  else if (/^max|Maximum$/.test(keyword)) node[keyword] = Math.min(present as number, value as number);
  else return requirementOf(keyword, value);
  return undefined;
}
