import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { useApp } from '../support/app.ts';

const app = useApp();

test('GraphiQL loads with no network, and runs a query once it has the token', async () => {
  const { project } = await app.indexed({ 'a.ts': 'export function foundInTheBrowser() {}' });
  const browser = await chromium.launch({
    executablePath: findBrowser(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const outside = [];
  await page.context().route(
    (url) => url.protocol.startsWith('http') && url.origin !== new URL(app.url()).origin,
    (route) => {
      outside.push(route.request().url());
      return route.abort();
    },
  );

  const query = `query @scope(project: "${project}") { symbols { fqn } }`;
  await page.goto(`${app.url()}?${new URLSearchParams({ query })}`);
  expect(await page.title()).toBe('Lodegraph');
  const result = page.locator('.graphiql-response');
  const run = page.locator('.graphiql-execute-button');
  await page.locator('.graphiql-query-editor').getByText('symbols').waitFor();
  await run.click();
  await result.getByText('UNAUTHENTICATED').waitFor();

  await page.getByRole('button', { name: 'Headers' }).click();
  await page.locator('.graphiql-editor-tool').getByText('Bearer TOKEN').click();
  await page.keyboard.press('End');
  for (const _ of '" }') await page.keyboard.press('ArrowLeft');
  for (const _ of 'TOKEN') await page.keyboard.press('Backspace');
  await page.keyboard.insertText(app.token);
  await run.click();
  await result.getByText('a.ts:foundInTheBrowser').waitFor();
  expect(outside).toEqual([]);
});

/** Undefined leaves the choice to Playwright, which looks for its own download. */
function findBrowser() {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const candidates = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    folders.map((folder) => path.join(folder, name)),
  );
  return process.env.CHROME_PATH || candidates.find((file) => fs.existsSync(file));
}
