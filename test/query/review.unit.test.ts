import { describe, expect, it } from 'vitest';
import { Lines } from '../../src/core/graph/lines.ts';
import { Tokens } from '../../src/query/review/tokens.ts';
import { inMemory } from '../support/in-memory.ts';

const FIELDS = `{
  total files
  items { symbol { fqn } change signature before public users untouchedUsers tests risks }
  routes { change method path requests { file line } }
  dependencies { from to library file line }
  cycles { change members }
  broken { file line }
  meta { complete gaps { code message } }
}`;
const PARAMETERS = Array.from({ length: 30 }, (_, at) => `parameter${at}: number`).join(', ');
const MANIFEST = { name: 'shop', exports: './src/index.ts', dependencies: { express: '5', dayjs: '1' } };

const BEFORE = {
  'package.json': MANIFEST,
  'src/index.ts': `
    export { price, round } from './core/price.ts';
    export { vat } from './core/vat.ts';`,
  'src/core/vat.ts': 'export function vat() { return 20; }',
  'src/core/price.ts': `
    export function price(net: number, rate = 1) { return net * rate; }
    export function round(value: number) { return Math.round(value); }
    export function tidy(a: number, b: string) { return [a, b + 'x']; }
    export function legacy() { return 1; }
    export function hidden() { return 2; }
    export function long(${PARAMETERS}) { return 1; }
    export const LIMIT: number = 1;
    export const NAME = 'a b';
    export enum Size { Small, Large }
    export interface Options { retries: number }`,
  'src/core/stores.ts': `
    export interface Store { save(): number }
    export class Disk implements Store { save() { return 1; } }
    export class Cloud implements Store { save() { return 1; } }
    export function keep(store: Store) { return store.save(); }`,
  'src/core/old-home.ts': `
    export class Mover {
      same() { return 1; }
      edited() { return 1; }
    }`,
  'src/app/cart.ts': `
    import { hidden, legacy, price } from '../core/price.ts';
    export function total() { return price(1); }
    export function old() { return legacy() + hidden(); }`,
  'src/app/bill.ts': `
    import { price } from '../core/price.ts';
    export function bill() { return price(2); }`,
  'src/app/server.ts': `
    import express from 'express';
    export const app = express();
    function listItems() { return 1; }
    function showItem() { return 1; }
    function health() { return 1; }
    function stats() { return 1; }
    app.get('/items', listItems);
    app.get('/items/:id', showItem);
    app.get('/health', health);
    app.get('/stats', stats);`,
  'src/web/client.ts': `
    export const loadItems = () => fetch('/items');
    export const loadAgain = () => fetch('/items');`,
  'test/cart.test.ts': `
    import { total } from '../src/app/cart.ts';
    test('adds up', () => total());`,
  'test/price.test.ts': `
    import { price } from '../src/core/price.ts';
    test('prices', () => price(1));`,
  'test/stores.test.ts': `
    import { keep } from '../src/core/stores.ts';
    test('keeps', () => keep({ save: () => 1 }));`,
  'test/server.test.ts': `
    import request from 'supertest';
    import { app } from '../src/app/server.ts';
    test('is healthy', () => request(app).get('/health'));`,
};

