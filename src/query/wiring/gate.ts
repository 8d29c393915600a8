import { importMention } from '../../core/graph/mentions.ts';
import type { GraphNode, Role } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
import { LISTENS } from '../../extract/sketch/signs.ts';
import { Loaders } from '../loaders.ts';
import { FRAMEWORKS } from './generated/frameworks.ts';

const PLACES = FRAMEWORKS.flatMap(({ files = [] }) => files.map(({ pattern }) => pattern));
const [COMMON, OF_SERVERS] = [true, false].map((wanted) =>
  FRAMEWORKS.flatMap(({ isClient, isCommon = false, packages = [] }) =>
    isClient || isCommon !== wanted ? [] : packages.map(importMention),
  ),
) as [string[], string[]];

const LISTENS_TO = /\.(on|once|\w+Listener|subscribe|handle\w*)\(/;
/** The start of a call that hands what follows it in its statement to a router or an emitter. */
const REGISTERS =
  /\.(get|post|put|patch|delete|all|route|on|once|addListener|subscribe)\(\s*["'`A-Z][^;]*$|\.use\([^;]*$/;
const LINES_BEFORE = 3;

/**
 * Whether a framework could run any of some declarations, judged by their `uses` alone. Most are only ever called, and
 * a question about those should not wait for routers and emitters to be worked out.
 */
export async function mayBeRun(
  reader: GraphReader,
  nodes: readonly GraphNode[],
  uses: readonly Link[],
): Promise<boolean> {
  const near = new Set([...nodes, ...uses.map(({ node }) => node)].map(({ file }) => file as string));
  if ([...near].some((file) => PLACES.some((pattern) => pattern.test(file)))) return true;
  const [servers, emitters] = (await Promise.all(
    [OF_SERVERS, [...COMMON, importMention(LISTENS)]].map(
      async (names) => new Set((await reader.mentions(names))?.map(({ file }) => file)),
    ),
  )) as [Set<string>, Set<string>];
  if (servers.size + emitters.size === 0) return false;
  const withRole = (wanted: Role): Link[] => uses.filter(({ sites }) => sites?.some(([, , role]) => role === wanted));
  const [calls, passings] = [withRole('call'), withRole('read')];
  const called = new Set(calls.map(({ target }) => target));
  const isOnlyCalled = passings.length === 0 && nodes.every(({ id, kind }) => kind === 'Function' && called.has(id));
  if (servers.size > 0 && (!isOnlyCalled || [...near].some((file) => servers.has(file)))) return true;
  if (passings.some(({ node }) => emitters.has(node.file as string))) return true;

  const loaders = new Loaders(reader);
  // A listener that is written in place counts as the declaration around it.
  const holdsListener = async ({ file, span }: GraphNode): Promise<boolean> =>
    span !== undefined &&
    emitters.has(file as string) &&
    LISTENS_TO.test((await loaders.lines(file))?.slice(span) ?? '');
  // So does a function that makes one.
  const isRegistered = async ({ node: { file }, sites = [] }: Link): Promise<boolean> => {
    const lines = servers.size > 0 || emitters.has(file as string) ? await loaders.lines(file) : undefined;
    return sites.some(([line, column]) =>
      REGISTERS.test(lines?.slice([Math.max(1, line - LINES_BEFORE), 1, line, column]) ?? ''),
    );
  };
  return (await Promise.all([...nodes.map(holdsListener), ...calls.map(isRegistered)])).includes(true);
}
