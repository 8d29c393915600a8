// The thread behind ModelThread. Any failure ends it, and reaches the service as its error.
import { createHash } from 'node:crypto';
import { on } from 'node:events';
import { constants, setPriority } from 'node:os';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Tokenizer } from '@huggingface/tokenizers';
import type { InferenceSession, Tensor } from 'onnxruntime-web';
import { attempt } from '../../core/errors.ts';
import { unitVector } from './embedder.ts';
import { type ModelFiles, readModel } from './files.ts';
import type { Reply, Request } from './thread.ts';

type Runtime = typeof import('onnxruntime-web');

// Only Linux gives a thread a priority of its own. Elsewhere the whole service would get it.
if (process.platform === 'linux') attempt(() => setPriority(constants.priority.PRIORITY_BELOW_NORMAL));

const port = parentPort as MessagePort;
const model = await load(readModel(workerData));
for await (const [request] of on(port, 'message') as AsyncIterable<[Request | null]>) {
  if (!request) break;
  port.postMessage({ vector: await embed(request, model), digest: model.digest } satisfies Reply);
}
await model.session.release();
port.close();

interface Model {
  runtime: Runtime;
  session: InferenceSession;
  tokenizer: Tokenizer;
  pooling: ModelFiles['pooling'];
  digest: string;
}

async function load({ weights, tokenizer, tokenizerConfig, pooling }: ModelFiles): Promise<Model> {
  const runtime = await loadRuntime();
  const options = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 4 } as const;
  const rest = JSON.stringify([tokenizer, tokenizerConfig, pooling]);
  return {
    runtime,
    session: await runtime.InferenceSession.create(weights, options),
    tokenizer: new Tokenizer(tokenizer, tokenizerConfig),
    pooling,
    digest: createHash('sha256').update(rest).update(weights).digest('hex'),
  };
}

async function loadRuntime(): Promise<Runtime> {
  try {
    // An optional peer, so the compiler must not look for it.
    return await import('onnxruntime-node' as string);
  } catch {
    const runtime = await import('onnxruntime-web');
    runtime.env.wasm.numThreads = 1;
    return runtime;
  }
}

/** One text, unpadded: a quantized model scales by the whole input, so in a batch each text would change the others. */
async function embed(
  { text, tokens }: Request,
  { runtime, session, tokenizer, pooling }: Model,
): Promise<Float32Array> {
  const ids: number[] = tokenizer.encode(text).ids;
  // The last token is the closing one.
  if (ids.length > tokens) ids.splice(tokens - 1, ids.length - tokens);
  const inputs = { input_ids: ids, attention_mask: ids.map(() => 1), token_type_ids: ids.map(() => 0) };
  const feeds = Object.entries(inputs)
    .filter(([name]) => session.inputNames.includes(name))
    .map(([name, values]) => [name, new runtime.Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length])]);
  const outputs = await session.run(Object.fromEntries(feeds));
  return pool((outputs.last_hidden_state ?? Object.values(outputs)[0]) as Tensor, pooling);
}

/** The sum of the rows has the direction of their mean. */
function pool({ data, dims }: Tensor, pooling: Model['pooling']): Float32Array {
  const width = dims.at(-1) as number;
  const end = pooling === 'cls' ? width : data.length;
  const sums = Array.from({ length: width }, (_, column) => {
    let sum = 0;
    for (let at = column; at < end; at += width) sum += data[at] as number;
    return sum;
  });
  return unitVector(sums);
}
