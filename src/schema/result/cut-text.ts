/** Well-formed text that is no longer than `room`, unless the notice alone is. */
export function cutText(text: string, room: number): string {
  if (text.length <= room) return text.toWellFormed();
  const notice = '\n[Cut: the result is too long, and the rest is missing. Ask for less at a time.]';
  const kept = text.slice(0, Math.max(room - notice.length, 0)).replace(/[\ud800-\udbff]$/, '');
  return kept.toWellFormed() + notice;
}
