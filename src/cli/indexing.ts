import path from 'node:path';
import type { IndexSource } from '../extract/index-file.ts';
import type { Gap } from '../graph/gaps.ts';
import type { Progress } from '../ingest/indexer.ts';
import { type Claim, claimScope, findScope, type Scope } from '../scope/scope.ts';
import { Client, type GlobalOptions, type Target } from './client.ts';
import { isIndexFile } from './files.ts';
import { bold, counted, gapLines, print, programName, progress, quoted, safe, warn } from './output.ts';
import { addresses } from './service.ts';
import { SNAPSHOT, type SnapshotJson, withoutNulls } from './shapes.ts';

const POLL_MS = 250;

interface IndexJson {
  changed: boolean;
  snapshot: SnapshotJson & { gaps: Gap[] };
}

export async function index(source: string | undefined, options: GlobalOptions & { calls?: string }): Promise<void> {
  const started = Date.now();
  let file: IndexSource | undefined = isIndexFile(source, options.calls)
    ? { file: path.resolve(source), calls: options.calls && path.resolve(options.calls) }
    : undefined;
  // The service starts only once the folder and the names have been found good.
  let opening: Promise<Client> | undefined;
  const open = (): Promise<Client> => (opening ??= Client.open());
  const { scope, result } = await claimScope(
    { path: source, project: options.project, dataset: options.dataset },
    async (claim) => {
      // With no source named, a dataset that came from an index file is not replaced by its folder's scripts.
      const last = source === undefined ? await lastSource(await open(), claim) : undefined;
      if (last?.root === claim.root) file = last.index;
      return runIndex(await open(), claim, file);
    },
  );
  scope.warnings.forEach(warn);
  const client = await open();
  const { project, dataset, root } = scope;
  const { changed, snapshot } = result;
  const { files, nodes, edges, written, closed, gaps } = snapshot;
  const example = options.json ? undefined : await exampleSymbol(client, scope);
  const json = {
    project,
    dataset,
    snapshot: snapshot.snapshot,
    changed,
    files,
    nodes,
    edges,
    written: changed ? written : 0,
    closed: changed ? closed : 0,
    gaps: gaps.map(withoutNulls),
  };
  print(options, json, () => {
    const here = findScope();
    const flags =
      here.project === project && here.dataset === dataset
        ? ''
        : ` --project ${quoted(project)}${dataset === 'local' ? '' : ` --dataset ${quoted(dataset)}`}`;
    const outcome = !changed
      ? 'nothing changed'
      : snapshot.snapshot === 1
        ? 'new'
        : `${counted(written, 'fact')} added, ${closed.toLocaleString('en-US')} ended`;
    return [
      `${bold('Indexed')} ${safe(file?.file ?? root)} in ${((Date.now() - started) / 1000).toFixed(1)} s`,
      `  ${counted(files, 'file')}, ${counted(nodes, 'node')}, ${counted(edges, 'edge')}`,
      safe(`  Snapshot ${snapshot.snapshot} of ${project}/${dataset} (${outcome})`),
      ...(files === 0
        ? ['  No TypeScript or JavaScript was found. Files that git or .lodeignore ignore are left out.']
        : []),
      ...gapLines(gaps),
      '',
      ...(example ? [`${bold('Try')}            ${programName()} callers ${quoted(example)}${flags}`] : []),
      ...addresses(client.service.url, client.service.browserUrl),
    ];
  });
}

/** Has the service index a folder or an index file, and shows its progress on a terminal. */
export async function runIndex(
  client: Client,
  { root, project, dataset, pathHash, takeOver }: Omit<Claim, 'sourceKey'>,
  index?: IndexSource,
): Promise<IndexJson> {
  const stopWatching = process.stderr.isTTY ? watchProgress(client, { project, dataset }) : undefined;
  try {
    const mutation = `mutation ($path: String!, $calls: String, $project: String, $dataset: String, $claim: Claim) {
      index(path: $path, calls: $calls, project: $project, dataset: $dataset, claim: $claim) { changed snapshot { ${SNAPSHOT} gaps { code message file } } }
    }`;
    return (
      await client.ask<{ index: IndexJson }>(mutation, {
        path: index?.file ?? root,
        calls: index?.calls,
        project,
        dataset,
        claim: { root, pathHash, takeOver },
      })
    ).index;
  } finally {
    stopWatching?.();
  }
}

/** Where a dataset was last indexed from. */
export async function lastSource(
  client: Client,
  { project, dataset }: Target,
): Promise<{ root: string; index?: IndexSource } | undefined> {
  type Row = { id: string; datasets: { name: string; root: string; file: string | null; calls?: string }[] };
  const { projects } = await client.ask<{ projects: Row[] }>('{ projects { id datasets { name root file calls } } }');
  const found = projects.find(({ id }) => id === project)?.datasets.find(({ name }) => name === dataset);
  return (
    found && { root: found.root, index: found.file === null ? undefined : { file: found.file, calls: found.calls } }
  );
}

function watchProgress(client: Client, names: { project: string; dataset: string }): () => void {
  let watching = true;
  const timer = setInterval(async () => {
    const { data } = await client
      .post<{ ingests: Progress[] }>('{ ingests { project dataset phase files extracted loaded } }', {})
      .catch(() => ({ data: null }));
    const run = data?.ingests.findLast(
      ({ project, dataset }) => project === names.project && dataset === names.dataset,
    );
    if (!run || !watching) return;
    const { phase, files, extracted, loaded } = run;
    const text = {
      waiting: 'Waiting to start',
      reading: files > 0 ? `Reading ${counted(files, 'file')}` : 'Reading',
      indexing: `Indexing: ${extracted} of ${files} files checked, ${loaded} stored`,
      publishing: 'Publishing',
    };
    progress.update(text[phase]);
  }, POLL_MS);
  return () => {
    watching = false;
    clearInterval(timer);
    progress.clear();
  };
}

/** A function that has callers, so that a first query has something to show. */
async function exampleSymbol(client: Client, scope: Scope): Promise<string | undefined> {
  const query =
    '{ symbols(where: { kind: { in: ["Function", "Method"] } }, limit: 40) { fqn edges(type: USES, direction: IN, limit: 0) { total } } }';
  const { symbols } = await client.ask<{ symbols: { fqn: string; edges: { total: number } }[] }>(query, {}, scope);
  return symbols.toSorted((a, b) => b.edges.total - a.edges.total)[0]?.fqn;
}
