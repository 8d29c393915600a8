import type { GraphQLResolveInfo } from 'graphql';

/** Resolves a field that holds milliseconds since the epoch. */
export function isoTime(source: object, _: unknown, __: unknown, { fieldName }: GraphQLResolveInfo): string {
  return new Date((source as Record<string, number>)[fieldName] as number).toISOString();
}
