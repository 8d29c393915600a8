import { remembered } from '../../core/collections.ts';
import { type Declared, entryFor } from '../languages/syntax.ts';
import type { Node } from '../languages/tree.ts';
import { isCallable, isClassLike } from '../scip/kinds.ts';
import type { Source } from './source.ts';

/** One declaration, which may be written in several pieces. */
export interface RawDeclaration {
  parent?: RawDeclaration;
  pieces: { node: Node; declared: Declared }[];
}

/** The symbols of a type and of a trait that it implements apart from its declaration. */
export interface Impl {
  type: string[];
  trait: string[];
}

/** What the language's table says that a file declares, parents first. */
export function collectRawDeclarations(source: Source): { rawDeclarations: RawDeclaration[]; impls: Impl[] } {
  const { syntax } = source;
  const impls: Impl[] = [];
  const rawDeclarations: RawDeclaration[] = [];
  const merging = new Map<RawDeclaration | undefined, Map<string, RawDeclaration>>();
  const late: [Node, Declared, RawDeclaration | undefined][] = [];

  function declare(node: Node, declared: Declared, parent: RawDeclaration | undefined): RawDeclaration | undefined {
    const siblings = remembered(merging, parent, () => new Map<string, RawDeclaration>());
    const earlier = declared.merges ? siblings.get(declared.name.text) : undefined;
    const isVariable = !isCallable(declared.kind) && !isClassLike(declared.kind);
    // A second assignment only writes.
    if (earlier && isVariable) return undefined;
    if (
      declared.isTentative &&
      source.isIndexed &&
      !source.mentions.of(declared.name).some((each) => each.isDefinition)
    )
      return undefined;
    const raw = earlier?.pieces[0]?.declared.kind === declared.kind ? earlier : { parent, pieces: [] };
    if (raw.pieces.push({ node, declared }) === 1) rawDeclarations.push(raw);
    siblings.set(declared.name.text, raw);
    return raw;
  }

  function visit(node: Node, parent: RawDeclaration | undefined): void {
    const found = entryFor(syntax.declarations, node);
    let inner: RawDeclaration | undefined;
    // A file with a syntax error can have a declaration without its name.
    for (const declared of [found ?? []].flat().filter(({ name }) => name !== undefined)) {
      if (declared.ofClass) late.push([node, declared, classAround(parent)]);
      else {
        const raw = declare(node, declared, parent);
        inner ??= raw;
      }
    }
    const impl = syntax.impls && entryFor(syntax.impls, node);
    if (impl) impls.push({ type: source.symbolsOf(impl.type), trait: source.symbolsOf(impl.trait) });
    for (const child of syntax.itemsIn?.(node) ?? node.children) visit(child, inner ?? parent);
  }

  visit(source.tree.root, undefined);
  // What the class's own body declares comes first, wherever it stands.
  for (const [node, declared, owner] of late) if (owner) declare(node, declared, owner);
  return { rawDeclarations, impls };
}

function classAround(raw: RawDeclaration | undefined): RawDeclaration | undefined {
  return !raw || isClassLike((raw.pieces[0] as RawDeclaration['pieces'][number]).declared.kind)
    ? raw
    : classAround(raw.parent);
}

/** Overloads come before their one body, and a setter, which has the parameter, after its getter. */
export function mainOf({ pieces }: RawDeclaration): RawDeclaration['pieces'][number] {
  return pieces.at(-1) as RawDeclaration['pieces'][number];
}
