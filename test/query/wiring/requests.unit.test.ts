import { beforeAll, expect, test } from 'vitest';
import { inMemory } from '../../support/in-memory.ts';
import { wiringOf } from '../../support/wiring.ts';

const FILES = {
  'server.ts': `
    import express from 'express';
    import { shared } from './web/plain';
    export const app = express();
    export function total() { return shared }
    export function list() { return total() }
    export function read() {}
    export function mine() {}
    export function add() {}
    export function change() {}
    export function drop() {}
    export function stats() {}
    app.get('/api/items', list);
    app.get('/api/items/mine', mine);
    app.get('/api/items/:id', read);
    app.post('/api/items', add);
    app.patch('/api/items/:id', change);
    app.delete('/api/items/:id', drop);
    app.put('/api/stats', stats);`,
  'web/plain.ts': `
    export const shared = 1;
    const BASE = process.env.API ?? 'http://localhost:3000/api';
    export function load(page) { return fetch(\`\${BASE}/items?page=\${page}\`) }
    export function loadOne(id) { return fetch('/api/items/' + id) }
    export function loadMine() { return fetch(new URL('/api/items/mine', location.origin)) }
    export function foreign() { return fetch('https://api.github.com/api/items') }
    export function anywhere(link: { href(): string }) { return fetch(window.name, { method: 'PUT' }) }
    export function proxied() { return fetch('/backend/api/items/1', { method: 'DELETE' }) }
    export function Page() { return load(1) }`,
  'web/wrapper.ts': `
    async function send(path, { method = 'GET', ...rest } = {}) { return fetch(\`/api\${path}\`, { method, ...rest }) }
    export const api = { post: (path, body) => send(path, { method: 'POST', body }) };
    export const useApi = () => ({ put: (path) => send(path, { method: 'PUT' }) });
    export class Client {
      constructor(private base: string) {}
      remove(path) { return fetch(this.base + path, { method: 'DELETE' }) }
    }`,
  'web/wrapped.ts': `
    import { api, Client, useApi } from './wrapper';
    export function Reset() { const { put } = useApi(); return put('/stats') }
    const items = new Client('/api/items');
    export function submit() { return api.post('/items', {}) }
    export function discard(id) { return items.remove(\`/\${id}\`) }`,
  'web/http.ts': "import axios from 'axios';\nexport default axios.create({ baseURL: '/api/' });",
  'web/edit.ts': "import http from './http';\nexport function rename(id) { return http.patch('items/' + id, {}) }",
  'web/sdk.gen.ts': `
    declare function request(config, options);
    export class Items { static create() { return request({}, { method: 'POST', url: '/api/items' }) } }`,
  'items.test.ts': `
    import request from 'supertest';
    import { app } from './server';
    export function probe() { return request(app).get('/api/items/7').expect(200) }`,
  'events.ts': `
    import { EventEmitter } from 'node:events';
    export const bus = new EventEmitter();
    export const other = new EventEmitter();
    export const PAID = 'paid';
    export class Till extends EventEmitter { close() { this.emit('closed') } }`,
  'listeners.ts': `
    import { bus, other, PAID, Till } from './events';
    export function onPaid() {}
    export function onOther() {}
    export function onClosed() {}
    bus.on(PAID, onPaid);
    other.on('paid', onOther);
    export function watch(till: Till) { till.once('closed', onClosed) }
    export function pay() { bus.emit('paid', 1) }
    export function relay() { other.emit(process.argv[2]) }`,
  'own-bus.ts': `
    export class Bus { on(name: string, run: () => void) {} emit(name: string) {} }
    export function onSaved() {}
    export function onLeft() {}
    export function connect(bus: Bus, peer) { bus.on('saved', onSaved); peer.on('left', onLeft) }
    export function save(bus: Bus) { bus.emit('saved'); bus.emit('other') }
    export function leave(peer) { peer.emit('left') }`,
  'nest.ts': `
    import { Inject, Injectable, Module } from '@nestjs/common';
    const MAILER = Symbol('mailer');
    export class Smtp { deliver() {} }
    export function makeClock() {}
    @Injectable()
    export class Signup {
      constructor(@Inject(MAILER) private mailer: any, @Inject('CLOCK') clock) {}
      welcome() { this.mailer.deliver() }
    }
    @Module({ providers: [{ provide: MAILER, useClass: Smtp }, { provide: 'CLOCK', useFactory: makeClock }] })
    class App {}`,
  'angular.ts': `
    import { HttpClient } from '@angular/common/http';
    import { Component, inject, InjectionToken } from '@angular/core';
    const LOG = new InjectionToken<any>('log');
    export class Console { write() {} }
    @Component({ providers: [{ provide: LOG, useClass: Console }] })
    export class Card {
      log = inject(LOG);
      constructor(private http: HttpClient) {}
      refresh() { this.log.write(); return this.http.get<string[]>('/api/items/mine') }
    }`,
  'jobs.ts': `
    import { Queue, Worker } from 'bullmq';
    import { program } from 'commander';
    export function resize() {}
    export function sync() {}
    new Worker('images', resize);
    const images = new Queue('images');
    export function upload() { images.add('one', {}) }
    program.command('sync').description('all').action(sync);`,
};

let repo: Awaited<ReturnType<typeof inMemory>>;
let wiring: ReturnType<typeof wiringOf>;
beforeAll(async () => {
  repo = await inMemory(FILES);
  wiring = wiringOf(repo);
});

test.each([
  ['GET /api/items', ['load request']],
  ['GET /api/items/{id}', ['loadOne request', 'probe request']],
  ['GET /api/items/mine', ['loadMine request', 'refresh request']],
  ['POST /api/items', ['create request', 'submit request']],
  ['PATCH /api/items/{id}', ['rename request']],
  ['DELETE /api/items/{id}', ['discard request', 'proxied ?request']],
  ['PUT /api/stats', ['Reset request', 'anywhere ?request']],
  ['onPaid', ['pay event']],
  ['onOther', ['relay ?event']],
  ['onClosed', ['close event']],
  ['onSaved', ['save event']],
  ['onLeft', ['leave ?event']],
  ['makeClock', ['constructor injection']],
  ['Smtp.deliver', ['welcome injection']],
  ['Console.write', ['refresh injection']],
  ['resize', ['upload event']],
])('the callers of %s', async (symbol, expected) => {
  expect(await wiring.callers(symbol)).toEqual(expected);
});

test('jobs and commands are entry points', async () => {
  expect([await wiring.entryPoints('resize'), await wiring.entryPoints('sync')]).toEqual([
    ['job images'],
    ['command sync'],
  ]);
});

test('only a request with an unknown address makes an answer incomplete', async () => {
  expect([await wiring.isComplete('list'), await wiring.isComplete('stats')]).toEqual([true, false]);
});

test('requests count for impact and path, and not for cycles', async () => {
  const { items } = await repo.get('impact(symbols: ["total"], depth: 3) { items { symbol { name } possible } }');
  expect(items).toContainEqual({ symbol: { name: 'Page' }, possible: false });
  const path = await repo.get('path(from: "Page", to: "total") { items { to { name } } }');
  expect(path.items.map(({ to }) => to.name)).toEqual(['load', 'list', 'total']);
  expect(await repo.get('cycles { total }')).toEqual({ total: 0 });
});

test('a changed prefix moves the requests with it', async () => {
  const edited = wiringOf(
    await repo.edited({ 'web/http.ts': FILES['web/http.ts'].replace('/api/', 'https://other.example.org/') }),
  );
  expect(await edited.callers('change')).toEqual([]);
});
