// The entry of an assistant's thread. See `assistants.ts` for the other end.
import { workerData } from 'node:worker_threads';
import { SHARED } from '../watchdog.ts';
import { type Assignment, claim } from './assistants.ts';
import { Compiler } from './compiler.ts';

/** In characters. */
const MAX_UNREAD = 32 * 2 ** 20;
const POLL_MS = 50;

const { tree, names, claims, shared, port }: Assignment = workerData;
const compiler = new Compiler(tree, (pid) => Atomics.store(shared, SHARED.awaited, pid));

function* unclaimed(): Generator<string> {
  for (const [place, name] of names)
    if (Atomics.load(shared, SHARED.isStopping) === 0 && claim(claims, place)) yield name;
}

/** Waits while too much is unread, as the run itself waits for the loader. */
function handIn(json: string): void {
  port.postMessage(json);
  Atomics.add(shared, SHARED.backlog, json.length);
  while (Atomics.load(shared, SHARED.backlog) > MAX_UNREAD && Atomics.load(shared, SHARED.isStopping) === 0)
    Atomics.wait(shared, SHARED.isStopping, 0, POLL_MS);
}

try {
  for (const script of compiler.assist(tree, unclaimed())) if (!compiler.isLost) handIn(JSON.stringify(script));
} catch {
  // The run's own compiler extracts what is missing, and reports what it finds.
} finally {
  compiler.close();
  // Only this thread can collect the compiler's exit status, without which it would stay in the process table.
  setTimeout(() => {}, 2000);
}
