import { groupBy } from '../../core/collections.ts';
import { isDistinctive } from '../../core/graph/mentions.ts';
import type { GraphNode, Site } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { isCallable } from '../symbols.ts';
import { mayReferTo } from '../view.ts';
import { idsOf, isNewSiteOf, type Place, placesAt, type Subject, sitesOf } from './subject.ts';

/** That many callbacks are called `done` says nothing about one of them. */
const MAX_CALLERS_OF_PLAIN_NAME = 5;

/** The calls of a variable or member by one `user`. `home` is the file that declares it. */
interface HeldCalls {
  name: string;
  home: string | null;
  user: GraphNode;
  sites: Site[];
}

/** A function that is taken as a value often keeps its name, in the variable or the member that receives it. */
export async function heldPlaces(reader: GraphReader, subjects: readonly Subject[]): Promise<Place[]> {
  const passed = subjects.filter(
    ({ node, uses }) => node.kind === 'Function' && uses.some((use) => sitesOf(use, 'read').length > 0),
  );
  if (passed.length === 0) return [];
  const functions = passed.map(({ node }) => node);
  const named = await reader.named([...new Set(functions.flatMap(({ name }) => [name, `#${name}`]))]);
  const found = await Promise.all([variableCalls(reader, passed, named), memberCalls(reader, passed, named)]);
  const byName = groupBy(found.flat(), ({ name }) => name);
  return passed.flatMap((subject) => {
    const { node } = subject;
    const all = (byName.get(node.name) ?? []).filter(({ user }) => mayReferTo(user.file, node.file));
    const isTelling = isDistinctive(node.name) || all.length <= MAX_CALLERS_OF_PLAIN_NAME;
    const isNew = isNewSiteOf(subject);
    return all
      .filter(({ home }) => isTelling || home === node.file)
      .flatMap(({ user, sites }) =>
        placesAt(
          node,
          user,
          sites.filter((site) => isNew(user.id, site)),
          'held',
        ),
      );
  });
}

/** Those of a parameter, and of a variable where the function is taken or may be returned to. */
async function variableCalls(
  reader: GraphReader,
  passed: readonly Subject[],
  named: readonly GraphNode[],
): Promise<HeldCalls[]> {
  const names = new Set(passed.map(({ node }) => node.name));
  const [takers, returns] = await Promise.all([
    reader.nodes(named.flatMap(({ kind, parent }) => (kind === 'Argument' && parent ? parent : []))),
    reader.links(idsOf(passed.flatMap(({ parent }) => (parent && isCallable(parent) ? parent : []))), ['uses'], 'in'),
  ]);
  // A function inside another sees its parameters.
  const inner = (await reader.declarationsIn(idsOf([...takers, ...takersOf(passed).filter(isCallable)]))).filter(
    isCallable,
  );
  const users = new Map(
    [...takers, ...inner, ...takersOf(passed), ...returns.map(({ node }) => node)].map((node) => [node.id, node]),
  );
  const calls = (await reader.links([...users.keys()], ['contains'], 'out')).filter(
    ({ node }) => node.kind === 'Call' && names.has(node.name),
  );
  const resolved = new Set(
    (
      await reader.links(
        calls.map(({ target }) => target),
        ['calls'],
        'out',
      )
    ).map(({ source }) => source),
  );
  return calls.flatMap(({ source, node: { id, name, range } }): HeldCalls[] =>
    range && !resolved.has(id)
      ? [{ name, home: null, user: users.get(source) as GraphNode, sites: [[range[0], range[1], 'call']] }]
      : [],
  );
}

/** Any but a property counts only if it takes the function, or stands beside it as its declared face. */
async function memberCalls(
  reader: GraphReader,
  passed: readonly Subject[],
  named: readonly GraphNode[],
): Promise<HeldCalls[]> {
  const functions = passed.map(({ node }) => node);
  const homes = new Set([...functions, ...takersOf(passed)].map(({ file, name }) => `${file} ${name}`));
  const members = new Map(
    named
      .filter(({ id }) => !functions.some((each) => each.id === id))
      .filter(
        ({ kind, name, file }) =>
          file !== null && (kind === 'Property' || (kind !== 'Argument' && homes.has(`${file} ${plain(name)}`))),
      )
      .map((node) => [node.id, node]),
  );
  return (await reader.links([...members.keys()], ['uses'], 'in')).flatMap((use) => {
    const [{ name, file }, sites] = [members.get(use.target) as GraphNode, sitesOf(use, 'call')];
    return sites.length > 0 ? { name: plain(name), home: file, user: use.node, sites } : [];
  });
}

function takersOf(passed: readonly Subject[]): GraphNode[] {
  return passed.flatMap(({ uses }) => uses.filter((use) => sitesOf(use, 'read').length > 0).map(({ node }) => node));
}

function plain(name: string): string {
  return name.replace(/^#/, '');
}
