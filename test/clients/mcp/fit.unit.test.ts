import { expect, test } from 'vitest';
import { fitted } from '../../../src/clients/mcp/fit.ts';
import { declarationsList, plainList, usesList } from '../../../src/clients/mcp/rows.ts';
import { session } from '../../../src/clients/mcp/tools/session.ts';
import { seeded, times } from '../../support/random.ts';

const CLOSING = 'Snapshot 1, fresh, complete.';
const rowsOf = (list, count, text = () => 'save(key, value);') =>
  times(count, (at) => ({
    file: `${list}/file${at}.ts`,
    name: `caller${at}`,
    lines: [{ line: at + 1, text: text() }],
  }));
const filesIn = (text, list) => text.match(new RegExp(`^${list}/file\\d+`, 'gm')) ?? [];

test('a reply loses source lines, then names, and only then entries', () => {
  const reply = { head: ['Function save'], lists: [usesList('callers', 'Callers', rowsOf('a', 40))], closing: CLOSING };
  const [whole, names, places, cut] = [4000, 500, 340, 120].map((maxTokens) => fitted(reply, { maxTokens }));
  expect(whole).toContain('a/file39.ts\n  40 caller39: save(key, value);\nSnapshot');
  expect(names).toContain('a/file39.ts: 40 caller39\nLeft out: source lines of list "callers".');
  expect(places).toContain('a/file39.ts:40\nLeft out: source lines and names of');
  expect(cut).toMatchInlineSnapshot(`
    "Function save
    Callers:
    a/file0.ts:1
    a/file1.ts:2
    a/file2.ts:3
    a/file3.ts:4
    a/file4.ts:5
    a/file5.ts:6
    a/file6.ts:7
    a/file7.ts:8
    a/file8.ts:9
    … 31 more: repeat with offset: 9
    Left out: source lines and names of list "callers". To see that, repeat with maxTokens: 830.
    Snapshot 1, fresh, complete."
  `);
});

test('a short list stays whole beside a long one', () => {
  const lists = [usesList('a', 'A', rowsOf('a', 500)), usesList('b', 'B', rowsOf('b', 3))];
  const text = fitted({ head: [], lists }, { maxTokens: 300 });
  expect(filesIn(text, 'b')).toHaveLength(3);
  expect(text).toContain(`more: repeat with list: "a", offset: ${filesIn(text, 'a').length}\n`);
  expect(fitted({ head: [], lists }, { maxTokens: 300, list: 'c' })).toContain('It has: a, b.');
});

test.each(times(8, (seed) => seed))('any reply fits, and its own advice gets the rest (seed %i)', (seed) => {
  const { below, pick } = seeded(seed);
  const noise = (most) => times(below(most), () => pick(['x', ' ', '😀', 'é', '"'])).join('');
  for (let round = 0; round < 40; round++) {
    const lists = times(below(5), (at) => {
      const rows = rowsOf(`l${at}`, below(pick([3, 30, 200])), () => noise(80));
      const lines = rows.map(({ file }) => `${file} ${noise(60)}`);
      return pick([
        usesList(`l${at}`, 'Uses', rows),
        declarationsList(`l${at}`, 'Members', rows),
        plainList(`l${at}`, 'Lines', lines),
      ]);
    });
    const reply = { head: [noise(100)], lists, notes: [noise(50)], closing: CLOSING };
    const hostile = {
      ...reply,
      head: [noise(3000)],
      lists: lists.map((list) => ({ ...list, total: list.total + below(9) })),
    };
    const tiny = 1 + below(pick([20, 300, 3000]));
    const squeezed = fitted(hostile, { maxTokens: tiny, offset: below(3), list: pick([undefined, 'l1', noise(300)]) });
    expect(squeezed.length).toBeLessThanOrEqual(tiny * 2.5);
    expect(squeezed.isWellFormed()).toBe(true);

    const maxTokens = 400 + below(3000);
    const text = fitted(reply, { maxTokens });
    expect(text.length).toBeLessThanOrEqual(maxTokens * 2.5);
    expect(text.endsWith(`\n${CLOSING}`) && !text.includes('… cut')).toBe(true);
    const [, enough] = /repeat with maxTokens: (\d+)/.exec(text) ?? [];
    if (enough) expect(fitted(reply, { maxTokens: Number(enough) })).not.toMatch(/Left out|more: /);
    for (const { name, total } of lists) {
      const seen = [...filesIn(text, name)];
      for (let page = text; seen.length < total; seen.push(...filesIn(page, name))) {
        expect(page).toContain(`… ${total - seen.length} more: repeat with`);
        if (seen.length > 0) expect(page).toContain(`offset: ${seen.length}\n`);
        page = fitted(reply, { maxTokens, list: name, offset: seen.length });
        expect(filesIn(page, name)).not.toEqual([]);
      }
      expect(seen).toEqual(times(total, (at) => `${name}/file${at}`));
    }
  }
});

test("the advice under a session's cut list of violations gets the rest", async () => {
  const violations = times(100, (at) => ({ severity: 'error', policy: 'Scope', message: `file${at}.ts`, fix: 'Undo' }));
  const moves = [{ version: 1, time: 'now', trigger: 'Go', from: 'A', to: 'B', snapshot: 1, checks: [] }];
  const call = {
    scope: async () => ({}),
    limit: () => 1,
    api: async () => ({ ask: async () => ({ session: { moves, violations, triggers: [] } }) }),
  };
  const show = async (more) => {
    const { args } = session.parse({ action: 'show', id: 's', maxTokens: 200, ...more });
    return fitted(await session.run(args, call), args);
  };
  const [, list, offset] = /repeat with list: "(\w+)", offset: (\d+)/.exec(await show());
  expect(await show({ list, offset })).toContain(`file${offset}.ts`);
});
