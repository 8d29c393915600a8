import { beforeAll, expect, test, vi } from 'vitest';
import { EXAMPLES } from '../../../src/server/graphql/examples.ts';
import { useApp } from '../../support/app.ts';
import { openPage } from '../../support/browser.ts';
import { repository } from '../../support/repository.ts';
import { commitAs, startSession } from '../../support/work.ts';

const app = useApp();

/** For each example, something that it must show. */
const EXPECTED = {
  Overview: '"freshness":"FRESH"',
  OverTime: '"total":2',
  MostUsed: 'lib/errors.ts:handleError',
  Folders: '"from":"app","to":"lib"',
  Search: 'handleError',
  WhatChanged: 'Handle errors',
  OpenSessions: '"title":"Tidy up"',
  Events: 'SessionStarted',
};
const nameOf = (query) => /^query (\w+)/m.exec(query)[1];

let repo: Awaited<ReturnType<typeof app.indexed>>;
beforeAll(async () => {
  repo = await app.indexed({ 'lib/errors.ts': 'export function handleError() {}' });
  repo.write({
    'app/main.ts': 'import { handleError } from "../lib/errors";\nexport const run = () => handleError();',
  });
  commitAs(repo, 'Handle errors');
  await repo.index({}, { wait: true });
  await startSession(repo, { title: 'Tidy up' });
});

test('each example shows what it is named for', async () => {
  expect(EXAMPLES.map(nameOf)).toEqual(Object.keys(EXPECTED));
  for (const query of EXAMPLES) expect(JSON.stringify(await repo.ask(query))).toContain(EXPECTED[nameOf(query)]);
  const changed = EXAMPLES.find((query) => nameOf(query) === 'WhatChanged');
  expect((await repo.ask(changed, { compare: true })).diff.items).toEqual([
    { change: 'added', symbol: { fqn: 'app/main.ts:run' } },
  ]);
});

test('each example runs on a folder with no code and no git', async () => {
  const { root } = repository({ 'README.md': '# Nothing yet' }, { git: false });
  const { project } = await app.index({ path: root });
  for (const query of EXAMPLES) expect((await app.view({ project }).post(query)).errors, query).toBeUndefined();
});

test('GraphiQL loads with no network, and shares the sign-in, project and sign-out of the dashboard', async () => {
  const { page, outside } = await openPage(app.url());
  await page.goto(app.url());
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  const dashboard = await page.context().newPage();
  await dashboard.goto(new URL(`/ui/sessions?project=${repo.project}`, app.url()).href);
  await dashboard.getByLabel('Token', { exact: true }).fill(app.token);
  await dashboard.keyboard.press('Enter');
  await dashboard.getByRole('heading', { name: 'Tidy up' }).waitFor();

  const result = page.locator('.graphiql-response');
  const run = page.locator('.graphiql-execute-button');
  await page.locator('.graphiql-query-editor').getByText('ingests').waitFor();
  expect(await page.locator('.graphiql-tab-button').allTextContents()).toEqual(Object.keys(EXPECTED));
  await page.getByRole('button', { name: 'Show Documentation Explorer' }).click();
  await page.getByText('Root Types').waitFor();
  await page.getByRole('button', { name: 'Hide Documentation Explorer' }).click();

  // A token that is typed is sent, and never stored.
  const typed = await app.guest([repo.project]);
  await page.getByRole('button', { name: 'Headers' }).click();
  await page.locator('.graphiql-editor-tool').click();
  await page.keyboard.insertText(`{ "Authorization": "Bearer ${typed.token}" }`);
  await run.click();
  await result.getByText('freshness').waitFor();

  await page.locator('.graphiql-tab-button', { hasText: 'MostUsed' }).click();
  await page.locator('.graphiql-query-editor').getByText('narrows').waitFor();
  // For 100 ms after a change of tab, GraphiQL runs the last tab's operation name, and the page does not show when that ends.
  await vi.waitFor(
    async () => {
      await run.click();
      await result.getByText(EXPECTED.MostUsed).waitFor({ timeout: 5_000 });
    },
    { timeout: 60_000 },
  );

  await dashboard.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  const stored = await page.evaluate(() => JSON.stringify(localStorage));
  expect([app.token, typed.token, 'Bearer TOKEN'].map((text) => stored.includes(text))).toEqual([false, false, true]);
  expect(outside).toEqual([]);
});
