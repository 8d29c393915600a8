import { randomUUID } from 'node:crypto';
import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { remembered } from '../core/collections.ts';
import { attempt, LodeError } from '../core/errors.ts';
import { digest } from '../core/graph/ids.ts';
import type { FileGraph } from '../core/graph/model.ts';
import { sizeOf, splitGraph } from '../core/graph/parts.ts';
import type { SourceTree } from '../workspace/files/tree.ts';
import {
  countsOf,
  decodeState,
  encodeState,
  type FileCounts,
  type IncrementalState,
  totalOf,
} from './incremental-state.ts';
import type { Warm } from './indexers/warm.ts';
import type { Command, Extracted, ExtractedFile, ExtractRequest, Message, TreeSource } from './thread.ts';
import type { Compiler, ScriptEdits, ScriptSummary } from './typescript/compiler.ts';
import type { WishSource } from './typescript/early/order.ts';
import { SHARED } from './watchdog.ts';
import { nextWish, type WishLine } from './wishes.ts';

// The entry of the extraction thread. See `thread.ts` for the other end.
const port = parentPort as MessagePort;
const shared = workerData as Int32Array;
const send = (message: Message): void => port.postMessage(message);
const isWanted = (): boolean => Atomics.load(shared, SHARED.isStopping) === 0;

const MAX_STARTS = 2;
/** A compiler that has checked more source than this holds hundreds of megabytes that no edit needs. */
const HEAVY_BYTES = 2 * 2 ** 20;
/** By then the snapshot is published. */
const WARM_UP_MS = 8000;

/** By root, as are the incremental states of the last runs. */
const compilers = new Map<string, { compiler: Compiler; borrowed: string; warmUp?: NodeJS.Timeout }>();
const lastStates = new Map<string, { bytes: Uint8Array; incrementalState: IncrementalState }>();
/** By root, and then by language. */
const warmLanguages = new Map<string, Map<string, Warm>>();

// While an indexer runs, no file is handed over that would notice the end.
const stopping = new AbortController();
const noticeEnd = (command: Command): void => void (command || stopping.abort());
port.on('message', noticeEnd);
const control = { signal: stopping.signal, onStep: (step: string) => send({ step }) };

try {
  for await (const [command] of on(port, 'message') as AsyncIterable<[Command]>) {
    if (command && 'forget' in command) forget(command.forget);
    else if (!command || !(await serve(command).catch((error) => refuse(command, error)))) break;
  }
} finally {
  port.off('message', noticeEnd);
  for (const root of [...compilers.keys(), ...warmLanguages.keys()]) forget(root);
}

function forget(root: string): void {
  closeCompiler(root);
  lastStates.delete(root);
  for (const warm of warmLanguages.get(root)?.values() ?? []) warm.close();
  warmLanguages.delete(root);
}

/** The thread goes on, so that other folders keep their compilers. */
function refuse({ source }: ExtractRequest, error: unknown): boolean {
  if (!(error instanceof LodeError)) throw error;
  if ('tree' in source) forget(source.tree.root);
  send({ refusal: { code: error.code, message: error.message } });
  return isWanted();
}

function noteWait(pid: number): void {
  if (pid !== 0) Atomics.add(shared, SHARED.steps, 1);
  Atomics.store(shared, SHARED.awaited, pid);
}

function closeCompiler(root: string): void {
  clearTimeout(compilers.get(root)?.warmUp);
  compilers.get(root)?.compiler.close();
  // Only this thread can collect the compiler's exit status, without which it would stay in the process table.
  if (compilers.delete(root)) setTimeout(() => {}, 2000);
}

/** Puts a light compiler in the place of a folder's. What it reads ahead counts only if no file has been written `since`. */
function renew(tree: SourceTree, borrowed: string, since: number): void {
  const compiler = (compilers.get(tree.root) as { compiler: Compiler }).compiler.renewed(tree);
  const warmUp = setTimeout(() => {
    if (!attempt(() => compiler.warmUp(tree, since)))
      compilers.set(tree.root, { compiler: compiler.renewed(tree), borrowed });
  }, WARM_UP_MS);
  compilers.set(tree.root, { compiler, borrowed, warmUp });
}

/** False means stop. */
async function serve({ source, known, wishLine }: ExtractRequest): Promise<boolean> {
  const counts = new Map<string, FileCounts>();
  const run =
    'tree' in source
      ? filesOfTree(source, counts, wishLine && wishesOn(wishLine))
      : 'index' in source
        ? (await import('./index-file.ts')).filesOfIndex(source.index)
        : noFilesOf(source.indexersOf);
  for (;;) {
    const next = await run.next();
    if (next.done) {
      const { gaps, ...totals } = totalOf(counts);
      const removed = [...known.keys()].filter((file) => !counts.has(file));
      send({ summary: { ...next.value, ...totals, fileGaps: gaps, removed } });
      return true;
    }
    counts.set(next.value.path, countsOf(next.value));
    if (!handOver(next.value, known)) return false;
  }
}

// biome-ignore lint/correctness/useYield: it stands where a source with files would.
async function* noFilesOf(
  tree: SourceTree,
): AsyncGenerator<FileGraph, Pick<Extracted, 'gaps' | 'packages' | 'inputs'>> {
  await (await import('./indexers/extract.ts')).catchUpIndexers(tree, control);
  return { gaps: [], packages: {}, inputs: [] };
}

function wishesOn(line: WishLine): WishSource {
  return { next: (waits) => nextWish(line, waits), grant: (grant) => send({ grant }) };
}

