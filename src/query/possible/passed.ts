import { groupBy } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { NodeId, Site } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import type { Loaders } from '../loaders.ts';
import { isCallable, isType } from '../symbols.ts';
import { idsOf, isImportable, ownPlace, type Place, placesAt, type Subject, sitesOf } from './subject.ts';

/** What follows a name whose object stays where it is: a member is taken from it, or a mock names one member in a string. */
const STAYS = /^[\p{L}\p{N}_$]+(?:!?\s*(?:\??\.|\[)|,\s*["']\w+["']\s*[,)])/u;

/** The places that pass on what holds a subject, so that whoever receives it can use the subject unseen. */
export async function passedPlaces(
  reader: GraphReader,
  loaders: Loaders,
  subjects: readonly Subject[],
): Promise<Place[]> {
  const found = await Promise.all([
    modulesPassed(reader, loaders, subjects.filter(isImportable)),
    holdersPassed(reader, loaders, subjects),
  ]);
  return found.flat();
}

async function modulesPassed(reader: GraphReader, loaders: Loaders, subjects: readonly Subject[]): Promise<Place[]> {
  const values = subjects.filter(({ node, language }) => language.barrel && node.kind !== 'Interface');
  const isBarrel = (use: Link): boolean =>
    use.node.kind === 'File' && rulesOf(use.node.file).indirection.barrel?.test(use.node.fqn) === true;
  const users = new Map<NodeId, Link[]>();
  for (let level = [...new Set(values.map(({ node }) => fileIdentity(node.file as string).id))]; level.length > 0; ) {
    const links = await reader.links(level, ['uses'], 'in');
    const byFile = groupBy(links, ({ target }) => target);
    for (const id of level) users.set(id, byFile.get(id) ?? []);
    level = idsOf(links.filter(isBarrel).map(({ node }) => node)).filter((id) => !users.has(id));
  }
  const passes = await passings(loaders, [...users.values()].flat());
  if (passes.size === 0) return [];
  const places = values.map(async ({ node, uses }) => {
    const files = new Set([node.parent as NodeId]);
    for (const id of files)
      for (const use of (users.get(id) ?? []).filter(isBarrel)) {
        const [[line = 1] = []] = use.sites ?? [];
        const passesAll = (await loaders.lines(use.node.file))?.slice([line, 1, line + 1, 1]).includes('*') ?? true;
        if (passesAll || uses.some(({ source }) => source === use.source)) files.add(use.source);
      }
    const links = [...files].flatMap((id) => users.get(id) ?? []);
    return links.flatMap((use) => placesAt(node, use.node, passes.get(use) ?? [], 'module_passed'));
  });
  return (await Promise.all(places)).flat();
}

/** A class that is passed on can be constructed, and an object literal's functions can be called. */
async function holdersPassed(reader: GraphReader, loaders: Loaders, subjects: readonly Subject[]): Promise<Place[]> {
  const isOfObject = ({ node, parent }: Subject): boolean =>
    node.kind === 'Method' &&
    parent !== undefined &&
    !isType(parent) &&
    rulesOf(node.file).indirection.hasObjectLiterals === true;
  const held = subjects.filter((each) => isOfObject(each) || (each.node.detail === 'constructor' && !each.isUsed));
  if (held.length === 0) return [];
  const holders = held.flatMap(({ parent }) => (parent && parent.kind !== 'File' && !isCallable(parent) ? parent : []));
  const [uses, overrides] = await Promise.all([
    reader.links(idsOf(holders), ['uses'], 'in'),
    reader.links(idsOf(held.map(({ node }) => node)), ['overrides'], 'out'),
  ]);
  const [passes, usesOf] = [await passings(loaders, uses), groupBy(uses, ({ target }) => target)];
  // What implements one of the project's interfaces is called through that, which `indirect` counts.
  const implementing = new Set(overrides.filter(({ node }) => node.file !== null).map(({ source }) => source));
  return held.flatMap((subject) => {
    const { node, parent, isUsed } = subject;
    if (implementing.has(node.id)) return [];
    const reason = isOfObject(subject) ? 'object_passed' : 'class_passed';
    const own = usesOf.get(node.parent as NodeId) ?? [];
    const places = own.flatMap((use) => placesAt(node, use.node, passes.get(use) ?? [], reason));
    // An object that is written inside an expression is passed on right there.
    const isPlainConstant = parent?.kind === 'Const' && parent.name !== 'default' && own.length > 0;
    return places.length > 0 || isUsed || isPlainConstant || !isOfObject(subject) ? places : ownPlace(subject, reason);
  });
}

/** The sites of some uses at which the whole of their target is taken as a value. */
async function passings(loaders: Loaders, uses: readonly Link[]): Promise<Map<Link, Site[]>> {
  const reads = uses.filter((use) => sitesOf(use, 'read').length > 0);
  const found = await Promise.all(
    reads.map(async (use): Promise<[Link, Site[]]> => {
      const lines = await loaders.lines(use.node.file);
      const stays = ([line, column]: Site): boolean => {
        const at = lines?.offset(line, column) ?? 0;
        return STAYS.test(lines?.text.slice(at, at + 200) ?? '');
      };
      return [use, sitesOf(use, 'read').filter((site) => !stays(site))];
    }),
  );
  return new Map(found.filter(([, sites]) => sites.length > 0));
}
