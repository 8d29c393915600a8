import type { GraphNode } from '../../core/graph/model.ts';
import type { ClassSyntax, FunctionSyntax } from '../../extract/sketch/expression.ts';
import { spend } from './budget.ts';
import type { Router } from './findings.ts';
import type { Frame } from './frame.ts';

/** In a text, a part that is only known at run time. */
export const HOLE = '\u{e000}';
/** The same, where it comes from a parameter, so that a caller may know it. */
export const OPEN_HOLE = '\u{e001}';
/** Starts a text that is a route's name, and stands for its path. */
export const BY_NAME = '\u{e002}';
export const HOLES = /[\u{e000}\u{e001}]+/gu;

const MAX_TEXTS = 32;
const MAX_TEXT = 1000;
const MAX_ITEMS = 5000;

/** What an expression is known to be before the program runs. */
export type Value = {
  /** The declaration that it was named by. */
  node?: GraphNode;
  /** The call that gave it. */
  origin?: { callee: Value; operands: Operands };
} & (
  | {
      is: 'unknown';
      /** Whether it comes from a parameter. */
      isOpen?: boolean;
      /** Works it out after all. That may cost reading more files, so it waits until a framework needs the value. */
      force?: () => Value;
    }
  | { is: 'none' }
  | { is: 'text'; text: string }
  | { is: 'choice'; options: Value[] }
  | { is: 'list'; items: Value[] }
  | { is: 'record'; fields: Field[] }
  | LibraryValue
  | FunctionValue
  | ClassValue
  | {
      is: 'object';
      of: ClassValue;
      operands?: Operands;
      /** The router or client that it is, where its class extends a framework's. */
      base?: Value;
    }
  | { is: 'module'; frame: Frame }
);

/** Something outside the project, by its dotted path, such as `express.Router`. */
export interface LibraryValue {
  is: 'library';
  path: string;
  /** What it is a member of. */
  holder?: Value;
  /** Set where only the name of what is called is known. */
  isUnknown?: boolean;
  /** Set for an object that a framework's rule has made. */
  state?: State;
}

export interface State {
  router?: Router;
  /** What a client puts before each address. */
  base?: Value;
  /** Tells one emitter's events from another's. */
  channel?: unknown;
}

export interface FunctionValue {
  is: 'function';
  syntax: FunctionSyntax;
  frame: Frame;
  self?: Value;
}

export interface ClassValue {
  is: 'class';
  syntax: ClassSyntax;
  frame: Frame;
}

export interface Field {
  name?: string;
  value: Value;
  isSpread?: boolean;
}

export const UNKNOWN: Value = { is: 'unknown' };
export const OPEN: Value = { is: 'unknown', isOpen: true };
export const NONE: Value = { is: 'none' };

export function text(content: string): Value {
  return { is: 'text', text: content };
}

export function later(work: () => Value): Value {
  let value: Value | undefined;
  const force = (): Value => {
    if (value) return value;
    // A value may be defined by itself.
    value = UNKNOWN;
    value = forced(work());
    return value;
  };
  return { is: 'unknown', force };
}

export function forced(value: Value): Value {
  spend();
  if (value.is !== 'unknown' || !value.force) return value;
  const inner = value.force();
  return {
    ...inner,
    node: value.origin ? value.node : (inner.node ?? value.node),
    origin: value.origin ?? inner.origin,
  };
}

export function anyOf(values: readonly Value[]): Value {
  const options = [...new Set(values.flatMap((value) => (value.is === 'choice' ? value.options : value)))];
  if (options.length > MAX_TEXTS) options.splice(MAX_TEXTS - 1, options.length, UNKNOWN);
  return options.length > 1 ? { is: 'choice', options } : (options[0] ?? UNKNOWN);
}

export function optionsOf(value: Value): Value[] {
  const known = forced(value);
  return known.is === 'choice' ? known.options.flatMap(optionsOf) : [known];
}

