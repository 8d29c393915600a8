import { LodeError } from '../../core/errors.ts';
import type { Database } from './database.ts';
import type { Jvm } from './jvm.ts';

const MAX_DEATHS = 4;
/** A JVM that ran this long is not part of a crash loop. */
const STEADY_MS = 60_000;

/** Replaces a JVM whenever it dies, until it is stopped or dies too many times in a row. */
export function supervise(first: Jvm, policy: RestartPolicy): Pick<Database, 'ready' | 'stop'> {
  const stopping = new AbortController();
  let deaths = 0;
  let current = Promise.resolve(watch(first));

  function watch(jvm: Jvm): Jvm {
    const since = performance.now();
    jvm.exited.then(() => {
      if (stopping.signal.aborted) return;
      if (performance.now() - since > STEADY_MS) deaths = 0;
      current = replace();
      current.catch(() => {}); // Reported by `ready`.
      policy.onRestart();
    });
    return jvm;
  }

  async function replace(): Promise<Jvm> {
    let failure: unknown;
    while (++deaths < MAX_DEATHS) {
      try {
        return watch(await policy.restart(stopping.signal));
      } catch (error) {
        failure = error;
      }
      stopping.signal.throwIfAborted();
    }
    throw policy.crashLoop(deaths, failure);
  }

  return {
    async ready() {
      stopping.signal.throwIfAborted();
      await current;
    },
    async stop() {
      stopping.abort(new LodeError('UNAVAILABLE', 'Neo4j was stopped.'));
      const jvm = await current.catch(() => null);
      await jvm?.stop();
    },
  };
}

export interface RestartPolicy {
  restart(signal: AbortSignal): Promise<Jvm>;
  /** Called when the JVM has died, once `ready` has begun to wait. */
  onRestart(): void;
  /** `last` is why the last restart failed, if it did. */
  crashLoop(deaths: number, last: unknown): Error;
}
