import { beforeAll, expect, test } from 'vitest';
import { useApp } from '../../support/app.ts';
import { commitAs, remember, startSession } from '../../support/work.ts';
import { eventually, openDashboard } from './support.ts';

const app = useApp();
const HTML = '<img src="x" onerror="document.title = 1"><b>bold</b>';

const cache = (body) => `
  import { Disk } from '../store/disk';
  export class Cache {
    keep(disk: Disk) {
      ${body}
    }
  }`;

const FILES = {
  'src/store/disk.ts': `
    export class Disk {
      /** Writes ${HTML} */
      save(key: string) {
        return key + '${HTML}';
      }
    }`,
  'src/cache/cache.ts': cache("disk.save('first');"),
  'src/main.ts': `
    import { Cache } from './cache/cache';
    import { Disk } from './store/disk';
    export function main() {
      new Cache().keep(new Disk());
    }
    export function idle() {}`,
  'src/long.ts': `${'// A line.\n\n'.repeat(2500)}import { main } from './main';\nmain();\n`,
  'GUIDE.md': `# Eviction\n\nOld entries go first. ${HTML}\n`,
};

let repo: Awaited<ReturnType<typeof app.indexed>>;

// Snapshot 2 is pruned, 3 has changed a call, and 4 adds a cycle and a call that cannot be resolved.
beforeAll(async () => {
  repo = await app.indexed(FILES, { wait: true });
  commitAs(repo, `Save things ${HTML}`);
  await repo.index({ 'src/cache/cache.ts': cache("disk.save('pruned');") });
  repo.write({ 'src/cache/cache.ts': cache("disk.save('second');") });
  commitAs(repo, 'Keep another key');
  await repo.index();
  await repo.ask('mutation { prune(only: [2], olderThan: "0s") { kept } }');
  await remember(repo, `Keys are not escaped ${HTML}`, { about: ['Disk.save'] });
  const session = await startSession(
    repo,
    { title: `Warm up ${HTML}`, scope: 'src/cache' },
    'ContextDiscovered',
    'StartExecution',
  );
  const warm = `
    import { Cache } from '../cache/cache';
    export function warm(thing: any) {
      thing.idle();
      return new Cache();
    }`;
  await repo.index({ 'src/store/warm.ts': warm }, { wait: true });
  await session.trigger('StartVerification');
  await session.refused('VerificationPassed');
});

const open = (path, options = {}) => openDashboard(app, path, { project: repo.project, ...options });

test('a ticket signs in once, a pasted token does too, and a refused one signs out', async () => {
  const reply = await fetch(new URL('/ticket', app.url()), {
    method: 'POST',
    headers: { authorization: `Bearer ${app.token}` },
  });
  const { ticket } = (await reply.json()).data;
  const { page, go, errors, button, heading, sees } = await open(`#ticket=${ticket}`, { token: null });
  await heading(repo.project).waitFor();
  expect(page.url()).not.toContain(ticket);
  await button('Sign out').click();
  await sees('lode ui');
  expect(await page.evaluate(() => localStorage.getItem('lode-token'))).toBeNull();

  await go('sessions');
  await page.evaluate((ticket) => {
    location.hash = `ticket=${ticket}`;
  }, ticket);
  await sees('That link has expired');
  const field = page.getByLabel('Token', { exact: true });
  await field.fill('wrong');
  await field.press('Enter');
  await sees('does not accept this token');
  await field.fill(app.token);
  await field.press('Enter');
  await sees('Warm up');

  const second = await page.context().newPage();
  await second.goto(page.url());
  await button('Sign out', second).click();
  await sees('You signed out in another tab');
  await second.evaluate(() => localStorage.setItem('lode-token', 'revoked'));
  await sees('no longer accepts your token');
  expect(errors.splice(0).filter((error) => !error.includes('401'))).toEqual([]);
});

