import { beforeAll, expect, test } from 'vitest';
import { appendEvents } from '../../../src/store/journal.ts';
import { useApp } from '../../support/app.ts';
import { useLocalCli } from '../../support/cli.ts';
import { repository, scratchFolder, worktree } from '../../support/repository.ts';
import { beads, commitAs, remember, startSession } from '../../support/work.ts';
import { eventually, openDashboard } from './support.ts';

/* The dashboard says what the CLI would, and goes on doing so. */

const app = useApp();

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const library = ({ doc = 'Old words.', more = '', word = '', names = '' } = {}) => `
  /** ${doc} */
  export function produce() {}
  export interface Options { deep: boolean }
  ${word}class Box { open() {} }
  function hidden() {}
  export interface Options { freeze: boolean;${more} }
  export { ${names} };`;

const FILES = {
  'lib.ts': library(),
  'old.ts': 'export function wander() { return 1 }',
  'store.ts': `
    export interface Store { save(): void }
    export class Disk implements Store { save() { return Math.abs(1) } }
    export const direct = (disk: Disk) => disk.save();
    export const first = (store: Store) => store.save();
    export const second = (store: Store) => store.save();`,
  'many.ts': `import { produce } from './lib';\n${times(120, (at) => `export function proA${at}() {\n  produce();\n\n}\n`).join('')}`,
  'a/index.ts': "import '../b';\nexport {};",
  'b/index.ts': "import '../a';\nimport './more';\nexport {};",
  'b/more.ts': "import '../a';\nexport {};",
  // The two in a cycle are the least connected of over 200.
  ...Object.fromEntries(times(205, (at) => [`wide/f${at}.ts`, "import './hub';\nimport './core';\nexport {};"])),
  'wide/hub.ts': 'export {};',
  'wide/core.ts': 'export {};',
  'wide/y.ts': "import './z';\nexport {};",
  'wide/z.ts': "import './y';\nexport {};",
  '.beads/issues.jsonl': beads({ id: 'bd-7', status: 'open' }),
};

let repo: Awaited<ReturnType<typeof app.indexed>>;
beforeAll(async () => {
  repo = await app.indexed(FILES, { commit: true });
  await remember(repo, 'Hinges squeak', { about: ['Box'] });
  await remember(repo, 'Lids stick', { about: ['Box.open'] });
  await repo.index(
    {
      'lib.ts': library({ doc: 'New words.', more: ' thaw?: boolean', word: 'export ', names: 'hidden' }),
      'old.ts': 'export {};',
      'new.ts': 'export function wander() { return 2 }',
    },
    { wait: true },
  );
});

const open = (path, project = repo.project) => openDashboard(app, path, { project });

test('Enter opens the best name at once, the names are counted, and Back returns to the place', async () => {
  const { page, go, link, button, region, heading, sees } = await open('explorer');
  await page.getByRole('searchbox').fill('pro');
  await page.keyboard.press('Enter');
  await heading('produce').waitFor();
  await sees(/By name\s+121\s+ƒ\s+produce.*8 of 121/s, region('Search'));

  const returnsTo = async (pane, target) => {
    await target.scrollIntoViewIfNeeded();
    const top = await pane.evaluate((element) => element.scrollTop);
    expect(top).toBeGreaterThan(1000);
    await target.click();
    await target.waitFor({ state: 'detached' });
    await page.goBack();
    await target.waitFor();
    await eventually(() => pane.evaluate((element) => element.scrollTop)).toBe(top);
  };
  await go('explorer?symbol=produce&tab=callers');
  await button('Show more', region('Callers')).click();
  await returnsTo(region('Callers'), link(/proA90\b/, region('Callers')));

  // The line in the address must not draw the view back to itself.
  await go('explorer?symbol=many.ts&line=3');
  await page.locator('[data-mark=chosen]').waitFor();
  await region('Source').evaluate((element) => element.scrollTo({ top: 8000 }));
  await returnsTo(region('Source'), page.locator('.line', { hasText: /^411/ }).getByRole('link'));
});

test('callers, notes and cycles are told as the CLI tells them', async () => {
  const { page, go, link, region, tab, heading, sees } = await open('explorer?symbol=Disk.save&tab=callers');
  await sees(/^Callers\s+1\s.*direct.*Indirect callers\s+2\s.*first.*second/s, region('Callers'));

  await go('explorer?symbol=Box&tab=notes&q=hinges');
  await sees(/Lids stick.*About\s+Box\.open/s, page.getByRole('tabpanel'));
  await sees(/Hinges squeak\s+note · \d+ \w+ \d{4}.* · Box\s+outdated/, region('Search'));
  await link(/Hinges/).click();
  await sees(/outdated.*About\s+Box \(changed\)/s, page.getByRole('article'));

  await go('explorer?symbol=Math.abs&tab=history');
  await heading('abs').waitFor();
  expect(await tab('History').count()).toBe(0);

  await go('architecture');
  await sees(
    /3 files.*a\/index\.ts\s+→ b\/index\.ts\s+→ a\/index\.ts\s+Also in it:\s+b\/more\.ts/s,
    region('File cycles'),
  );
  await go('architecture?folder=wide');
  await sees(/[yz]\.ts\s+[yz]\.ts/, region('Links that close a cycle'));
});

