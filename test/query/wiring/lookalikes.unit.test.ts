import { beforeAll, expect, test } from 'vitest';
import { pathsOfPattern } from '../../../src/query/wiring/paths.ts';
import { inMemory } from '../../support/in-memory.ts';
import { times } from '../../support/random.ts';
import { wiringOf } from '../../support/wiring.ts';

/* Code that looks like one route or request, and is another. */

const HANDLERS = 'byId me number slug start action list create health left right lower'.split(' ');
const FILES = {
  'package.json': { dependencies: { express: '5' } },
  'api/server.js': `
    const app = require('express')();
    ${HANDLERS.map((name) => `function ${name}() {}`).join('\n')}
    app.get('/users/:id', byId).get('/users/me', me);
    app.get('/posts/:id(\\\\d+)', number).get('/posts/:slug', slug);
    app.post('/jobs/start', start).post('/jobs/:action', action);
    app.get('/items', list).post('/items', create);
    app.use('/health', health);
    app.put('/either', process.env.A ? left : right);
    app.put('/V1/Lower'.toLowerCase().replace('v1', 'v2'), lower);`,
  'web.js': `
    import { useCallback } from 'react';
    export const shadowed = () => fetch('/users/me');
    export const worded = () => fetch('/posts/hello');
    const act = (name) => fetch('/jobs/' + name, { method: 'POST' });
    export const starts = () => act('start');
    export const stops = () => act('stop');
    export function changed() { const options = {}; options.method = 'POST'; return fetch('/items', options) }
    export const spread = () => fetch('/items', { ...window.options });
    export const probe = () => fetch('/health');
    const useApi = () => ({ get: useCallback((path) => fetch(path), []) });
    export function Hooked() { const { get } = useApi(); return get('/posts/1') }
    export const scripted = () => cy.request({ method: 'PUT', url: '/v2/lower' });`,
  'hono/app.ts': `
    import { Hono } from 'hono';
    function plain() {}
    function nested() {}
    const app = new Hono().get('/plain', plain);
    app.basePath('/a').basePath('/b').get('/nested', nested);`,
  'next/package.json': { dependencies: { next: '16' } },
  'next/shared.ts': 'export function PUT() {}\nexport function POST() {}',
  'next/app/own/route.ts':
    "import { POST } from '../../shared';\nconst DELETE = 1;\nexport function GET() { POST(DELETE) }",
  'next/app/all/route.ts': "export * from '../../shared';",
  'next/pages/api/search-index.ts': 'export default function search() {}',
  'spa/src/pages/api/client.ts': 'export default function client() {}',
  'spa/src/app/settings/page.tsx': 'export default function Settings() {}',
};

let wiring: ReturnType<typeof wiringOf>;
beforeAll(async () => {
  wiring = wiringOf(await inMemory(FILES));
});

test.each(
  Object.entries({
    hono: ['GET /a/b/nested nested', 'GET /plain plain'],
    next: ['ANY /api/search-index search', 'GET /own GET', 'POST /all POST', 'PUT /all PUT'],
    spa: [],
  }),
)('the routes in %s', async (folder, expected) => {
  expect(await wiring.routes(folder)).toEqual(expected);
});

test('a choice of handlers gives a route for each, and middleware gives none', async () => {
  const routes = await wiring.routes('api');
  expect(routes.filter((route) => !/^(GET|POST)/.test(route))).toEqual([
    'PUT /either left',
    'PUT /either right',
    'PUT /v2/lower lower',
  ]);
});

test.each(
  Object.entries({
    byId: ['shadowed request'],
    me: ['shadowed ?request'],
    number: ['Hooked request'],
    slug: ['worded request'],
    start: ['starts request'],
    action: ['act request'],
    list: ['spread ?request'],
    create: ['changed request', 'spread ?request'],
    health: ['probe ?request'],
    lower: ['scripted request'],
  }),
)('the callers of %s', async (handler, expected) => {
  expect(await wiring.callers(`server.js:${handler}`)).toEqual(expected);
});

test('a pattern with alternatives gives each path', () => {
  expect(pathsOfPattern('^(?:a|b)/feed(?:/(?P<n>\\d+))?$')).toEqual([
    'a/feed/<int:n>',
    'a/feed',
    'b/feed/<int:n>',
    'b/feed',
  ]);
});

test('values that refer to themselves or double at each step cost their file a gap, and no other its routes', async () => {
  const start = "const app = require('express')();\nfunction run() {}\n";
  const repo = await inMemory({
    'fine.js': `${start}app.get('/fine', run);`,
    'circle.js': `${start}function more() { return all }\nconst all = [run, more()];\napp.use(all);`,
    'doubling.js': `${start}const l0 = [run];\n${times(40, (at) => `const l${at + 1} = [l${at}, l${at}];`).join('\n')}\napp.use(l40);`,
  });
  const { items, meta } = await repo.get('routes { items { path } meta { gaps { code file } } }');
  expect(items).toEqual([{ path: '/fine' }]);
  expect(meta.gaps.filter(({ code }) => code === 'unknown_route').map(({ file }) => file)).toEqual([
    'circle.js',
    'doubling.js',
  ]);
});
