const WIDEST_REPEAT = 32;

// One token at a time: a group's edge, a quantifier, an anchor or bar, a plain class, a known escape or a literal.
const ESCAPE = String.raw`\\[dwsnrt^$\\.*+?()[\]{}|/-]`;
const TOKEN = new RegExp(
  String.raw`(?<open>\((?:\?:|(?!\?)))|(?<close>\))|(?<repeat>[*+?]|\{\d+(?:,\d*)?\})(?!\?)|\[\^?(?:${ESCAPE}|[^\\[\]])+\]|${ESCAPE}|[^\\()[\]{}*+?]`,
  'y',
);

/** Whether strict mode's grammar takes the pattern: no lookaround, backreference, `\b`, wide repeat or nested quantifier. */
export function isStrictPattern(pattern: string): boolean {
  const repeatsInside = [false];
  let closedOverRepeat = false;
  let read = 0;
  TOKEN.lastIndex = 0;
  for (let token; (token = TOKEN.exec(pattern));) {
    const { open, close, repeat } = token.groups ?? {};
    if (repeat && (closedOverRepeat || repeat.match(/\d+/g)?.some((bound) => Number(bound) > WIDEST_REPEAT)))
      return false;
    if (open) repeatsInside.push(false);
    closedOverRepeat = Boolean(close && repeatsInside.pop());
    if (repeat || closedOverRepeat) repeatsInside[repeatsInside.length - 1] = true;
    read += token[0].length;
  }
  return read === pattern.length;
}