test('each change has a diff that shows it, and the slider follows a move', async () => {
  const { page, go, link, region, sees } = await open('changes');
  const list = region('Changed declarations');
  await sees(/wander\s+moved and edited/, list);
  expect(await list.locator('.mono').allInnerTexts()).toEqual([
    'produce',
    'Options',
    'Box',
    'hidden',
    'Options.thaw',
    'wander',
  ]);
  for (const [name, added] of [
    ['produce', 'New words.'],
    ['Options', 'thaw?: boolean'],
    ['Box', 'export class Box'],
    ['hidden', 'export { hidden }'],
  ]) {
    await link(`${name} changed`, list).click();
    await page.getByRole('heading', { name, exact: true }).waitFor();
    await page.locator('[data-mark=added]', { hasText: added }).waitFor();
  }

  await go('explorer?symbol=new.ts:wander');
  await sees('return 2', region('Source'));
  await page.keyboard.press('[');
  await sees(/old\.ts.*return 1/s, page.locator('.split > :last-child'));
  await page.keyboard.press(']');
  await sees(/new\.ts.*return 2/s, page.locator('.split > :last-child'));
});

test('an open page follows notes, prunes, a new index under the same number, and a restart', async () => {
  const own = await app.indexed({ 'a.ts': 'export const a = "first";' });
  await own.index({ 'a.ts': 'export const a = "second";' });
  const { page, go, errors, region, tab, sees } = await open('explorer?symbol=a.ts:a&tab=notes', own.project);
  await sees('No notes');
  await remember(own, 'Just noted', { about: ['a.ts:a'] });
  await sees('Just noted');
  await own.ask('mutation { prune(only: [1], olderThan: "0s") { kept } }');
  await sees('The only snapshot', region(/^Time/));

  await tab('Source').click();
  await sees('"second"');
  await app.ask('mutation ($project: String!) { remove(project: $project) }', { project: own.project });
  await own.index({ 'a.ts': 'export const a = "third";' });
  await own.index({ 'a.ts': 'export const a = "fourth";' });
  await sees('"fourth"');

  await page.route('**/graphql', (route) => route.abort());
  await go('explorer?symbol=a.ts:a&tab=usages');
  await sees('could not be loaded');
  await page.unrouteAll();
  await sees('No usages');
  expect(errors.splice(0).filter((error) => !error.includes('ERR_FAILED'))).toEqual([]);
});

test('`lode ui` shows what the CLI would answer from, in a worktree and in a folder that is not indexed', async () => {
  const main = repository({ 'a.ts': 'export const a = 1;' });
  const commit = main.commit().slice(0, 7);
  const { project } = await app.index({ path: main.root });
  const branch = worktree(main);
  const { lode } = useLocalCli(branch.root, { LODE_URL: new URL(app.url()).origin, LODE_TOKEN: app.token });
  const ui = async (options = {}) => {
    const { stdout } = await lode('ui --no-open', options);
    return { stdout, address: new URL(stdout.split('\n')[0]) };
  };

  const { stdout, address } = await ui();
  expect(stdout).toMatch(/snapshot 1 of .*\/local.*is not indexed yet, so local answered/s);
  const dataset = address.searchParams.get('dataset');
  const { page, go, region, sees } = await open(address.search, project);
  await sees('is not indexed yet, so local answered', page.locator('.frame'));
  await sees(/Files\s+1/);

  branch.write({ 'b.ts': 'export const b = 1;' });
  commitAs(branch, 'Add b');
  await app.index({ path: branch.root, project, dataset });
  await sees(/Files\s+2/);
  await go(`?dataset=${encodeURIComponent(dataset)}&at=main`);
  await sees(new RegExp(`Snapshot 1 of local.*${commit}`, 's'), region(/^Time/));

  const elsewhere = await ui({ cwd: scratchFolder() });
  expect(elsewhere.stdout).toContain('is not indexed');
  await page.goto(elsewhere.address.href);
  await sees(/lode-test-\w+ is not indexed/i);
});

test('a session shows its newest refusals, its claims, and the files that a revert put back', async () => {
  const own = await app.indexed(
    { 'a.ts': 'export const a = 1;', '.beads/issues.jsonl': FILES['.beads/issues.jsonl'] },
    { commit: true },
  );
  const session = await startSession(own, { compensation: 'REVERT' }, 'ContextDiscovered', 'StartExecution');
  await session.trigger('ClaimTask', { task: 'bd-7' });
  own.write({ 'a.ts': 'export const a = 2;' });
  await session.trigger('Error');
  const { region, sees } = await open('sessions', own.project);
  await sees(/Files: a\.ts.*ClaimTask.*Task bd-7/s, region('Moves'));

  // Real refusals would take too long.
  const refusals = times(205, (at) => ({
    type: 'TransitionBlocked',
    message: 'Refused',
    dataset: 'local',
    session: session.id,
    data: { trigger: `Attempt${at + 1}`, violations: [] },
  }));
  await app.store.write((run) => appendEvents(run, own.project, refusals));
  await sees(/Attempt205\s.*Attempt6\s.*200 of 205/s);
});
