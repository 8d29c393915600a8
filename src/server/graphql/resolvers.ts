import type { GraphQLScalarType } from 'graphql';
import type { Resolvers, ResolversParentTypes } from '../generated/resolvers.ts';
import { checkResolvers } from './fields/check.ts';
import { commitResolvers } from './fields/commits.ts';
import { diffResolvers } from './fields/diff.ts';
import { eventResolvers } from './fields/events.ts';
import { graphResolvers } from './fields/graph.ts';
import { historyResolvers } from './fields/history.ts';
import { hotspotResolvers } from './fields/hotspots.ts';
import { impactResolvers } from './fields/impact.ts';
import { indexingResolvers } from './fields/indexing.ts';
import { observationResolvers } from './fields/observations.ts';
import { projectResolvers } from './fields/projects.ts';
import { recipeResolvers } from './fields/recipe.ts';
import { reviewResolvers } from './fields/review.ts';
import { searchResolvers } from './fields/search.ts';
import { sessionResolvers } from './fields/sessions.ts';
import { snapshotResolvers } from './fields/snapshots.ts';
import { symbolResolvers } from './fields/symbol.ts';
import { taskResolvers } from './fields/tasks.ts';
import { tokenResolvers } from './fields/tokens.ts';

/** The resolvers of all the files in `fields`. This does not compile while a field has nothing to answer it. */
export const resolvers = {
  ...graphResolvers,
  ...historyResolvers,
  ...reviewResolvers,
  ...projectResolvers,
  ...snapshotResolvers,
  ...observationResolvers,
  ...commitResolvers,
  ...taskResolvers,
  ...sessionResolvers,
  ...eventResolvers,
  ...symbolResolvers,

  // Several files add to each of these.
  Query: {
    ...graphResolvers.Query,
    ...impactResolvers.Query,
    ...searchResolvers.Query,
    ...hotspotResolvers.Query,
    ...checkResolvers.Query,
    ...reviewResolvers.Query,
    ...diffResolvers.Query,
    ...historyResolvers.Query,
    ...recipeResolvers.Query,
    ...projectResolvers.Query,
    ...indexingResolvers.Query,
    ...snapshotResolvers.Query,
    ...observationResolvers.Query,
    ...commitResolvers.Query,
    ...taskResolvers.Query,
    ...sessionResolvers.Query,
    ...eventResolvers.Query,
    ...tokenResolvers.Query,
  },
  Mutation: {
    ...projectResolvers.Mutation,
    ...indexingResolvers.Mutation,
    ...snapshotResolvers.Mutation,
    ...observationResolvers.Mutation,
    ...sessionResolvers.Mutation,
    ...tokenResolvers.Mutation,
  },
  Symbol: { ...symbolResolvers.Symbol, ...observationResolvers.Symbol, ...commitResolvers.Symbol },
} satisfies Resolvers & Needed;

/** For each type, the resolvers that it cannot do without. */
type Needed = {
  [Type in ObjectType as [Missing<Type>] extends [never] ? never : Type]: Record<Missing<Type>, unknown>;
};

type ObjectType = {
  [Type in keyof Resolvers]-?: Resolvers[Type] extends GraphQLScalarType | undefined ? never : Type;
}[keyof Resolvers];

/** The fields that a type's parent lacks, or holds in another form. Of a root type, those are all. */
type Missing<Type extends ObjectType, Fields = Required<NonNullable<Resolvers[Type]>>> = {
  [Field in keyof Fields]: Field extends keyof ResolversParentTypes[Type]
    ? ResolversParentTypes[Type][Field] extends Readable<Fields[Field]>
      ? never
      : Field
    : Field;
}[keyof Fields];

/** What GraphQL can take from a parent in place of a resolver: the value, or a function that gives it. */
type Readable<Resolver> = Resolver extends (...args: never[]) => infer Result ? Result | (() => Result) : never;
