import { beforeAll, expect, test } from 'vitest';
import { inMemory } from '../../support/in-memory.ts';
import { wiringOf } from '../../support/wiring.ts';

// No package is installed, and only Express is declared.
const FILES = {
  'package.json': { dependencies: { express: '5' } },
  'express/paths.ts':
    "export const API = '/api';\nexport const PATHS = { users: '/users' };\nexport enum V { One = 'v1' }",
  'express/app.ts': `
    import express from 'express';
    import { API, PATHS, V } from './paths';
    import users from './users';
    import { crud, Orders, audit, late, health } from './more';
    export const app = express();
    app.get('/health', health);
    app.use(audit);
    app.use(\`\${API}/\${V.One}\` + PATHS.users, users);
    for (const name of ['cats', 'dogs']) crud(app, '/' + name);
    app.use('/orders', new Orders().router);
    app.use('/old', require('./old.js'));
    app.use(late);
    app.get('port');`,
  'express/users.ts': `
    import { Router } from 'express';
    import { auth, guarded } from './more';
    const router = Router();
    export function listUsers() {}
    export function readUser() {}
    export function dropUser() {}
    export function readMe() {}
    router.get('/', listUsers);
    router.get('/me', auth, readMe);
    router.route('/:id(\\\\d+)').get(guarded(readUser)).delete([auth], dropUser);
    export default router;`,
  'express/more.ts': `
    import { Router } from 'express';
    export function auth() {}
    export function audit() {}
    export function late() {}
    export function health() {}
    export function feed() {}
    export const guarded = (inner) => (request) => inner(request);
    export function crud(app, path) { app.post(path, feed) }
    export class Orders {
      router = Router();
      constructor() { this.setUp() }
      setUp() { this.router.put('/:id', this.change.bind(this)) }
      change() {}
    }`,
  'express/old.js': `
    const router = module.exports = require('express').Router();
    const controller = require('./controller.js');
    [{ path: '/a', run: controller.first }].forEach(({ path, run }) => router.all(path, run));`,
  'express/controller.js': 'function first() {}\nmodule.exports = { first };',
  'express/app.test.ts': `
    import express from 'express';
    import users from './users';
    express().use('/only-in-tests', users);`,
  'stray/unmounted.ts': `
    import { Router } from 'express';
    function forgotten() {}
    Router().get('/forgotten', forgotten);`,
  'stray/loaded.js': "function found() {}\nmodule.exports = (server) => { server.get('/found', found) };",
  'fastify/server.ts': `
    import Fastify from 'fastify';
    import autoload from '@fastify/autoload';
    import { join } from 'node:path';
    const server = Fastify();
    function check() {}
    function ping() {}
    function make() {}
    async function books(scope) {
      scope.knex('books').delete('/no-route', make);
      scope.get('/:isbn', { preHandler: [check] }, ping);
      scope.route({ method: ['POST', 'PUT'], url: '/', handler: make });
    }
    server.register(books, { prefix: '/books' });
    server.register(autoload, { dir: join(__dirname, 'plugins') });`,
  'fastify/plugins/tags/index.ts': "function tags() {}\nexport default async function (app) { app.get('/', tags) }",
  'hono/app.ts': `
    import { Hono } from 'hono';
    function posts() {}
    function purge() {}
    const blog = new Hono().get('/:slug{[a-z]+}', posts).on('PURGE', '/cache/*', purge);
    export default new Hono().basePath('/v2').route('/blog', blog);`,
  'nest/main.ts': `
    import { Controller, Get, Module, Post, UseGuards, Version, VersioningType } from '@nestjs/common';
    import { NestFactory, RouterModule } from '@nestjs/core';
    import { ConfigService, registerAs } from '@nestjs/config';
    registerAs('app', () => ({ prefix: process.env.PREFIX || 'nest' }));
    class Guard { canActivate() {} }
    @Controller('birds')
    @UseGuards(Guard)
    class Birds {
      @Get(':id') findBird() {}
      @Version('2') @Post() addBird() {}
    }
    @Controller({ path: 'status' })
    export class Status { @Get() status() {} }
    @Controller('unlisted')
    class Unlisted { @Get() unlisted() {} }
    @Module({ controllers: [Birds] })
    class Zoo {}
    @Module({ imports: [Zoo, RouterModule.register([{ path: 'zoo', module: Zoo }])], controllers: [Status] })
    class App {}
    async function start() {
      const app = await NestFactory.create(App);
      app.setGlobalPrefix(app.get(ConfigService).getOrThrow('app.prefix'), { exclude: ['status'] });
      app.enableVersioning({ type: VersioningType.URI });
    }`,
  'next/next.config.js': 'module.exports = {};',
  'next/src/app/(shop)/api/test/[id]/route.ts':
    'export function GET() {}\nconst run = () => {};\nexport { run as PATCH };',
  'next/src/app/docs/[[...slug]]/page.tsx': 'export default function Docs() {}',
  'next/pages/api/legacy/index.ts': 'export default function legacy() {}',
  'spa/src/pages/Home.tsx': 'export default function Home() {}',
  'kit/src/routes/(app)/notes/[id=int]/+server.ts': 'export const DELETE = () => {};',
  'kit/src/routes/login/+page.server.ts': 'export const load = () => {};\nexport const actions = { signIn: () => {} };',
  'kit/src/routes/login/+page.svelte': '<script>let { data } = $props();</script>{data}',
  'kit/src/routes/+layout.ts': 'export function load() {}',
  'nuxt/server/api/toys/[id].put.ts': 'export default defineEventHandler(() => {});',
};

