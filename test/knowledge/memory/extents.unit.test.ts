import { expect, test } from 'vitest';
import { follow, hunksBetween } from '../../../src/knowledge/memory/extents.ts';
import { logOf } from '../../../src/workspace/git/log.ts';
import { seeded, times } from '../../support/random.ts';
import { repository } from '../../support/repository.ts';

/** Functions without braces, as `[name, ...body]`, with their text and where each lies in it. */
function layOut(functions) {
  const lines = [];
  const extents = functions.map(([name, ...body]) => {
    const line = lines.push(`def ${name}():`);
    return { id: name, name, line, start: line, end: lines.push(...body.map((each) => `    ${each}`)), column: 1 };
  });
  return { text: `${lines.join('\n')}\n`, extents };
}

test.each(times(8, (seed) => seed))(
  'declarations are followed through random edits, by both kinds of diff (seed %i)',
  async (seed) => {
    const { below } = seeded(seed);
    let unique = 0;
    const statements = () => times(1 + below(3), () => `step${unique++}()`);
    const before = times(12, (at) => [`old${at}`, ...statements(), ...statements()]);
    const [changed, added] = [[], []];
    const after = before.flatMap((each) => {
      const [name, ...body] = each;
      const choice = below(5);
      if (choice === 0) added.push(`new_${name}`);
      if (choice === 0) return [[`new_${name}`, ...statements()], each];
      if (choice > 2) return [each];
      changed.push(name);
      body.splice(below(body.length), 1, ...(choice === 1 ? statements() : []));
      return [[name, ...body]];
    });
    const [old, current] = [layOut(before), layOut(after)];
    const repo = repository({ 'a.py': old.text });
    repo.commit();
    repo.write({ 'a.py': current.text });
    const [ofGit] = (await logOf(repo.root).hunks([repo.commit()])).values();
    for (const hunks of [ofGit, hunksBetween(old.text, current.text)]) {
      const back = follow(current.extents, hunks, 'before');
      expect([back.changed, back.lost]).toEqual([changed, added]);
      expect(back.extents.map(({ id, line }) => [id, line])).toEqual(old.extents.map(({ id, line }) => [id, line]));
      expect(follow(old.extents, hunks, 'after').lost).toEqual([]);
    }
  },
);

test('one whose first line was rewritten, or that stands elsewhere, is still found', () => {
  const extent = { id: 'b', name: 'b', line: 1, start: 1, end: 1, column: 1 };
  const back = (before, after) => follow([extent], hunksBetween(before, after), 'before');
  expect(back('// Note\nconst b = 1;', 'const b = 2;')).toMatchObject({
    changed: ['b'],
    extents: [{ line: 2, end: 2 }],
  });
  expect(back('x\ny\nconst b = 1;\n', 'const b = 1;\nx\ny\n')).toMatchObject({ lost: [], extents: [{ line: 3 }] });
  expect(back('const ab = a.b;', 'const b = 1;').lost).toEqual(['b']);
});

const MANY = 20_000;
const side = (start, ...lines) => ({ start, lines });
const declared = (name) => times(MANY, (at) => `const ${name}${at} = 1;`);

test.each([
  ['changed one by one', 'changed', declared('c').map((text, at) => [side(at + 1, `${text} `), side(at + 1, text)])],
  ['indented', 'changed', [[side(1, ...declared('c').map((text) => `  ${text}`)), side(1, ...declared('c'))]]],
  [
    'given other values',
    'changed',
    [[side(1, ...times(MANY, (at) => `const c${at} = 2;`)), side(1, ...declared('c'))]],
  ],
  ['put in the place of others', 'lost', [[side(1, ...declared('old')), side(1, ...declared('c'))]]],
])('the declarations of a large file are followed at once when they were %s', (_, outcome, sides) => {
  const extents = times(MANY, (at) => ({
    id: at,
    name: `c${at}`,
    line: at + 1,
    start: at + 1,
    end: at + 1,
    column: 1,
  }));
  const hunks = sides.map(([before, after]) => ({ before, after }));
  const started = performance.now();
  expect(follow(extents, hunks, 'before')[outcome]).toHaveLength(MANY);
  expect(performance.now() - started).toBeLessThan(2000);
});
