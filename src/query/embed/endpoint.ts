import { LodeError, messageOf } from '../../core/errors.ts';
import { causeOf, withDeadline } from '../../core/host/network.ts';
import { fetchOutside, viaProxy } from '../../core/host/proxy.ts';
import type { Embedder } from './embedder.ts';
import { modelId, unitVector } from './embedder.ts';
import { type Answer, withinRateLimit } from './rate-limit.ts';
import type { Address, Prefixes } from './settings.ts';

/** How long to wait for an answer, and for a rate limit. Somebody is waiting for a query's vector. */
const FOR_PASSAGES = { seconds: 30, patienceMs: 120_000 };
const FOR_QUERY = { seconds: 10, patienceMs: 1000 };
/** Some servers refuse a whole batch for one text of over 512 tokens. */
const MAX_CHARACTERS = 1000;
/** The statuses that blame what was sent. */
const REFUSALS = [400, 413, 422];

/** A model behind an OpenAI-compatible endpoint. Only a rate limit is waited out here, and no other failure of the server. */
export async function openEndpoint(
  model: string,
  endpoint: Address,
  prefixes: Prefixes,
  signal: AbortSignal,
): Promise<Embedder> {
  let dimensions: number | undefined;
  const failure = (what: string, status?: number): LodeError =>
    new LodeError(
      'UNAVAILABLE',
      `The embedding endpoint ${endpoint.base}${viaProxy(endpoint.base)} ${what}.`,
      status ? { status } : {},
    );

  async function embed(
    texts: readonly string[],
    prefix: string,
    { seconds, patienceMs }: typeof FOR_QUERY,
    signal: AbortSignal,
  ): Promise<Float32Array[]> {
    if (texts.length === 0) return [];
    // Servers refuse an empty text, and half a surrogate pair.
    const input = texts.map((text) => (prefix + text.slice(0, MAX_CHARACTERS)).toWellFormed() || ' ');
    const send = (): Promise<Answer> => post(endpoint, { model, input }, seconds, signal);
    const { status, body } = await withinRateLimit(endpoint.base, patienceMs, signal, send).catch((error) => {
      signal.throwIfAborted();
      throw failure(`did not answer (${causeOf(error)}): start it, or correct LODE_MODEL_URL`);
    });
    // The body is never quoted, since servers repeat the key in it.
    if (status >= 300) throw failure(`answered HTTP ${status}: ${fixFor(status, model)}`, status);
    let vectors: Float32Array[];
    try {
      vectors = vectorsIn(body, input.length);
    } catch (error) {
      throw failure(`gave an unusable answer (${messageOf(error)}): check LODE_MODEL_URL and LODE_MODEL`);
    }
    for (const { length } of vectors) {
      dimensions ??= length;
      if (length === dimensions) continue;
      throw failure(
        `changed from ${dimensions} to ${length} dimensions: run \`lode stop\` to start over with that model`,
      );
    }
    return vectors;
  }

  /** One text that the server will not take must not cost the others. It is cut in half until it does, or is empty. */
  async function embedAll(...[texts, ...rest]: Parameters<typeof embed>): Promise<Float32Array[]> {
    try {
      return await embed(texts, ...rest);
    } catch (error) {
      const [first = ''] = texts;
      const isRefusal = error instanceof LodeError && REFUSALS.includes(error.details.status as number);
      if (!isRefusal || (texts.length === 1 && first === '')) throw error;
      if (texts.length === 1) return embedAll([first.slice(0, Math.min(first.length, MAX_CHARACTERS) >> 1)], ...rest);
      const half = texts.length >> 1;
      return [...(await embedAll(texts.slice(0, half), ...rest)), ...(await embedAll(texts.slice(half), ...rest))];
    }
  }

  // A server may have to load its model first, so the probe gets the longer time.
  const [probe] = (await embed(['probe'], prefixes.passage, FOR_PASSAGES, signal)) as [Float32Array];
  return {
    id: modelId(model, model, probe.length, endpoint.base, prefixes.passage, MAX_CHARACTERS),
    dimensions: probe.length,
    batchSize: 32,
    passages: (texts, signal) => embedAll(texts, prefixes.passage, FOR_PASSAGES, signal),
    query: async (text, signal) => (await embedAll([text], prefixes.query, FOR_QUERY, signal))[0] as Float32Array,
    close: async () => {},
  };
}

function post(
  { base, search, headers }: Address,
  request: object,
  seconds: number,
  signal: AbortSignal,
): Promise<Answer> {
  return withDeadline(seconds, signal, async (signal) => {
    const response = await fetchOutside(`${base}/embeddings${search}`, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body: JSON.stringify(request),
      // The key and the user's code go only where the user sent them.
      redirect: 'manual',
      signal,
    });
    return { status: response.status, retryAfter: response.headers.get('retry-after'), body: await response.text() };
  });
}

function fixFor(status: number, model: string): string {
  if (status < 400) return 'redirects are not followed, so set LODE_MODEL_URL to the final address';
  if (status === 401 || status === 403) return 'set LODE_MODEL_KEY to a key that it accepts';
  if (status === 429) return 'wait for its rate limit, or check your quota';
  if (status >= 500) return 'look in its log, or try again later';
  return `check that LODE_MODEL_URL is its base, which often ends in /v1, and that it has the embedding model ${model}`;
}

function vectorsIn(body: string, count: number): Float32Array[] {
  let data: ({ index?: unknown; embedding?: unknown } | null)[];
  try {
    data = JSON.parse(body)?.data;
  } catch {
    throw new Error('it is not JSON');
  }
  if (!Array.isArray(data)) throw new Error('it has no list of vectors');
  if (data.length !== count) throw new Error(`${data.length} vectors for ${count} texts`);
  // Some servers leave out an index of 0, or every index.
  const byIndex = new Map(data.map((item, position) => [item?.index ?? position, item?.embedding]));
  return data.map((_, index) => {
    if (!byIndex.has(index)) throw new Error(`no vector has the index ${index}`);
    return unitVector(byIndex.get(index));
  });
}
