import path from 'node:path';
import { type FormattedExecutionResult, graphql } from 'graphql';
import { openSot } from '../../extract/kloc/open.ts';
import type { View } from '../../query/view.ts';
import { formatted, graphSchema } from './graph-schema.ts';
import type { GraphOperation } from './operation.ts';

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
  const operation: GraphOperation = { scope: async () => ({ view }), countResults() {} };
  const { data, errors } = await graphql({
    schema: graphSchema(),
    source,
    variableValues,
    contextValue: { operation },
  });
  return { data, errors: errors?.map(formatted) };
}
