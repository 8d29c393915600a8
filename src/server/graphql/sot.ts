import { readFileSync } from 'node:fs';
import path from 'node:path';
import { buildASTSchema, type FormattedExecutionResult, type GraphQLSchema, graphql, Kind, parse } from 'graphql';
import { LodeError } from '../../core/errors.ts';
import { packageFile } from '../../core/host/package.ts';
import { openSot } from '../../extract/kloc/open.ts';
import type { View } from '../../query/view.ts';
import { attachResolvers } from './attach-resolvers.ts';
import { graphResolvers } from './fields/graph.ts';
import { symbolResolvers } from './fields/symbol.ts';
import type { GraphContext, GraphOperation } from './operation.ts';

let schema: GraphQLSchema | undefined;

/** Answers an operation from a graph's file, through the same resolvers as the service, with no database. */
export async function askSot(
  file: string,
  source: string,
  variableValues: Record<string, unknown>,
): Promise<FormattedExecutionResult> {
  const { reader, gaps, packages } = await openSot(file);
  // Nothing says how the file compares with the code today.
  const check = Promise.resolve({ freshness: 'STALE' as const, gaps: [] });
  const view = { reader, project: path.basename(file), dataset: 'sot', snapshot: 1, check, gaps, packages };
  return askView(view, source, variableValues);
}

/** Answers an operation from one graph alone. */
export async function askView(
  view: View,
  source: string,
  variableValues: Record<string, unknown>,
): Promise<FormattedExecutionResult> {
  schema ??= fileSchema();
  const operation: GraphOperation = { scope: async () => ({ view }), countResults() {} };
  const { data, errors } = await graphql({ schema, source, variableValues, contextValue: { operation } });
  return {
    data,
    errors: errors?.map((error) => {
      const cause = error.originalError;
      return cause instanceof LodeError
        ? { ...error.toJSON(), extensions: { code: cause.code, ...cause.details } }
        : { ...error.toJSON(), extensions: { code: error.path ? 'INTERNAL' : 'BAD_INPUT' } };
    }),
  };
}

/** `schema.graphql` without what needs the store: `symbols`, the catalog and the mutations. */
function fileSchema(): GraphQLSchema {
  const { definitions } = parse(readFileSync(packageFile('schema.graphql'), 'utf8'));
  const kept = definitions.flatMap((definition) => {
    if (definition.kind !== Kind.OBJECT_TYPE_DEFINITION)
      return definition.kind === Kind.SCHEMA_EXTENSION || definition.kind === Kind.DIRECTIVE_DEFINITION
        ? []
        : definition;
    if (definition.name.value === 'Mutation' || definition.name.value === 'Subscription') return [];
    return definition.name.value === 'Query'
      ? { ...definition, fields: definition.fields?.filter(({ name }) => name.value in graphResolvers.Query) }
      : definition;
  });
  const built = buildASTSchema({ kind: Kind.DOCUMENT, definitions: kept }, { assumeValidSDL: true });
  attachResolvers<GraphContext>(built, {
    ...graphResolvers,
    ...symbolResolvers,
    // A file holds no records.
    Symbol: { ...symbolResolvers.Symbol, observations: () => [], commits: () => [] },
  });
  return built;
}
