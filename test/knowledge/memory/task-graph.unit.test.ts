import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseBeads, readBeads } from '../../../src/knowledge/memory/beads.ts';
import { taskGraphOf, tasksNamedBy } from '../../../src/knowledge/memory/task-graph.ts';
import { times } from '../../support/random.ts';
import { scratchFolder } from '../../support/repository.ts';
import { beads } from '../../support/work.ts';

const graphOf = (...issues) => taskGraphOf(parseBeads(beads(...issues)).tasks);
const states = (...issues) =>
  Object.fromEntries(
    [...graphOf(...issues).values()].map(({ id, ready, blockedBy }) => [id, ready ? 'ready' : blockedBy.join()]),
  );

test('a task waits for what blocks it, for a blocked parent, and for the children of what it waits for', () => {
  expect(
    states(
      { id: 'done', status: 'Closed ', needs: { open: 'blocks' } },
      { id: 'open' },
      { id: 'busy', status: 'in_progress' },
      { id: 'free', needs: { done: 'blocks', open: 'related', elsewhere: 'blocks', busy: 'parent-child' } },
      { id: 'epic', needs: { open: 'blocks', busy: 'blocks' } },
      { id: 'child', needs: { epic: 'parent-child' } },
      { id: 'grandchild', needs: { child: 'parent-child' } },
      { id: 'gate', needs: { epic: 'waits-for' } },
      { id: 'held', status: 'blocked' },
      { id: 'under', needs: { held: 'parent-child' } },
    ),
  ).toEqual({
    done: '',
    open: 'ready',
    busy: '',
    free: 'ready',
    epic: 'open,busy',
    child: 'epic',
    grandchild: 'child',
    gate: 'child',
    held: '',
    under: 'held',
  });
});

test('cycles end, and a parent that waits for its children leaves them ready', () => {
  expect(
    states(
      { id: 'a', needs: { b: 'parent-child', c: 'blocks' } },
      { id: 'b', needs: { a: 'parent-child' } },
      { id: 'c', needs: { c: 'blocks' } },
    ),
  ).toEqual({ a: 'c', b: 'a', c: 'ready' });
  expect(states({ id: 'epic', needs: { part: 'blocks' } }, { id: 'part', needs: { epic: 'parent-child' } })).toEqual({
    epic: 'part',
    part: 'ready',
  });
});

test.each([0, 4])(
  'a blocked task of priority %i holds back the children of a child that waits for them',
  (priority) => {
    expect(
      states(
        { id: 'top', status: 'blocked', priority },
        { id: 'epic', needs: { top: 'parent-child', part: 'blocks' } },
        { id: 'part', needs: { epic: 'parent-child' } },
      ),
    ).toEqual({ top: '', epic: 'part,top', part: 'epic' });
  },
);

test('an epic may wait for thousands of children', () => {
  const ids = times(2000, (at) => `part-${at}`);
  const epic = { id: 'epic', needs: Object.fromEntries(ids.map((id) => [id, 'blocks'])) };
  const { tasks } = parseBeads(beads(epic, ...ids.map((id) => ({ id, needs: { epic: 'parent-child' } }))));
  const started = performance.now();
  expect([...taskGraphOf(tasks).values()].filter(({ ready }) => ready)).toHaveLength(ids.length);
  expect(performance.now() - started).toBeLessThan(2000);
});

test('the most urgent come first, the later edit stands, and other records are skipped', () => {
  const text = beads(
    { id: 'b', title: 'New', updated_at: '2026-02-01T00:00:00Z' },
    { id: 'b', title: 'Old' },
    { id: 'c', priority: 0 },
    { id: 'd', status: 'tombstone' },
  );
  const { tasks, problems } = parseBeads(`{"_type":"memory","key":"k"}\n${text}{"id":"e"}\n[1]\n`);
  expect([...taskGraphOf(tasks).values()].map(({ id, title }) => `${id} ${title}`)).toEqual(['c Title of c', 'b New']);
  expect(problems).toEqual([expect.stringMatching(/^line 6: title: /), expect.stringMatching(/^line 7: /)]);
});

test('an export reads the same however it was saved', () => {
  const text = beads({ id: 'a', title: 'Größe' }, { id: 'b', needs: { a: 'blocks' } });
  const file = path.join(scratchFolder(), 'issues.jsonl');
  for (const bytes of [
    `\uFEFF${text}`,
    text.replaceAll('\n', '\r\n\r\n'),
    text.trim(),
    Buffer.from(`\uFEFF${text}`, 'utf16le'),
  ]) {
    fs.writeFileSync(file, bytes);
    expect(readBeads(file)).toEqual(parseBeads(text));
  }
});

test.each([
  ['Fix it (app-1).', ['app-1']],
  ['app-12, app-1.2: both', ['app-12', 'app-1.2']],
  ["Merge branch 'feature/app-1-fix-login'", ['app-1']],
  ['myapp-1 app-13 app-1.3', []],
])('"%s" names %j', (message, ids) => {
  expect(tasksNamedBy({ message }, graphOf({ id: 'app-1' }, { id: 'app-12' }, { id: 'app-1.2' }))).toEqual(ids);
});
