import { groupBy } from '../../core/collections.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { explore, reach } from '../closure.ts';
import type { Loaders } from '../loaders.ts';
import { mayReferTo } from '../view.ts';
import { idsOf, ownPlace, type Place, placesAt, type Subject } from './subject.ts';
import { libraryBasesOf, UNKNOWN_BASE } from './unnamed.ts';

/** A method, and the other names that lead to it. */
interface Derived {
  subject: Subject;
  parent: GraphNode;
  names: string[];
}

/**
 * The places where a library may run a method for another name, as `live()` runs `scopeLive()`, however many direct callers it has.
 * Only those that are asked about `apart` from their class are also in doubt for what the library does by itself.
 */
export async function magicPlaces(
  reader: GraphReader,
  loaders: Loaders,
  subjects: readonly Subject[],
  apart: readonly Subject[],
): Promise<Place[]> {
  const derived = await derivedAmong(reader, subjects);
  if (derived.length === 0) return [];
  const names = [...new Set(derived.flatMap((each) => each.names))];
  const [unresolved, namesakes] = await Promise.all([reader.unresolvedNamed(names), reader.named(names)]);
  const unresolvedOf = groupBy(unresolved, ({ name }) => name);
  // What only a docblock declares resolves a name, and yet the method is what runs.
  const tagsOf = groupBy(
    namesakes.filter(({ detail }) => detail === 'tag'),
    ({ name }) => name,
  );
  const isApart = new Set(apart);
  const found = derived.map(async ({ subject, parent, names }) => {
    const { node, language, isUsed } = subject;
    const tags = names.flatMap((name) => tagsOf.get(name) ?? []);
    const family = tags.length > 0 ? await familyOf(reader, parent) : undefined;
    const own = tags.filter((tag) => family?.has(tag.parent as NodeId));
    const tagged = await Promise.all(own.map(({ id }) => loaders.links(id, 'uses', 'in')));
    const uses = [...names.flatMap((name) => unresolvedOf.get(name) ?? []), ...tagged.flat()];
    // One that nothing uses is in doubt already.
    const lines = isUsed && isApart.has(subject) ? await loaders.lines(node.file) : undefined;
    const text = (node.span && lines?.slice(node.span)) ?? node.signature ?? '';
    return [
      ...uses.flatMap((use) =>
        mayReferTo(use.node.file, node.file) ? placesAt(node, use.node, use.sites ?? [], 'unresolved') : [],
      ),
      ...(isUsed && isApart.has(subject) && language.magic?.unnamed.test(text) ? [ownPlace(subject, 'library')] : []),
    ];
  });
  return (await Promise.all(found)).flat();
}

async function derivedAmong(reader: GraphReader, subjects: readonly Subject[]): Promise<Derived[]> {
  const all = subjects.flatMap((subject) => {
    const { node, parent, language } = subject;
    const found = node.kind === 'Method' && node.detail === 'method' ? language.magic?.namesOf(node) : undefined;
    return parent && found?.names.length ? { subject, parent, ...found } : [];
  });
  if (all.length === 0) return [];
  const basesOf = await libraryBasesOf(
    reader,
    all.flatMap(({ parent, needsBase }) => (needsBase ? parent : [])),
  );
  return all.filter(
    ({ subject, parent, needsBase }) =>
      !needsBase ||
      parent.kind === 'Trait' ||
      [...(basesOf.get(parent.id) ?? [])].some(
        (name) => name === UNKNOWN_BASE || subject.language.magic?.bases.test(name),
      ),
  );
}

/** The types that an object of one may also be, and those that their docblocks name, as a mixin is. */
async function familyOf(reader: GraphReader, type: GraphNode): Promise<Set<NodeId>> {
  const below = [type, ...reach(await explore(reader, [type], ['extends', 'uses_trait'], 'in'), [type])];
  const above = reach(await explore(reader, below, ['extends', 'implements', 'uses_trait'], 'out'), below);
  const line = [...below, ...above];
  const mixing = line.filter(({ doc }) => doc?.includes('@mixin'));
  const mixins = await reader.links(idsOf(mixing), ['uses'], 'out');
  const isMixin = ({ name }: GraphNode): boolean =>
    mixing.some(({ doc = '' }) => doc.split('\n').some((each) => each.includes('@mixin') && each.includes(name)));
  return new Set(idsOf([...line, ...mixins.map(({ node }) => node).filter(isMixin)]));
}
