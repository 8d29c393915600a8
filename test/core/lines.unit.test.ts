import { expect, test } from 'vitest';
import { Lines } from '../../src/core/graph/lines.ts';
import { seeded, times } from '../support/random.ts';

test('lines and columns count from 1, columns in UTF-16 units', () => {
  const lines = new Lines('a\r\n😀b\rc\n');
  expect([0, 3, 5, 7, 9].map((offset) => lines.at(offset).join(':'))).toEqual(['1:1', '2:1', '2:3', '3:1', '4:1']);
});

test.each([1, 2, 3])('positions agree with counting, and ranges slice out their text (seed %i)', (seed) => {
  const { below, pick } = seeded(seed);
  for (let round = 0; round < 100; round++) {
    const text = times(below(30), () => pick(['a', ' ', '\n', '\r\n', '\r', '😀', '订'])).join('');
    const lines = new Lines(text);
    let [line, column] = [1, 1];
    for (let offset = 0; offset <= text.length; offset++) {
      expect(lines.at(offset), `${JSON.stringify(text)} at ${offset}`).toEqual([line, column]);
      const endsLine = text[offset] === '\n' || (text[offset] === '\r' && text[offset + 1] !== '\n');
      [line, column] = endsLine ? [line + 1, 1] : [line, column + 1];
      const start = below(offset + 1);
      expect(lines.slice(lines.range(start, offset))).toBe(text.slice(start, offset));
    }
  }
});
