import { isAscii } from 'node:buffer';
import { messageOf } from '../../core/errors.ts';
import type { Bytes } from './bytes.ts';
import { list } from './fields.ts';
import { COMMA, endOfValue } from './json-scan.ts';
import { MAX_ELEMENT_BYTES, MIB } from './limits.ts';
import { Malformed, under } from './malformed.ts';

/** Small enough that a batch's text dies young, and large enough that a call of JSON.parse costs nothing. */
const BATCH_BYTES = 64 * 1024;
/** For an element that is longer than a batch, as many documents are. */
const LONG_BATCH_BYTES = 512 * 1024;
const SEAM_BYTES = 256;
const MAX_WRONG_GUESSES = 8;

/** Reads JSON that is too big for one string. It only finds where values end; JSON.parse reads and validates them. */
export class JsonStream {
  constructor(private readonly bytes: Bytes) {}

  /** The next character that is not white space, which stays unread. Empty at the end of the file. */
  async peek(): Promise<string> {
    while (await this.bytes.fill(1)) {
      const { buffer } = this.bytes;
      const at = skipSpace(buffer, 0);
      this.bytes.skip(at);
      if (at < buffer.length) return buffer.toString('latin1', at, at + 1);
    }
    return '';
  }

  /** The keys of an object. The caller reads each key's value before it asks for the next. */
  async *keys(): AsyncGenerator<string> {
    await this.take('{');
    if (await this.takeIf('}')) return;
    do {
      if ((await this.peek()) !== '"') throw await this.unexpected('a key');
      const key = (await this.value()) as string;
      await this.take(':');
      yield key;
    } while (await this.takeIf(','));
    await this.take('}');
  }

  /**
   * A list of any length, converted element by element.
   *
   * Looking at every byte would double the time, so the end of a batch of elements is guessed: at the last place where
   * the bytes repeat what stood between two earlier elements. A batch starts at a true boundary, so it parses only if it
   * also ends at one. A wrong guess therefore costs time and nothing else.
   */
  async list<T>(key: string, convert: (element: unknown) => T): Promise<T[]> {
    if (!(await this.takeIf('['))) return list(await this.value(), key, convert);
    const results: T[] = [];
    if (await this.takeIf(']')) return results;
    let seam: Buffer | undefined;
    let wrongGuesses = 0;
    do {
      await this.bytes.fill(BATCH_BYTES);
      const end = seam ? await this.guessEnd(seam) : 0;
      let batch = end > 0 ? this.tryBatch(end) : undefined;
      if (!batch) {
        if (end > 0) wrongGuesses++;
        batch = await this.scannedBatch();
        seam = wrongGuesses < MAX_WRONG_GUESSES ? seamAt(this.bytes.buffer) : undefined;
      }
      try {
        for (const element of batch) results.push(convert(element));
      } catch (error) {
        throw under(`${key}[${results.length}]`, error);
      }
    } while (await this.takeIf(','));
    await this.take(']');
    return results;
  }

  /** Any value, of which only each element or member has to fit the size limit. */
  async largeValue(): Promise<unknown> {
    const first = await this.peek();
    if (first === '[') return this.list('', (element) => element);
    if (first !== '{') return this.value();
    const members: [string, unknown][] = [];
    for await (const key of this.keys()) members.push([key, await this.value()]);
    return Object.fromEntries(members);
  }

  async value(): Promise<unknown> {
    return this.parse(await this.endOfNextValue())[0];
  }

  async end(): Promise<void> {
    if (await this.peek()) throw await this.unexpected('the end of the file');
  }

  /** Just past a seam's closing brace, or 0 if none is near. */
  private async guessEnd(seam: Buffer): Promise<number> {
    const near = this.bytes.buffer.lastIndexOf(seam, BATCH_BYTES);
    if (near >= 0) return near + 1;
    await this.bytes.fill(LONG_BATCH_BYTES);
    return this.bytes.buffer.subarray(0, LONG_BATCH_BYTES).indexOf(seam) + 1;
  }

  /** At least one element, and as many more as lie whole in the next bytes. */
  private async scannedBatch(): Promise<unknown[]> {
    let end = await this.endOfNextValue();
    const { buffer } = this.bytes;
    while (end < BATCH_BYTES) {
      const comma = skipSpace(buffer, end);
      const start = skipSpace(buffer, comma + 1);
      const next = buffer[comma] === COMMA ? endOfValue(buffer, start) : -1;
      // The batch ends early enough for the seam after it to be seen.
      if (next <= start || next + SEAM_BYTES > buffer.length) break;
      end = next;
    }
    return this.parse(end);
  }

  private async endOfNextValue(): Promise<number> {
    await this.peek();
    for (let more = true; ; ) {
      const { buffer } = this.bytes;
      const end = endOfValue(buffer, 0);
      if (end === 0) throw await this.unexpected('a value');
      if ((end < 0 ? buffer.length : end) > MAX_ELEMENT_BYTES) {
        throw new Malformed(`holds a value of more than ${MAX_ELEMENT_BYTES / MIB} MiB at byte ${this.bytes.offset}`);
      }
      if (end > 0) return end;
      if (!more) throw truncated();
      more = await this.bytes.fill(Math.min(buffer.length * 2, MAX_ELEMENT_BYTES) + 1);
    }
  }

  private tryBatch(end: number): unknown[] | undefined {
    try {
      return this.parse(end);
    } catch {
      return undefined;
    }
  }

  /** The values before `end`, which are consumed only if they are valid. */
  private parse(end: number): unknown[] {
    const batch = this.bytes.buffer.subarray(0, end);
    try {
      const values = JSON.parse(`[${batch.toString(isAscii(batch) ? 'latin1' : 'utf8')}]`);
      this.bytes.skip(end);
      return values;
    } catch (error) {
      // The engine's position counts from the start of the batch, and would mislead.
      const reason = messageOf(error).replace(/( in JSON)? at position .*| is not valid JSON$/s, '');
      const place = `between bytes ${this.bytes.offset} and ${this.bytes.offset + end}`;
      throw new Malformed(`is not valid JSON ${place} (${reason.replace(/[\s\p{Cc}]+/gu, ' ')})`);
    }
  }

  private async takeIf(character: string): Promise<boolean> {
    const found = (await this.peek()) === character;
    if (found) this.bytes.skip(1);
    return found;
  }

  private async take(character: string): Promise<void> {
    if (!(await this.takeIf(character))) throw await this.unexpected(`"${character}"`);
  }

  private async unexpected(wanted: string): Promise<Malformed> {
    if (!(await this.peek())) return truncated();
    return new Malformed(`is not valid JSON: expected ${wanted} at byte ${this.bytes.offset}`);
  }
}

function truncated(): Malformed {
  return new Malformed('is truncated: the JSON ends early');
}

/** What joins the object just read to the next one, from its closing brace to the next one's first key. */
function seamAt(buffer: Buffer): Buffer | undefined {
  const joint = /^\s*,\s*\{\s*"\w+"/.exec(buffer.toString('latin1', 0, SEAM_BYTES));
  return joint ? Buffer.from(`}${joint[0]}`, 'latin1') : undefined;
}

function skipSpace(buffer: Buffer, start: number): number {
  let at = start;
  while (buffer[at] === 0x20 || buffer[at] === 0x0a || buffer[at] === 0x0d || buffer[at] === 0x09) at++;
  return at;
}
