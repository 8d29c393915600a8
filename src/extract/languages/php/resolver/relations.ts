import { bindingsOf, type Codebase } from './codebase.ts';
import type { Members } from './members.ts';
import type { Member, Typed } from './model.ts';
import { isReplacedBy, parameterFor } from './references.ts';
import {
  ANY_ARRAY,
  type Atom,
  allOf,
  type Bindings,
  isPartlyUnknown,
  isUnknown,
  keyOfAtom,
  NEVER,
  orUnknown,
  substitute,
  type Type,
  UNKNOWN,
  union,
} from './types.ts';

/** What a loop over a value gives. */
export interface Items {
  key: Type;
  value: Type;
}

const UNKNOWN_ITEMS: Items = { key: UNKNOWN, value: UNKNOWN };
const MAX_ITERATORS = 3;
const MAX_LOOKUPS = 20;

/** What follows from types and the classes that they name. */
export class Relations {
  /** How many more members may be looked up for the type at hand. Methods can return each other's results. */
  private lookups?: number;
  private isFindingCallee = false;

  constructor(
    private readonly codebase: Codebase,
    private readonly members: Members,
  ) {}

  /** The one type that a declaration's code and docblock give. A docblock counts as far as it fits the code. */
  declared({ native, doc, implied }: Typed & { implied?: Type }, bindings: Bindings, closes = true): Type {
    const fill = (type: Type): Type => substitute(type, bindings, closes);
    if (!doc && !native && implied) return this.followed(fill(implied));
    if (!doc || !native) return fill(doc ?? native ?? UNKNOWN);
    const [written, described] = [fill(native), fill(doc)];
    if (isPartlyUnknown(written) || written.length === 0) return written.length === 0 ? written : described;
    const objects = written.filter((atom) => atom.is === 'object');
    const fitting = described.flatMap((atom) => {
      if (atom.is === 'unknown') return written;
      if (atom.is === 'template') return objects.length > 0 ? allOf([[atom], objects]) : [atom];
      return atom.is !== 'object' || objects.some(({ name }) => this.isA(atom, name)) || objects.length === 0
        ? [atom]
        : objects;
    });
    const hasObjects = fitting.some(({ is }) => is === 'object' || is === 'all' || is === 'callable');
    return union([
      fitting,
      hasObjects || (described.some(({ is }) => is === 'array') && written.some(({ is }) => is === 'array'))
        ? NEVER
        : objects,
    ]);
  }

  isA(atom: Atom, fqn: string): boolean {
    if (atom.is === 'all') return atom.parts.some((part) => part.every((each) => this.isA(each, fqn)));
    if (atom.is === 'template') return atom.bound.every((each) => this.isA(each, fqn));
    if (atom.is !== 'object') return false;
    const info = this.codebase.classNamed(atom.name);
    return info ? this.codebase.isA(info, fqn) : atom.name.toLowerCase() === fqn.toLowerCase();
  }

  /** What is left of a type if a value is of another too. */
  narrowed(type: Type, to: Type): Type {
    const parts = type.flatMap((atom) => to.map((wanted) => this.narrowedAtom(atom, wanted)));
    return parts.some((part) => part.length > 0) ? union(parts) : to;
  }

  /** What is left of it if the value is not. */
  without(type: Type, not: Type): Type {
    const [only, other] = not;
    if (!only || other) return type;
    const isOf = (atom: Atom): boolean =>
      only.is === 'object' ? this.isA(atom, only.name) : only.is !== 'unknown' && atom.is === only.is;
    // Code that tests for what a docblock promises has reason to doubt that.
    return orUnknown(type.filter((atom) => !isOf(atom)));
  }

  itemsOf(type: Type, depth = 0): Items {
    const all = type.flatMap((atom) => this.itemsOfAtom(atom, depth) ?? []);
    // `Collection|Order[]` is how older docblocks say what a collection holds.
    const isOlder =
      type.some((atom) => atom.is === 'array' && atom.value.length > 0 && !isUnknown(atom.value)) &&
      !isPartlyUnknown(type);
    const counted = isOlder ? all.filter(({ value }) => !isUnknown(value)) : all;
    return {
      key: orUnknown(union(counted.map(({ key }) => key))),
      value: orUnknown(union(counted.map(({ value }) => value))),
    };
  }

