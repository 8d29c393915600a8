import { MAX_NESTING } from './limits.ts';
import { Malformed } from './malformed.ts';

const QUOTE = 0x22;
export const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_LIST = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/** Where the value that begins at `start` ends, or -1 if the buffer ends first. It refuses one that is nested too deeply. */
export function endOfValue(buffer: Buffer, start: number): number {
  const { length } = buffer;
  let depth = 0;
  for (let at = start; at < length; at++) {
    const byte = buffer[at];
    if (byte === QUOTE) {
      for (at++; at < length && buffer[at] !== QUOTE; at++) if (buffer[at] === BACKSLASH) at++;
      if (depth === 0 && at < length) return at + 1;
    } else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
      if (++depth > MAX_NESTING) throw new Malformed(`is nested more than ${MAX_NESTING} levels deep`);
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
      if (depth === 0) return at;
      if (--depth === 0) return at + 1;
    } else if (byte === COMMA && depth === 0) {
      return at;
    }
  }
  return -1;
}

/** About how many keys and values JSON.parse would make of a text, which decides its memory more than the length does. */
export function countItems(json: string): number {
  let count = 0;
  for (let at = 0; at < json.length; at++) {
    const unit = json.charCodeAt(at);
    if (unit === COMMA || unit === COLON || unit === OPEN_LIST || unit === OPEN_OBJECT) count++;
    else if (unit === QUOTE)
      for (at++; at < json.length && json.charCodeAt(at) !== QUOTE; at++) if (json.charCodeAt(at) === BACKSLASH) at++;
  }
  return count;
}
