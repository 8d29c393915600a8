import { createHash } from 'node:crypto';
/** A model that turns texts into unit vectors. Its failures are LodeErrors that name the cause and the fix. */
export interface Embedder {
  /** Differs whenever the vector of a passage would. */
  readonly id: string;
  readonly dimensions: number;
  /** How many passages to hand over at once. */
  readonly batchSize: number;
  passages(texts: readonly string[], signal: AbortSignal): Promise<Float32Array[]>;
  /** It does not wait for the passages that are under way. */
  query(text: string, signal: AbortSignal): Promise<Float32Array>;
  /** Await it before `process.exit`, which aborts the process if onnxruntime-node is at work. */
  close(): Promise<void>;
}

/** The most that a vector index of Neo4j takes. */
const MAX_DIMENSIONS = 4096;

/** Scales a model's output to length 1, or says why it cannot be used. */
export function unitVector(values: unknown): Float32Array {
  if (!Array.isArray(values) || !values.every(Number.isFinite)) throw new Error('a vector is not a list of numbers');
  if (values.length < 1 || values.length > MAX_DIMENSIONS) {
    throw new Error(`a vector has ${values.length} dimensions, and Neo4j takes 1 to ${MAX_DIMENSIONS}`);
  }
  const length = Math.hypot(...values);
  if (length === 0 || length === Infinity) throw new Error(`a vector has length ${length}`);
  return Float32Array.from(values, (value) => value / length);
}

/** The name is for people. The part after the last `@` depends only on what shapes the vectors. */
export function modelId(name: string, ...shapers: (string | number)[]): string {
  return `${name}@${createHash('sha256').update(JSON.stringify(shapers)).digest('hex').slice(0, 12)}`;
}