test('the overview follows the slider over the snapshots that are kept, in light and dark', async () => {
  const { page, link, button, region, param, sees } = await open('');
  await sees(/^Files\s+5\s+\+1 since snapshot 3/, link(/^Files/));
  await sees(/Disk\s+src\/store\/disk.ts\s+2/, region('Most used'));
  await sees(repo.project, region('Projects'));
  await sees(/Unresolved references\s+1.*idle\s+src\/store\/warm\.ts:3/s, region('Gaps'));
  for (const chart of ['Size over time', 'Cycles over time'])
    await eventually(() => region(chart).locator('.recharts-line-dot').count()).toBe(3);

  await page.getByRole('slider').press('ArrowLeft');
  await sees(/^Files\s+4/, link(/^Files/));
  expect(param('at')).toBe('3');
  await page.keyboard.press('[');
  await eventually(() => param('at')).toBe('1');
  await sees(/Snapshot 1.*Past/s, region(/^Time/));
  await page.goBack();
  await sees('Snapshot 3', region(/^Time/));
  await sees('No gaps', region('Gaps'));
  await button('Back to the newest').click();
  await sees(/^Files\s+5/, link(/^Files/));
  const chart = region('Size over time').locator('.recharts-wrapper');
  const { width } = await chart.boundingBox();
  for (const [x, point, state] of [
    [80, 'Snapshot 1', 'Back to the newest'],
    [width - 30, 'Snapshot 4', 'Following the newest'],
  ] as const) {
    await chart.hover({ position: { x, y: 60 } });
    await chart.getByText(point).waitFor();
    await chart.click({ position: { x, y: 60 } });
    await sees(state, region(/^Time/));
  }

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe('rgb(246, 247, 249)');
  await page.emulateMedia({ colorScheme: 'dark' });
  await eventually(background).toBe('rgb(17, 19, 24)');
  await button('Switch to light').click();
  await page.reload();
  await button('Switch to dark').waitFor();
  expect(await background()).toBe('rgb(246, 247, 249)');
});

test("a symbol's tests come with their reasons and cases", async () => {
  const { project } = await app.indexed({
    'tax.ts': 'export function tax() {}',
    'tax.test.ts': `import { tax } from './tax';\nit('adds ${HTML}', () => tax());\nit('idles', () => {});`,
  });
  const { link, region, heading, sees } = await open('explorer?symbol=tax&tab=tests', { project });
  await sees(/tax\.test\.ts\s+calls tax\s+“adds <img.*”$/, region('Tests'));
  await link('tax.test.ts', region('Tests')).click();
  await heading('tax.test.ts').waitFor();
});

test('the explorer goes by keyboard from a search through source, callers, flow and notes', async () => {
  const { page, link, region, tab, heading, param, sees } = await open('sessions');
  await sees('Warm up');
  // As on a German keyboard.
  await page.locator('body').dispatchEvent('keydown', { key: '/', code: 'Digit7', shiftKey: true });
  await page.getByRole('searchbox').waitFor();
  await page.keyboard.type('kee');
  await sees(/By name.*Cache\.keep/s, region('Search'));
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await heading('Cache.keep').waitFor();
  expect(param('q')).toBe('kee');

  await link('save', region('Source')).press('Enter');
  await sees(`return key + '${HTML}';`, region('Source'));
  await sees(`Writes ${HTML}`);
  expect(await region('Source').locator('[data-token=keyword]').allInnerTexts()).toEqual(['return']);

  await tab('Source').press('ArrowRight');
  await sees(/Cache\.keep.*disk\.save\('second'\)/s, region('Callers'));
  await page.keyboard.press('[');
  await page.locator('body').dispatchEvent('keydown', { key: '[', code: 'Digit8', ctrlKey: true, altKey: true });
  await sees("disk.save('first')", region('Callers'));
  await page.getByRole('slider').press('End');

  await tab('Flow').click();
  await page.getByRole('combobox', { name: 'Value' }).click();
  await page.getByRole('option', { name: 'Parameter key' }).click();
  await sees(/'second'\s+written here/, region('Flow'));

  await tab('Notes').click();
  await sees(`Keys are not escaped ${HTML}`);
  await sees(`Save things ${HTML}`);

  await page.getByRole('searchbox').fill('eviction');
  await link(/Eviction/).click();
  await sees(`Old entries go first. ${HTML}`, region('Source'));
});

