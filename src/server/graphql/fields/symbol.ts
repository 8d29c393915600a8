import type { GraphQLResolveInfo } from 'graphql';
import { isBodyId } from '../../../core/graph/ids.ts';
import type { EdgeType, GraphNode } from '../../../core/graph/model.ts';
import type { Direction, Link } from '../../../core/graph/reader.ts';
import { type Page, pageOf } from '../../../core/page.ts';
import { inheritedImplementations } from '../../../query/dispatch.ts';
import type { Loaders } from '../../../query/loaders.ts';
import { parseKind } from '../../../query/lookup.ts';
import { extentOf } from '../../../query/source.ts';
import { isCallable, lineOf, type SiteSummary, sitesIn } from '../../../query/symbols.ts';
import type { Reading, Resolver } from './graph.ts';
import { loadersOf, readerOf, readFrom } from './loaders.ts';

type Context = { lode: Reading };

const SITE_WIDTH = 160;

const EDGE_FIELDS: Record<EdgeType, [out: string, into: string]> = {
  contains: ['contains', 'containedBy'],
  extends: ['extends', 'extendedBy'],
  implements: ['implements', 'implementedBy'],
  uses_trait: ['usesTrait', 'traitUsedBy'],
  overrides: ['overrides', 'overriddenBy'],
  uses: ['uses', 'usedBy'],
  type_hint: ['typeHint', 'typeHintOf'],
  calls: ['calls', 'calledBy'],
  receiver: ['receiver', 'receiverOf'],
  argument: ['argument', 'argumentOf'],
  produces: ['produces', 'producedBy'],
  assigned_from: ['assignedFrom', 'assignedTo'],
  type_of: ['typeOf', 'typeOfValues'],
};

interface EdgeArguments {
  kind?: string | null;
  limit?: number | null;
  offset: number;
}

/** The rows of `symbols`. They hold only the stored fields that were asked for, under their aliases. */
export const projections = new WeakSet<object>();

/** The fields of `Symbol` that its stored node has. */
export const storedFields: Record<string, Resolver<GraphNode>> = Object.fromEntries(
  (['id', 'kind', 'name', 'fqn', 'file', 'package', 'external'] as const).map((field) => [
    field,
    (node: GraphNode, _: unknown, __: Context, info: GraphQLResolveInfo) => {
      if (projections.has(node)) return node[info.path.key as keyof GraphNode];
      return field === 'external' ? node.file === null : node[field];
    },
  ]),
);

/** The other fields go through the reader, so the one test of visibility covers every depth. */
export const readFields: Record<string, Resolver<GraphNode>> = {
  line: described(lineOf),
  column: described(({ range, span }) => (range ?? span)?.[1]),
  startLine: described(({ span, range }) => (span ?? range)?.[0]),
  startColumn: described(({ span, range }) => (span ?? range)?.[1]),
  endLine: described(({ span, range }) => (span ?? range)?.[2]),
  detail: described(({ detail }) => detail),
  signature: described(({ signature }) => signature),
  doc: described(({ doc }) => doc),
  exported: described(({ exported }) => exported === true),
  position: described(({ position }) => position),
  source: async (source, _, { lode }, info) => {
    const loaders = await loadersFor(source, lode, info);
    const node = await whole(loaders, source);
    const lines = await loaders.lines(node.file);
    const text = lines?.slice(extentOf(node, lines));
    lode.spend(Math.floor((text?.length ?? 0) / 1000));
    return text;
  },
  members: async (source, _, context, info) => {
    if (isCallable(await whole(await loadersFor(source, context.lode, info), source))) return [];
    const { items } = await linksOf(source, 'contains', 'out', { offset: 0 }, context, info);
    return items.map(({ node }) => node).filter(({ id }) => !isBodyId(id));
  },
  inheritedImplementations: async (source, _, { lode }, info) => {
    const reader = readerOf(source) ?? (await lode.scope(info)).view.reader;
    const node = await whole(loadersOf(reader), source);
    const found = (await inheritedImplementations(reader, [node])).get(node.id) ?? [];
    for (const each of found) readFrom(reader, each);
    lode.spend(1 + found.length);
    return found;
  },
  edges: async (source, args: EdgeArguments & { type: string; direction: string }, context, info) => {
    const direction = args.direction.toLowerCase() as Direction;
    const page = await linksOf(source, args.type.toLowerCase() as EdgeType, direction, args, context, info);
    const { file } = await whole(await loadersFor(source, context.lode, info), source);
    const items = page.items.map(({ node, sites, position }) => ({
      symbol: node,
      position,
      sites: sitesIn(direction === 'in' ? node.file : file, sites),
    }));
    const reader = readerOf(source);
    if (reader) for (const site of items.flatMap(({ sites }) => sites)) readFrom(reader, site);
    return { ...page, items };
  },
  ...Object.fromEntries(
    Object.entries(EDGE_FIELDS).flatMap(([type, [out, into]]) => [
      [out, edgeField(type as EdgeType, 'out')],
      [into, edgeField(type as EdgeType, 'in')],
    ]),
  ),
};

export const siteFields: Record<string, Resolver<SiteSummary>> = {
  async text(site, _, { lode }, info) {
    const lines = await (await loadersFor(site, lode, info)).lines(site.file);
    return lines?.excerpt(site.line, site.column, SITE_WIDTH);
  },
};

function described(read: (node: GraphNode) => unknown): Resolver<GraphNode> {
  return (source, _, { lode }, info) =>
    projections.has(source)
      ? loadersFor(source, lode, info)
          .then((loaders) => whole(loaders, source))
          .then(read)
      : read(source);
}

async function loadersFor(source: GraphNode | SiteSummary, lode: Reading, info: GraphQLResolveInfo): Promise<Loaders> {
  return loadersOf(readerOf(source) ?? (await lode.scope(info)).view.reader);
}

async function whole(loaders: Loaders, source: GraphNode): Promise<GraphNode> {
  return (projections.has(source) && (await loaders.nodes.load(source.id))) || source;
}

function edgeField(type: EdgeType, direction: Direction): Resolver<GraphNode, Reading, EdgeArguments> {
  return async (source, args, context, info) =>
    (await linksOf(source, type, direction, args, context, info)).items.map(({ node }) => node);
}

async function linksOf(
  source: GraphNode,
  type: EdgeType,
  direction: Direction,
  args: EdgeArguments,
  { lode }: Context,
  info: GraphQLResolveInfo,
): Promise<Page<Link>> {
  const kind = args.kind ? parseKind(args.kind) : undefined;
  const links = await (await loadersFor(source, lode, info)).links(source.id, type, direction);
  const page = pageOf(kind ? links.filter(({ node }) => node.kind === kind) : links, {
    limit: args.limit ?? links.length,
    offset: args.offset,
  });
  lode.spend(page.items.length);
  const reader = readerOf(source);
  if (reader) for (const { node } of page.items) readFrom(reader, node);
  return page;
}
