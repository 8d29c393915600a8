import { compareText, groupBy, remembered } from '../../core/collections.ts';
import type { Overview, OverviewEntry, Route } from '../../core/generated/answers.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { FileLink } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { entryPointsOf } from '../entry-points/entry-points.ts';
import type { View } from '../view.ts';
import { wired } from '../wiring/wired.ts';
import { tally } from './tally.ts';

const ORDER = ['command', 'main', 'start', 'route', 'job'];
/** Each takes a walk through the files, or a read of its text. */
const MAX_CANDIDATES = 1000;
/** How much of the code a file must load to be where a program starts. */
const START_SHARE = 0.1;
/** A start of a path that more of the routes have, such as `/api`, tells nothing. */
const MAX_ROUTE_SHARE = 0.6;

/**
 * How some files' code is run. `uncalled` are the functions there that no other file uses, which may be a command or `main`.
 * `links` are those between the files that are not tests, and `routes` those that the question `routes` lists.
 */
export async function entriesOf(
  view: View,
  files: ReadonlySet<string>,
  uncalled: readonly NodeId[],
  links: readonly FileLink[],
  routes: readonly Route[],
  limit: number,
): Promise<Pick<Overview, 'entryPoints' | 'entryKinds'>> {
  const { reader } = view;
  const imported = new Set(links.map(({ to }) => to));
  const roots = [...files].filter((file) => !imported.has(file)).slice(0, MAX_CANDIDATES);
  const wiring = await wired(view).wirings.served();
  const [candidates, handlers] = await Promise.all([
    reader.nodes([...roots.map((file) => fileIdentity(file).id), ...uncalled]),
    reader.nodes(wiring.handlers()),
  ]);
  const ways = await entryPointsOf(reader, candidates);
  const offered = new Set(
    candidates.flatMap(({ id }, at) => (ways[at]?.some(({ kind }) => kind === 'export') ? id : [])),
  );
  const found = ways.map((own) => own.filter(({ kind }) => kind !== 'export' && kind !== 'init'));
  const entries = [
    ...candidates.flatMap((symbol, at) => (found[at] ?? []).map((each) => ({ ...each, symbol, count: 1 }))),
    ...handlers
      .filter(({ file }) => files.has(file ?? ''))
      .flatMap((symbol) => wiring.entryPointsOf(symbol.id).map((each) => ({ ...each, symbol, count: 1 }))),
  ];
  const served = routes
    .filter(({ handler }) => files.has(handler.file ?? ''))
    .map(({ method, path, handler }) => ({ kind: 'route', label: `${method} ${path}`, symbol: handler, count: 1 }));
  const loads = groupBy(links, ({ from }) => from);
  const sizes = new Map<string, number>();
  const sizeOf = ({ file }: GraphNode): number =>
    remembered(sizes, file as string, () => {
      const loaded = new Set([file as string]);
      for (const each of loaded) for (const { to } of loads.get(each) ?? []) loaded.add(to);
      return loaded.size;
    });
  const run = new Set(entries.map(({ symbol }) => symbol.file));
  // A bundler or a page starts a front end, and no manifest says with which file.
  const starts = candidates
    .filter(({ kind, fqn }) => kind === 'File' && rulesOf(fqn).startFile?.test(fqn))
    .filter(({ file, id }) => !run.has(file) && !offered.has(id))
    .filter((node) => sizeOf(node) > Math.max(2, START_SHARE * files.size))
    .map((symbol) => ({ kind: 'start', label: symbol.fqn, count: 1, symbol }));
  // A program's file and the function that it calls are one way in, and so are a command's class and its method.
  const keyOf = ({ kind, label, symbol }: OverviewEntry): string =>
    `${kind} ${symbol.file} ${kind === 'main' ? '' : label}`;
  const unrouted = [...entries, ...starts].filter(({ kind }) => kind !== 'route');
  const all = [...new Map(unrouted.map((entry) => [keyOf(entry), entry])).values(), ...served];
  const rank = (kind: string): number => (ORDER.includes(kind) ? ORDER.indexOf(kind) : ORDER.length);
  all.sort(
    (a, b) =>
      rank(a.kind) - rank(b.kind) ||
      (a.kind === 'route' ? 0 : sizeOf(b.symbol) - sizeOf(a.symbol)) ||
      compareText(a.label, b.label),
  );
  const kinds = groupBy(all, ({ kind }) => kind);
  const share = Math.max(1, Math.floor(limit / (kinds.size + Number(kinds.has('route')))));
  const others = [...kinds].flatMap(([kind, own]) => (kind === 'route' ? [] : own.slice(0, share)));
  return {
    entryPoints: [...others, ...byPrefix(kinds.get('route') ?? [], Math.max(share, limit - others.length))]
      .sort((a, b) => rank(a.kind) - rank(b.kind))
      .slice(0, limit),
    entryKinds: tally(all.map(({ kind }) => kind)),
  };
}

/** Routes as at most `limit` entries, by the longest starts of their paths that are worth telling apart. */
function byPrefix(routes: readonly OverviewEntry[], limit: number): OverviewEntry[] {
  if (routes.length <= limit) return [...routes];
  const stepsOf = ({ label }: OverviewEntry): string[] => label.slice(label.indexOf(' ') + 1).split('/');
  const divided = (some: readonly OverviewEntry[], depth: number): [string, OverviewEntry[]][] =>
    [...groupBy(some, (route) => stepsOf(route).slice(0, depth).join('/'))].flatMap(([prefix, own]) =>
      own.length > routes.length * MAX_ROUTE_SHARE && own.some((route) => stepsOf(route).length > depth)
        ? divided(own, depth + 1)
        : [[prefix, own]],
    );
  return divided(routes, 2)
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, limit)
    .map(([prefix, own]) => {
      const first = own[0] as OverviewEntry;
      return own.length === 1 ? first : { ...first, label: prefix, count: own.length };
    });
}
