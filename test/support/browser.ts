import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, onTestFinished } from 'vitest';

/** A file's tests share it. Each page has storage and a cache of its own. */
let launched: ReturnType<typeof launch> | undefined;
afterAll(async () => (await launched)?.close());

/** A page in real Chromium for the length of a test. `outside` gathers what it asks of any other origin than that of `address`. */
export async function openPage(address) {
  launched ??= launch();
  const page = await (await (await launched).newContext()).newPage();
  onTestFinished(() => page.context().close());
  page.setDefaultTimeout(60_000);
  const outside = [];
  await page.context().route(
    (url) => url.protocol.startsWith('http') && url.origin !== new URL(address).origin,
    (route) => {
      outside.push(route.request().url());
      return route.abort();
    },
  );
  return { page, outside };
}

function launch() {
  return chromium.launch({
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
}

/** Undefined leaves the choice to Playwright, which looks for its own download. */
function findBrowser() {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const candidates = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    folders.map((folder) => path.join(folder, name)),
  );
  return process.env.CHROME_PATH || candidates.find((file) => fs.existsSync(file));
}
