import type { GraphQLResolveInfo } from 'graphql';
import { isBodyId } from '../../../core/graph/ids.ts';
import type { EdgeType, GraphNode } from '../../../core/graph/model.ts';
import type { Direction, Link } from '../../../core/graph/reader.ts';
import { type Page, pageOf } from '../../../core/page.ts';
import { inheritedImplementations } from '../../../query/dispatch.ts';
import type { Loaders } from '../../../query/loaders.ts';
import { parseKind } from '../../../query/lookup.ts';
import { extentOf } from '../../../query/source.ts';
import { isCallable, lineOf, sitesIn } from '../../../query/symbols.ts';
import { wholeCall } from '../../../query/whole-call.ts';
import type { ResolverFn, Resolvers, SymbolUsesArgs } from '../../generated/resolvers.ts';
import { lowerCased } from '../arguments.ts';
import type { GraphContext, GraphOperation } from '../operation.ts';
import { ORIGIN, PLACE } from '../origins.ts';
import type { Place } from '../readers.ts';
import { loadersOf, readerOf, readFrom } from '../readers.ts';

type SymbolResolver<Value, Args = unknown> = ResolverFn<Value, GraphNode, GraphContext, Args>;

const SITE_WIDTH = 160;

/** The rows of `symbols`. They hold only the stored fields that were asked for, under their aliases. */
export const libraryRows = new WeakSet<object>();

export const symbolResolvers = {
  Symbol: {
    id: stored(({ id }) => id),
    kind: stored(({ kind }) => kind),
    name: stored(({ name }) => name),
    fqn: stored(({ fqn }) => fqn),
    file: stored(({ file }) => file),
    package: stored((node) => node.package),
    external: stored(({ file }) => file === null),

    // The other fields go through the reader, so the one test of visibility covers every depth.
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
    source: async (source, _, { operation }, info) => {
      const loaders = await loadersFor(source, operation, info);
      const node = await whole(loaders, source);
      const lines = await loaders.lines(node.file);
      const text = lines?.slice(extentOf(node, lines));
      operation.countResults(Math.floor((text?.length ?? 0) / 1000));
      return text;
    },
    members: async (source, _, context, info) => {
      if (isCallable(await whole(await loadersFor(source, context.operation, info), source))) return [];
      const { items } = await linksOf(
        source,
        'contains',
        'out',
        { kind: undefined, limit: undefined, offset: 0 },
        context,
        info,
      );
      return items.map(({ node }) => node).filter(({ id }) => !isBodyId(id));
    },
    inheritedImplementations: async (source, _, { operation }, info) => {
      const reader = readerOf(source) ?? (await operation.scope(info)).view.reader;
      const node = await whole(loadersOf(reader), source);
      const found = (await inheritedImplementations(reader, [node])).get(node.id) ?? [];
      for (const each of found) readFrom(reader, each);
      operation.countResults(1 + found.length);
      return found;
    },
    edges: async (source, args, context, info) => {
      const direction = lowerCased(args.direction);
      const page = await linksOf(source, lowerCased(args.type), direction, args, context, info);
      const { file } = await whole(await loadersFor(source, context.operation, info), source);
      const items = page.items.map(({ node, sites, position }) => ({
        symbol: node,
        position,
        sites: sitesIn(direction === 'in' ? node.file : file, sites),
      }));
      const reader = readerOf(source);
      if (reader) for (const site of items.flatMap(({ sites }) => sites)) readFrom(reader, site);
      return { ...page, items };
    },

    contains: edgeField('contains', 'out'),
    containedBy: edgeField('contains', 'in'),
    extends: edgeField('extends', 'out'),
    extendedBy: edgeField('extends', 'in'),
    implements: edgeField('implements', 'out'),
    implementedBy: edgeField('implements', 'in'),
    usesTrait: edgeField('uses_trait', 'out'),
    traitUsedBy: edgeField('uses_trait', 'in'),
    overrides: edgeField('overrides', 'out'),
    overriddenBy: edgeField('overrides', 'in'),
    uses: edgeField('uses', 'out'),
    usedBy: edgeField('uses', 'in'),
    typeHint: edgeField('type_hint', 'out'),
    typeHintOf: edgeField('type_hint', 'in'),
    calls: edgeField('calls', 'out'),
    calledBy: edgeField('calls', 'in'),
    receiver: edgeField('receiver', 'out'),
    receiverOf: edgeField('receiver', 'in'),
    argument: edgeField('argument', 'out'),
    argumentOf: edgeField('argument', 'in'),
    produces: edgeField('produces', 'out'),
    producedBy: edgeField('produces', 'in'),
    assignedFrom: edgeField('assigned_from', 'out'),
    assignedTo: edgeField('assigned_from', 'in'),
    typeOf: edgeField('type_of', 'out'),
    typeOfValues: edgeField('type_of', 'in'),
  },

  Site: {
    text: lineAt,
    async call(site, _, context, info) {
      const lines = await (await loadersFor(site, context.operation, info)).lines(site.file);
      const whole = lines && site.role === 'call' ? wholeCall(lines, site.line, site.column) : undefined;
      return whole ?? lineAt(site, _, context, info);
    },
  },
  PossibleUse: { text: lineAt, ...ORIGIN },
  Reference: ORIGIN,
  TreeEntry: ORIGIN,
  Affected: ORIGIN,
  TestFile: PLACE,
  GrepHit: PLACE,
} satisfies Resolvers<GraphContext>;

