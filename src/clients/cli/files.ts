import type { IncomingMessage } from 'node:http';
import { LodeError } from '../../core/errors.ts';
import { abridgeGaps, type Gap } from '../../core/graph/gaps.ts';
import type { FileGraph, Graph } from '../../core/graph/model.ts';
import type { RequestScope } from '../shared/api.ts';
import { checkFresh, currentScope, type GlobalOptions, openApi } from './client.ts';
import { counted, gapLines, print, progress, safe, warn } from './output.ts';
import { showingProgress } from './progress.ts';
import { explainBreak, isStandardOutput, save, statsOf } from './save.ts';

interface FileOptions extends GlobalOptions {
  output: string;
  sources?: boolean;
}

interface Counts {
  files: number;
  nodes: number;
  edges: number;
}

/** What answered an export, which in a worktree or for a pruned time is not what was asked for. */
interface Exported extends Counts {
  dataset: string;
  snapshot: number;
  gaps: Gap[];
}

/** `lode map`: a folder or an index to sot.json, with no service. */
export async function map(
  source: string,
  options: FileOptions & { calls?: string; allowBuild?: boolean },
): Promise<void> {
  const output = statsOf(options.output);
  if (
    [source, options.calls].map(statsOf).some((input) => input && input.ino === output?.ino && input.dev === output.dev)
  ) {
    throw new LodeError('BAD_INPUT', `${options.output} is what is being read. Name another file to write.`);
  }
  const { mapSource, toSot } = await import('../library/mapper.ts');
  let graph: Graph = { files: [], gaps: [], packages: {} };
  await save(options.output, async () => {
    graph = await mapSource(source, {
      ...options,
      onProgress: progress.step,
      onFile: (done, total) => progress.update(`Mapping: ${done} of ${total} files`),
    });
    progress.clear();
    return toSot(graph, options);
  });
  const { files } = graph;
  const externals = new Set(
    files.flatMap(({ targets }) => targets.filter(({ file }) => file === null).map(({ id }) => id)),
  );
  const sum = (count: (file: FileGraph) => number): number => files.reduce((total, file) => total + count(file), 0);
  const counts = {
    files: files.length,
    nodes: sum(({ nodes }) => nodes.length) + externals.size,
    edges: sum(({ nodes, edges }) => edges.length + nodes.length - 1),
  };
  const gaps = [...graph.gaps, ...files.flatMap((file) => file.gaps)];
  if (!isStandardOutput(options.output))
    print(options, { output: options.output, ...counts, gaps }, () => [
      wrote(options.output, counts),
      ...gapLines(abridgeGaps(gaps)),
    ]);
}

/** `lode export`: a stored snapshot to sot.json. */
export async function exportSnapshot(options: FileOptions & { at?: string; fresh?: boolean }): Promise<void> {
  checkFresh(options);
  const { project, dataset: asked } = currentScope(options);
  const { gaps, dataset, ...counts } = await saveSnapshot(
    { project, dataset: asked, at: options.at, fresh: options.fresh },
    options,
  );
  for (const { message } of gaps) warn(message);
  if (!isStandardOutput(options.output))
    print(options, { output: options.output, project, dataset, ...counts }, () => [
      wrote(options.output, counts),
      safe(`  Snapshot ${counts.snapshot} of ${project}/${dataset}`),
    ]);
}

/** Downloads a snapshot to a file. A `durable` one is on the disk when this returns. */
export async function saveSnapshot(
  target: RequestScope,
  { output, sources, durable }: Pick<FileOptions, 'output' | 'sources'> & { durable?: boolean },
): Promise<Exported> {
  let about = '';
  const download = async (): Promise<IncomingMessage> => {
    const api = await openApi();
    const start = (): Promise<IncomingMessage> => api.download(sources ? '/export?sources' : '/export', target);
    const response = await (target.fresh ? showingProgress(api, target, start) : start());
    about = response.headers['lode-snapshot'] as string;
    return response;
  };
  await save(output, download, { durable }).catch(explainBreak);
  return JSON.parse(about);
}

function wrote(output: string, { files, nodes, edges }: Counts): string {
  return `Wrote ${safe(output)}: ${counted(files, 'file')}, ${counted(nodes, 'node')}, ${counted(edges, 'edge')}`;
}
