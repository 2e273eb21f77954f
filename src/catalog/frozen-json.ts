/** A deeply frozen copy of a value as it would be sent, so that what runs share can't be changed through any of them. */
export function frozenJson<T>(value: T): T {
  return freeze(JSON.parse(JSON.stringify(value)));
}

function freeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}
