import { refuse } from '../api-error';
import { automaticMark, promptParts } from '../prompt-parts';
import { isThinking, type ScriptedBlock, type ScriptedRequest } from '../wire';

export function checkCacheMarks(request: ScriptedRequest): void {
  const parts = promptParts(request);
  const marks = parts.flatMap((part) => part.marks.map((ttl) => ({ part, ttl })));
  const automatic = automaticMark(request, parts);
  if (automatic) {
    if ((automatic.part.marks.at(-1) ?? automatic.ttl) !== automatic.ttl) {
      refuse(
        `cache_control: The top-level ttl differs from that of the mark on the last block, ${automatic.part.path}`,
      );
    }
    marks.push(automatic);
  }
  if (marks.length > 4)
    refuse(`A maximum of 4 blocks with cache_control may be provided. Found ${marks.length}.`);

  marks.forEach(({ part: { path, value }, ttl }, at) => {
    if (isThinking(value as ScriptedBlock))
      refuse(`${path}.thinking.cache_control: Extra inputs are not permitted`);
    if (ttl !== '5m' && ttl !== '1h') refuse(`${path}.cache_control.ttl: Input should be '5m' or '1h'`);
    if (ttl === '1h' && marks[at - 1]?.ttl === '5m') {
      refuse(
        `${path}.cache_control.ttl: a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block. Note that blocks are processed in the following order: \`tools\`, \`system\`, \`messages\`.`,
      );
    }
  });
}
