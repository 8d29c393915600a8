import path from 'node:path';
import { LodeError, messageOf } from '../../core/errors.ts';
import type { Embedder } from './embedder.ts';
import { modelId } from './embedder.ts';
import type { Prefixes } from './settings.ts';
import { ModelThread, type Reply } from './thread.ts';

const TOKENS = { passage: 64, query: 128 };
/** Far above the average, so that the cut before tokenising seldom loses a token. */
const CHARACTERS_A_TOKEN = 16;

/** A model that runs on this machine. `fix` tells the user what to do if it does not. */
export async function openLocal(
  folder: string,
  fix: string,
  prefixes: Prefixes,
  signal: AbortSignal,
): Promise<Embedder> {
  let thread = new ModelThread(folder);
  let isClosed = false;
  let digest: string | undefined;

  async function embed(text: string, kind: keyof Prefixes, signal: AbortSignal): Promise<Reply> {
    throwIfStopped(signal);
    if (thread.isClosed) thread = new ModelThread(folder);
    const tokens = TOKENS[kind];
    const request = { text: (prefixes[kind] + text.slice(0, tokens * CHARACTERS_A_TOKEN)).toWellFormed(), tokens };
    const reply = await thread.embed(request, kind === 'query', signal).catch((error) => {
      throwIfStopped(signal);
      const cause = messageOf(error)
        .replace(/\s+/g, ' ')
        .slice(0, 200)
        .replace(/[. ]+$/, '');
      throw new LodeError('UNAVAILABLE', `The model in ${folder} could not be run (${cause}): ${fix}.`);
    });
    // Each new thread reads the folder again, and another model's vectors must not pass under this id.
    digest ??= reply.digest;
    if (reply.digest === digest) return reply;
    throw new LodeError('UNAVAILABLE', `The model in ${folder} has changed: run \`lode stop\` to start over with it.`);
  }

  function throwIfStopped(signal: AbortSignal): void {
    signal.throwIfAborted();
    if (isClosed) throw new LodeError('UNAVAILABLE', 'The model has been closed: try again.');
  }

  function close(): Promise<void> {
    isClosed = true;
    return thread.close();
  }

  const probe = await embed('probe', 'passage', signal).catch((error) => {
    void close();
    throw error;
  });
  return {
    id: modelId(path.basename(folder), probe.digest, TOKENS.passage, CHARACTERS_A_TOKEN, prefixes.passage),
    dimensions: probe.vector.length,
    batchSize: 8,
    async passages(texts, signal) {
      const vectors: Float32Array[] = [];
      for (const text of texts) vectors.push((await embed(text, 'passage', signal)).vector);
      return vectors;
    },
    query: async (text, signal) => (await embed(text, 'query', signal)).vector,
    close,
  };
}
