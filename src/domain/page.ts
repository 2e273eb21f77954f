/**
 * Part of a list. Pass `cursor` back for the next part; the last has none.
 *
 * @example
 * const next = page.cursor ? await runner.approvals({ by, cursor: page.cursor }) : undefined;
 */
export interface Page<T> {
  readonly items: T[];
  readonly cursor?: string;
}
