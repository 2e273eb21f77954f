/** The API publishes no figure for a "wide" repeat. This one is a guess. */
const MAX_REPEAT = 100;

// An escape, a whole class, the opening of a group, a counted repeat, or any other character.
const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:<[=!]|.))?|\{\d+(?:,\d*)?\}|./gs;

/** Names the first feature of a pattern that strict mode lacks, if there is one. */
export function unsupportedInPattern(pattern: string): string | undefined {
  try {
    new RegExp(pattern);
  } catch {
    return 'not a valid regular expression';
  }
  // Counted repeats multiply when they nest. These hold the largest product in each open group, and in the last item.
  const groups = [1];
  let item = 1;
  for (const [token] of pattern.matchAll(TOKEN)) {
    if (/^\(\?<?[=!]/.test(token)) return 'lookaround';
    if (/^\(\?[^:<]/.test(token)) return 'flags';
    if (/^\\[1-9k]/.test(token)) return 'backreference';
    if (/^\\[bB]/.test(token)) return 'word boundary';
    if (/\\[pP]/.test(token.replaceAll('\\\\', ''))) return 'Unicode property';

    if (token.startsWith('(')) groups.push(1);
    if (token === ')') item = groups.pop()!;
    else if (/^\{\d/.test(token)) item *= Number(token.match(/\d+/g)!.at(-1));
    else item = 1;
    if (item > MAX_REPEAT) return `the repeat ${token} is too large`;
    groups.push(Math.max(groups.pop()!, item));
  }
  return undefined;
}
