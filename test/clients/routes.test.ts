import { beforeAll, expect, test } from 'vitest';
import { useApp } from '../support/app.ts';
import { overHttp } from '../support/mcp.ts';
import { wiringOf } from '../support/wiring.ts';
import { openDashboard } from './web/support.ts';

const app = useApp();
const server = (prefix) => `
  import express from 'express';
  export function readOrder() {}
  const orders = express.Router().get('/:id', readOrder).post('/<img src=x>', () => {});
  express().use('${prefix}', orders);`;

let repo: Awaited<ReturnType<typeof app.indexed>>;
beforeAll(async () => {
  repo = await app.indexed({
    'server.ts': server('/orders'),
    'web.ts': "export const showOrder = (id) => fetch('/orders/' + id);",
  });
});

test('MCP lists the routes, and takes one for a symbol', async () => {
  const { call, client } = await overHttp(app.url(), app.token, { headers: { 'lode-project': repo.project } });
  expect(await call('trace', { relation: 'routes', symbol: 'get' })).toContain(
    'Routes (1):\nGET /orders/{id} readOrder server.ts:2',
  );
  expect(await call('trace', { relation: 'callers', symbol: 'GET /orders/:id' })).toMatch(
    /as the route GET \/orders\/\{id\}\..*showOrder/s,
  );
  await client.close();
});

test('the dashboard filters the routes, and opens a handler with its requests', async () => {
  const { page, link, heading, sees, tab } = await openDashboard(app, 'routes', { project: repo.project });
  await sees('/orders/<img src=x>');
  await page.getByRole('searchbox').fill('read');
  await link(/POST/).waitFor({ state: 'detached' });
  await link(/readOrder/).click();
  await heading('readOrder').waitFor();
  await tab(/Callers/).click();
  await sees('showOrder');
});

test('an edit of a prefix unties a request in a file that did not change', async () => {
  expect(await wiringOf(repo).callers('readOrder')).toEqual(['showOrder request']);
  await repo.index({ 'server.ts': server('/sales') });
  expect(await wiringOf(repo).callers('GET /sales/1')).toEqual([]);
});
