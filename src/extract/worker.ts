import { parentPort, workerData } from 'node:worker_threads';
import { LodeError } from '../base/errors.ts';
import { digest } from '../graph/ids.ts';
import type { FileGraph } from '../graph/model.ts';
import type { Extracted, ExtractedFile, Message, Source, WorkerInput } from './thread.ts';

// The entry of the extraction thread. See `thread.ts` for the other end.
const { source, known, room } = workerData as WorkerInput;
const send = (message: Message): void => parentPort?.postMessage(message);

try {
  // Leaving the loop runs the generator's clean-up, which ends the compiler's process.
  for await (const graph of filesOf(source, (summary) => send({ summary }))) if (!handOver(graph)) break;
} catch (error) {
  if (!(error instanceof LodeError)) throw error;
  send({ refusal: { code: error.code, message: error.message } });
}
// Only this thread can collect the compiler's exit status, without which it would stay in the process table.
if ('tree' in source) setTimeout(() => {}, 2000);

async function* filesOf(source: Source, finish: (summary: Extracted) => void): AsyncGenerator<FileGraph> {
  if ('tree' in source) {
    const { extractTypeScript } = await import('./typescript/extract.ts');
    const { gaps, packages, inputs } = yield* extractTypeScript(source.tree);
    finish({ gaps: [...source.tree.gaps, ...gaps], packages, inputs });
  } else {
    finish(yield* (await import('./index-file.ts')).filesOfIndex(source.index));
  }
}

/** Sends a file, and waits while the loader is too far behind, which bounds memory. False means stop. */
function handOver(graph: FileGraph): boolean {
  // Parsing JSON is several times quicker than the structured clone of so many small objects.
  const json = JSON.stringify(graph);
  const file: ExtractedFile = {
    path: graph.path,
    digest: digest(json),
    nodes: graph.nodes.length,
    edges: graph.edges.length + graph.nodes.length - 1,
    externals: graph.targets.filter(({ file }) => file === null).map(({ id }) => id),
    gaps: graph.gaps,
  };
  if (known.get(file.path) !== file.digest) file.json = json;
  send({ file });
  Atomics.sub(room, 0, file.json?.length ?? 0);
  const isWanted = (): boolean => Atomics.load(room, 1) === 0;
  for (let left = Atomics.load(room, 0); left < 0 && isWanted(); left = Atomics.load(room, 0))
    Atomics.wait(room, 0, left, 1000);
  return isWanted();
}
