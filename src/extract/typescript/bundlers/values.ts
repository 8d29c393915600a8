/** What an expression in a tool's config is known to be, without running it. Undefined is what cannot be read. */
export type Value = string | boolean | RegExp | Value[] | Fields | Callable | Foreign | undefined;

/** An object. A field is read only when it is asked for, so that no other file is opened for what does not matter. */
export type Fields = Map<string, () => Value>;

export type Callable = (operands: Value[]) => Value;

/** A global or a package's export, such as `path.resolve`. With operands, it is the result of calling that. */
export class Foreign {
  constructor(
    readonly name: string,
    readonly operands?: Value[],
  ) {}
}

/** Longer lists and texts are in no config, and a few lines that double one would fill the memory. */
export const MAX_LENGTH = 4096;
const MAX_WRAPPERS = 8;

/** Reads once. A value that rests on itself cannot be read. */
export function lazy(read: () => Value): () => Value {
  let value: Value;
  let isAsked = false;
  return () => {
    if (isAsked) return value;
    isAsked = true;
    value = read();
    return value;
  };
}

export function fromJson(json: unknown): Value {
  if (typeof json === 'string' || typeof json === 'boolean') return json;
  if (Array.isArray(json)) return json.map(fromJson);
  if (typeof json !== 'object' || json === null) return undefined;
  return new Map(Object.entries(json).map(([key, value]) => [key, lazy(() => fromJson(value))]));
}

/**
 * The fields of a config, however it is wrapped: in a function that makes it, in a list of several, or in a package's
 * function such as `defineConfig` or `merge`, which is taken to give what it was given.
 */
export function fieldsOf(value: Value, depth = 0): Fields {
  if (value instanceof Map) return value;
  const parts = typeof value === 'function' ? [value([])] : value instanceof Foreign ? value.operands : value;
  if (!Array.isArray(parts) || depth > MAX_WRAPPERS) return new Map();
  return merged(parts.map((part) => fieldsOf(part, depth + 1))) as Fields;
}

/** The value at a path such as `resolve.alias`. */
export function field(value: Value, path: string): Value {
  return path.split('.').reduce<Value>((outer, key) => fieldsOf(outer).get(key)?.(), value);
}

export function entriesOf(value: Value): [string, Value][] {
  return [...fieldsOf(value)].map(([key, read]) => [key, read()]);
}

/** The items of a list, or the one value that stands in its place. */
export function itemsOf(value: Value): Value[] {
  return Array.isArray(value) ? value : value === undefined ? [] : [value];
}

export function textsOf(value: Value): string[] {
  return itemsOf(value).filter((item) => typeof item === 'string');
}

export function textAt(value: Value, path: string): string | undefined {
  const found = field(value, path);
  return typeof found === 'string' ? found : undefined;
}

/** Joins lists, and objects at every depth. Of other values the last wins, unless they `areChoices`, of which any may hold. */
export function merged(values: readonly Value[], areChoices = false): Value {
  const lists = values.filter((value) => Array.isArray(value));
  if (lists.length > 0) return lists.flat().slice(0, MAX_LENGTH);
  const objects = values.filter(
    (value) => value instanceof Map || typeof value === 'function' || (value instanceof Foreign && value.operands),
  );
  if (objects.length === 1) return objects[0];
  if (objects.length === 0 && values.length > 0)
    return areChoices && values.some((value) => value !== values[0]) ? undefined : values.at(-1);
  const all = objects.map((object) => fieldsOf(object));
  const fieldNamed = (key: string): Value =>
    merged(
      all.filter((fields) => fields.has(key)).map((fields) => fields.get(key)?.()),
      areChoices,
    );
  return new Map(all.flatMap((fields) => [...fields.keys()]).map((key) => [key, lazy(() => fieldNamed(key))]));
}
