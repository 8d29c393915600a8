import { assertObjectType, type GraphQLSchema } from 'graphql';
import type { Resolvers } from '../generated/resolvers.ts';
import { withoutNulls } from './arguments.ts';

/** Puts resolvers on a schema's fields. They get no argument that is null, as the generated types promise. */
export function attachResolvers<Context>(schema: GraphQLSchema, resolvers: Resolvers<Context>): void {
  for (const [type, own] of Object.entries(resolvers)) {
    for (const field of Object.values(assertObjectType(schema.getType(type)).getFields())) {
      const resolver: unknown = Reflect.get(own, field.name);
      Object.assign(field, typeof resolver === 'function' ? { resolve: resolver } : resolver);
      if (!resolver || field.args.length === 0) continue;
      for (const step of ['resolve', 'subscribe'] as const) {
        const run = field[step];
        if (run)
          field[step] = (parent, args, context, info) => run(parent, withoutNulls(args, field.args), context, info);
      }
    }
  }
}
