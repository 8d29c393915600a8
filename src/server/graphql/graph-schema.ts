import { readFileSync } from 'node:fs';
import {
  buildASTSchema,
  type GraphQLError,
  type GraphQLFormattedError,
  type GraphQLSchema,
  Kind,
  parse,
} from 'graphql';
import { once } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { packageFile } from '../../core/host/package.ts';
import { attachResolvers } from './attach-resolvers.ts';
import { graphResolvers } from './fields/graph.ts';
import { symbolResolvers } from './fields/symbol.ts';
import type { GraphContext } from './operation.ts';

/** What a resolver is handed where there is no database. */
export interface FileContext extends GraphContext {
  /** Set if there is a database to leave observations and commits to. An index file has none of either. */
  mayHaveObservations?(node: GraphNode): boolean | Promise<boolean>;
}

/** `schema.graphql` without what needs the store: `symbols`, the catalog and the mutations. */
export const graphSchema = once((): GraphQLSchema => {
  const { definitions } = parse(readFileSync(packageFile('schema.graphql'), 'utf8'), { noLocation: true });
  const kept = definitions.flatMap((definition) => {
    if (definition.kind === Kind.DIRECTIVE_DEFINITION) return definition.name.value === 'scope' ? definition : [];
    if (definition.kind !== Kind.OBJECT_TYPE_DEFINITION)
      return definition.kind === Kind.SCHEMA_EXTENSION ? [] : definition;
    if (definition.name.value === 'Mutation' || definition.name.value === 'Subscription') return [];
    return definition.name.value === 'Query'
      ? { ...definition, fields: definition.fields?.filter(({ name }) => name.value in graphResolvers.Query) }
      : definition;
  });
  const built = buildASTSchema({ kind: Kind.DOCUMENT, definitions: kept }, { assumeValid: true });
  const noneUnless = (mayHaveSome: boolean): never[] => {
    if (mayHaveSome) throw new Error('Only the database has these records.');
    return [];
  };
  attachResolvers<FileContext>(built, {
    ...graphResolvers,
    ...symbolResolvers,
    Symbol: {
      ...symbolResolvers.Symbol,
      observations: async (node: GraphNode, _: unknown, { mayHaveObservations }: FileContext) =>
        noneUnless((await mayHaveObservations?.(node)) === true),
      commits: (_: GraphNode, __: unknown, { mayHaveObservations }: FileContext) =>
        noneUnless(mayHaveObservations !== undefined),
    },
  });
  return built;
});

export function formatted(error: GraphQLError): GraphQLFormattedError {
  const cause = error.originalError;
  return cause instanceof LodeError
    ? { ...error.toJSON(), extensions: { code: cause.code, ...cause.details } }
    : { ...error.toJSON(), extensions: { code: error.path ? 'INTERNAL' : 'BAD_INPUT' } };
}
