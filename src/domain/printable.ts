// Controls, format characters (bidirectional marks among them), lone surrogates, line separators and blank fillers.
const HIDDEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/**
 * Spells out the characters that would hide, move or reorder text, for a terminal, a log line or your own approval prompt.
 * It does not escape HTML.
 *
 * @example
 * console.log(printable(approval.summary)); // Refund 5<U+202E>00
 */
export function printable(text: string): string {
  return text.replace(
    HIDDEN,
    (hidden) => `<U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`,
  );
}
