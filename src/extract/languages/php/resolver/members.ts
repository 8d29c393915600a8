import { remembered } from '../../../../core/collections.ts';
import { type Ancestor, bindingsOf, type Codebase } from './codebase.ts';
import { type ClassInfo, CONSTRUCTOR, type Member, type Typed } from './model.ts';
import { type Atom, type Bindings, objectOf, STATIC, substitute, type Type } from './types.ts';

/** A trait with more users than this says too little of what `$this` is. */
const MAX_USERS = 32;
const MAX_MIXINS = 4;
const MAGIC = ['__call()', '__callstatic()', '__get()'];

/** A member as one class has it. */
export interface Inherited {
  /** What runs. */
  member: Member;
  owner: ClassInfo;
  /** With the docblocks that it inherits, in terms of the class's own templates. */
  typed: Member;
}

/** A member as one value has it. */
export interface Found extends Inherited {
  /** For the templates of the value's class, and `static`. */
  bindings: Bindings;
}

export interface Lookup {
  found: Found[];
  /** Whether the value may be an object that has some other member of that name. */
  isUnsure: boolean;
}

/** How a member is asked for. */
export interface Access {
  key: string;
  /** The class whose code asks. */
  from?: ClassInfo;
  isStatic?: boolean;
}

interface Candidate extends Ancestor {
  member: Member;
  isTag: boolean;
}

/** Finds the members of classes, as PHP does. */
export class Members {
  private readonly inherited = new Map<ClassInfo, Map<string, Inherited | undefined>>();

  constructor(private readonly codebase: Codebase) {}

  /** On a union, that of each of its classes. */
  on(type: Type, access: Access, depth = 0): Lookup {
    const all = type.map((atom) => this.onAtom(atom, access, depth));
    return { found: all.flatMap(({ found }) => found), isUnsure: all.some(({ isUnsure }) => isUnsure) };
  }

  of(info: ClassInfo, key: string): Inherited | undefined {
    const ancestors = this.codebase.ancestorsOf(info);
    return remembered(
      remembered(this.inherited, info, () => new Map()),
      key,
      () => inheritedFrom(candidatesIn(ancestors, key), key),
    );
  }

  /** On each line of ancestors, the nearest member that one of a class overrides or implements. */
  overriddenBy(info: ClassInfo, key: string, member: Member): Member[] {
    const { codebase } = this;
    const heirs =
      info.kind === 'Trait' ? this.usersOf(info).filter((user) => this.of(user, key)?.member === member) : [];
    const found = [info, ...heirs].flatMap((heir) => {
      const above = candidatesIn(codebase.ancestorsOf(heir), key).filter(
        (each) =>
          each.member.symbol !== member.symbol &&
          (!each.member.isPrivate || each.user === heir) &&
          (key !== CONSTRUCTOR || each.member.isAbstract),
      );
      const isFurther = (each: Candidate): boolean =>
        above.some((other) => other.info !== each.info && !other.isTag && codebase.isA(other.info, each.info.name));
      return above.filter((each) => !isFurther(each)).map((each) => each.member);
    });
    return [...new Set(found)];
  }

  /** The members that stand in for one in the project's classes below this, where no `overrides` can say so. */
  redeclared(info: ClassInfo, key: string): Member[] {
    return info.isFinal ? [] : this.codebase.heirsOf(info).flatMap((heir) => heir.members.get(key) ?? []);
  }

  private usersOf(trait: ClassInfo): ClassInfo[] {
    return this.codebase.heirsOf(trait, ({ kind }) => kind === 'Trait').filter(({ kind }) => kind !== 'Trait');
  }

  private onAtom(atom: Atom, access: Access, depth: number): Lookup {
    switch (atom.is) {
      case 'object':
        return this.onObject(atom, access, depth);
      case 'class':
        return this.on(atom.of, access, depth);
      case 'template':
        return withSelf(this.on(atom.bound, access, depth), [atom]);
      case 'callable':
        return this.on(objectOf('Closure'), access, depth);
      case 'all': {
        const first = atom.parts.map((part) => this.on(part, access, depth)).find(({ found }) => found.length > 0);
        return first ? withSelf(first, [atom]) : { found: [], isUnsure: true };
      }
      default:
        return { found: [], isUnsure: atom.is === 'unknown' || (atom.is === 'string' && access.isStatic === true) };
    }
  }

