import { types } from 'node:util';
import type { Class } from '../../domain/class';
import { ToolConfigError } from '../../domain/errors';
import type { Json } from '../../domain/json';
import { printable } from '../../domain/printable';
import { DEEPEST_INPUT } from '../check/copy-input';
import { pathOf, type Steps } from '../check/path';
import { lineageOf } from '../lineage';
import type { Layout } from './layout';
import type { Tagged } from './stored-form';

// Transforms may add levels to the deepest input; only a cycle gets this far.
const DEEPEST = DEEPEST_INPUT * 2;
// As written, and as tsc, swc and esbuild lower it; a native base class has hidden slots too.
const HIDDEN_STATE =
  /this\.#|__classPrivateField|_class_private_field|__private(Get|Set|Add)|\{ \[native code\] \}$/;
const hidesState = new WeakMap<Class, boolean>();

export function storeValue(value: unknown, layout: Layout | undefined, at: Steps = []): Json {
  switch (typeof value) {
    case 'string':
    case 'boolean':
      return value;
    case 'number':
      if (Object.is(value, -0)) return { $: 'number', value: '-0' };
      return Number.isFinite(value) ? value : { $: 'number', value: String(value) };
    case 'bigint':
      return { $: 'bigint', value: String(value) };
    case 'undefined':
      return { $: 'undefined' };
    case 'object':
      return value && storeObject(value, layout, at);
    default:
      return refuse(at, `a ${typeof value}`);
  }
}

function storeObject(value: object, layout: Layout | undefined, at: Steps): Json {
  if (at.length > DEEPEST) refuse(at.slice(0, 1), 'a value that contains itself or is nested too deeply');
  const prototype = Object.getPrototypeOf(value) as { constructor?: Class } | null;
  if (prototype === null) return { $: 'dictionary', value: storeFields(value, layout, at) };
  // By name, not identity: a test runner's sandbox has its own copy of each built-in class.
  const className = prototype.constructor?.name;
  if (className === 'Object' && Object.getPrototypeOf(prototype) === null) {
    const fields = storeFields(value, layout, at);
    return Object.hasOwn(fields, '$') ? { $: 'object', value: fields } : fields;
  }
  for (const [as, declared] of layout?.classes ?? []) {
    if (declared.type.prototype !== prototype) continue;
    if (hasHiddenState(declared.type)) break;
    return { $: 'instance', as, value: storeFields(value, declared, at) };
  }
  return (
    storeBuiltIn(value, className, layout, at) ??
    refuse(at, `an instance of ${className ?? 'an unnamed class'}`)
  );
}

function storeBuiltIn(
  value: object,
  className: string | undefined,
  layout: Layout | undefined,
  at: Steps,
): Tagged | Json[] | undefined {
  const item = (child: unknown, index: number): Json => storeValue(child, layout, [...at, index]);
  if (types.isUint8Array(value) && (className === 'Buffer' || className === 'Uint8Array')) {
    return { $: className === 'Buffer' ? 'buffer' : 'bytes', value: Buffer.from(value).toString('base64') };
  }
  if (Object.keys(value).length !== (Array.isArray(value) ? value.length : 0)) return undefined;
  if (className === 'Array' && Array.isArray(value)) return value.map(item);
  if (className === 'Date' && types.isDate(value)) {
    return Number.isNaN(value.getTime())
      ? refuse(at, 'an invalid date')
      : { $: 'date', value: value.toISOString() };
  }
  if (className === 'Set' && types.isSet(value)) return { $: 'set', value: [...value].map(item) };
  if (className === 'Map' && types.isMap(value)) {
    return {
      $: 'map',
      value: [...value].map(([key, child], index) => [item(key, index), item(child, index)]),
    };
  }
  if (className === 'RegExp' && types.isRegExp(value))
    return { $: 'regexp', value: value.source, flags: value.flags };
  return className === 'URL' && value instanceof URL ? { $: 'url', value: value.href } : undefined;
}

function storeFields(
  value: object,
  layout: Pick<Layout, 'field'> | undefined,
  at: Steps,
): Record<string, Json> {
  return Object.fromEntries(
    Reflect.ownKeys(value).map((key) => {
      const property = Object.getOwnPropertyDescriptor(value, key);
      if (typeof key === 'symbol' || !property?.enumerable || !('value' in property)) {
        return refuse([...at, String(key)], 'a hidden or computed property');
      }
      return [key, storeValue(property.value, layout?.field?.(key), [...at, key])];
    }),
  );
}

function hasHiddenState(type: Class): boolean {
  const hidden =
    hidesState.get(type) ??
    lineageOf(type).some((owner) => HIDDEN_STATE.test(Function.prototype.toString.call(owner)));
  hidesState.set(type, hidden);
  return hidden;
}

function refuse(at: Steps, what: string): never {
  throw new ToolConfigError(
    `${printable(pathOf(at)) || 'The input'} holds ${what}, which can't be stored for approval and restored exactly. ` +
      'Keep it as plain data, or as an instance of the class that the property declares, with no #private fields, and convert it in the handler.',
  );
}
