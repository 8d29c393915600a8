import { parentPort, workerData } from 'node:worker_threads';
import { digest } from '../graph/ids.ts';
import type { ExtractedFile, Message, WorkerInput } from './thread.ts';
import { extractTypeScript } from './typescript/extract.ts';

/** The entry of the extraction thread. See `thread.ts` for the other end. */
const { tree, known, room } = workerData as WorkerInput;
const send = (message: Message): void => parentPort?.postMessage(message);

const files = extractTypeScript(tree);
for (let next = files.next(); ; next = files.next()) {
  if (next.done) {
    send({ summary: next.value });
    break;
  }
  const graph = next.value;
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
  // Waits while the loader is too far behind, which bounds memory.
  let left = Atomics.sub(room, 0, file.json?.length ?? 0) - (file.json?.length ?? 0);
  for (; left < 0 && room[1] === 0; left = Atomics.load(room, 0)) Atomics.wait(room, 0, left, 1000);
  if (Atomics.load(room, 1) !== 0) {
    // Runs the generator's clean-up, which ends the compiler's process.
    files.return({ gaps: [], packages: {} });
    break;
  }
}
// Only this thread can collect the compiler's exit status, without which it would stay in the process table.
setTimeout(() => {}, 2000);
