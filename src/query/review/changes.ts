import { distinctById } from '../../core/collections.ts';
import type { Change } from '../../core/generated/answers.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import { Lines } from '../../core/graph/lines.ts';
import { type GraphNode, isImport, type NodeId, type Role } from '../../core/graph/model.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import type { Comparison } from '../diff.ts';
import { type Edit, editsOf } from '../impact/edited.ts';
import { ownCode, withoutImports } from '../impact/own-code.ts';
import { changeInPlace } from '../pairing.ts';
import { reorderings } from './order.ts';
import type { Side, Sides } from './side.ts';
import { Tokens } from './tokens.ts';

type Children = Map<NodeId | undefined, GraphNode[]>;

/** A File or declaration whose own code differs, or that has come, gone or moved. */
export interface CodeChange extends Edit {
  signature: boolean;
  /** Whether it does anything else than before. What was only moved does not. */
  isRewritten: boolean;
  /** It, with the declarations in it that came, went or changed with it. */
  parts: GraphNode[];
  /** Whether it is a type or a type's field, which no test can run. */
  isErased: boolean;
  isPublic: boolean;
  /** The imports and commands by which other projects can no longer use it. */
  withdrawn: string[];
}

/** The innermost declarations that differ in more than comments and layout. */
export async function changesOf(sides: Sides, comparison: Comparison): Promise<CodeChange[]> {
  const { from, to } = sides;
  const [innermost, reorders] = await Promise.all([innermostEdits(sides, comparison), reorderings(sides, comparison)]);
  const reordered = new Set(reorders.map(({ symbol }) => symbol.id));
  const known = innermost.filter(({ symbol, isOfImports }) => !(isOfImports && reordered.has(symbol.id)));
  const ids = new Set(known.map(({ symbol }) => symbol.id));
  const edits = [...known, ...reorders.filter(({ symbol }) => !ids.has(symbol.id))];
  const listed = new Set(edits.map(({ symbol, previous }) => (previous ?? symbol).id));
  const passedOn = (await formerlyPassedOn(sides, comparison)).filter(({ symbol }) => !listed.has(symbol.id));
  const all = [...edits, ...passedOn];
  const old = all.flatMap(({ change, symbol, previous }) => (change === 'removed' ? symbol : (previous ?? [])));
  const present = all.flatMap(({ change, symbol }) => (change === 'removed' ? [] : symbol));
  const [oldChildren, children, oldOffers, offers] = await Promise.all([
    from.childrenOf(old),
    to.childrenOf(present),
    from.offers(old),
    to.offers(present),
  ]);
  const inTypes = await Promise.all(all.map(({ symbol }) => liesInType(to, symbol)));
  const holdsMoved = new Set(edits.flatMap(({ change, symbol }) => (change === 'moved' ? [symbol.parent] : [])));

  const changes: CodeChange[] = [];
  for (const [at, edit] of all.entries()) {
    const { change, symbol, previous } = edit;
    const isRemoved = change === 'removed';
    const [before, after] = [oldOffers.get((previous ?? symbol).id) ?? [], (!isRemoved && offers.get(symbol.id)) || []];
    const withdrawn = before
      .filter(({ kind }) => !isRemoved && (kind === 'export' || kind === 'command'))
      .flatMap(({ label }) => (after.some((each) => each.label === label) ? [] : label));
    const { signature, isRewritten: hasOtherCode } =
      at >= edits.length
        ? { signature: withdrawn.length > 0, isRewritten: false }
        : previous
          ? differenceOf(await readingOf(from, previous, oldChildren), await readingOf(to, symbol, children))
          : { signature: false, isRewritten: true };
    const isRewritten = hasOtherCode || reordered.has(symbol.id);
    const own = isRemoved ? oldChildren : children;
    // A file that comes, goes or moves is shown by its declarations, unless it runs something itself.
    const isImplied =
      symbol.kind === 'File' &&
      (previous
        ? !isRewritten && holdsMoved.has(symbol.id)
        : own.has(symbol.id) && !(await runsCode(isRemoved ? from : to, symbol, own)));
    if (isImplied || (change === 'changed' && !signature && !isRewritten)) continue;
    const parts = [symbol];
    if (symbol.kind !== 'File') for (const { id } of parts) parts.push(...(own.get(id) ?? []));
    const isErased = symbol.kind === 'Interface' || (symbol.kind === 'Property' && inTypes[at] === true);
    changes.push({
      ...edit,
      signature,
      isRewritten,
      isErased,
      parts,
      withdrawn,
      isPublic: before.length + after.length > 0,
    });
  }
  return changes;
}

