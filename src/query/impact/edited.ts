import { groupBy } from '../../core/collections.ts';
import type { Change } from '../../core/generated/answers.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { Loaders } from '../loaders.ts';
import { changeInPlace } from '../pairing.ts';
import { byPlace } from '../symbols.ts';
import { ownCode, withoutImports } from './own-code.ts';

export interface Edit extends Change {
  /** Of a File in which only imports and exports differ. Whom that affects shows in their references. */
  isOfImports?: boolean;
}

/**
 * The changes that can break something. A class is not among them for a change to its method, nor a method for one to its
 * doc comment, nor the members of what was added, removed or moved whole.
 */
export async function editsOf(
  from: GraphReader,
  to: GraphReader,
  { declarations, files }: { declarations: Change[]; files: { before?: GraphNode; after?: GraphNode }[] },
): Promise<Edit[]> {
  const ofFiles = files.flatMap(({ before, after }): Change[] => {
    if (!after) return [changeInPlace('removed', before as GraphNode)];
    return before && before.hash === after.hash ? [] : [changeInPlace(before ? 'changed' : 'added', after, before)];
  });
  const rewritten = [...declarations, ...ofFiles].filter(
    ({ change, symbol }) => change === 'changed' || (change === 'added' && symbol.kind === 'File'),
  );
  const [[oldCode, oldCases], [newCode, newCases]] = await Promise.all([
    codeOf(
      from,
      rewritten.flatMap(({ previous }) => previous ?? []),
    ),
    codeOf(
      to,
      rewritten.map(({ symbol }) => symbol),
    ),
  ]);
  const changes = new Map<NodeId | undefined, Change>(declarations.map((change) => [change.symbol.id, change]));

  const edits = declarations.filter(({ change, symbol, previous }) => {
    if (change !== 'changed' || !previous) return changes.get(symbol.parent)?.change !== change;
    const [before, after] = [oldCode.get(previous.id), newCode.get(symbol.id)];
    // A constant that counts on from those before it changes with them, and only its signature shows that.
    if (symbol.kind === 'Const' && previous.signature !== symbol.signature) return true;
    if (symbol.kind === 'Enum' && isRenumbered(oldCases.get(previous.id), newCases.get(symbol.id))) return true;
    if (before === undefined || before !== after || previous.exported !== symbol.exported) return true;
    // A setter that stands apart from its getter shows only in the hash.
    return symbol.detail === 'accessor' && previous.doc === symbol.doc;
  });
  const explained = new Set(edits.map(({ symbol }) => symbol.file));
  const loading = ofFiles.flatMap((change): Edit[] => {
    const { id, file } = change.symbol;
    const [before = '', after = ''] = [oldCode.get(id), newCode.get(id)];
    const runs = (code: string): string => withoutImports(code, rulesOf(file).imports);
    if (change.change === 'removed' || runs(before) !== runs(after)) return [change];
    return before === after || explained.has(file) ? [] : [{ ...change, isOfImports: true }];
  });
  return [...edits, ...loading].sort((a, b) => byPlace(a.symbol, b.symbol));
}

/** The own code of each node, and its cases in order, without those that are given their value. */
async function codeOf(
  reader: GraphReader,
  nodes: readonly GraphNode[],
): Promise<[Map<NodeId, string | undefined>, Map<NodeId, Cases>]> {
  const loaders = new Loaders(reader);
  const [inside, texts] = await Promise.all([
    reader.declarationsIn(nodes.map(({ id }) => id)),
    Promise.all(nodes.map(({ file }) => loaders.lines(file))),
  ]);
  const children = groupBy(inside.sort(byPlace), ({ parent }) => parent);
  const [code, cases] = [new Map<NodeId, string | undefined>(), new Map<NodeId, Cases>()];
  for (const [at, node] of nodes.entries()) {
    const [lines, own = []] = [texts[at], children.get(node.id)];
    const isCounted = ({ span }: GraphNode): boolean => !span || !lines?.slice(span).includes('=');
    code.set(node.id, lines && ownCode(node, own, lines));
    cases.set(
      node.id,
      own.filter(({ kind }) => kind === 'EnumCase').map((each) => (isCounted(each) ? each.name : undefined)),
    );
  }
  return [code, cases];
}

type Cases = (string | undefined)[];

/** A case without a value of its own has that of its place. */
function isRenumbered(before: Cases = [], after: Cases = []): boolean {
  const remaining = new Set(after);
  return before.some((name, at) => name !== undefined && remaining.has(name) && after[at] !== name);
}