  private onObject(atom: Atom & { is: 'object' }, access: Access, depth: number): Lookup {
    const { codebase } = this;
    const { key, from } = access;
    const info = codebase.classNamed(atom.name);
    if (!info) return { found: [], isUnsure: true };
    // A class's private member is not the one of that name in its heir.
    const holder = from?.members.get(key)?.isPrivate && codebase.isA(info, from.name) ? from : info;
    const own = this.of(holder, key);
    if (own) {
      const bindings = bindingsOf(holder, holder === info ? atom.args : []).set(STATIC, [atom]);
      // A method that only a docblock declares is run by `__call`, which may hand it to any other of its name.
      const isUnsure = key.endsWith(')') && own.owner.tagged.get(key) === own.member && codebase.own.has(own.owner);
      return { found: [{ ...own, bindings }], isUnsure };
    }
    if (depth >= MAX_MIXINS) return { found: [], isUnsure: true };
    const bindings = bindingsOf(info, atom.args);
    for (const ancestor of codebase.ancestorsOf(info))
      for (const mixin of ancestor.info.mixins) {
        const lookup = this.on(substitute(substitute(mixin, ancestor.bindings), bindings), access, depth + 1);
        if (lookup.found.length > 0) return access.isStatic ? lookup : withSelf(lookup, [atom]);
      }
    const users = info.kind === 'Trait' ? this.usersOf(info) : [];
    if (users.length === 0 || users.length > MAX_USERS)
      return {
        found: [],
        isUnsure: !info.isFinal || !codebase.isWhole(info) || MAGIC.some((each) => this.of(info, each)),
      };
    return this.on(
      users.flatMap(({ name }) => objectOf(name)),
      access,
      depth + 1,
    );
  }
}

function withSelf({ found, isUnsure }: Lookup, self: Type): Lookup {
  return { isUnsure, found: found.map((each) => ({ ...each, bindings: new Map(each.bindings).set(STATIC, self) })) };
}

/** All that the ancestors declare under a key, nearest first. */
function candidatesIn(ancestors: readonly Ancestor[], key: string, followsAliases = true): Candidate[] {
  const all = ancestors.flatMap((ancestor, at): Candidate[] => {
    const { info, user } = ancestor;
    if (followsAliases && user?.excluded.has(`${info.name.toLowerCase()}::${key}`)) return [];
    const [member, tag, alias] = [info.members.get(key), info.tagged.get(key), info.aliases.get(key)];
    const isNamed = (each: Ancestor): boolean =>
      alias?.trait === undefined ? each.user === info : each.info.name.toLowerCase() === alias.trait.toLowerCase();
    const first = alias && followsAliases ? ancestors.findIndex((each, to) => to > at && isNamed(each)) : -1;
    return [
      ...(member ? [{ ...ancestor, member, isTag: false }] : []),
      ...(tag ? [{ ...ancestor, member: tag, isTag: true }] : []),
      ...(alias && first >= 0 ? candidatesIn(ancestors.slice(first), alias.key, false).slice(0, 1) : []),
    ];
  });
  // A trait's abstract method only asks for one, which a parent may have.
  const isDemand = ({ info, member }: Candidate): number =>
    Number(info.kind === 'Interface' || (info.kind === 'Trait' && member.isAbstract === true));
  return all.sort((a, b) => isDemand(a) - isDemand(b));
}

function inheritedFrom(candidates: readonly Candidate[], key: string): Inherited | undefined {
  const first = candidates.find(({ isTag }) => !isTag) ?? candidates[0];
  if (!first) return undefined;
  const { member, info: owner } = first;
  const related = key === CONSTRUCTOR ? [first] : candidates.filter((each) => each === first || !each.member.isPrivate);
  const docOf = (pick: (member: Member) => Typed | undefined): Type | undefined => {
    const source = related.find((each) => pick(each.member)?.doc);
    return source && substitute(pick(source.member)?.doc as Type, source.bindings);
  };
  const typed: Member = {
    ...member,
    doc: docOf((each) => each),
    native: related.find((each) => each.member.native)?.member.native,
    assertions: related.find((each) => each.member.assertions)?.member.assertions,
    parameters: member.parameters.map((parameter, at) => ({ ...parameter, doc: docOf((each) => each.parameters[at]) })),
  };
  return { member, owner, typed };
}