test('a graph expands on click, a long file is drawn in part, and none differs from unknown', async () => {
  const { page, go, link, button, region, sees } = await open('explorer?symbol=Disk.save&tab=graph');
  await button(/Cache\.keep/, region('Graph')).waitFor();
  expect(await button(/Function main/).count()).toBe(0);
  await button(/Cache\.keep/).click();
  await button(/Function main/).waitFor();
  await page.reload();
  await button(/Function main/).press('Enter');
  await button(/long\.ts/).waitFor();
  expect(await page.locator('.react-flow__edge').count()).toBe(3);
  await button(/Cache\.keep/).click();
  await button(/long\.ts/).waitFor({ state: 'detached' });

  await go('explorer?symbol=src/main.ts:main&tab=callers');
  await link(/5002/).click();
  await link('main', page.locator('[data-mark=chosen]')).waitFor();
  expect(await page.locator('.line').count()).toBeLessThan(200);

  await go('explorer?symbol=idle&tab=callers');
  await sees(/may be incomplete.*No known callers.*Unresolved.*thing\.idle\(\)/s);
  await page.keyboard.press('[');
  await sees(/No callers\s*$/);
});

test('the architecture marks a cycle, lists the import that closes it, and drills down', async () => {
  const { page, link, region, heading, param, sees } = await open('architecture');
  const graph = region('Dependencies');
  await link(/^cache/, graph).waitFor();
  expect((await graph.locator('[data-cycle] .mono').allInnerTexts()).sort()).toEqual(['cache', 'store']);
  await link(/cache/, region('Links that close a cycle')).press('Enter');
  await sees(/closes a cycle.*import \{ (Cache|Disk) \} from/s, page.getByRole('complementary'));
  await page.keyboard.press('Enter');
  await region('Parts').waitFor();

  await page.getByText('Matrix').click();
  await link(/^main\.ts$/, page.getByRole('table')).press('ArrowRight');
  await page.keyboard.press('Enter');
  await sees(/main\.ts → (cache|store)/);

  await page.goBack();
  await link(/^store/, region('Parts')).click();
  await link('disk.ts', page.getByRole('table')).waitFor();
  await page.goBack();
  await page.getByText('Graph', { exact: true }).click();

  await page.getByRole('slider').press('ArrowLeft');
  await eventually(() => graph.locator('[data-cycle]').count()).toBe(0);
  await link(/^store/, graph).click();
  await heading('store').waitFor();
  expect([param('folder'), param('at')]).toEqual(['src/store', '3']);
  await link('disk.ts', graph).click();
  await link('Open the source').click();
  await sees('export class Disk', region('Source'));
});

test('changes show the text of two snapshots, and a session its moves and violations', async () => {
  const { page, go, link, region, tab, sees } = await open('explorer?symbol=Cache.keep&tab=history');
  await link(/changed/, region('History')).click();
  await sees(/−\s+disk\.save\('first'\);\s+4\s+\+\s+disk\.save\('second'\);/, region('Text diff'));

  await go('changes');
  await sees(/\+\s+export function warm/, region('Text diff'));
  await tab(/Dependencies/).click();
  await sees(/added.*warm.*Cache/s, region('Changed dependencies'));
  await tab(/Files/).click();
  await sees(/^added\s+src\/store\/warm\.ts$/, region('Changed files'));
  await page.getByRole('slider').press('Home');
  await sees('nothing earlier to compare with');

  await go('sessions');
  await sees(`Warm up ${HTML}`, region('Sessions'));
  await sees(
    /VerificationPassed\s+refused.*scope · error\s+src\/store\/warm\.ts has changed.*Fix:.*StartVerification.*StartExecution/s,
    region('Moves'),
  );
  await link('snapshot 3').first().click();
  await sees('Those after snapshot 3 are faded');
});

