import { createInterface } from 'node:readline/promises';
import { LodeError } from '../base/errors.ts';
import type { Page, Paging } from '../query/page.ts';
import type { Meta } from '../query/view.ts';
import { forgetScope } from '../scope/scope.ts';
import { Client, currentScope, type GlobalOptions } from './client.ts';
import { moreLine, print, safe, table } from './output.ts';
import { cleanMeta, META, SNAPSHOT, type SnapshotJson } from './shapes.ts';

export function scope(path: string | undefined, options: GlobalOptions): void {
  const { project, dataset, source, root } = currentScope(options, path);
  const json = { project, dataset, source, root };
  print(options, json, () => table(Object.entries(json).map(([name, value]) => [name, safe(value)])));
}

export async function list(options: GlobalOptions): Promise<void> {
  type Row = { id: string; datasets: { name: string; root: string; head: SnapshotJson | null }[] };
  const { projects } = await (await Client.open()).ask<{ projects: Row[] }>(
    `{ projects { id datasets { name root head { ${SNAPSHOT} } } } }`,
  );
  const items = projects.flatMap(({ id, datasets }) =>
    datasets.map(({ name, root, head }) => ({ project: id, dataset: name, root, snapshot: null, ...head })),
  );
  print(options, { total: items.length, truncated: false, items }, () =>
    items.length === 0
      ? ['Nothing is indexed yet. Run `lode index` in a repository.']
      : table([
          ['PROJECT', 'DATASET', 'SNAPSHOT', 'FILES', 'INDEXED', 'ROOT'],
          ...items.map((item) =>
            [
              item.project,
              item.dataset,
              String(item.snapshot ?? 'none'),
              String(item.files ?? ''),
              item.time ? localTime(item.time) : '',
              item.root,
            ].map(safe),
          ),
        ]),
  );
}

export async function snapshots(options: GlobalOptions & Paging): Promise<void> {
  const target = currentScope(options);
  const query = `query ($limit: Int!, $offset: Int!) { snapshots(limit: $limit, offset: $offset) { total truncated items { ${SNAPSHOT} } } meta { ${META} } }`;
  const { snapshots, meta } = await (await Client.open()).ask<{ snapshots: Page<SnapshotJson>; meta: Meta }>(
    query,
    { limit: options.limit, offset: options.offset },
    target,
  );
  const commitOf = ({ commit, dirty }: SnapshotJson): string =>
    commit ? `${commit.slice(0, 10)}${dirty ? ' + edits' : ''}` : '';
  print(options, { ...snapshots, meta: cleanMeta(meta) }, () => [
    ...table([
      ['SNAPSHOT', 'TIME', 'COMMIT', 'BRANCH', 'FILES', 'NODES'],
      ...snapshots.items.map((item) => [
        String(item.snapshot),
        localTime(item.time),
        commitOf(item),
        safe(item.branch ?? ''),
        String(item.files),
        String(item.nodes),
      ]),
    ]),
    ...moreLine(snapshots, options),
  ]);
}

export async function remove(named: string | undefined, options: GlobalOptions & { yes?: boolean }): Promise<void> {
  const { dataset } = options;
  const project = named ?? currentScope(options).project;
  const what = dataset === undefined ? `the project ${project}` : `the dataset ${dataset} of ${project}`;
  if (!options.yes && !(await confirm(`Delete ${safe(what)}, with all its snapshots? [y/N] `)))
    throw new LodeError('REFUSED', 'Nothing was removed. Add --yes to remove without being asked.');
  const mutation = 'mutation ($project: String!, $dataset: String) { remove(project: $project, dataset: $dataset) }';
  const { remove: datasets } = await (await Client.open()).ask<{ remove: string[] }>(mutation, { project, dataset });
  forgetScope({ project, dataset });
  print(options, { project, datasets }, () => [`Removed ${safe(what)}.`]);
}

async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(question).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

function localTime(iso: string): string {
  return new Date(iso).toLocaleString('sv-SE');
}
