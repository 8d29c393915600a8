import { expect, test } from 'vitest';
import { highlighter, linesOf } from '../../../src/clients/web/code/highlight.ts';

test.each([
  ['a.mts', 'const a = <T>b', 'const'],
  ['a.jsx', 'return <a />', 'return'],
  ['a.py', 'def a(): 1', 'def'],
  ['a.go', 'func a() {}', 'func'],
  ['A.java', 'final A a;', 'final'],
  ['a.rs', 'fn a() {}', 'fn'],
  ['a.php', 'echo $a;', 'echo'],
  ['a.unknown', 'const a', undefined],
])('%s is highlighted without losing text', (file, line, keyword) => {
  const tokens = highlighter([line], file)(0);
  expect(tokens.map(({ text }) => text).join('')).toBe(line);
  expect(tokens.find(({ type }) => type === 'keyword')?.text).toBe(keyword);
});

test('a long text is not cut into blocks within a comment', () => {
  const lines = linesOf('/**\r\n * const\r\n\r\n * const\r\n */\r\nconst a = 1;\r\n\r\n'.repeat(300));
  const tokensOf = highlighter(lines, 'a.ts');
  expect(lines.map((_, at) => tokensOf(at)[0]?.type)).toEqual(
    lines.map((line) => (line === '' ? undefined : line.startsWith('const') ? 'keyword' : 'comment')),
  );
});
