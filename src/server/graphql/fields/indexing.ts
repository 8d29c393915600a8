import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { checkLocal, checkProject } from '../../../core/caller.ts';
import { LodeError } from '../../../core/errors.ts';
import { howToRefetch } from '../../../ingest/advice.ts';
import type { IndexOptions } from '../../../ingest/ingester.ts';
import { listDatasets } from '../../../store/catalog.ts';
import { dropJournal } from '../../../store/journal.ts';
import { refuseAddress } from '../../../workspace/remote/address.ts';
import { type Claim, claimScope, isHere, sourceKey } from '../../../workspace/scope/scope.ts';
import { indexSourceOf } from '../fresh.ts';
import type { Operation } from '../operation.ts';
import { datasetsOf, selectDataset } from '../select.ts';
import { settleClaim } from '../takeover.ts';
import type { Resolver } from './graph.ts';

interface IndexArguments extends IndexOptions {
  path: string;
  calls?: string | null;
  wait?: boolean | null;
  project?: string | null;
  dataset?: string | null;
  claim?: { root?: string | null; pathHash?: string | null; takeOver: boolean; keepSource: boolean } | null;
}

/** The mutations that make and delete datasets. */
export const indexFields: Record<string, Resolver<unknown, Operation>> = {
  async index(_, args: IndexArguments, { lode }, info) {
    const { caller, store, ingester, backlog, memory } = lode.services;
    checkLocal(caller, 'Indexing a path', '`lode index` with LODE_URL uploads a graph instead.');
    const { project, dataset, claim } = args;
    const source = realPath(args.path);
    const named = statSync(source).isDirectory()
      ? undefined
      : { file: source, calls: args.calls ? realPath(args.calls) : undefined };
    if (args.calls && !named)
      throw new LodeError('BAD_INPUT', '`calls` goes with a SCIP index, and not with a folder.');

    async function run(asked: Claim): Promise<object> {
      const { claim: chosen, held, takenFrom } = await settleClaim(store, asked);
      // With no source named, the caller means to refresh the dataset, and not to put its own folder there.
      if (held?.address && claim?.keepSource && (chosen.takeOver || held.root === chosen.root))
        throw new LodeError('REFUSED', `${held.name} is a copy of ${held.address}. ${howToRefetch(held)}`);
      const index = named ?? (claim?.keepSource && held?.root === chosen.root ? indexSourceOf(held) : undefined);
      const indexed = await ingester.index(chosen, index, { ...args, session: lode.choice(info, args).session });
      // An uploaded dataset's root is whatever its client said, and names nothing on this machine.
      if (held?.address && isHere(held) && held.root !== chosen.root) await ingester.release([held.root]);
      return {
        ...indexed,
        project: indexed.dataset.project,
        dataset: indexed.dataset.name,
        file: index?.file,
        takenFrom: takenFrom && (held?.address ?? takenFrom),
        unfinished: args.wait ? ((await backlog.finish(indexed.dataset)) ?? (await memory.add(indexed.dataset))) : null,
      };
    }

    if (!claim)
      return (await claimScope({ path: source, project: project ?? undefined, dataset: dataset ?? undefined }, run))
        .result;
    if (!(project && dataset)) throw new LodeError('BAD_INPUT', 'A claim needs both a project and a dataset.');
    const root = named ? realPath(claim.root ?? path.dirname(source)) : source;
    const { pathHash = null, takeOver } = claim;
    return run({ project, dataset, root, sourceKey: sourceKey(root), pathHash, takeOver });
  },

  async remove(_, choice: { project: string; dataset?: string | null }, { lode }) {
    const { caller, store, ingester } = lode.services;
    const { project, dataset: name } = choice;
    checkProject(caller, project);
    // A project's observations and sessions outlast its last dataset.
    const isLeftOver = typeof name !== 'string' && (await listDatasets(store, project)).length === 0;
    if (isLeftOver && (await dropJournal(store, project))) return [];
    const datasets = typeof name === 'string' ? [await selectDataset(store, choice)] : await datasetsOf(store, project);
    const removed: string[] = [];
    // A base takes its overlays with it.
    for (const dataset of datasets)
      if (!removed.includes(dataset.name)) removed.push(...(await ingester.remove(dataset)));
    if (typeof name !== 'string') await dropJournal(store, project);
    return removed.sort();
  },
};

function realPath(given: string): string {
  refuseAddress(given);
  if (!path.isAbsolute(given)) throw new LodeError('BAD_INPUT', `The path must be absolute: ${given}`);
  if (!existsSync(given)) throw new LodeError('BAD_INPUT', `${given} does not exist on the service's machine.`);
  return realpathSync.native(given);
}