test('the map drills down, a review follows its ref, and health lists hot spots and unused code', async () => {
  const { page, go, link, region, tab, param, sees } = await open('map');
  await sees(/Key types\s+C\s+(Cache|Disk)/, region('About this folder'));
  await link(/store\s*2 files/, region('Parts')).click();
  await sees(/Offers.*Disk.*Needs\s+src\/cache/s, region('About this folder'));
  expect(param('folder')).toBe('src/store');

  await go('review');
  await sees(/added.*warm/s, region('Changed declarations'));
  await sees(/New cycles.*warm\.ts|New dependencies.*src\/store → src\/cache/s, region('Findings'));
  await page.getByLabel('Compare with').fill('1');
  await page.keyboard.press('Enter');
  await sees(/since snapshot 1.*changed.*keep/s, region('Changed declarations'));

  await go('health');
  await sees(/keep.*1 commit · 1 user/s);
  await tab('Unused code').click();
  // `idle` has no known caller either, but `thing.idle()` may be one.
  await sees(/left out\s+F\s+warm\.ts\s+src\/store\/warm\.ts\s*$/);
});

test('what is missing, loading or failing says so', async () => {
  const { page, go, errors, link, button, sees } = await open('?at=2');
  await sees('Snapshot 2 was pruned');
  await go('explorer?symbol=src/store/warm.ts:warm&at=1');
  await sees('not in this snapshot');
  await go('nowhere');
  await sees('There is no such page');

  let answer = () => {};
  const held = new Promise<void>((resolve) => {
    answer = resolve;
  });
  await page.route('**/graphql', async (route) => {
    if (!route.request().postData().includes('architecture(')) return route.continue();
    await held;
    await route.fulfill({ json: { errors: [{ message: 'It took too long.', extensions: { code: 'TIMEOUT' } }] } });
  });
  await link('Architecture').click();
  await page.getByRole('navigation', { name: 'Folder' }).waitFor();
  await page.getByRole('status', { name: 'Loading' }).waitFor();
  answer();
  await sees('It took too long.', page.getByRole('alert'));
  await page.unrouteAll();
  await button('Try again').click();
  await sees('Links that close a cycle');

  await page.route('**/graphql', (route) => route.abort());
  await sees(/does not answer.*may be out of date/s, page.getByRole('alert').first());
  await page.close();
  expect(errors.splice(0).filter((error) => !error.includes('ERR_FAILED'))).toEqual([]);
});

test('an open page shows a first index run, and follows new snapshots', async () => {
  const project = `${repo.project}-new`;
  const { page, link, button, sees } = await open('sessions', { project });
  await sees(`${project} is not indexed`);

  // A real run of a fixture may be over between two polls.
  const run = {
    project,
    dataset: 'local',
    phase: 'indexing',
    step: null,
    files: 40,
    extracted: 30,
    loaded: 10,
    commit: 0,
    commits: 0,
  };
  await page.route('**/graphql', (route) =>
    route.fulfill({ json: { data: { projects: [], ingests: [run], loads: [], embeddings: [] } } }),
  );
  await sees('10 of 40 files stored');
  expect(await page.getByRole('progressbar').getAttribute('aria-valuenow')).toBe('50');
  await page.unrouteAll();

  const fresh = await app.indexed({ 'a.ts': 'export const a = 1;' }, { project });
  await sees('No sessions yet');
  await link('Overview').click();
  await sees(/^Files\s+1/, link(/^Files/));
  await fresh.index({ 'b.ts': 'export const b = ;' });
  await sees(/^Files\s+2/, link(/^Files/));
  await sees(/Syntax error.*b\.ts/is, page.getByRole('region', { name: 'Gaps' }));
  await button('Fresh · has gaps').click();
  await sees(/may be incomplete.*b\.ts/s, page.getByRole('dialog'));
});

test('no view is wider than a phone', async () => {
  const { page, go, sees } = await open('');
  await page.setViewportSize({ width: 360, height: 740 });
  for (const [path, text] of [
    ['', 'Unresolved references'],
    ['explorer?symbol=Disk.save&tab=flow', 'in Disk.save'],
    ['architecture', 'File cycles'],
    ['changes', 'thing.idle()'],
    ['sessions', 'StartExecution'],
    ['map', 'Key types'],
    ['review', 'Changed declarations'],
    ['health', 'Hot spots'],
  ]) {
    await go(path);
    await sees(text);
    const overflows = await page
      .locator('html, main, header nav')
      .evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth));
    expect(overflows, path).toEqual([0, 0, 0]);
  }
});
