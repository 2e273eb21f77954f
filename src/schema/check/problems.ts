import { printable } from '../../domain/printable';
import { pathOf, type Steps } from './path';

export interface Problem {
  readonly at: Steps;
  /** Follows the field's path: ` must be a string`, or `: ` and the app's own message. */
  readonly text: string;
}

const MOST_PROBLEMS = 20;
const LONGEST_PATH = 150;
const LONGEST_TEXT = 400;

const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
const shown = (text: string, length: number): string => clip(printable(clip(text, length)), length);

/** Lines for the model, bounded in number and length however large the input was. */
export function report(problems: readonly Problem[]): string[] {
  const lines = problems
    .slice(0, MOST_PROBLEMS)
    .map(({ at, text }) => shown(pathOf(at) || 'The input', LONGEST_PATH) + shown(text, LONGEST_TEXT));
  const rest = problems.length - lines.length;
  return [...new Set(lines), ...(rest > 0 ? [`and ${rest} more`] : [])];
}
