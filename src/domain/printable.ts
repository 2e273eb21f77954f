// Controls, format characters (bidirectional marks among them), lone surrogates, line separators and blank fillers.
const HIDDEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** Makes text safe for a terminal, a log line or a person's eyes: what would hide, move or reorder text is spelled out. */
export function printable(text: string): string {
  return text.replace(
    HIDDEN,
    (hidden) => `<U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`,
  );
}