const AFTER = {
  'src/index.ts': `export { price, round } from './core/price.ts';`,
  'src/core/price.ts': `
    import dayjs from 'dayjs';
    import { bill } from '../app/bill.ts';
    export function price(net: number, rate = 2) { return net * rate; }
    export function round(value: number) { return Math.floor(value); }
    export function tidy(
      a: number, // the first
      b: string,
    ) {
      /* both */
      return [a, (b + "x")]
    }
    function hidden() { return 2; }
    export function long(${PARAMETERS}, last: string) { return 1; }
    export const LIMIT: 1 = 1;
    export const NAME = 'a  b';
    export enum Size { Large, Small }
    export interface Options { retries?: number }
    export class Fresh {
      one() { return dayjs(); }
      two() { return bill(); }
    }`,
  'src/core/stores.ts': `
    export interface Store { save(): number }
    export class Disk implements Store { save() { return 2; } }
    export class Cloud implements Store { save() { return 3; } }
    export function keep(store: Store) { return store.save(); }`,
  'src/core/old-home.ts': null,
  'src/core/new-home.ts': `
    export class Mover {
      same() { return 1; }
      edited() { return 2; }
    }`,
  'src/app/bill.ts': `
    import { price } from '../core/price.ts';
    export function bill() { return price(2, 1); }`,
  'src/app/server.ts': `
    import express from 'express';
    export const app = express();
    function listItems() { return 1; }
    function showItem() { return 1; }
    function health() { return 2; }
    function stats() { return 2; }
    app.get('/goods', listItems);
    app.get('/items/:key', showItem);
    app.get('/health', health);
    app.get('/stats', stats);`,
  'src/web/client.ts': `
    // Loads the goods.
    export const loadItems = () => fetch('/goods');
    export const loadAgain = () => fetch('/items', { cache: 'reload' });`,
  'test/price.test.ts': `
    import { price } from '../src/core/price.ts';
    test('prices', () => price(3));`,
};

const project = await inMemory(BEFORE);
const changed = await project.edited(AFTER);
const review = await changed.get(`review ${FIELDS}`);

describe('a review', () => {
  const nameOf = ({ symbol }) => symbol.fqn.replace(/^.*:/, '');
  const item = (name) => review.items.find((each) => nameOf(each) === name);

  it('lists the innermost changes, a new class once, and none of only comments and layout', () => {
    expect(
      Object.fromEntries(
        review.items.map((each) => [nameOf(each), `${each.change}${each.signature ? ' signature' : ''}`]),
      ),
    ).toEqual({
      'Cloud.save': 'changed',
      'Disk.save': 'changed',
      Fresh: 'added',
      LIMIT: 'changed signature',
      Mover: 'moved',
      'Mover.edited': 'changed',
      NAME: 'changed',
      'Options.retries': 'changed signature',
      Size: 'changed',
      bill: 'changed',
      health: 'changed',
      hidden: 'changed signature',
      legacy: 'removed',
      loadAgain: 'changed',
      loadItems: 'changed',
      long: 'changed signature',
      price: 'changed signature',
      prices: 'changed',
      round: 'changed',
      'src/app/server.ts': 'changed',
      'src/index.ts': 'changed',
      stats: 'changed',
      vat: 'changed signature',
    });
  });

  it('puts what breaks first, then the public contract, and tests last', () => {
    expect(review.items.slice(0, 4).map(nameOf)).toEqual(['hidden', 'legacy', 'price', 'vat']);
    expect(nameOf(review.items.at(-1))).toBe('prices');
    expect(item('vat')).toMatchObject({ public: true, risks: ['no longer offered by shop'] });
    expect(review.broken.map(({ file, line }) => `${file}:${line}`)).toEqual(
      [1, 1, 3, 3].map((line) => `src/app/cart.ts:${line}`),
    );
  });

  it('counts users, those that were left as they were, and gives the nearest test first', () => {
    expect(item('price')).toMatchObject({
      before: 'export function price(net: number, rate = 1)',
      public: true,
      users: 3,
      untouchedUsers: 1,
      tests: ['test/price.test.ts', 'test/cart.test.ts'],
      risks: ['public signature changed', '1 user not updated (total)'],
    });
    expect(item('bill').public).toBe(false);
  });

  it('gives each implementation the tests of its interface', () => {
    for (const name of ['Disk.save', 'Cloud.save'])
      expect(item(name)).toMatchObject({ users: 1, tests: ['test/stores.test.ts'] });
  });

  it('does not count a test that only loads the file or starts the application', () => {
    expect(item('health')).toMatchObject({ public: true, tests: ['test/server.test.ts'] });
    for (const name of ['stats', 'round'])
      expect(item(name)).toMatchObject({ tests: [], risks: ['public', 'no test reaches it'] });
  });

  it('lists routes that came and went, with the requests that are left', () => {
    expect(review.routes).toEqual([
      { change: 'removed', method: 'GET', path: '/items', requests: [{ file: 'src/web/client.ts', line: 3 }] },
      { change: 'added', method: 'GET', path: '/goods', requests: [] },
    ]);
  });

  it('lists new dependencies and cycles', () => {
    expect(review.dependencies).toEqual([
      { from: 'src/core', to: 'dayjs', library: true, file: 'src/core/price.ts', line: 1 },
      { from: 'src/core', to: 'src/app', library: false, file: 'src/core/price.ts', line: 2 },
    ]);
    expect(review.cycles).toEqual([{ change: 'new', members: ['src/app/bill.ts', 'src/core/price.ts'] }]);
  });

  it('narrows and pages without changing what it says of a declaration', async () => {
    const narrow = await changed.get(`review(path: "src/core", kind: "Function", limit: 1, offset: 2) ${FIELDS}`);
    expect(narrow).toMatchObject({ items: [item('price')], routes: [] });
    expect((await changed.get(`review(excludeTests: true) ${FIELDS}`)).total).toBe(review.total - 1);
  });

  it('calls nothing untested or complete that a possible use puts in doubt', async () => {
    const named = await project.edited({
      'jobs.yaml': 'first: src/core/price.ts:round\nsecond: src/core/vat.ts:vat\n',
    });
    const { items, meta } = await (
      await named.edited({
        'src/core/price.ts': BEFORE['src/core/price.ts'].replace('Math.round', 'Math.ceil'),
        'src/core/vat.ts': null,
        'src/index.ts': AFTER['src/index.ts'],
      })
    ).get(`review ${FIELDS}`);
    expect(Object.fromEntries(items.map((each) => [nameOf(each), each.risks]))).toMatchObject({
      round: ['public', 'no test is known to reach it'],
      vat: ['1 place may still use it', 'was public'],
    });
    expect(meta.complete).toBe(false);
  });
});