let repo: Awaited<ReturnType<typeof inMemory>>;
let wiring: ReturnType<typeof wiringOf>;
beforeAll(async () => {
  repo = await inMemory(FILES);
  wiring = wiringOf(repo);
});

test.each(
  Object.entries({
    express: [
      'ANY /old/a first',
      'DELETE /api/v1/users/{id} dropUser',
      'GET /api/v1/users listUsers',
      'GET /api/v1/users/me readMe',
      'GET /api/v1/users/{id} readUser',
      'GET /health health',
      'POST /cats feed',
      'POST /dogs feed',
      'PUT /orders/{id} change',
    ],
    fastify: ['GET /books/{isbn} ping', 'GET /tags tags', 'POST /books make', 'PUT /books make'],
    hono: ['GET /v2/blog/{slug} posts', 'PURGE /v2/blog/cache/{rest...} purge'],
    nest: ['GET /nest/zoo/birds/{id} findBird', 'GET /status status', 'POST /nest/v2/zoo/birds addBird'],
    next: ['ANY /api/legacy legacy', 'GET /api/test/{id} GET', 'GET /docs/{slug...} Docs', 'PATCH /api/test/{id} run'],
    spa: [],
    kit: ['DELETE /notes/{id} DELETE', 'GET /login load', 'POST /login signIn'],
    nuxt: ['PUT /api/toys/{id} default'],
    stray: [],
  }),
)('the routes in %s', async (folder, expected) => {
  expect(await wiring.routes(folder)).toEqual(expected);
});

test('a route whose router is mounted nowhere is a gap, and only where it could change the answer', async () => {
  const gapsIn = async (path) => (await repo.get(`routes(path: "${path}") { meta { gaps { code file } } }`)).meta.gaps;
  expect(await gapsIn('stray')).toEqual([
    { code: 'unknown_route', file: 'stray/unmounted.ts' },
    { code: 'unknown_route', file: 'stray/loaded.js' },
  ]);
  expect(await gapsIn('express')).toEqual([]);
  expect(await wiring.entryPoints('forgotten')).toEqual(['route GET …/forgotten']);
});

test.each([
  ['GET /api/v1/users/{id}', 'readUser'],
  ['get /api/v1/users/:userId', 'readUser'],
  ['GET /api/v1/users/42?full=1', 'readUser'],
  ['GET /api/v1/users/me', 'readMe'],
  ['DELETE /api/v1/users/<int:id>/', 'dropUser'],
  ['PUT /old/a', 'first'],
])('%s names %s', async (route, name) => {
  expect((await repo.get(`resolve(symbol: "${route}") { items { name } }`)).items).toEqual([{ name }]);
});

test('a route that is not served is not found', async () => {
  await expect(repo.get('resolve(symbol: "PUT /health") { total }')).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('a text keeps the routes that have each of its words', async () => {
  const { items } = await repo.get('routes(text: "post BIRD") { items { path } }');
  expect(items).toEqual([{ path: '/nest/v2/zoo/birds' }]);
});

test.each([
  ['health', []],
  ['readMe', ['audit', 'auth']],
  ['readUser', ['audit', 'guarded']],
  ['ping', ['check']],
  ['findBird', ['Guard', 'canActivate']],
])('the middleware of %s', async (handler, expected) => {
  expect(await wiring.uses(handler, 'middleware')).toEqual(expected);
});

test('a page is given its data by its own load function and those of the layouts above it', async () => {
  for (const file of ['+layout.ts', '+page.server.ts'])
    expect(await wiring.callers(`${file}:load`)).toEqual(['Page injection']);
});

test('a known entry point is no gap', async () => {
  expect(await wiring.entryPoints('findBird')).toEqual(['route GET /nest/zoo/birds/{id}']);
  for (const handler of ['findBird', 'listUsers', 'Docs']) expect(await wiring.isComplete(handler), handler).toBe(true);
});