async function innermostEdits({ from, to }: Sides, { declarations, files, movedFiles }: Comparison): Promise<Edit[]> {
  const moved = new Set<NodeId | undefined>(
    declarations.flatMap(({ change, symbol }) => (change === 'moved' ? symbol.id : [])),
  );
  // An edit to a member is one of its own, also where its class has moved.
  const own = declarations.map(
    (each): Change =>
      each.change === 'moved' && each.edited && moved.has(each.symbol.parent) ? { ...each, change: 'changed' } : each,
  );
  const edits = await editsOf(from.view.reader, to.view.reader, { declarations: own, files });
  const arrived = new Map(files.flatMap(({ before, after }) => (after && !before ? [[after.fqn, after]] : [])));
  const ofMoves = files.flatMap(({ before: previous }): Edit[] => {
    const symbol = previous && arrived.get(movedFiles.get(previous.fqn) as string);
    return symbol ? [{ change: 'moved', symbol, previous, movedFrom: previous.file, edited: false }] : [];
  });
  const ends = new Set(ofMoves.flatMap(({ symbol, previous }) => [symbol.id, previous?.id]));
  // A member that moved untouched goes with its class, whatever else has become of that.
  const isCarried = ({ change, symbol }: Edit): boolean => change === 'moved' && moved.has(symbol.parent);
  return [...edits.filter((edit) => !ends.has(edit.symbol.id) && !isCarried(edit)), ...ofMoves];
}

/** The declarations that are still there, and that some file no longer imports. That may have been their way out of the package. */
async function formerlyPassedOn({ from, to }: Sides, { dependencies }: Comparison): Promise<Edit[]> {
  const targets = dependencies.flatMap(({ change, from: user, to: used, sites }) =>
    change === 'removed' &&
    user.kind === 'File' &&
    used.file !== null &&
    sites.some(({ role }) => isImport(role as Role))
      ? used
      : [],
  );
  const inFiles = await from.childrenOf(targets.filter(({ kind }) => kind === 'File'));
  const old = distinctById(
    targets.flatMap((node) => (node.kind === 'File' ? (inFiles.get(node.id) ?? []) : node)),
  ).filter(({ exported, parent, file }) => exported && parent === fileIdentity(file as string).id);
  const present = await Promise.all(old.map(({ id }) => to.loaders.nodes.load(id)));
  return present.flatMap((symbol, at) => (symbol ? changeInPlace('changed', symbol, old[at]) : []));
}

interface Reading {
  node: GraphNode;
  head: string | undefined;
  code: string | undefined;
}

async function readingOf(side: Side, node: GraphNode, children: Children): Promise<Reading> {
  const tokens = await side.tokensOf(node);
  if (!tokens) return { node, head: node.signature, code: node.hash };
  const own = children.get(node.id) ?? [];
  // The order of an enum's cases can give them their values.
  const order =
    node.kind === 'Enum'
      ? own
          .toSorted((a, b) => (a.span?.[0] ?? 0) - (b.span?.[0] ?? 0) || (a.span?.[1] ?? 0) - (b.span?.[1] ?? 0))
          .map(({ name }) => name)
      : [];
  const code = `${tokens.codeOf(node, own)}${order}`;
  // A type has no body, so all of it is its signature.
  const head = node.kind === 'Interface' ? code : node.kind === 'File' ? '' : tokens.headOf(node);
  return { node, head, code };
}

function differenceOf(before: Reading, after: Reading): Pick<CodeChange, 'signature' | 'isRewritten'> {
  const [old, node] = [before.node, after.node];
  const isTopLevel = node.parent === fileIdentity(node.file as string).id;
  const signature =
    before.head !== after.head || old.kind !== node.kind || (isTopLevel && old.exported !== node.exported);
  // A setter that stands apart from its getter shows only in the hash.
  const isHidden = node.detail === 'accessor' && old.hash !== node.hash && old.doc === node.doc;
  return { signature, isRewritten: before.head !== after.head || before.code !== after.code || isHidden };
}

async function runsCode(side: Side, file: GraphNode, children: Children): Promise<boolean> {
  const lines = await side.loaders.lines(file.file);
  if (!lines) return false;
  const rest = withoutImports(ownCode(file, children.get(file.id) ?? [], lines), rulesOf(file.file).imports);
  return (await Tokens.of(file.fqn, new Lines(rest))).codeOf({ ...file, span: undefined }, []) !== '';
}

async function liesInType(side: Side, { kind, parent }: GraphNode): Promise<boolean> {
  const owner = kind === 'Property' && parent ? await side.loaders.nodes.load(parent) : undefined;
  return owner !== undefined && (owner.kind === 'Interface' || liesInType(side, owner));
}