it('lists what holds declarations that changed places, unless their order means nothing', async () => {
  const cases = {
    'fields.ts': ['export class Fields {', 'a = 1;', 'b = this.a;', '}'],
    'keys.ts': ['export const keys = {', 'first() {},', 'second() {},', '};'],
    'constants.ts': ['', 'export const a = 1;', 'export const b = a;', ''],
    'statement.ts': ['', 'export const a = Date.now();', 'console.log(1);', ''],
    'methods.ts': ['export class Methods {', 'a() {}', 'b() {}', '}'],
    'functions.ts': ['', 'export function a() {}', 'export const b = a();', ''],
    'members.ts': ['export interface Members {', 'a: 1;', 'b: 2;', '}'],
  };
  const files = (order) =>
    Object.fromEntries(Object.entries(cases).map(([file, lines]) => [file, order.map((at) => lines[at]).join('\n')]));
  const swapped = await (await inMemory(files([0, 1, 2, 3]))).edited(files([0, 2, 1, 3]));
  const { items } = await swapped.get(`review ${FIELDS}`);
  expect(items.map(({ symbol }) => symbol.fqn).sort()).toEqual([
    'constants.ts',
    'fields.ts:Fields',
    'keys.ts:keys',
    'statement.ts',
  ]);
});

it('the name that a function gives to a key of its parameter is no part of its signature', async () => {
  const repo = await inMemory({
    'a.ts': `export function same({ a, b = 1 }: { a: number; b?: number }) { return a + b; }
      export function other({ a }: any) { return a; }`,
  });
  const edited = await repo.edited({
    'a.ts': `export function same({ a: x, b: y = 1 }: { a: number; b?: number }) { return x + y; }
      export function other({ b: a }: any) { return a; }`,
  });
  const { items } = await edited.get(`review ${FIELDS}`);
  expect(items.map(({ symbol, signature }) => `${symbol.fqn} ${signature}`)).toEqual([
    'a.ts:other true',
    'a.ts:same false',
  ]);
});

