/** What a value may be: any of some atoms. None at all is PHP's `never`. */
export type Type = readonly Atom[];

export type Atom = (
  | { is: 'unknown' | 'null' | 'string' | 'scalar' }
  | ObjectType
  /** The class of the object that a member is used on. */
  | { is: 'static'; args: readonly Type[] }
  | ArrayType
  /** The name of a class, as a string. */
  | { is: 'class'; of: Type }
  | { is: 'callable'; parameters: readonly Type[]; result: Type }
  | TemplateType
  /** An intersection. A member is that of the first part that has it. */
  | { is: 'all'; parts: readonly Type[] }
  /** That of a member of another, where only a body shows a type. `Relations` looks it up. */
  | { is: 'member'; holder: Type; key: string }
  /** Anything if a call takes an argument by reference, and else nothing. `keys` are a method's, or without a holder, a function's fqns. */
  | { is: 'passed'; holder: Type; keys: readonly string[]; argument: number | string }
  /** `($id is class-string<T> ? T : mixed)`. A subject that is a text names a parameter. */
  | { is: 'conditional'; subject: string | Type; test: Type; yes: Type; no: Type }
) & {
  /** The keys of the wider atoms that a test has made it from. Where branches meet, those take it in again. */
  narrows?: readonly string[];
};

export interface ObjectType {
  is: 'object';
  name: string;
  args: readonly Type[];
}

export interface ArrayType {
  is: 'array';
  key: Type;
  /** Of all its items, the fields included. */
  value: Type;
  fields?: ReadonlyMap<string, Type>;
}

export interface TemplateType {
  is: 'template';
  /** A function's has its name, and a class's has that after the class's and a colon. */
  id: string;
  bound: Type;
}

/** What templates stand for, by their ids. `STATIC` and the names of parameters are keys too. */
export type Bindings = ReadonlyMap<string, Type>;
export const STATIC = 'static';

export const NEVER: Type = [];
export const UNKNOWN: Type = [{ is: 'unknown' }];
export const NULL: Type = [{ is: 'null' }];
export const STRING: Type = [{ is: 'string' }];
export const SCALAR: Type = [{ is: 'scalar' }];
export const ANY_ARRAY: Type = [{ is: 'array', key: SCALAR, value: UNKNOWN }];

/** Past these a type is partly unknown, so that none grows without end. */
const MAX_ATOMS = 32;
const MAX_FIELDS = 32;
const MAX_KEY = 4000;

const keys = new WeakMap<Atom, string>();

export function objectOf(name: string, args: readonly Type[] = []): Type {
  return bounded({ is: 'object', name, args }, [{ is: 'object', name, args: [] }]);
}

export function arrayOf(value: Type, key: Type = SCALAR, fields?: ReadonlyMap<string, Type>): Type {
  return bounded({ is: 'array', key, value, ...(fields && fields.size <= MAX_FIELDS && { fields }) }, ANY_ARRAY);
}

export function callableOf(result: Type, parameters: readonly Type[] = []): Type {
  return bounded({ is: 'callable', parameters, result }, [{ is: 'callable', parameters: [], result: UNKNOWN }]);
}

export function classOf(of: Type): Type {
  return bounded({ is: 'class', of }, STRING);
}

export function memberOf(holder: Type, key: string): Type {
  return isUnknown(holder) ? UNKNOWN : bounded({ is: 'member', holder, key }, UNKNOWN);
}

export function passedTo(holder: Type, keys: readonly string[], argument: number | string): Type {
  return isUnknown(holder) ? NEVER : bounded({ is: 'passed', holder, keys, argument }, UNKNOWN);
}

export function allOf(parts: readonly Type[]): Type {
  const flat = parts.flatMap((part) => (part.length === 1 && part[0]?.is === 'all' ? part[0].parts : [part]));
  const known = [...new Map(flat.filter((part) => !isUnknown(part)).map((part) => [keyOf(part), part])).values()];
  return known.length > 1 ? bounded({ is: 'all', parts: known }, known[0] as Type) : (known[0] ?? UNKNOWN);
}

export function union(types: readonly Type[]): Type {
  const [first = NEVER] = types;
  if (types.every((type) => type === first)) return first;
  const atoms = new Map<string, Atom>();
  const arrays: ArrayType[] = [];
  for (const type of types)
    for (const atom of type)
      if (atom.is === 'array') arrays.push(atom);
      else atoms.set(keyOfAtom(atom), atom);
  const kept = [...atoms.values()].filter(({ narrows }) => !narrows?.some((key) => atoms.has(key)));
  if (kept.length > MAX_ATOMS)
    return union([kept.filter(({ is }) => is !== 'unknown').slice(0, MAX_ATOMS - 1), UNKNOWN, merged(arrays)]);
  return [...kept, ...merged(arrays)];
}

/** Whether nothing at all is known of it. */
export function isUnknown(type: Type): boolean {
  return type.length === 1 && type[0]?.is === 'unknown';
}

export function isPartlyUnknown(type: Type): boolean {
  return type.some(({ is }) => is === 'unknown');
}

