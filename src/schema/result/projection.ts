import { types } from 'node:util';
import { ToolFailure } from '../../domain/errors';
import { viewOf } from './class-view';
import { ToolContent } from './tool-content';
import { visibleFields, type Place } from './visible-fields';

const MAX_DEPTH = 100;

/** Classes already found to be neither built in nor decorated. */
const ordinaryPrototypes = new WeakSet<object>();

type Fields = Record<string, unknown>;

/**
 * Turns any value into what `JSON.stringify` may be trusted with. Plain data is checked and not copied.
 * The walk stops once the text is sure to be longer than `room`, so the cost follows the limit and not the value.
 */
export class Projection {
  private readonly ancestors: object[] = [];

  /** `room` goes down by no more than the characters that each part will take. */
  constructor(private room: number) {}

  of(value: unknown, place: Place | undefined): unknown {
    switch (typeof value) {
      case 'string': {
        const kept = value.length > this.room ? value.slice(0, Math.max(this.room, 0) + 1) : value;
        this.room -= kept.length + 1;
        return kept;
      }
      case 'number':
        this.room -= 1;
        return Number.isFinite(value) ? value : String(value);
      case 'boolean':
        this.room -= 4;
        return value;
      case 'bigint':
        return this.of(String(value), undefined);
      case 'object': {
        if (value === null) return null;
        if (this.ancestors.includes(value)) return this.of('[Circular]', undefined);
        if (this.ancestors.length >= MAX_DEPTH)
          return this.of(`[Cut: nested more than ${MAX_DEPTH} deep]`, undefined);
        this.ancestors.push(value);
        const projected = this.object(value as Fields, place);
        this.ancestors.pop();
        return projected;
      }
      default:
        return undefined;
    }
  }

  private object(value: Fields, place: Place | undefined): unknown {
    const hasToJson = typeof value.toJSON === 'function';
    if (!hasToJson) {
      if (Array.isArray(value)) return this.array(value, place);
      const prototype: object | null = Object.getPrototypeOf(value);
      const ordinary =
        prototype === Object.prototype || prototype === null || ordinaryPrototypes.has(prototype);
      if (ordinary && !place) return this.record(value);
    }
    // These come before `toJSON`, which lists a Buffer's every byte and an HTTP error's credentials.
    const label = labelOf(value);
    if (label !== undefined) return this.of(label, undefined);

    const data: unknown = hasToJson ? (value.toJSON as (key: string) => unknown)('') : value;
    if (typeof data !== 'object' || data === null) return this.of(data, undefined);
    if (data !== value && (isCollection(data) || labelOf(data) !== undefined)) return this.of(data, place);
    if (types.isMap(data)) return this.map(data, place);
    if (isCollection(data)) return this.list(data, place);
    if (types.isBoxedPrimitive(data)) return this.of(data.valueOf(), undefined);
    if (!place && !hasToJson && !viewOf(Object.getPrototypeOf(value).constructor)) {
      // A proxy of a Map is no Map, and must not speak for real ones.
      if (!types.isProxy(value)) ordinaryPrototypes.add(Object.getPrototypeOf(value));
      return this.record(value);
    }

    // What `toJSON` gives may have a `toJSON` of its own, which holds as well.
    const shown =
      data !== value && typeof (data as Fields).toJSON === 'function' ? this.of(data, undefined) : data;
    if (typeof shown !== 'object' || shown === null) return shown;
    const fields = visibleFields(value, shown as Fields, place);
    if (!fields) return this.of('[Not exposed]', undefined);
    const copy: Fields = Object.create(null);
    for (const [name, field, inner] of fields) {
      if (this.room < 0) break;
      if (!(name in copy)) copy[name] = this.field(name, field, inner);
    }
    return copy;
  }

  private field(name: string, value: unknown, place: Place | undefined): unknown {
    if (value === undefined || typeof value === 'function' || typeof value === 'symbol') return undefined;
    this.room -= name.length + 4;
    return this.of(value, place);
  }

  private record(value: Fields): Fields {
    const keys = Object.keys(value);
    let copy: Fields | undefined;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index]!;
      const full = this.room < 0;
      const field = full ? undefined : value[key];
      const projected = this.field(key, field, undefined);
      if (!copy && (full || projected !== field)) {
        // An own "__proto__" key is data, and a bare object lets it be.
        copy = Object.hasOwn(value, '__proto__') ? (Object.create(null) as Fields) : {};
        for (let earlier = 0; earlier < index; earlier++) copy[keys[earlier]!] = value[keys[earlier]!];
      }
      if (full) break;
      if (copy) copy[key] = projected;
    }
    return copy ?? value;
  }

  private array(value: unknown[], place: Place | undefined): unknown[] {
    let copy: unknown[] | undefined;
    for (let index = 0; index < value.length; index++) {
      const full = this.room-- < 0;
      const item = full ? undefined : value[index];
      const projected = this.of(item, place);
      if (!copy && (full || projected !== item))
        copy = Array.from({ length: index }, (_, earlier) => value[earlier]);
      if (full) break;
      copy?.push(projected);
    }
    return copy ?? value;
  }

  private list(items: Iterable<unknown>, place: Place | undefined): unknown[] {
    const copy: unknown[] = [];
    for (const item of items) {
      if (this.room-- < 0) break;
      copy.push(this.of(item, place));
    }
    return copy;
  }

  /** An object where the keys are text, and otherwise a list of pairs. */
  private map(map: Map<unknown, unknown>, place: Place | undefined): unknown {
    const pairs: [unknown, unknown][] = [];
    let named = true;
    const exposed = place?.exposedOnly ? viewOf(place.declared)?.exposedKeys : undefined;
    for (const [key, value] of map) {
      // Where objects of a class are expected, a Map of plain values stands for one such object.
      if (exposed && Object(value) !== value && !exposed.has(key as string)) continue;
      if (this.room-- < 0) break;
      named &&= typeof key === 'string';
      pairs.push([this.of(key, place), this.of(value, place) ?? null]);
    }
    return named ? Object.fromEntries(pairs) : pairs;
  }
}

function isCollection(value: object): value is Iterable<unknown> {
  return (
    Array.isArray(value) ||
    types.isMap(value) ||
    types.isSet(value) ||
    types.isTypedArray(value) ||
    (Symbol.iterator in value && typeof (value as Fields).next === 'function')
  );
}

/** Stands in for a value whose fields are no use to the model, or not meant for it. */
function labelOf(value: object): string | undefined {
  if (value instanceof ToolFailure) return `[Error: ${value.message}]`;
  // Whether thrown or handed back (as by `Promise.allSettled`), an exception's text may hold a secret.
  if (value instanceof Error || types.isNativeError(value)) return `[${value.name}]`;
  if (types.isUint8Array(value) || types.isAnyArrayBuffer(value) || types.isDataView(value)) {
    return `[Binary data, ${value.byteLength} bytes]`;
  }
  if (types.isRegExp(value)) return String(value);
  if (types.isPromise(value)) return '[Promise, not awaited]';
  if (Symbol.asyncIterator in value && !(Symbol.iterator in value)) return '[Stream, not read]';
  if (value instanceof ToolContent) return '[Content blocks, which a tool must return on their own]';
  return undefined;
}
