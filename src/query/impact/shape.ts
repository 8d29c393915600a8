import { distinctById, groupBy } from '../../core/collections.ts';
import { ownerId } from '../../core/graph/ids.ts';
import type { Lines } from '../../core/graph/lines.ts';
import type { NodeId } from '../../core/graph/model.ts';
import { type EdgeType, type GraphNode, isImport, type Range, type Site } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { directlyOverriddenBy } from '../dispatch.ts';
import { Loaders } from '../loaders.ts';
import { Memo } from '../memo.ts';
import { byPlace, isCallable, isMember, isType } from '../symbols.ts';
import { type AffectedNode, affected, step } from './affected.ts';
import { Families } from './families.ts';
import { ownRanges } from './own-code.ts';
import { passersOf } from './passing.ts';

/** A type or member that may be, or has been, declared otherwise. */
export interface ShapeChange {
  member: AffectedNode;
  /** The type that it is in, if that is still there. */
  owner: NodeId | undefined;
  isAdded?: boolean;
}

/** What stands before and after a name where it is an object's key, a string or a JSX attribute. */
const AS_KEY: [before: RegExp, after: RegExp][] = [
  [/(?:[{,]|\*\/|\/\/.*\n)\s*(?:(?:async|get|set)\s+)?$/, /^\s*[:(<,}]/],
  [/['"]$/, /^['"]/],
  [/\s$/, /^=[{'"]/],
];
const SURROUNDINGS = 200;

/**
 * What can break with a type or its member and yet has no reference to it: the code that holds a value of the type or of
 * an heir, that spells the member as a key, that must supply it, or that passes the type off as another which has it.
 */
export async function relyingOnShape(
  reader: GraphReader,
  shapeChanges: readonly ShapeChange[],
): Promise<AffectedNode[]> {
  const members = shapeChanges.filter(({ member: { symbol } }) => isMember(symbol) || symbol.kind === 'EnumCase');
  const byOwner = groupBy(members, ({ owner }) => owner);
  const loaders = new Loaders(reader);
  const [memo, families] = [new Memo(reader), new Families(reader)];
  const found: AffectedNode[][] = [];
  for (const { member, isAdded } of shapeChanges.toSorted((a, b) => byPlace(a.member.symbol, b.member.symbol))) {
    if (isAdded || !hasShape(member.symbol)) continue;
    const users = await typeUsersOf(reader, await families.of([member.symbol], 'type', [member.symbol]));
    const beyond = await usersOf(reader, users.filter(isInferred));
    found.push([...users, ...beyond].map((user) => affected(member, [step('shape', user, member.symbol)], false)));
  }
  for (const owner of (await reader.nodes([...byOwner.keys()].flatMap((id) => id ?? []))).sort(byPlace)) {
    const own = byOwner.get(owner.id) as ShapeChange[];
    const type = await typeAround(reader, owner);
    if (type) found.push(await relyingOn(memo, loaders, families, type, own));
  }
  return found.flat();
}

async function relyingOn(
  memo: Memo,
  loaders: Loaders,
  families: Families,
  type: GraphNode,
  all: ShapeChange[],
): Promise<AffectedNode[]> {
  const relies = ({ member }: ShapeChange, user: GraphNode, sites?: Site[]): AffectedNode =>
    affected(member, [step('shape', user, member.symbol, sites)], false);
  const { reader } = memo;
  const found: AffectedNode[][] = [];

  const required = all.find(({ isAdded, member }) => isAdded && isRequired(member.symbol, type));
  if (required) {
    const change = [required.member.symbol];
    const suppliers =
      type.kind === 'Class'
        ? await families.of(await families.heirsOf([type]), 'abstract', change)
        : await near(reader, await families.of([type], 'required', change));
    found.push(suppliers.map((user) => relies(required, user)));
  }

  const altered = all.filter(({ isAdded }) => !isAdded);
  if (altered.length === 0 || rulesOf(type.file).isNominal) return found.flat();
  const byName = new Map(altered.map((each) => [each.member.symbol.name, each]));
  const symbols = altered.map(({ member }) => member.symbol);
  const alike = await families.of([type], JSON.stringify([...byName.keys()].sort()), symbols);
  const around = await near(reader, alike);
  const neighbours = distinctById([...around, ...(await objectsUsedBy(memo, around, [...byName.keys()]))]);
  const texts = new Map(
    await Promise.all(neighbours.map(async ({ file }) => [file, await loaders.lines(file)] as const)),
  );
  for (const [file, lines] of texts)
    if (![...byName.keys()].some((name) => lines?.text.includes(name))) texts.delete(file);
  const spellers = neighbours.filter(({ file }) => texts.has(file));
  const inside = groupBy(await reader.declarationsIn(spellers.map(({ id }) => id)), ({ parent }) => parent);
  for (const user of spellers) {
    const lines = texts.get(user.file) as Lines;
    // The keys of a top-level object are declarations, but stand for no member of the type that is expected of it.
    const children = (inside.get(user.id) ?? []).filter(({ kind }) => kind !== 'Property' || user.kind === 'Class');
    const keys = ownRanges(user, children, lines).flatMap((range) => keysIn(lines, range, byName));
    for (const [name, uses] of groupBy(keys, ({ name }) => name))
      found.push([
        relies(
          byName.get(name) as ShapeChange,
          user,
          uses.map(({ site }) => site),
        ),
      ]);
  }

  const passers = alike.length > 0 ? await passersOf(reader, alike, [...byName.keys()]) : [];
  found.push(passers.map((user) => relies(altered[0] as ShapeChange, user)));

  const overridden = await directlyOverriddenBy(memo, symbols);
  const overriding = altered.find(({ member: { symbol } }) =>
    overridden.get(symbol.id)?.some(({ id }) => id !== symbol.id),
  );
  if (overriding) {
    const family = await families.of([type], 'overriding', [overriding.member.symbol]);
    found.push((await typeUsersOf(reader, family)).map((user) => relies(overriding, user)));
  }
  return found.flat();
}

/** Whether a function's result takes its type from its body, so that a type in there shows to its callers. */
function isInferred(node: GraphNode): boolean {
  return isCallable(node) && rulesOf(node.file).infersResult(node);
}

/** The class, interface or enum that a member's owner is, or is an inline type in. */
async function typeAround(reader: GraphReader, owner: GraphNode): Promise<GraphNode | undefined> {
  if (owner.kind !== 'Property') return hasShape(owner) ? owner : undefined;
  const [parent] = await reader.nodes(owner.parent ? [owner.parent] : []);
  return parent && typeAround(reader, parent);
}

/** A namespace is stored as a Class, and no value has its type. */
function hasShape(node: GraphNode): boolean {
  return isType(node) && !(node.kind === 'Class' && node.detail === 'namespace');
}

function isRequired({ name, signature = '' }: GraphNode, type: GraphNode): boolean {
  return type.kind === 'Class' ? /\babstract\b/.test(signature) : !signature.includes(`${name}?`);
}

/** What names one of the types, or a type that is built from them, or calls something that does. */
async function near(reader: GraphReader, types: readonly GraphNode[]): Promise<GraphNode[]> {
  const found: GraphNode[][] = [];
  const followed = new Set<NodeId>();
  for (let level = types; level.length > 0; ) {
    for (const { id } of level) followed.add(id);
    const users = await usersOf(reader, level);
    const parents = await reader.nodes(users.flatMap((user) => (user.kind === 'Property' && user.parent) || []));
    found.push(users);
    level = [...users, ...parents].filter(({ id, kind }) => kind === 'Interface' && !followed.has(id));
  }
  const takers = found.flat().filter(({ kind }) => kind !== 'File' && kind !== 'Interface');
  return distinctById([...found.flat(), ...(await usersOf(reader, takers))]);
}

/** The constants that some code uses, and that are objects with one of some keys. A generic function may take one for the type. */
async function objectsUsedBy(memo: Memo, users: readonly GraphNode[], keys: readonly string[]): Promise<GraphNode[]> {
  const { reader } = memo;
  const named = users.length > 0 ? [...(await memo.named(keys)).values()].flat() : [];
  const holders = await reader.nodes([
    ...new Set(named.flatMap(({ kind, parent }) => (kind === 'Property' && parent) || [])),
  ]);
  const objects = holders.filter(({ kind, file }) => kind === 'Const' && file !== null);
  const ids = new Set(users.map(({ id }) => id));
  const uses = await reader.links(
    objects.map(({ id }) => id),
    ['uses'],
    'in',
  );
  const used = new Set(uses.flatMap(({ source, target }) => (ids.has(source) ? target : [])));
  return objects.filter(({ id }) => used.has(id));
}

/** The declarations that name one of the types, or have a value of it. */
function typeUsersOf(reader: GraphReader, types: readonly GraphNode[]): Promise<GraphNode[]> {
  return usersOf(reader, types, ['uses', 'type_of']);
}

/** To import a name is not to rely on it. */
async function usersOf(
  reader: GraphReader,
  used: readonly GraphNode[],
  types: EdgeType[] = ['uses'],
): Promise<GraphNode[]> {
  const ids = used.map(({ id }) => id);
  const links = (await reader.links(ids, types, 'in')).filter(
    ({ sites }) => !sites?.every(([, , role]) => isImport(role)),
  );
  return reader.nodes([...new Set(links.map(({ source }) => ownerId(source)))]);
}

function keysIn(lines: Lines, range: Range, names: Map<string, unknown>): { name: string; site: Site }[] {
  const start = lines.offset(range[0], range[1]);
  return [...lines.slice(range).matchAll(/[\p{L}\p{N}_$-]+/gu)].flatMap(({ 0: name, index }) => {
    if (!names.has(name)) return [];
    const [from, to] = [start + index, start + index + name.length];
    const before = lines.text.slice(Math.max(0, from - SURROUNDINGS), from);
    const after = lines.text.slice(to, to + SURROUNDINGS);
    const isKey = AS_KEY.some(([opening, closing]) => closing.test(after) && opening.test(before));
    return isKey ? [{ name, site: [...lines.at(from), 'write'] }] : [];
  });
}
