import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { checkLocal, reaches } from '../../../core/caller.ts';
import { LodeError } from '../../../core/errors.ts';
import { howToRefetch } from '../../../ingest/advice.ts';
import { refuseAddress } from '../../../workspace/remote/address.ts';
import { type Claim, claimScope, isHere, sourceKey } from '../../../workspace/scope/scope.ts';
import type { Resolvers, ResolversTypes } from '../../generated/resolvers.ts';
import { settleClaim } from '../../scope/dataset.ts';
import { indexSourceOf } from '../../scope/refresh.ts';

export const indexingResolvers = {
  Query: {
    ingests: (_, __, { operation: { services } }) =>
      [...services.ingester.running].filter(({ project }) => reaches(services.caller, project)),

    loads: (_, __, { operation: { services } }) =>
      services.store.bodies.loading.filter(({ project }) => reaches(services.caller, project)),

    embeddings: (_, __, { operation: { services } }) =>
      services.backlog.embedding
        .filter(({ dataset }) => reaches(services.caller, dataset.project))
        .map(({ dataset: { project, name }, left }) => ({ project, dataset: name, left })),
  },

  Mutation: {
    async index(_, args, { operation }, info) {
      const { caller, store, ingester, relocation, backlog, memory } = operation.services;
      checkLocal(caller, 'Indexing a path', '`lode index` with LODE_URL uploads a graph instead.');
      const { project, dataset, claim, expect, history, watch, allowBuild } = args;
      const source = realPath(args.path);
      const named = statSync(source).isDirectory()
        ? undefined
        : { file: source, calls: args.calls ? realPath(args.calls) : undefined };
      if (args.calls && !named)
        throw new LodeError('BAD_INPUT', '`calls` goes with a SCIP index, and not with a folder.');

      async function run(asked: Claim): Promise<ResolversTypes['IndexResult']> {
        // Choosing the names may have shown that the folder has moved.
        await relocation.follow();
        const { claim: chosen, held, takenFrom } = await settleClaim(store, asked);
        // With no source named, the caller means to refresh the dataset, and not to put its own folder there.
        if (held?.address && claim?.keepSource && (chosen.takeOver || held.root === chosen.root))
          throw new LodeError('REFUSED', `${held.name} is a copy of ${held.address}. ${howToRefetch(held)}`);
        const index = named ?? (claim?.keepSource && held?.root === chosen.root ? indexSourceOf(held) : undefined);
        const { session } = operation.choice(info, { project, dataset });
        const indexed = await ingester.index(chosen, index, {
          expect,
          history,
          watch,
          allowBuild,
          session,
          mayDefer: !args.wait && !session,
        });
        // An uploaded dataset's root is whatever its client said, and names nothing on this machine.
        if (held?.address && isHere(held) && held.root !== chosen.root) await ingester.release([held.root]);
        return {
          ...indexed,
          project: indexed.dataset.project,
          dataset: indexed.dataset.name,
          file: index?.file,
          takenFrom: takenFrom && (held?.address ?? takenFrom),
          unfinished: args.wait
            ? ((await backlog.finish(indexed.dataset)) ?? (await memory.add(indexed.dataset)))
            : null,
        };
      }

      if (!claim) return (await claimScope({ path: source, project, dataset }, run)).result;
      if (!(project && dataset)) throw new LodeError('BAD_INPUT', 'A claim needs both a project and a dataset.');
      const root = named ? realPath(claim.root ?? path.dirname(source)) : source;
      const { pathHash = null, takeOver } = claim;
      return run({ project, dataset, root, sourceKey: sourceKey(root), pathHash, takeOver });
    },
  },
} satisfies Resolvers;

function realPath(given: string): string {
  refuseAddress(given);
  if (!path.isAbsolute(given)) throw new LodeError('BAD_INPUT', `The path must be absolute: ${given}`);
  if (!existsSync(given)) throw new LodeError('BAD_INPUT', `${given} does not exist on the service's machine.`);
  return realpathSync.native(given);
}
