import 'reflect-metadata';
import type { Class } from '../../domain/class';
import { lineageOf } from '../lineage';

/** The options of `@ApiProperty` that say something about an input. */
export interface SwaggerProperty {
  readonly description?: string;
  readonly type?: unknown;
  readonly isArray?: boolean;
  readonly items?: SwaggerProperty;
  readonly enum?: unknown;
  readonly properties?: Readonly<Record<string, SwaggerProperty>>;
  readonly additionalProperties?: boolean | SwaggerProperty;
  readonly oneOf?: readonly SwaggerProperty[];
  readonly anyOf?: readonly SwaggerProperty[];
  readonly required?: unknown;
  readonly selfRequired?: boolean;
  readonly nullable?: boolean;
  readonly readOnly?: boolean;
}

type Generated = { _OPENAPI_METADATA_FACTORY?: () => Record<string, SwaggerProperty> };

/** Reads what Swagger's decorators and its compiler plugin recorded, without loading Swagger. */
export function swaggerPropertiesOf(type: Class): Map<string, SwaggerProperty> {
  const properties = new Map<string, SwaggerProperty>();
  const add = (name: string, options: SwaggerProperty): unknown =>
    properties.set(name, { ...properties.get(name), ...options });
  for (const owner of lineageOf(type)) {
    for (const [name, options] of Object.entries((owner as Generated)._OPENAPI_METADATA_FACTORY?.() ?? {}))
      add(name, options);
  }
  const prototype = type.prototype as object;
  for (const key of (Reflect.getMetadata('swagger/apiModelPropertiesArray', prototype) ?? []) as string[]) {
    add(
      key.slice(1),
      Reflect.getMetadata('swagger/apiModelProperties', prototype, key.slice(1)) as SwaggerProperty,
    );
  }
  return properties;
}