describe('code without its layout', () => {
  const codeOf = async (file, text) => (await Tokens.of(file, new Lines(text))).codeOf({ kind: 'File' } as never, []);

  it.each([
    [
      'a.py',
      'def f(a,b):\n  """Old."""\n  return g(a, \'x\')\n',
      'def f(\r\n    a,\r\n    b,\r\n):\r\n    # why\r\n    return g(a, "x")\r\n',
    ],
    [
      'a.go',
      'package a\nfunc f() { g(1, 2) }\n',
      'package a\n\n// f does.\nfunc f() {\n\tg(\n\t\t1,\n\t\t2,\n\t)\n}\n',
    ],
    ['a.tsx', 'const a = <p>one two</p>;', 'const a = (\n  <p>\n    one\n    two\n  </p>\n)'],
    [
      'A.java',
      'class A { int f() { return 1; } }',
      '/** A. */\nclass A {\n  int f() {\n    return 1; // one\n  }\n}\n',
    ],
  ])('is the same for %s, however it is laid out', async (file, one, other) => {
    expect(await codeOf(file, one)).toBe(await codeOf(file, other));
  });

  it.each([
    ['a.py', 'if a:\n  b()\n  c()\n', 'if a:\n  b()\nc()\n'],
    ['a.py', 'a = (1)\n', 'a = (1,)\n'],
    ['a.ts', 'function f() { return 1 }', 'function f() { return\n1 }'],
    ['a.ts', 'const [a] = b', 'const [, a] = b'],
    ['a.ts', 'a = (b + c) * d', 'a = b + c * d'],
    ['a.ts', 'a = b - (c - d)', 'a = b - c - d'],
    ['a.tsx', 'a = <p>http://one</p>', 'a = <p>http://two</p>'],
    ['a.vue', '<template>one</template><script>a()</script>', '<template>two</template><script>a()</script>'],
    ['a.go', 'package a\n//go:embed one\nvar a string\n', 'package a\n//go:embed two\nvar a string\n'],
    ['a.ts', 'for (; i--; ) {}', 'for (i--; ; ) {}'],
    ['a.ts', 'for (; a; ) {}', 'for (;; a) {}'],
    ['a.ts', 'a = (b?.c).d', 'a = b?.c.d'],
    ['a.ts', 'const [] = b', 'const [,] = b'],
    ['a.tsx', 'a = <p>a <b/></p>', 'a = <p>a<b/></p>'],
    ['a.tsx', 'a = <p><i/> <b/></p>', 'a = <p><i/><b/></p>'],
    ['a.py', 'a = d[1,]\n', 'a = d[1]\n'],
    ['a.py', '(x,) = a\n', '(x) = a\n'],
    ['a.py', 'f"{g()}"\nh()\n', 'h()\n'],
    ['A.java', "class A { Object a = 1 + 'a'; }", 'class A { Object a = 1 + "a"; }'],
    ['A.java', 'class A { void f() { for (; g(); ) {} } }', 'class A { void f() { for (g(); ; ) {} } }'],
    ['a.go', "package a\nvar a = 'a'\n", 'package a\nvar a = "a"\n'],
    ['a.go', 'package a\nfunc f() { for g(); ; {} }\n', 'package a\nfunc f() { for ; ; g() {} }\n'],
    ['a.rs', 'fn f() { vec![0; 3]; }', 'fn f() { vec![0 3]; }'],
    ['a.rs', 'fn f() { let (a,) = b; }', 'fn f() { let (a) = b; }'],
    ['a.php', "<?php f('$a');", '<?php f("$a");'],
    ['a.lua', 'a = { 1, }', 'a = { 1 }'],
    ['a.rs', 'fn f() { g() }', 'fn f() { g(); }'],
  ])('differs for %s: %s', async (file, one, other) => {
    expect(await codeOf(file, one)).not.toBe(await codeOf(file, other));
  });
});
