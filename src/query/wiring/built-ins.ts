import {
  anyOf,
  fieldOf,
  firstOf,
  forced,
  isKnown,
  joined,
  later,
  NONE,
  type Operands,
  text,
  textOf,
  textsOf,
  UNKNOWN,
  type Value,
} from './values.ts';

/** `%s`, `%(id)s`, `{}`, `{0}` and `{id}`. */
const PLACEHOLDER = /%(?:\((\w+)\))?[sdvq]|\{(\w*)(?::[^{}]*)?\}/g;
const SAME_TEXT = /^(toString|to_string|to_owned|as_str|into|clone|trim|trimEnd|r?strip|unwrap|String)$/;

const first = (operands: Operands): Value => operands.at(0);
const formats = ({ positional: [pattern = UNKNOWN, ...rest] }: Operands): Value => formatted(pattern, rest, () => NONE);
const slashed = ({ positional }: Operands): Value =>
  joined(positional.flatMap((part, at) => (at > 0 ? [text('/'), part] : part)));
const fallback = (operands: Operands): Value => anyOf([UNKNOWN, operands.at(1, 'default')]);

/** What the languages' own functions make of texts. */
const FUNCTIONS: Record<string, (operands: Operands) => Value> = {
  String: first,
  str: first,
  encodeURI: first,
  'Object.freeze': first,
  URL: (operands) => resolved(operands.at(1), operands.at(0)),
  'urllib.parse.urljoin': (operands) => resolved(operands.at(0), operands.at(1)),
  'java.net.URI.create': first,
  'net/url.Parse': first,
  'fmt.Sprintf': formats,
  'String.format': formats,
  format: formats,
  sprintf: formats,
  'path.join': slashed,
  'path.posix.join': slashed,
  'path.Join': slashed,
  'net/url.JoinPath': slashed,
  'os.getenv': fallback,
  'os.environ.get': fallback,
  'Object.assign': ({ positional }) => ({
    is: 'record',
    fields: positional.map((value) => ({ value, isSpread: true })),
  }),
  'Object.values': (operands) => entriesOf(operands.at(0), (_, value) => value),
  'Object.entries': (operands) =>
    entriesOf(operands.at(0), (name, value) => ({ is: 'list', items: [text(name), value] })),
};

export function builtIn(path: string, operands: Operands): Value | undefined {
  return Object.hasOwn(FUNCTIONS, path) ? later(() => FUNCTIONS[path]?.(operands) ?? UNKNOWN) : undefined;
}

/** A method of a text, or of a list or object that holds some. */
export function methodOfText(name: string, holder: Value, operands: Operands): Value | undefined {
  if (SAME_TEXT.test(name)) return holder;
  if (holder.is === 'library') return undefined;
  if (name === 'join' && holder.is === 'list')
    return later(() => joined(holder.items.flatMap((item, at) => (at > 0 ? [operands.at(0), item] : item))));
  if (name === 'items' && holder.is === 'record')
    return entriesOf(holder, (key, value) => ({ is: 'list', items: [text(key), value] }));
  if (name === 'concat') return later(() => joined([holder, ...operands.positional]));
  if (name === 'format' || name === 'formatted')
    return later(() => formatted(holder, operands.positional, (key) => operands.named(key)));
  const changed = (change: (each: string) => string): Value =>
    later(() => anyOf(textsOf(holder).map((each) => text(change(each)))));
  if (/^(toUpperCase|upper)$/.test(name)) return changed((each) => each.toUpperCase());
  if (/^(toLowerCase|lower)$/.test(name)) return changed((each) => each.toLowerCase());
  if (name !== 'replace' && name !== 'replaceAll') return undefined;
  // A pattern that is unknown fills in a path's parameters as a rule, and so leaves it the same route.
  return changed((each) => {
    const [from, to] = [textOf(operands.at(0)) ?? '', textOf(operands.at(1)) ?? ''];
    return from && isKnown(from) ? each[name](from, () => to) : each;
  });
}

function entriesOf(value: Value, entry: (name: string, value: Value) => Value): Value {
  const record = forced(value);
  return record.is === 'record'
    ? { is: 'list', items: record.fields.map(({ name = '' }) => entry(name, fieldOf(record, name))) }
    : UNKNOWN;
}

function formatted(pattern: Value, values: readonly Value[], named: (key: string) => Value): Value {
  return anyOf(
    textsOf(pattern).map((each) => {
      const parts: Value[] = [];
      let [from, next] = [0, 0];
      for (const { 0: whole, 1: percent, 2: key = percent, index } of each.matchAll(PLACEHOLDER)) {
        const given = !key ? values[next++] : /^\d+$/.test(key) ? values[Number(key)] : named(key);
        parts.push(text(each.slice(from, index)), firstOf(given ?? NONE, UNKNOWN));
        from = index + whole.length;
      }
      return joined([...parts, text(each.slice(from))]);
    }),
  );
}

/** An address against a base, whose own path an absolute one replaces. */
function resolved(base: Value, address: Value): Value {
  const isAbsolute = textsOf(address).every((each) => each.startsWith('/'));
  const origins = textsOf(base).map((each) =>
    text(isAbsolute ? each.replace(/(?<=^(?:\w+:\/\/)?[^/]+)\/(?!\/).*/, '') : each),
  );
  return origins.length > 0 ? joined([anyOf(origins), address]) : address;
}
