import { expect, onTestFinished } from 'vitest';
import { openPage } from '../../support/browser.ts';

export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 100 });

/** A page of the dashboard, which fails its test by asking another host, throwing, logging an error or running a fixture's HTML. */
export async function openDashboard(app, path, { project, token = app.token }) {
  const { origin } = new URL(app.url());
  const { page, outside } = await openPage(origin);
  page.setDefaultTimeout(30_000);
  // Without a GPU, animations take much of the run.
  await page.emulateMedia({ reducedMotion: 'reduce' });
  const errors = [];
  page.on('pageerror', ({ message }) => errors.push(message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('request', (request) => request.url().endsWith('/x') && errors.push('HTML was rendered'));
  onTestFinished(() => expect({ outside, errors }).toEqual({ outside: [], errors: [] }));
  if (token) await page.addInitScript((token) => localStorage.setItem('lode-token', token), token);

  const addressOf = (path) => {
    const url = new URL(`/ui/${path}`, origin);
    url.searchParams.set('project', project);
    return url.href;
  };
  await page.goto(addressOf(path));
  // As a link does. Loading the page again takes most of a second.
  const go = (path) => page.evaluate((address) => history.pushState(null, '', address), addressOf(path));
  const named =
    (role) =>
    (name, within = page) =>
      within.getByRole(role, { name });
  return {
    page,
    go,
    errors,
    link: named('link'),
    button: named('button'),
    region: named('region'),
    tab: named('tab'),
    heading: named('heading'),
    param: (key) => new URL(page.url()).searchParams.get(key),
    /** Waits until an element shows a text. */
    sees: (text, within = page.getByRole('main')) => eventually(() => within.innerText()).toMatch(text),
  };
}
