import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { LodeError } from '../base/errors.ts';
import { digest } from '../graph/ids.ts';
import type { FileGraph } from '../graph/model.ts';
import type { SourceTree } from '../source/tree.ts';
import { decodeLedger, encodeLedger, type Ledger, type Tally, tallyOf, totalOf } from './ledger.ts';
import type { Extracted, ExtractedFile, Message, Request, Since } from './thread.ts';
import type { Session } from './typescript/session.ts';

// The entry of the extraction thread. See `thread.ts` for the other end.
const port = parentPort as MessagePort;
/** What is left of the backlog, then whether to stop. */
const room = workerData as Int32Array;
const send = (message: Message): void => port.postMessage(message);

/** The compiler, with the ledger of the last run that it made. */
let warm: { session: Session; loan: string; last?: { bytes: Uint8Array; ledger: Ledger } } | undefined;

try {
  for await (const [request] of on(port, 'message') as AsyncIterable<[Request | null]>) {
    if (!request || !(await serve(request))) break;
  }
} catch (error) {
  if (!(error instanceof LodeError)) throw error;
  send({ refusal: { code: error.code, message: error.message } });
} finally {
  warm?.session.close();
}
// Only this thread can collect the compiler's exit status, without which it would stay in the process table.
if (warm) setTimeout(() => {}, 2000);

/** False means stop. */
async function serve({ source, known }: Request): Promise<boolean> {
  const tallies = new Map<string, Tally>();
  const run =
    'tree' in source
      ? filesOfTree(source.tree, source.since, tallies)
      : (await import('./index-file.ts')).filesOfIndex(source.index);
  for (;;) {
    const next = await run.next();
    if (next.done) {
      const { gaps, ...counts } = totalOf(tallies);
      const removed = [...known.keys()].filter((file) => !tallies.has(file));
      send({ summary: { ...next.value, ...counts, fileGaps: gaps, removed } });
      return true;
    }
    tallies.set(next.value.path, tallyOf(next.value));
    if (!handOver(next.value, known)) return false;
  }
}

/** Fills `tallies` in for the files that it does not extract. */
async function* filesOfTree(
  tree: SourceTree,
  since: Since | undefined,
  tallies: Map<string, Tally>,
): AsyncGenerator<FileGraph, Pick<Extracted, 'gaps' | 'packages' | 'inputs' | 'ledger' | 'hasReadAll'>> {
  const { Session } = await import('./typescript/session.ts');
  const loan = JSON.stringify(tree.loan ?? null);
  const last =
    since && warm?.loan === loan && warm.last && Buffer.compare(warm.last.bytes, since.ledger) === 0
      ? warm.last
      : undefined;
  if (!last || !warm) {
    warm?.session.close();
    warm = { session: new Session(tree), loan };
  }
  const earlier = last?.ledger ?? (since && decodeLedger(since.ledger));
  const scripts = new Set(tree.scripts);
  for (const [file, tally] of earlier?.tallies ?? []) if (scripts.has(file)) tallies.set(file, tally);
  const { memory, gaps, ...rest } = yield* warm.session.extract(
    tree,
    since && earlier && { memory: earlier.memory, edited: since.edited },
  );
  const ledger = { tallies: [...tallies], memory };
  warm.last = { ledger, bytes: encodeLedger(ledger) };
  return { ...rest, gaps: [...tree.gaps, ...gaps], ledger: warm.last.bytes };
}

/** Sends a file, and waits while the loader is too far behind, which bounds memory. False means stop. */
function handOver(graph: FileGraph, known: Request['known']): boolean {
  // Parsing JSON is several times quicker than the structured clone of so many small objects.
  const json = JSON.stringify(graph);
  const file: ExtractedFile = { path: graph.path, digest: graph.kept ? '' : digest(json), nodes: graph.nodes.length };
  if (graph.kept || known.get(file.path) !== file.digest) file.json = json;
  send({ file });
  Atomics.sub(room, 0, file.json?.length ?? 0);
  const isWanted = (): boolean => Atomics.load(room, 1) === 0;
  for (let left = Atomics.load(room, 0); left < 0 && isWanted(); left = Atomics.load(room, 0))
    Atomics.wait(room, 0, left, 1000);
  return isWanted();
}