/** The texts that a value may be, with holes for what is unknown. None if it is not given. */
export function textsOf(value: Value): string[] {
  const all = optionsOf(value).flatMap((option): string[] => {
    if (option.is === 'list') return option.items.flatMap(textsOf);
    if (option.is === 'text' || option.is === 'none') return option.is === 'text' ? [option.text] : [];
    // `http.MethodGet`, `HttpMethod.GET` and the like.
    const method = option.is === 'library' && /\.(?:Http)?Method\.?([A-Z]\w+)$/.exec(option.path)?.[1];
    if (method) return [method.toUpperCase()];
    return [option.is === 'unknown' && option.isOpen ? OPEN_HOLE : HOLE];
  });
  return [...new Set(all)];
}

export function textOf(value: Value): string | undefined {
  return textsOf(value)[0];
}

export function isKnown(content: string): boolean {
  return content.search(HOLES) < 0;
}

/** Whether it is written as a text or a list of them, and so is no handler. */
export function isText(value: Value): boolean {
  return optionsOf(value).some((each) => each.is === 'text' || (each.is === 'list' && each.items.some(isText)));
}

/** Texts or lists, one after the other. */
export function joined(parts: readonly Value[]): Value {
  const isList = (part: Value): boolean => optionsOf(part).some(({ is }) => is === 'list');
  if (parts.some(isList)) return { is: 'list', items: [...new Set(parts.flatMap(itemsOf))].slice(0, MAX_ITEMS) };
  let all = [''];
  for (const part of parts) {
    const ends = textsOf(part);
    if (ends.length > 0) all = all.flatMap((start) => ends.map((end) => (start + end).slice(0, MAX_TEXT)));
    if (all.length > MAX_TEXTS) return parts.some((each) => textsOf(each).join().includes(OPEN_HOLE)) ? OPEN : UNKNOWN;
  }
  return anyOf(all.map(text));
}

/** The items of a list, however it is nested. Any other value is its own only item. */
export function itemsOf(value: Value): Value[] {
  return optionsOf(value).flatMap((each) => (each.is === 'list' ? each.items : each.is === 'none' ? [] : each));
}

export function flattened(values: readonly Value[]): Value[] {
  return values.flatMap((value) => {
    // A function need not be read to be known as one.
    if (value.node && value.node.kind !== 'Const' && value.node.kind !== 'Property') return value;
    const known = forced(value);
    if (known.is === 'list' || known.is === 'choice') return flattened(itemsOf(known));
    return known.is === 'none' ? [] : known;
  });
}

/** A field of an object that is written out. One that it surely lacks is none. */
export function fieldOf(value: Value, name: string): Value {
  return anyOf(
    optionsOf(value).map((option) => {
      if (option.is === 'unknown') return option.isOpen ? OPEN : UNKNOWN;
      if (option.is === 'library' && !option.state && !option.origin) return UNKNOWN;
      if (option.is !== 'record') return option.origin?.operands.named(name) ?? NONE;
      let absent = NONE;
      for (const field of option.fields.toReversed()) {
        const found = field.isSpread ? fieldOf(field.value, name) : field.name === name ? field.value : NONE;
        // What is spread from who knows where mostly holds other settings than those that are written out.
        if (field.isSpread && found === UNKNOWN) absent = UNKNOWN;
        else if (found !== NONE) return found;
      }
      return absent;
    }),
  );
}

/** The first that is given. */
export function firstOf(...values: Value[]): Value {
  return values.find((value) => forced(value).is !== 'none') ?? NONE;
}

/** The arguments of a call. */
export class Operands {
  readonly positional: Value[];

  constructor(readonly all: readonly Field[]) {
    this.positional = all.flatMap(({ name, value, isSpread }) => {
      if (name !== undefined) return [];
      const known = isSpread ? forced(value) : value;
      return isSpread && known.is === 'list' ? known.items : isSpread && known.is === 'record' ? [] : known;
    });
  }

  static of(...values: Value[]): Operands {
    return new Operands(values.map((value) => ({ value })));
  }

  /** The one with any of these names, or else at this place. */
  at(position: number, ...names: string[]): Value {
    return (
      names.map((name) => this.named(name)).find((value) => value !== NONE) ?? this.positional.at(position) ?? NONE
    );
  }

  named(name: string): Value {
    const own = this.all.find((each) => each.name === name)?.value;
    const spread = own ? [] : this.all.filter(({ isSpread, value }) => isSpread && forced(value).is === 'record');
    return own ?? firstOf(...spread.map(({ value }) => fieldOf(value, name)));
  }
}
