import { LodeError } from '../core/errors.ts';

export type Moment = { number: number } | { time: number } | { ref: string };

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/**
 * Reads `--at`: a snapshot number, a time in the local zone unless it names one, or else a git ref. A day alone means
 * its end, which is how things stood on that day, unless it opens a range.
 */
export function parseMoment(at: string, now = new Date(), ofDay: 'start' | 'end' = 'end'): Moment {
  const text = at.trim();
  if (text === '')
    throw new LodeError('BAD_INPUT', '`at` takes a snapshot number, a time such as 14:30 or 2h, or a git ref.');
  // Seven digits or more are the start of a commit's hash.
  if (/^\d{1,6}$/.test(text)) return { number: Number(text) };
  const age = durationOf(text.replace(/ ago$/, ''));
  if (age !== undefined) return { time: now.getTime() - age };
  const [, day, clock, zone = ''] =
    /^(\d{4}-\d\d-\d\d)?(?:(?:^|[T ])(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/.exec(text) ?? [];
  if (!day && !clock) return { ref: text };
  const date =
    day ??
    [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, '0')).join('-');
  const edge = ofDay === 'start' ? '00:00' : '23:59:59.999';
  const time = Date.parse(`${date}T${clock?.replace(/^\d:/, '0$&') ?? edge}${zone}`);
  if (Number.isNaN(time) || new Date(`${date}T00:00Z`).toISOString().slice(0, 10) !== date)
    throw new LodeError('BAD_INPUT', `"${at}" is not a valid time.`);
  return { time };
}

/** Reads a time to come: a length of time from now, or a day or time as `--at` takes it. */
export function parseExpiry(given: string, now = new Date()): number {
  const length = durationOf(given.trim());
  const moment = length === undefined && given.trim() ? parseMoment(given, now) : { time: +now + (length ?? 0) };
  if ('time' in moment && moment.time > +now) return Math.round(moment.time);
  throw new LodeError(
    'BAD_INPUT',
    `"${given}" is not a length of time such as 30d, or a day or time that is yet to come.`,
  );
}

function durationOf(text: string): number | undefined {
  const [, amount, unit] = /^(\d{1,5}(?:\.\d+)?) ?([smhdw])$/.exec(text) ?? [];
  return unit ? Number(amount) * (UNIT_MS[unit] as number) : undefined;
}

/** How an answer gives a time, which is stored in milliseconds. */
export function isoTime(time: number): string {
  return new Date(time).toISOString();
}