  /** That of `$value[key]`. */
  itemOf(type: Type, key: string | undefined): Type {
    const all = type.flatMap((atom): Type[] => {
      if (atom.is === 'array') return [(key === undefined ? undefined : atom.fields?.get(key)) ?? atom.value];
      if (atom.is === 'null' || atom.is === 'scalar') return [];
      if (atom.is === 'string') return [[atom]];
      if (atom.is === 'template') return [this.itemOf(atom.bound, key)];
      const result = this.resultOf([atom], 'offsetget()');
      return isUnknown(result) && atom.is === 'object' && type.some(({ is }) => is === 'array') ? [] : [result];
    });
    return orUnknown(union(all));
  }

  /** Adds what the templates in a parameter's type must be, if it is given a value of another. */
  infer(wanted: Type, given: Type, bindings: Map<string, Type>, isOpen: (id: string) => boolean): void {
    const infer = (inner: Type | undefined, actual: Type): void => inner && this.infer(inner, actual, bindings, isOpen);
    const sorts = new Set(wanted.map(({ is }) => is));
    const isTaken = (atom: Atom): boolean =>
      atom.is === 'object'
        ? wanted.some((each) => each.is === 'object' && this.isA(atom, each.name))
        : atom.is !== 'template' && (sorts.has(atom.is) || (atom.is === 'string' && sorts.has('class')));
    const vague = isPartlyUnknown(given) ? UNKNOWN : NEVER;
    const isIterable = sorts.has('array') && wanted.some((each) => each.is === 'object' && each.name === 'Traversable');
    for (const atom of wanted) {
      if (atom.is === 'template' && isOpen(atom.id)) {
        const rest = given.filter((each) => !isTaken(each));
        if (rest.length > 0) bindings.set(atom.id, union([bindings.get(atom.id) ?? NEVER, rest]));
        if (rest.length > 0 && !isUnknown(atom.bound))
          infer(
            atom.bound.filter(({ is }) => is !== 'template'),
            rest,
          );
      } else if (atom.is === 'array') {
        const lists = given.filter((each) =>
          each.is === 'array' ? each.value.length > 0 : isIterable || each.is === 'unknown' || each.is === 'template',
        );
        const { key, value } = this.itemsOf(lists);
        if (lists.length > 0) infer(atom.key, key);
        if (lists.length > 0) infer(atom.value, value);
      } else if (atom.is === 'class') {
        infer(
          atom.of,
          union(given.map((each) => (each.is === 'class' ? each.of : each.is === 'string' ? UNKNOWN : vague))),
        );
      } else if (atom.is === 'callable') {
        infer(
          atom.result,
          union(
            given.map((each) =>
              each.is === 'callable' ? each.result : sorts.has('template') || each.is === 'null' ? vague : UNKNOWN,
            ),
          ),
        );
      } else if (atom.is === 'object' && !isIterable) {
        const pattern = this.argumentsFor([atom], atom.name)[0] ?? [];
        for (const args of this.argumentsFor(given, atom.name))
          for (const [at, arg] of args.entries()) infer(pattern[at], arg);
        for (const arg of vague.length > 0 ? atom.args : []) infer(arg, vague);
      }
    }
  }

  private followed(type: Type): Type {
    const isOutermost = this.lookups === undefined;
    this.lookups ??= MAX_LOOKUPS;
    try {
      return union(
        type.map((atom) =>
          atom.is === 'member'
            ? this.ofMember(atom.holder, atom.key)
            : atom.is === 'passed'
              ? this.leftBy(atom)
              : [atom],
        ),
      );
    } finally {
      if (isOutermost) this.lookups = undefined;
    }
  }

  /** What a call may leave in its argument. */
  private leftBy({ holder, keys, argument }: Atom & { is: 'passed' }): Type {
    if (this.isFindingCallee) return NEVER;
    const { lookups } = this;
    this.isFindingCallee = true;
    const holders = this.followed(holder);
    [this.isFindingCallee, this.lookups] = [false, lookups];
    const callees =
      holder.length === 0
        ? [this.codebase.named('function', keys) as Member | undefined]
        : keys.flatMap((key) => this.members.on(holders, { key }).found.map(({ typed }) => typed));
    return callees.some((callee) => callee && isReplacedBy(callee, parameterFor(callee, argument))) ? UNKNOWN : NEVER;
  }

