import type { ValidatorOptions } from 'class-validator';
import type { Class } from '../../domain/class';
import { whenReady, type InputSource } from '../input-source';
import type { ClassLayout, Layout } from '../stored/layout';
import { instantiate } from './convert';
import { innermost, type Dto, type Property } from './dto';
import { dtoOutline } from './dto-outline';
import { dtoSchema } from './dto-schema';
import { SplitItem } from './query-transform';
import { reflectDto, type ArgsOrigin } from './reflect-dto';
import { Validator } from './validate';

export function dtoSource(type: Class, options: ValidatorOptions, args?: ArgsOrigin): InputSource {
  const { root, all, undecorated } = reflectDto(type, options, args);
  const validator = new Validator(all, options);
  return {
    schema: dtoSchema(root, 'full'),
    undecorated,
    layout: { classes: new Map([['', classLayout(root)]]) },
    structure: () => dtoSchema(root, 'structure'),
    outline: () => dtoOutline(root),
    convert(input) {
      let value: object;
      try {
        value = instantiate(root, input as Record<string, unknown>);
      } catch (error) {
        if (error instanceof SplitItem) return { value: undefined, problems: [error.problem] };
        throw error;
      }
      return whenReady(validator.all(value), (problems) => ({ value, problems }));
    },
    furtherProblems(input) {
      try {
        return validator.partial(instantiate(root, input as Record<string, unknown>));
      } catch {
        // A transform that needed one of the blanked values. The model has enough to go on.
        return [];
      }
    },
    recheck: (value) => validator.all(value as object),
  };
}

function classLayout({ type, properties }: Dto): ClassLayout {
  let fields: Map<string, Layout> | undefined;
  return {
    type,
    field: (key) =>
      (fields ??= new Map(properties.map((property) => [property.name, layoutOf(property)]))).get(key),
  };
}

function layoutOf({ type, description, valueClass, declared }: Property): Layout {
  const inner = innermost(type);
  const layout = { description: description ?? declared?.description };
  if (inner.kind === 'enum') return { ...layout, names: inner.names };
  if (inner.kind === 'union') {
    return {
      ...layout,
      tag: inner.tag,
      classes: new Map([...inner.variants].map(([name, dto]) => [name, classLayout(dto)])),
    };
  }
  if (inner.kind === 'dto') return { ...layout, classes: new Map([['', classLayout(inner.dto)]]) };
  return valueClass
    ? { ...layout, classes: new Map([['', { type: valueClass, field: () => undefined }]]) }
    : layout;
}