async function lineAt(
  place: Place,
  _: unknown,
  { operation }: GraphContext,
  info: GraphQLResolveInfo,
): Promise<string | undefined> {
  const lines = await (await loadersFor(place, operation, info)).lines(place.file);
  return lines?.excerpt(place.line, place.column, SITE_WIDTH);
}

/** A field that the library can select itself. */
function stored<Value>(read: (node: GraphNode) => Value): SymbolResolver<Value> {
  return (node, _, __, { path }) => (libraryRows.has(node) ? (Reflect.get(node, path.key) as Value) : read(node));
}

/** A field that a row of the library's lacks, so that its node is read first. */
function described<Value>(read: (node: GraphNode) => Value): SymbolResolver<Value> {
  return (source, _, { operation }, info) =>
    libraryRows.has(source)
      ? loadersFor(source, operation, info)
          .then((loaders) => whole(loaders, source))
          .then(read)
      : read(source);
}

async function loadersFor(
  source: GraphNode | Place,
  operation: GraphOperation,
  info: GraphQLResolveInfo,
): Promise<Loaders> {
  return loadersOf(readerOf(source) ?? (await operation.scope(info)).view.reader);
}

async function whole(loaders: Loaders, source: GraphNode): Promise<GraphNode> {
  return (libraryRows.has(source) && (await loaders.nodes.load(source.id))) || source;
}

function edgeField(type: EdgeType, direction: Direction): SymbolResolver<GraphNode[], SymbolUsesArgs> {
  return async (source, args, context, info) =>
    (await linksOf(source, type, direction, args, context, info)).items.map(({ node }) => node);
}

async function linksOf(
  source: GraphNode,
  type: EdgeType,
  direction: Direction,
  args: SymbolUsesArgs,
  { operation }: GraphContext,
  info: GraphQLResolveInfo,
): Promise<Page<Link>> {
  const kind = args.kind ? parseKind(args.kind) : undefined;
  const links = await (await loadersFor(source, operation, info)).links(source.id, type, direction);
  const page = pageOf(kind ? links.filter(({ node }) => node.kind === kind) : links, {
    limit: args.limit ?? links.length,
    offset: args.offset,
  });
  operation.countResults(page.items.length);
  const reader = readerOf(source);
  if (reader) for (const { node } of page.items) readFrom(reader, node);
  return page;
}
