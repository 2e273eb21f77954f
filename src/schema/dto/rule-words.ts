import type { ValidationArguments } from 'class-validator';
import { listed, requirementOf } from '../json-schema/requirements';
import { messageOfRule, type Rule } from '../libraries/class-validator';
import type { Meaning } from './built-in-rules';

/** All that a built-in rule asks for, as words that follow "must". */
export function requirementsOf({ values, keywords = {}, words }: Meaning): string[] {
  if (words) return [words];
  if (values) return [`be one of ${listed(values)}`];
  return Object.entries(keywords).flatMap(([keyword, value]) =>
    value === undefined ? [] : (requirementOf(keyword, value) ?? []),
  );
}

/** Follows the field's path in a problem. The app's own message wins. */
export function failureOf(rule: Rule, args: ValidationArguments): string {
  const { meaning } = rule;
  if (meaning && !rule.message) {
    return `${args.value === undefined ? ' is required and' : ''} must ${meaning.failure ?? requirementsOf(meaning).join(' and ')}`;
  }
  const message = messageOfRule(rule, args);
  return message ? `: ${message}` : ` must pass the check "${rule.name}"`;
}

/** An app's own rule can only be named, and quoted where its message does not depend on the value. */
export function customSentence(rule: Rule, property: string): string {
  const named = `Must pass the check "${rule.name}"`;
  try {
    const message = messageOfRule(rule, {
      property,
      constraints: rule.constraints,
      value: undefined,
      object: {},
      targetName: '',
    });
    return message && !/undefined|\$value/.test(message)
      ? `${named}, which fails with: ${message.replace(/\.$/, '')}.`
      : `${named}.`;
  } catch {
    return `${named}.`;
  }
}
