import { expect, test } from 'vitest';
import { parseMoment } from '../../src/query/moment.ts';

const local = (day, ...clock) => ({ time: new Date(2026, 11, day, ...clock).getTime() });
const now = new Date(2026, 11, 25, 16, 0);

test.each([
  ['3', { number: 3 }],
  [' 12 ', { number: 12 }],
  ['2h', local(25, 14, 0)],
  ['1.5h', local(25, 14, 30)],
  ['90s', local(25, 15, 58, 30)],
  ['10m ago', local(25, 15, 50)],
  ['1w', local(18, 16, 0)],
  ['14:30', local(25, 14, 30)],
  ['9:05', local(25, 9, 5)],
  ['2026-12-24T14:30', local(24, 14, 30)],
  ['2026-12-24 14:30:15', local(24, 14, 30, 15)],
  ['2026-12-24', local(24, 23, 59, 59, 999)],
  ['2026-12-24T14:30:00.250Z', { time: Date.UTC(2026, 11, 24, 14, 30, 0, 250) }],
  ['2026-12-24T14:30+02:00', { time: Date.UTC(2026, 11, 24, 12, 30) }],
  ['main', { ref: 'main' }],
  ['HEAD~2', { ref: 'HEAD~2' }],
  ['v1.2.0', { ref: 'v1.2.0' }],
  ['1234567', { ref: '1234567' }],
  ['123456d', { ref: '123456d' }],
])('%j', (text, expected) => {
  expect(parseMoment(text, now)).toEqual(expected);
});

test.each(['', ' ', '25:00', '14:61', '2026-02-30', '2026-13-01T10:00'])('%j is bad input', (text) => {
  expect(() => parseMoment(text, now)).toThrow(expect.objectContaining({ code: 'BAD_INPUT' }));
});
