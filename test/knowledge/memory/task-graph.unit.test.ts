import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { beadsFileOf, parseBeads, readBeads } from '../../../src/knowledge/memory/beads.ts';
import { taskGraphOf, tasksNamedBy } from '../../../src/knowledge/memory/task-graph.ts';
import { times } from '../../support/random.ts';
import { repository, scratchFolder } from '../../support/repository.ts';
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
    under: 'ready',
  });
});

test('what is deferred, set aside or part of Beads itself is not ready', () => {
  const [past, future] = ['2020-01-01T00:00:00Z', '2999-01-01T00:00:00+02:00'];
  const issues = [
    { id: 'due', defer_until: past },
    { id: 'later', defer_until: future },
    { id: 'under-later', needs: { later: 'parent-child' } },
    { id: 'two-under', needs: { 'under-later': 'parent-child' } },
    { id: 'iced', status: 'deferred' },
    { id: 'under-iced', needs: { iced: 'parent-child' } },
    { id: 'flag', pinned: true },
    { id: 'wisp', ephemeral: true },
    ...['gate', 'molecule', 'message', 'merge-request', 'bug'].map((id) => ({ id, issue_type: id })),
  ];
  const ready = (time?) =>
    [...taskGraphOf(parseBeads(beads(...issues)).tasks, time).values()]
      .filter((task) => task.ready)
      .map(({ id }) => id);
  expect([ready(), ready(Date.parse('2019-01-01'))]).toEqual([
    ['bug', 'due', 'two-under'],
    ['bug', 'two-under'],
  ]);
});

test('conditional blocks block, a pinned status does not, and a gate may open with its first child', () => {
  const waits = (id, other, metadata) => ({
    id,
    dependencies: [{ depends_on_id: other, type: 'waits-for', metadata: JSON.stringify(metadata) }],
  });
  expect(
    states(
      { id: 'epic' },
      { id: 'done', status: 'closed', needs: { epic: 'parent-child' } },
      { id: 'left', needs: { epic: 'parent-child' } },
      { id: 'pin', status: 'pinned', needs: { left: 'parent-child' } },
      { id: 'deep', needs: { left: 'parent-child' } },
      { id: 'fallback', needs: { left: 'conditional-blocks', pin: 'blocks' } },
      waits('all', 'epic', {}),
      waits('any', 'epic', { gate: 'any-children' }),
      waits('none-yet', 'left', { gate: 'any-children' }),
      waits('also', 'epic', { gate: 'any-children', also_blocks: true }),
    ),
  ).toMatchObject({ fallback: 'left', all: 'left', any: 'ready', 'none-yet': 'deep', also: 'epic' });
});

test.each([
  ['', /may be out of date.*export.auto true/],
  ['# export.auto: true\nbackup:\n  auto: true\nexport:\n  auto: false\n', /may be out of date/],
  ['export.auto: true\nexport.path: "other.jsonl"\n', /another file.*export.path issues.jsonl/],
  ['export.auto: true # for viewers\n', /^$/],
  ['export:\r\n  path: issues.jsonl\r\n\r\n  auto: "true"\r\n', /^$/],
])('with the settings %j, the doubt about an export is %s', (settings, doubt) => {
  const { root } = repository(
    {
      '.beads/issues.jsonl': beads({ id: 'a' }),
      '.beads/metadata.json': { backend: 'dolt' },
      '.beads/config.yaml': settings,
    },
    { git: false },
  );
  expect(readBeads(beadsFileOf(root)).doubts.join()).toMatch(doubt);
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
        { id: 'first' },
        { id: 'top', needs: { first: 'blocks' }, priority },
        { id: 'epic', needs: { top: 'parent-child', part: 'blocks' } },
        { id: 'part', needs: { epic: 'parent-child' } },
      ),
    ).toEqual({ first: 'ready', top: 'first', epic: 'part,top', part: 'epic' });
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
    expect(readBeads(file)).toEqual({ ...parseBeads(text), doubts: [] });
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
