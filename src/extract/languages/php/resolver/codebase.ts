import { append, remembered } from '../../../../core/collections.ts';
import { keyOf, type NameKind } from '../namespaces.ts';
import { type ClassInfo, type FileDeclarations, isClass, type Member } from './model.ts';
import { type Bindings, type ObjectType, substitute, type Type } from './types.ts';

/** Among the things that a file has needed: which classes extend or use which. */
export const HEIRS = 'heirs';
const MAX_ANCESTORS = 200;

/** Where declarations are found. */
export interface Shelf {
  named(kind: NameKind, fqn: string): ClassInfo | Member | undefined;
}

/** A class or one of its ancestors. */
export interface Ancestor {
  info: ClassInfo;
  /** Its templates, in terms of those of the class. */
  bindings: Bindings;
  /** The class or trait that uses it, if it is a trait. */
  user?: ClassInfo;
}

interface Line {
  /** Each before those that it takes members from, and interfaces last. */
  ancestors: Ancestor[];
  /** The keys of all, with those that are absent. */
  keys: Set<string>;
}

/** The project's own declarations. */
export class OwnDeclarations {
  private readonly all = new Map<string, { folder: string; declaration: ClassInfo | Member }[]>();
  private readonly members = new Set<ClassInfo | Member>();
  private children?: Map<string, ClassInfo[]>;

  /** `folder` is that of the file's package. Of two with one name, the earlier counts. */
  add(folder: string, { named }: FileDeclarations): void {
    for (const [key, declaration] of named) {
      append(this.all, key, { folder, declaration });
      this.members.add(declaration);
    }
  }

  has(declaration: ClassInfo | Member): boolean {
    return this.members.has(declaration);
  }

  /** Those of one package, or without a folder, of any. */
  shelf(folder?: string): Shelf {
    return {
      named: (kind, fqn) =>
        this.all.get(keyOf(kind, fqn))?.find((each) => folder === undefined || each.folder === folder)?.declaration,
    };
  }

  childrenOf({ name }: ClassInfo): ClassInfo[] {
    if (!this.children) {
      this.children = new Map();
      for (const each of this.members)
        for (const { type } of isClass(each) ? each.parents : []) append(this.children, type.name.toLowerCase(), each);
    }
    return (this.children.get(name.toLowerCase()) ?? []) as ClassInfo[];
  }
}

/** All that the files of one package can name. It notes what each file asks for, so that an edit redoes only those that it can change. */
export class Codebase {
  private needs = new Set<string>();
  private local: FileDeclarations['named'] = new Map();
  private readonly noted = new Set<Line>();
  private readonly found = new Map<string, ClassInfo | Member | undefined>();
  private readonly lines = new Map<ClassInfo, Line>();

  constructor(
    readonly own: OwnDeclarations,
    private readonly shelves: readonly Shelf[],
  ) {}

  /** Starts on a file, and gives the set that its needs go into. */
  enter({ named }: FileDeclarations): Set<string> {
    this.noted.clear();
    this.local = named;
    this.needs = new Set();
    return this.needs;
  }

  /** The first of some fqns that is declared. */
  named(kind: NameKind, fqns: readonly string[]): ClassInfo | Member | undefined {
    for (const fqn of fqns) {
      const key = keyOf(kind, fqn);
      this.needs.add(key);
      const found = this.local.get(key) ?? this.shared(kind, fqn);
      if (found) return found;
    }
    return undefined;
  }

  classNamed(fqn: string): ClassInfo | undefined {
    return this.named('class', [fqn]) as ClassInfo | undefined;
  }

  ancestorsOf(info: ClassInfo): readonly Ancestor[] {
    return this.lineOf(info).ancestors;
  }

  /** Whether a class is or inherits from one of this name. */
  isA(info: ClassInfo, fqn: string): boolean {
    return this.lineOf(info).keys.has(keyOf('class', fqn));
  }

  /** Whether none of its ancestors is absent. */
  isWhole(info: ClassInfo): boolean {
    const { ancestors, keys } = this.lineOf(info);
    return ancestors.length === keys.size;
  }

  /** The project's classes below one. Only those that `passes` lead on to theirs. */
  heirsOf(info: ClassInfo, passes: (heir: ClassInfo) => boolean = () => true): ClassInfo[] {
    this.needs.add(HEIRS);
    const all = new Set([info]);
    for (const each of all)
      if (each === info || passes(each)) for (const heir of this.own.childrenOf(each)) all.add(heir);
    return [...all].slice(1);
  }

  private shared(kind: NameKind, fqn: string): ClassInfo | Member | undefined {
    return remembered(this.found, `${kind} ${fqn}`, () => {
      for (const shelf of this.shelves) {
        const found = shelf.named(kind, fqn);
        if (found) return found;
      }
      return undefined;
    });
  }

  private lineOf(info: ClassInfo): Line {
    const line = remembered(this.lines, info, () => this.climb(info));
    if (this.noted.size < this.noted.add(line).size) for (const key of line.keys) this.needs.add(key);
    return line;
  }

  private climb(start: ClassInfo): Line {
    const keys = new Set([keyOf('class', start.name)]);
    const parentOf = ({ name }: ObjectType) => this.shared('class', name) as ClassInfo | undefined;
    const found = new Map<ClassInfo, Ancestor>([[start, { info: start, bindings: new Map() }]]);
    const raw = new Set<ClassInfo>();
    const queue = [...found.values()];
    for (const { info, bindings } of queue)
      for (const { type, link } of queue.length < MAX_ANCESTORS ? info.parents : []) {
        keys.add(keyOf('class', type.name));
        const parent = parentOf(type);
        const saysNothing = parent?.templates.length !== 0 && (type.args.length === 0 || raw.has(info));
        // A second way to an ancestor counts if it gives the arguments that the first left out.
        if (!parent || (found.has(parent) && (saysNothing || !raw.delete(parent)))) continue;
        if (saysNothing) raw.add(parent);
        const args = type.args.map((arg) => substitute(arg, bindings));
        const ancestor = {
          info: parent,
          bindings: bindingsOf(parent, args),
          user: link === 'uses_trait' ? info : undefined,
        };
        found.set(parent, ancestor);
        queue.push(ancestor);
      }
    const ordered: Ancestor[] = [];
    const visit = (info: ClassInfo | undefined): void => {
      const ancestor = info && found.get(info);
      if (!ancestor) return;
      found.delete(info);
      for (const { type } of info.parents.toReversed()) visit(parentOf(type));
      ordered.push(ancestor);
    };
    visit(start);
    const rankOf = ({ info }: Ancestor): number => Number(info.kind === 'Interface');
    return { ancestors: ordered.reverse().sort((a, b) => rankOf(a) - rankOf(b)), keys };
  }
}

/** What a class's templates stand for, given its arguments. One argument for a key and a value is the value. */
export function bindingsOf({ templates }: ClassInfo, args: readonly Type[]): Map<string, Type> {
  const skipped = Number(args.length === 1 && templates.length > 1 && /Key[^:]*$/.test(templates[0]?.id ?? ''));
  const bindings = new Map<string, Type>();
  for (const [at, { id, bound }] of templates.entries())
    bindings.set(id, args[at - skipped] ?? substitute(bound, bindings));
  return bindings;
}
