import { countLeading, remembered } from '../../../core/collections.ts';
import type { Node, Tree } from '../tree.ts';
import { isName, lastName } from './nodes.ts';

export type NameKind = 'class' | 'function' | 'const';

export interface Import {
  kind: NameKind;
  fqn: string;
  /** The last part of what is imported. */
  name: Node;
  alias: string;
}

/** A stretch of a file in one namespace, and what names mean there. Only those of constants heed case. */
export class Namespace {
  private readonly imports = new Map<string, string>();

  constructor(
    /** With a backslash at its end, unless it is the global one. */
    readonly prefix: string,
    readonly start: number,
  ) {}

  add({ kind, alias, fqn }: Import): void {
    this.imports.set(keyOf(kind, alias), fqn);
  }

  /** A class's name has one meaning, whether or not there is such a class. */
  classNamed(written: string): string {
    if (written.startsWith('\\')) return written.slice(1);
    const [first = ''] = written.split('\\', 1);
    if (first.toLowerCase() === 'namespace') return this.prefix + written.slice(first.length + 1);
    const imported = this.imports.get(keyOf('class', first));
    return imported === undefined ? this.prefix + written : imported + written.slice(first.length);
  }

  /** The fqns that PHP tries for a name, in order. */
  candidates(kind: NameKind, written: string): string[] {
    if (kind === 'class' || written.includes('\\')) return [this.classNamed(written)];
    const imported = this.imports.get(keyOf(kind, written));
    return imported === undefined ? [this.prefix + written, written] : [imported];
  }
}

const known = new WeakMap<Tree, Namespace[]>();

export function namespaceAt({ tree, start: offset }: Pick<Node, 'tree' | 'start'>): Namespace {
  const all = remembered(known, tree, () => namespacesIn(tree));
  return all[Math.max(0, countLeading(all, ({ start }) => start <= offset) - 1)] as Namespace;
}

/** What one `use` statement imports. */
export function importsIn(statement: Node): Import[] {
  const [group] = statement.ofType('namespace_name');
  const clauses = (statement.get('body') ?? statement).ofType('namespace_use_clause');
  // In `use function a, b;` the word stands in the first clause alone.
  const shared = statement.get('type') ?? (group ? undefined : clauses[0]?.get('type'));
  return clauses.flatMap((clause) => {
    const path = clause.children.find(isName);
    if (!path) return [];
    const name = lastName(path);
    return {
      kind: ((clause.get('type') ?? shared)?.text.toLowerCase() ?? 'class') as NameKind,
      fqn: (group ? `${group.text}\\${path.text}` : path.text).replace(/^\\/, ''),
      name,
      alias: (clause.get('alias') ?? name).text,
    };
  });
}

/** Tells a declaration from all others. */
export function keyOf(kind: NameKind, fqn: string): string {
  const own = kind === 'const' ? fqn.lastIndexOf('\\') + 1 : fqn.length;
  return `${kind} ${fqn.slice(0, own).toLowerCase()}${fqn.slice(own)}`;
}

function namespacesIn({ root }: Tree): Namespace[] {
  const all = [new Namespace('', 0)];
  root.each((node) => {
    const { type } = node;
    const name = type === 'namespace_definition' ? (node.get('name')?.text ?? '') : undefined;
    if (name !== undefined) all.push(new Namespace(name && `${name}\\`, node.start));
    if (type === 'namespace_use_declaration') for (const each of importsIn(node)) all.at(-1)?.add(each);
    return node === root || name !== undefined || type === 'ERROR' || node.parent?.type === 'namespace_definition';
  });
  return all;
}
