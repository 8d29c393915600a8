import { LodeError, messageOf } from '../../../core/errors.ts';
import { within } from '../../../core/timing.ts';
import { openSpace } from '../../../store/passages.ts';
import type { Store } from '../../../store/store.ts';
import type { Embedder } from '../../embed/embedder.ts';
import { openEmbedder } from '../../embed/open.ts';
import type { SearchSettings } from '../settings.ts';

/** How long a failure stands before the model is tried again. */
const RETRY_MS = 20_000;

export interface OpenModel {
  embedder: Embedder;
  /** The property that holds its vectors. */
  space: string;
  /** The embedder's own, but a failure takes the model out of use. */
  passages(texts: readonly string[]): Promise<Float32Array[]>;
  query(text: string): Promise<Float32Array>;
}

/** The service's model, which is opened when it is first needed, and again after a failure. */
export class Model {
  /** Why it last could not be used. That stands until it has been opened again. */
  private failure: string | undefined;
  private opening: Promise<OpenModel> | undefined;
  private startedAt = 0;
  private failedAt = 0;

  constructor(
    private readonly store: Store,
    private readonly settings: SearchSettings,
    private readonly signal: AbortSignal,
    private readonly log: (message: string) => void,
  ) {}

  get isOff(): boolean {
    return !this.settings.model;
  }

  /** It fails with an UNAVAILABLE error that says why. */
  async open(): Promise<OpenModel> {
    if (!this.opening && Date.now() - this.failedAt < RETRY_MS)
      throw new LodeError('UNAVAILABLE', this.failure as string);
    this.opening ??= this.load().catch((error) => Promise.reject(this.fail(error)));
    return this.opening;
  }

  /** The model, unless it is still opening `ms` after that began. While it is tried again, its last failure stands. */
  async within(ms: number): Promise<OpenModel | undefined> {
    const opening = this.open();
    const model = await within(this.failure === undefined ? this.startedAt + ms - Date.now() : 0, opening);
    if (!model && this.failure !== undefined) throw new LodeError('UNAVAILABLE', this.failure);
    return model;
  }

  /** Has the next `open` try at once. */
  allowRetry(): void {
    this.failedAt = 0;
  }

  async close(): Promise<void> {
    await (await this.opening?.catch(() => undefined))?.embedder.close();
  }

  private async load(): Promise<OpenModel> {
    const { model, cache } = this.settings;
    if (!model) throw new LodeError('UNAVAILABLE', 'LODE_MODEL is off.');
    this.startedAt = Date.now();
    const embedder = await openEmbedder(model, { cache, signal: this.signal });
    try {
      const space = await openSpace(this.store, embedder);
      this.failure = undefined;
      const { opening, signal } = this;
      const drop = async (error: unknown): Promise<never> => {
        if (opening !== this.opening || signal.aborted) throw error;
        const failure = this.fail(error);
        await embedder.close();
        throw failure;
      };
      return {
        embedder,
        space,
        passages: (texts) => embedder.passages(texts, signal).catch(drop),
        query: (text) => embedder.query(text, signal).catch(drop),
      };
    } catch (error) {
      await embedder.close();
      throw error;
    }
  }

  private fail(error: unknown): LodeError {
    const message = messageOf(error);
    if (!(error instanceof LodeError || this.signal.aborted)) this.log(`The model failed: ${(error as Error)?.stack}`);
    [this.failure, this.failedAt, this.opening] = [message, Date.now(), undefined];
    return new LodeError('UNAVAILABLE', message);
  }
}
