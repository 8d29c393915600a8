import { LodeError } from './errors.ts';
import { MB } from './host/disk.ts';

/** How the text of a setting becomes a value. */
export interface SettingType<Value> {
  /** Completes "It must be …". */
  expected: string;
  /** Undefined if the text does not fit. */
  parse(text: string): Value | undefined;
  /** Spaces around the text are part of the value. */
  isVerbatim?: true;
  /** The text may hold a password, so no error repeats it. */
  isSecret?: true;
}

/** `origin` is what the error names: a variable, a flag or a key of a file. */
export function parseSetting<Value>(origin: string, type: SettingType<Value>, text: string): Value {
  const value = type.parse(text);
  if (value !== undefined) return value;
  throw new LodeError('BAD_INPUT', `${origin} must be ${type.expected}${type.isSecret ? '' : `, not "${text}"`}.`);
}

export const TEXT: SettingType<string> = { expected: 'text', parse: (text) => text };

export const VERBATIM: SettingType<string> = { ...TEXT, isVerbatim: true };

export const ON_OFF: SettingType<boolean> = {
  expected: 'on or off',
  parse: (text) => (text === 'on' || text === 'off' ? text === 'on' : undefined),
};

export const BOOLEAN: SettingType<boolean> = {
  expected: 'true or false',
  parse: (text) => (/^(true|1|yes|on)$/i.test(text) ? true : /^(false|0|no|off)$/i.test(text) ? false : undefined),
};

/** In bytes. */
export const SIZE: SettingType<number> = {
  expected: 'a size such as 512m or 4g',
  parse: (text) =>
    /^[1-9]\d*[mg]$/i.test(text) ? Number.parseInt(text, 10) * (/g/i.test(text) ? 1024 : 1) * MB : undefined,
};

export const SECONDS: SettingType<number> = {
  expected: 'a number of seconds above 0',
  // A timer cannot wait much longer than three weeks.
  parse: (text) => (Number(text) > 0 ? Math.min(Number(text), 2_000_000) : undefined),
};

export const SECONDS_OR_OFF: SettingType<number> = {
  expected: `${SECONDS.expected}, or off`,
  parse: (text) => (text === 'off' ? Infinity : SECONDS.parse(text)),
};

/** Without a closing slash. Messages show it, so it may have no login. */
export const MIRROR: SettingType<string> = {
  expected: 'an http:// or https:// address, with no login or query',
  isSecret: true,
  parse: (text) => (/^https?:\/\/[^@?#]+$/i.test(text) && URL.canParse(text) ? text.replace(/\/+$/, '') : undefined),
};

export const ADDRESSES: SettingType<URL[]> = {
  expected: 'names or addresses with commas between, and no wildcards',
  parse(text) {
    const urls = (text.match(/[^\s,]+/g) ?? []).map((each) => (/^https?:\/\//i.test(each) ? each : `https://${each}`));
    return urls.every((url) => URL.canParse(url) && !url.includes('*')) ? urls.map((url) => new URL(url)) : undefined;
  },
};

export function numberFrom(least: number, most = Infinity): SettingType<number> {
  return inRange('a number', /^(\d+\.?\d*|\.\d+)$/, least, most);
}

export function wholeNumberFrom(least: number, most = Infinity): SettingType<number> {
  return inRange('a whole number', /^\d+$/, least, most);
}

function inRange(noun: string, form: RegExp, least: number, most: number): SettingType<number> {
  return {
    expected: most === Infinity ? `${noun} of ${least} or more` : `${noun} from ${least} to ${most}`,
    parse: (text) => (form.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined),
  };
}
