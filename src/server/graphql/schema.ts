import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Neo4jGraphQL } from '@neo4j/graphql';
import {
  assertInputObjectType,
  defaultFieldResolver,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  isObjectType,
  Kind,
  parse,
} from 'graphql';
import { packageFile } from '../../core/host/package.ts';
import { checkPaging } from '../../core/page.ts';
import { scopesOf } from '../../store/catalog.ts';
import { int, type Store } from '../../store/store.ts';
import { attachResolvers } from './attach-resolvers.ts';
import { libraryRows } from './fields/symbol.ts';
import type { ServiceContext } from './operation.ts';
import { resolvers } from './resolvers.ts';
import { addStateFilters, withStatesAsIds } from './state-filters.ts';

type LibraryResolver = GraphQLFieldResolver<
  unknown,
  ServiceContext,
  Partial<Record<'limit' | 'first' | 'offset', number | null>> & { where?: object | null }
>;

/**
 * Builds the schema in `schema.graphql`. The library's check of that file takes five times as long as the rest, so only
 * a test asks for it.
 */
export async function buildSchema(store: Store, { validate = false } = {}): Promise<GraphQLSchema> {
  const typeDefs = parse(readFileSync(packageFile('schema.graphql'), 'utf8'));
  const schema = await new Neo4jGraphQL({
    typeDefs,
    // It warns of each `@customResolver` that it is not given.
    resolvers: { Symbol: resolvers.Symbol },
    driver: store.driver,
    validate,
    features: {
      // Never used, as every call brings its own `jwt`. Without a key the library prints a warning.
      authorization: { key: randomUUID() },
      filters: { String: { CASE_INSENSITIVE: true } },
      excludeDeprecatedFields: {
        attributeFilters: true,
        aggregationFilters: true,
        relationshipFilters: true,
        mutationOperations: true,
        aggregationFiltersOutsideConnection: true,
      },
    },
  }).getSchema();

  // The scope filter needs these, but a query that could test `validTo` would learn of later snapshots.
  const filters = assertInputObjectType(schema.getType('SymbolWhere')).getFields();
  for (const name of ['scope', 'validFrom', 'validTo']) delete filters[name];
  addStateFilters(filters);

  // The library's resolvers read a field by its alias and need the database's version, which suits only its own types.
  for (const definition of typeDefs.definitions) {
    const type = definition.kind === Kind.OBJECT_TYPE_DEFINITION ? schema.getType(definition.name.value) : undefined;
    if (!isObjectType(type)) continue;
    for (const field of Object.values(type.getFields())) {
      const isGenerated = type.name === 'Query' && field.name.startsWith('symbols');
      field.resolve = isGenerated && field.resolve ? scoped(store, field.resolve) : defaultFieldResolver;
    }
  }
  attachResolvers(schema, resolvers);
  return schema;
}

/** Gives a generated field the scope that `Symbol`'s `@authorization` filter tests, and the operation's limits. */
function scoped(store: Store, resolve: LibraryResolver): LibraryResolver {
  return async (source, args, context, info) => {
    const { operation } = context;
    checkPaging({ limit: args.limit ?? args.first ?? 0, offset: args.offset ?? 0 });
    const { dataset, snapshot, view, reader } = await operation.scope(info);
    const { scope, base } = dataset;
    const hidden = await reader.hiddenIds();
    operation.countResults(0);
    // The library keeps its state on the context, so each field gets one of its own.
    const own = {
      operation,
      jwt: {
        scopes: scopesOf(dataset),
        scope,
        snapshot: int(snapshot.number),
        baseScope: base?.scope ?? '',
        baseSnapshot: int(base?.snapshot ?? 0),
        hidden,
        file: view.confinedTo ?? '',
        folder: view.confinedTo === undefined ? '' : `${view.confinedTo}/`,
      },
      sessionConfig: store.sessions,
      transaction: { timeout: Math.max(1, operation.deadline - Date.now()) },
    };
    const given = args.where ? { ...args, where: await withStatesAsIds(args.where, reader) } : args;
    const result = (await resolve(source, given, own, info)) as object[] | { edges?: Record<string, unknown>[] };
    const rows = Array.isArray(result)
      ? result
      : (result.edges ?? []).flatMap((edge) =>
          Object.values(edge).filter((value) => typeof value === 'object' && value !== null),
        );
    operation.countResults(rows.length);
    for (const row of rows) libraryRows.add(row as object);
    return result;
  };
}
