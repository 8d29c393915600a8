import { groupBy } from '../../core/collections.ts';
import { isDistinctive } from '../../core/graph/mentions.ts';
import type { GraphNode, NodeId, Site } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { isCallable } from '../symbols.ts';
import { mayReferTo } from '../view.ts';
import { idsOf, type Place, placesAt, type Subject, sitesOf } from './subject.ts';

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
  const found = await Promise.all([variableCalls(reader, functions), memberCalls(reader, functions)]);
  const byName = groupBy(found.flat(), ({ name }) => name);
  return passed.flatMap(({ node, uses }) => {
    const all = (byName.get(node.name) ?? []).filter(({ user }) => mayReferTo(user.file, node.file));
    const isTelling = isDistinctive(node.name) || all.length <= MAX_CALLERS_OF_PLAIN_NAME;
    const known = new Set(
      uses.flatMap(({ source, sites = [] }) => sites.map(([line, column]) => `${source} ${line} ${column}`)),
    );
    return all
      .filter(({ home }) => isTelling || home === node.file)
      .flatMap(({ user, sites }) =>
        placesAt(
          node,
          user,
          sites.filter(([line, column]) => !known.has(`${user.id} ${line} ${column}`)),
          'held',
        ),
      );
  });
}

async function variableCalls(reader: GraphReader, functions: readonly GraphNode[]): Promise<HeldCalls[]> {
  const variables = await reader.variablesNamed([...new Set(functions.map(({ name }) => name))]);
  const ids = [...new Set(variables.map(({ parent }) => parent as NodeId))];
  const owners = await reader.nodes(ids);
  // A function inside another sees its variables.
  const inner = (await reader.declarationsIn(idsOf(owners.filter(isCallable)))).filter(isCallable);
  const users = new Map([...owners, ...inner].map((node) => [node.id, node]));
  const declared = new Set(variables.map(({ parent, name }) => `${parent} ${name}`));
  return (await reader.links([...users.keys()], ['contains'], 'out')).flatMap(
    ({ source, node: { kind, name, range } }) => {
      const user = users.get(source) as GraphNode;
      const isOfVariable = declared.has(`${source} ${name}`) || declared.has(`${user.parent} ${name}`);
      return kind === 'Call' && range && isOfVariable
        ? { name, home: null, user, sites: [[range[0], range[1], 'call'] as Site] }
        : [];
    },
  );
}

/** A method counts only beside the function, where it is likely to be the declared face of it. */
async function memberCalls(reader: GraphReader, functions: readonly GraphNode[]): Promise<HeldCalls[]> {
  const homes = new Set(functions.map(({ file, name }) => `${file} ${name}`));
  const named = await reader.named([...new Set(functions.map(({ name }) => name))]);
  const members = new Map(
    named
      .filter(
        ({ kind, name, file }) =>
          file !== null && (kind === 'Property' || (kind === 'Method' && homes.has(`${file} ${name}`))),
      )
      .map((node) => [node.id, node]),
  );
  return (await reader.links([...members.keys()], ['uses'], 'in')).flatMap((use) => {
    const [{ name, file }, sites] = [members.get(use.target) as GraphNode, sitesOf(use, 'call')];
    return sites.length > 0 ? { name, home: file, user: use.node, sites } : [];
  });
}
