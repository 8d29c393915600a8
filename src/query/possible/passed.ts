import { groupBy } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode, NodeId, Site } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import type { Loaders } from '../loaders.ts';
import { isCallable, isType } from '../symbols.ts';
import { isOfTests } from '../test-files.ts';
import { idsOf, isImportable, ownPlace, type Place, placesAt, type Subject, sitesOf } from './subject.ts';

/** What follows a name whose object stays where it is: a member is taken from it, or a mock names one member in a string. */
const STAYS = /^[\p{L}\p{N}_$]+(?:!?\s*(?:\??\.|\[)|,\s*["']\w+["']\s*[,)])/u;
/** What precedes one of which only some members are taken, as in `const { a, b } = `. */
const TAKEN_APART = /\{[\w$\s,:]*\}\s*=\s*[\w$.]*$/;

/** The places that pass on what holds a subject, so that whoever receives it can use the subject unseen. */
export async function passedPlaces(
  reader: GraphReader,
  loaders: Loaders,
  subjects: readonly Subject[],
): Promise<Place[]> {
  const found = await Promise.all([
    modulesPassed(reader, loaders, subjects.filter(isImportable)),
    holdersPassed(reader, loaders, subjects),
    standInsMade(reader, subjects),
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
  const isOfObject = ({ node, parent, language }: Subject): boolean =>
    node.kind === 'Method' && parent !== undefined && !isType(parent) && language.hasObjectLiterals === true;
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

/**
 * Where any object with a method will do, a class can exist only to be handed to code that was written for another. That
 * is likely for a test's double, and for a class that is made though none of its methods is named.
 */
async function standInsMade(reader: GraphReader, subjects: readonly Subject[]): Promise<Place[]> {
  const isPublicMethod = ({ kind, name }: GraphNode): boolean => kind === 'Method' && !name.startsWith('_');
  const unexplained = subjects.filter(
    ({ node, parent, language, isUsed }) =>
      language.isDuckTyped && !isUsed && isPublicMethod(node) && parent?.kind === 'Class',
  );
  if (unexplained.length === 0) return [];
  const classes = idsOf(unexplained.map(({ parent }) => parent as GraphNode));
  const methods = new Map((await reader.declarationsIn(classes)).filter(isPublicMethod).map((node) => [node.id, node]));
  const uses = await reader.links([...classes, ...methods.keys()], ['uses'], 'in');
  const named = new Set(
    uses.flatMap(({ target, node }) =>
      methods.get(target)?.parent === node.parent ? [] : methods.get(target)?.parent,
    ),
  );
  const usesOf = groupBy(uses, ({ target }) => target);
  return unexplained
    .filter(({ node }) => isOfTests(node) || !named.has(node.parent))
    .flatMap(({ node }) =>
      (usesOf.get(node.parent as NodeId) ?? []).flatMap((use) =>
        placesAt(node, use.node, sitesOf(use, 'call', 'read'), 'object_passed'),
      ),
    );
}

/** The sites of some uses at which the whole of their target is taken as a value. */
async function passings(loaders: Loaders, uses: readonly Link[]): Promise<Map<Link, Site[]>> {
  const reads = uses.filter((use) => sitesOf(use, 'read').length > 0);
  const found = await Promise.all(
    reads.map(async (use): Promise<[Link, Site[]]> => {
      const lines = await loaders.lines(use.node.file);
      const stays = ([line, column]: Site): boolean => {
        const at = lines?.offset(line, column) ?? 0;
        const [before = '', after = ''] = [
          lines?.text.slice(Math.max(0, at - 200), at),
          lines?.text.slice(at, at + 200),
        ];
        return STAYS.test(after) || TAKEN_APART.test(before);
      };
      return [use, sitesOf(use, 'read').filter((site) => !stays(site))];
    }),
  );
  return new Map(found.filter(([, sites]) => sites.length > 0));
}