/** An item of an array that was empty when it was last seen has come from somewhere else. */
export function orUnknown(type: Type): Type {
  return type.length > 0 ? type : UNKNOWN;
}

/** Equal for equal types. */
export function keyOf(type: Type): string {
  return type.length === 1 ? keyOfAtom(type[0] as Atom) : type.map(keyOfAtom).sort().join('|');
}

/** A type with the templates that are bound filled in. `closes` has the others stand for their bounds. */
export function substitute(type: Type, bindings: Bindings, closes = false): Type {
  const inner = (each: Type): Type => substitute(each, bindings, closes);
  const filled = type.map((atom): Type => {
    switch (atom.is) {
      case 'template':
        return bindings.get(atom.id) ?? (closes ? inner(atom.bound) : [atom]);
      case 'static': {
        const [self, args] = [bindings.get(STATIC), atom.args.map(inner)];
        if (!self) return [{ is: 'static', args }];
        return args.length > 0
          ? self.flatMap((each) => (each.is === 'object' ? objectOf(each.name, args) : each))
          : self;
      }
      case 'object':
        return atom.args.length > 0 ? objectOf(atom.name, atom.args.map(inner)) : [atom];
      case 'array':
        return arrayOf(
          inner(atom.value),
          inner(atom.key),
          atom.fields && new Map([...atom.fields].map(([name, field]) => [name, inner(field)])),
        );
      case 'class':
        return classOf(inner(atom.of));
      case 'callable':
        return callableOf(inner(atom.result), atom.parameters.map(inner));
      case 'all':
        return allOf(atom.parts.map(inner));
      case 'member':
      case 'passed':
        return [{ ...atom, holder: inner(atom.holder) }];
      case 'conditional': {
        const [yes, no] = [inner(atom.yes), inner(atom.no)];
        const subject =
          typeof atom.subject === 'string' ? (bindings.get(atom.subject) ?? atom.subject) : inner(atom.subject);
        if (!closes) return [{ ...atom, subject, yes, no }];
        const holds = typeof subject === 'string' ? undefined : isAlways(subject, atom.test);
        return holds === undefined ? union([yes, no]) : holds ? yes : no;
      }
      default:
        return [atom];
    }
  });
  return union(filled);
}

/** Whether a value is of a type, where the sorts of their atoms are enough to tell. */
function isAlways(subject: Type, test: Type): boolean | undefined {
  const verdicts = new Set(
    subject.map(({ is }) => {
      const isTested = (sort: string): boolean => test.some((each) => each.is === sort);
      if (!/^(null|class|array|string|object|scalar)$/.test(is) || isPartlyUnknown(test)) return undefined;
      if (isTested(is) || (is === 'class' && isTested('string')))
        return is === 'object' || is === 'scalar' || is === 'string' ? undefined : true;
      return is !== 'null' && (isTested('callable') || (is === 'string' && isTested('class'))) ? undefined : false;
    }),
  );
  return verdicts.size === 1 ? [...verdicts][0] : undefined;
}

function merged(all: readonly ArrayType[]): Type {
  const arrays = [...new Set(all)].filter(({ value }) => value.length > 0);
  if (arrays.length < 2) return arrays.length > 0 ? arrays : all.slice(0, 1);
  const names =
    arrays.every(({ fields }) => fields) &&
    new Set(arrays.flatMap(({ fields = [] }) => [...fields].map(([name]) => name)));
  const fieldOf = (name: string): [string, Type] => [
    name,
    union(arrays.map(({ fields }) => fields?.get(name) ?? NEVER)),
  ];
  return arrayOf(
    union(arrays.map(({ value }) => value)),
    union(arrays.map(({ key }) => key)),
    names && names.size <= MAX_FIELDS ? new Map([...names].map(fieldOf)) : undefined,
  );
}

function bounded(atom: Atom, plain: Type): Type {
  return keyOfAtom(atom).length > MAX_KEY ? plain : [atom];
}

export function keyOfAtom(atom: Atom): string {
  let key = keys.get(atom);
  if (key === undefined) {
    key = `${atom.is}(${partsOf(atom).map((part) => (typeof part === 'string' ? part : keyOf(part)))})${atom.narrows?.length ?? ''}`;
    keys.set(atom, key);
  }
  return key;
}

function partsOf(atom: Atom): readonly (string | Type)[] {
  switch (atom.is) {
    case 'object':
      return [atom.name.toLowerCase(), ...atom.args];
    case 'static':
      return atom.args;
    case 'array':
      return [atom.key, atom.value, ...[...(atom.fields ?? [])].flat()];
    case 'class':
      return [atom.of];
    case 'callable':
      return [atom.result, ...atom.parameters];
    case 'template':
      return [atom.id, atom.bound];
    case 'all':
      return atom.parts;
    case 'member':
      return [atom.holder, atom.key];
    case 'passed':
      return [atom.holder, ...atom.keys, `${atom.argument}`];
    case 'conditional':
      return [atom.subject, atom.test, atom.yes, atom.no];
    default:
      return [];
  }
}
