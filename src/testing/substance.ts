import { innerBlocks, isRecord } from './wire';

/** What the model reads of a block or tool: no cache mark, and no field that only spells out its default. */
export function substance(part: Record<string, unknown>): Record<string, unknown> {
  const kept: Record<string, unknown> = {};
  for (const key of Object.keys(part).sort()) {
    const value = part[key];
    const isDefault =
      value == null || value === false || (key === 'caller' && isRecord(value) && value.type === 'direct');
    if (key !== 'cache_control' && !isDefault) kept[key] = value;
  }
  const inner = innerBlocks(part);
  if (inner.length > 0) kept.content = inner.map(substance);
  return kept;
}