/** Fills `counts` in for the files that it does not extract. */
async function* filesOfTree(
  { tree, since, ...choices }: TreeSource,
  counts: Map<string, FileCounts>,
  wishes: WishSource | undefined,
): AsyncGenerator<FileGraph, Pick<Extracted, 'gaps' | 'packages' | 'inputs' | 'incrementalState' | 'hasReadAll'>> {
  const last = lastStates.get(tree.root);
  const followsOn =
    since !== undefined && last !== undefined && Buffer.compare(last.bytes, since.incrementalState) === 0;
  const earlier = followsOn ? last?.incrementalState : since && decodeState(since.incrementalState);
  const sources = new Set([...tree.scripts, ...tree.sourceSets.flatMap((sourceSet) => sourceSet.sources)]);
  for (const [file, each] of earlier?.tallies ?? []) if (sources.has(file)) counts.set(file, each);

  const edits = since?.edited && earlier?.memory && { scriptState: earlier.memory, edited: since.edited };
  const { scriptState, ...scripts } = yield* filesOfScripts(tree, edits, followsOn, wishes);
  const warm = remembered(warmLanguages, tree.root, () => new Map<string, Warm>());
  // A mapper leaves out the graphs that it gave last time, which must then be those of the store.
  if (!followsOn) for (const each of warm.values()) each.mapper = undefined;
  for (const [name, each] of warm)
    if (!tree.sourceSets.some(({ language }) => language === name) && warm.delete(name)) each.close();
  lastStates.delete(tree.root);
  const languages =
    tree.sourceSets.length > 0
      ? yield* (await import('./indexers/extract.ts')).extractLanguages(
          tree,
          earlier?.languages ?? {},
          control,
          choices,
          warm,
        )
      : {};
  const incrementalState = { tallies: [...counts], memory: scriptState, languages };
  const bytes = encodeState(incrementalState);
  lastStates.set(tree.root, { incrementalState, bytes });
  const all = [...Object.values(languages), scripts];
  return {
    ...scripts,
    inputs: [...scripts.inputs, ...Object.values(languages).flatMap(({ programs }) => programs)],
    gaps: [...tree.gaps, ...all.flatMap(({ gaps }) => gaps)],
    packages: Object.assign({}, ...all.map(({ packages }) => packages)),
    incrementalState: bytes,
  };
}

/** The compiler stays warm only while each run `followsOn` from its last. If it dies, another takes its place once. */
async function* filesOfScripts(
  tree: SourceTree,
  earlier: ScriptEdits | undefined,
  followsOn: boolean,
  wishes: WishSource | undefined,
): AsyncGenerator<FileGraph, Omit<ScriptSummary, 'scriptState'> & Partial<Pick<ScriptSummary, 'scriptState'>>> {
  const borrowed = JSON.stringify(tree.borrowed ?? null);
  const { root } = tree;
  const warm = compilers.get(root);
  const started = Date.now();
  clearTimeout(warm?.warmUp);
  const goesOn = earlier && followsOn && warm?.borrowed === borrowed && warm.compiler.canRead(tree, earlier);
  if (!goesOn || tree.scripts.length === 0) closeCompiler(root);
  if (tree.scripts.length === 0) return { gaps: [], packages: {}, inputs: [], hasReadAll: false };
  const handedOver = new Set<string>();
  for (let starts = 0; starts < MAX_STARTS; ) {
    if (!compilers.has(root)) {
      const { Compiler } = await import('./typescript/compiler.ts');
      compilers.set(root, { compiler: new Compiler(tree, noteWait), borrowed });
      starts++;
    }
    const { compiler } = compilers.get(root) as { compiler: Compiler };
    try {
      const run = compiler.extract(tree, earlier, wishes);
      for (let next = run.next(); !compiler.isLost; next = run.next()) {
        if (next.done) {
          if (tree.bytes * (handedOver.size / tree.scripts.length) > HEAVY_BYTES) renew(tree, borrowed, started);
          return next.value;
        }
        // The same sources give the same graph, so what the dead compiler finished stands.
        if (handedOver.has(next.value.path)) continue;
        handedOver.add(next.value.path);
        yield next.value;
      }
    } catch (error) {
      if (!compiler.isLost) throw error;
    }
    closeCompiler(root);
    if (!isWanted()) throw new LodeError('UNAVAILABLE', 'The extraction was stopped.');
    send({ step: 'Restarting the compiler' });
  }
  throw new LodeError(
    'UNAVAILABLE',
    `The TypeScript compiler died or hung twice on ${root}. If memory ran out, index a subfolder, or list generated code in .lodeignore. Otherwise try again.`,
  );
}

/** Sends a file, and waits while the loader is too far behind, which bounds memory. False means stop. */
function handOver(graph: FileGraph, known: ExtractRequest['known']): boolean {
  // Parsing JSON is several times quicker than the structured clone of so many small objects.
  const parts = splitGraph(graph);
  const content = graph.kept ? randomUUID() : Object.values(parts).map(digest).join();
  const file: ExtractedFile = { path: graph.path, digest: digest(content), isWhole: !graph.kept };
  if (known.get(file.path) !== file.digest) file.parts = parts;
  send({ file });
  Atomics.add(shared, SHARED.steps, 1);
  const { backlog } = SHARED;
  Atomics.sub(shared, backlog, sizeOf(file.parts));
  for (let left = Atomics.load(shared, backlog); left < 0 && isWanted(); left = Atomics.load(shared, backlog))
    Atomics.wait(shared, backlog, left, 1000);
  return isWanted();
}