  private ofMember(holder: Type, key: string): Type {
    if (!this.lookups) return UNKNOWN;
    this.lookups--;
    const { found, isUnsure } = this.members.on(this.followed(holder), { key });
    return orUnknown(
      union([...found.map(({ typed, bindings }) => this.declared(typed, bindings)), isUnsure ? UNKNOWN : NEVER]),
    );
  }

  /** The arguments that each class of a type has for one of its ancestors. */
  private argumentsFor(type: Type, fqn: string): Type[][] {
    return type.flatMap((atom): Type[][] => {
      if (atom.is === 'template') return this.argumentsFor(atom.bound, fqn);
      if (atom.is === 'all') return atom.parts.flatMap((part) => this.argumentsFor(part, fqn)).slice(0, 1);
      const info = atom.is === 'object' ? this.codebase.classNamed(atom.name) : undefined;
      const ancestor =
        info && this.codebase.ancestorsOf(info).find((each) => each.info.name.toLowerCase() === fqn.toLowerCase());
      if (!ancestor || atom.is !== 'object') return [];
      const own = bindingsOf(info, atom.args).set('static', [atom]);
      return [
        ancestor.info.templates.map((template) => substitute(ancestor.bindings.get(template.id) ?? [template], own)),
      ];
    });
  }

  private itemsOfAtom(atom: Atom, depth: number): Items | undefined {
    if (atom.is === 'array') return atom.value.length > 0 ? atom : undefined;
    if (atom.is === 'null' || atom.is === 'scalar' || atom.is === 'string' || atom.is === 'class') return undefined;
    if (atom.is === 'template') return this.itemsOf(atom.bound, depth);
    if (atom.is === 'all')
      return (
        atom.parts.map((part) => this.itemsOf(part, depth)).find(({ value }) => !isUnknown(value)) ?? UNKNOWN_ITEMS
      );
    if (atom.is !== 'object') return UNKNOWN_ITEMS;
    const [[key = UNKNOWN, value = UNKNOWN] = []] = this.argumentsFor([atom], 'Traversable');
    if (!isUnknown(value)) return { key, value };
    // A class may be given arguments without declaring templates.
    if (atom.args.length > 0 && !this.codebase.classNamed(atom.name)?.templates.length)
      return { key: atom.args.at(-2) ?? UNKNOWN, value: atom.args.at(-1) as Type };
    if (this.isA(atom, 'Iterator'))
      return { key: this.resultOf([atom], 'key()'), value: this.resultOf([atom], 'current()') };
    return depth < MAX_ITERATORS ? this.itemsOf(this.resultOf([atom], 'getiterator()'), depth + 1) : UNKNOWN_ITEMS;
  }

  private resultOf(type: Type, key: string): Type {
    return orUnknown(
      union(this.members.on(type, { key }).found.map(({ typed, bindings }) => this.declared(typed, bindings))),
    );
  }

  private narrowedAtom(atom: Atom, wanted: Atom): Type {
    const from = (type: Type): Type =>
      type.map((each) => ({ ...each, narrows: [...(atom.narrows ?? []), keyOfAtom(atom)] }));
    if (wanted.is === 'unknown') return [atom];
    if (atom.is === 'unknown') return from([wanted]);
    if (wanted.is !== 'object') {
      if (atom.is === wanted.is) return wanted.is === 'array' && wanted !== ANY_ARRAY[0] ? [wanted] : [atom];
      if (atom.is === 'class' && wanted.is === 'string') return [atom];
      return atom.is === 'template' || wanted.is === 'template' || wanted.is === 'all' ? from([wanted]) : NEVER;
    }
    if (this.isA(atom, wanted.name)) return [atom];
    if (atom.is === 'callable') return wanted.name === 'Closure' ? [atom] : from([wanted]);
    if (atom.is === 'template' || atom.is === 'all') return from(allOf([[wanted], [atom]]));
    if (atom.is !== 'object') return NEVER;
    if (this.isA(wanted, atom.name) && atom.args.length === 0) return from([wanted]);
    const [own, other] = [atom, wanted].map(({ name }) => this.codebase.classNamed(name));
    const areApart =
      own &&
      other &&
      !this.isA(wanted, atom.name) &&
      [own, other].every((each) => this.codebase.isWhole(each)) &&
      ((own.kind === 'Class' && other.kind === 'Class') || own.isFinal || other.isFinal);
    return areApart ? NEVER : from(allOf([[wanted], [atom]]));
  }
}
