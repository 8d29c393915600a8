import { type GraphQLInputType, getNullableType, isInputObjectType, isListType } from 'graphql';

/**
 * Arguments in which each null is as if it were absent, in input objects too. The nulls inside a JSON scalar
 * are its data, and stay.
 */
export function withoutNulls(
  given: object,
  declared: readonly { name: string; type: GraphQLInputType; defaultValue: unknown }[],
): Record<string, unknown> {
  return Object.fromEntries(
    declared.map(({ name, type, defaultValue }) => [name, withoutNull(Reflect.get(given, name) ?? defaultValue, type)]),
  );
}

function withoutNull(value: unknown, type: GraphQLInputType): unknown {
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  const own = getNullableType(type);
  if (isInputObjectType(own)) return withoutNulls(value, Object.values(own.getFields()));
  return isListType(own) && Array.isArray(value) ? value.map((item) => withoutNull(item, own.ofType)) : value;
}

/** The model's spelling of an enum's value. Its type shows whether the model has every one. */
export function lowerCased<Value extends string>(value: Value): Lowercase<Value> {
  return value.toLowerCase() as Lowercase<Value>;
}
