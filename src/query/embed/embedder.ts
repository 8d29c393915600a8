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
