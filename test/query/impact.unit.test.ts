import { beforeAll, expect, test } from 'vitest';
import { impactOfSymbols } from '../../src/query/impact/impact.ts';
import { inMemory } from '../support/in-memory.ts';
import { seeded } from '../support/random.ts';
import { chains, short, viewOfSource } from '../support/view.ts';

const FILES = {
  'store.ts': `
    export interface Store { save(key: string): void }
    export class Disk implements Store { save(key: string) { write(key) } idle() {} }
    export class Slow extends Disk { save(key: string) { super.save(key) } }
    export class Loud extends Disk { save(key: string) { super.save(key) } }
    export function write(text: string) { return text }`,
  'index.ts': "export { write as put } from './store';\nexport * from './checkout';",
  'checkout.ts': `
    import type { Store } from './store';
    export function pay(store: Store) { store.save('a') }
    export function refund(store: Store) { pay(store) }`,
  'log.ts': "import { put } from './index';\nexport const log = () => put('a');",
  'options.ts': `
    export interface Retry { attempts: number; pause?: number }
    export type Options = { retry: Retry };
    export function request(options: Options) { return options.retry.attempts }`,
  'client.ts': `
    import { request } from './options';
    export function get() { return request({ retry: { attempts: 2 } }) }
    export function unrelated() { return { attempts: 1 } }`,
  'hooks.ts': `
    export function tag() { return 'a' }
    const route = (_: unknown, __: unknown) => {};
    export class Page { @route show() { return tag() } plain() { return tag() } }
    export function make() { return { run() { return tag() } } }`,
  'boot.ts': "import { tag } from './hooks';\nconsole.log(tag());",
  'test/pay.test.ts': "import { refund } from '../index';\n[0].forEach(() => refund({ save() {} }));",
  'test/boot.ts': "import './support';",
  'test/support.ts': "import '../boot';",
  'test/types.test.ts': "import type {} from '../boot';",
};

let view: Awaited<ReturnType<typeof viewOfSource>>;
beforeAll(async () => {
  view = await viewOfSource(FILES);
});
const ask = (symbols, depth = 3, more = {}, of = view) =>
  impactOfSymbols(of, { symbols: [symbols].flat(), depth, limit: 1000, offset: 0, ...more });

test('a function reaches its callers through re-exports, and callers of an interface through dispatch', async () => {
  const answer = await ask('write', 2);
  expect(chains(answer)).toMatchInlineSnapshot(`
    [
      "1 index.ts -imports-> write",
      "1 log -calls-> write",
      "1 Disk.save -calls-> write",
      "2 Slow.save -calls-> Disk.save -calls-> write",
      "2 Loud.save -calls-> Disk.save -calls-> write",
      "2 pay -calls-> Store.save -dispatch-> Disk.save -calls-> write (dynamic)",
    ]
  `);
  expect(answer.items.find(({ symbol }) => symbol.name === 'log')?.path[0].sites).toEqual([
    { file: 'log.ts', line: 2, column: 26, role: 'call' },
  ]);
  expect(await answer.tests()).toEqual([
    {
      file: 'test/pay.test.ts',
      depth: 4,
      dynamic: true,
      possible: false,
      reason: 'reaches',
      via: 'checkout.ts:refund',
      cases: [],
    },
  ]);
});

test('a call written with super is not dispatched to a sibling', async () => {
  const sure = (await ask('Slow.save', 1)).items.filter(({ structural }) => !structural);
  expect(chains({ items: sure })).toEqual(['1 pay -calls-> Store.save -dispatch-> Slow.save (dynamic)']);
});

test('an interface reaches what implements, overrides and names it', async () => {
  expect(chains(await ask('Store', 1))).toMatchInlineSnapshot(`
    [
      "1 pay -calls-> Store.save",
      "1 refund -uses-> Store",
      "1 Disk -implements-> Store",
      "1 Disk.save -overrides-> Store.save",
      "1 save -overrides-> Store.save (test)",
      "1 Slow -shape-> Store (structural)",
      "1 Loud -shape-> Store (structural)",
      "1 test/pay.test.ts -shape-> Store (structural) (test)",
    ]
  `);
});

test('a member reaches the object literals that spell it, and no others', async () => {
  expect(chains(await ask('Retry.attempts', 1))).toEqual([
    '1 get -uses-> Retry.attempts',
    '1 request -uses-> Retry.attempts',
  ]);
  expect((await ask('Retry.pause')).total).toBe(0);
});

test('a type reaches what has a value of it or of an heir, and a real chain is preferred to that guess', async () => {
  const inferred = await viewOfSource({
    'types.ts': 'export interface Step { (n: number): number }\nexport interface Twice extends Step {}',
    'far.ts': "import { four } from './use';\nexport const eight = (): number => four() * 2;",
    'make.ts': "import type { Twice } from './types';\nexport const twice = (): Twice => (n) => n * 2;",
    'use.ts': "import { twice } from './make';\nexport const four = () => twice()(2);",
  });
  expect(chains(await ask('Step', 1, {}, inferred))).toEqual([
    '1 Twice -extends-> Step',
    '1 eight -shape-> Step (structural)',
    '1 twice -shape-> Step (structural)',
    '1 four -shape-> Step (structural)',
  ]);
  expect(chains(await ask('Step', 3, {}, inferred)).at(-1)).toBe('3 four -calls-> twice -uses-> Twice -extends-> Step');
});

test('what nothing names passes a change to its holder only if it can run all the same', async () => {
  const answer = await ask('tag', 2);
  expect(chains(answer)).toMatchInlineSnapshot(`
    [
      "1 boot.ts -calls-> tag",
      "1 Page.show -calls-> tag",
      "1 Page.plain -calls-> tag",
      "1 make.run -calls-> tag",
      "2 test/support.ts -imports-> boot.ts -calls-> tag (test)",
      "2 Page -contains-> Page.show -calls-> tag (dynamic)",
      "2 make -contains-> make.run -calls-> tag (dynamic)",
    ]
  `);
  expect(await answer.tests()).toEqual([
    {
      file: 'test/boot.ts',
      depth: 3,
      dynamic: false,
      possible: false,
      reason: 'starts',
      via: 'test/support.ts',
      cases: [],
    },
  ]);
  const idle = await ask('Disk.idle');
  expect([idle.total, (await idle.meta()).complete]).toEqual([0, true]);
});

test.each([
  ['a field', 'export class S { private x = seed(); go() {} }', 'new S().go()'],
  ['a constant', 'const unused = { a: seed() };\nexport class S {}', 'new S()'],
  [
    'a method that the runtime calls too',
    'export class S { toString() { return seed() } }\nexport const f = (s: S) => s.toString();',
    "'' + new S()",
  ],
])('a change reaches a test through %s', async (_, code, use) => {
  const graph = await viewOfSource({
    'a.ts': `function seed() { return '' }\n${code}`,
    'a.test.ts': `import { S } from './a';\nconsole.log(${use});`,
    'SpeedTest.ts': `import { S } from './a';\nconsole.log(${use});`,
  });
  expect((await (await ask('seed', 1, {}, graph)).tests()).map(({ file }) => file)).toEqual(['a.test.ts']);
});

test('a constructor reaches what takes its class as a value', async () => {
  const graph = await viewOfSource({
    'a.ts':
      'class A { constructor() {} }\nconst direct = () => new A();\nfunction aliased() { const B = [A][0]; return B }',
  });
  expect(chains(await ask('A.constructor', 1, {}, graph))).toEqual([
    '1 direct -calls-> A.constructor',
    '1 aliased -uses-> A -contains-> A.constructor (dynamic)',
  ]);
});

test('a parameter stands for its function, and targets are not their own impact', async () => {
  const { targets, items } = await ask(['pay.store', 'refund'], 1);
  expect(targets.map(({ symbol }) => short(symbol))).toEqual(['pay', 'refund']);
  expect(chains({ items })).toEqual(['1 test/pay.test.ts -calls-> refund (test)']);
});

test('a path keeps the entries that lie there, counts the rest, and keeps all tests', async () => {
  const answer = await ask('write', 3, { path: 'checkout.ts' });
  expect([answer.items.map(({ symbol }) => short(symbol)), answer.filteredOut]).toEqual([['pay', 'refund'], 5]);
  expect(await answer.tests()).toHaveLength(1);
});

test('a call that cannot be resolved makes the answer incomplete', async () => {
  const loose = await viewOfSource({ 'a.ts': 'class A { save() {} }\nexport const f = (x: any) => x.save();' });
  const answer = await ask('A.save', 3, {}, loose);
  expect(chains(answer)).toEqual(['1 f -may_use-> A.save (possible)']);
  expect((await answer.meta()).complete).toBe(false);
});

test.each([
  [{ symbols: [] }, 'BAD_INPUT'],
  [{ diff: 'HEAD' }, 'BAD_INPUT'],
  [{ depth: 0 }, 'BAD_INPUT'],
  [{ symbols: Array(201).fill('pay') }, 'BAD_INPUT'],
  [{ symbols: ['pay', 'nothing'] }, 'NOT_FOUND'],
  [{ symbols: ['save'] }, 'AMBIGUOUS'],
])('%j is refused', async (more, code) => {
  await expect(ask('pay', 3, more)).rejects.toMatchObject({ code });
});

test('each caller comes once, by a shortest chain of real calls', async () => {
  const { below } = seeded(11);
  const callees = Array.from({ length: 40 }, () => [0, 1].map(() => below(40)));
  const code = callees.map(
    (some, at) => `export function f${at}(): void { ${some.map((to) => `f${to}();`).join(' ')} }`,
  );
  const graph = await viewOfSource({ 'a.ts': code.join('\n') });
  for (const target of callees.keys()) {
    const distances = new Map([[target, 0]]);
    for (const [reached, distance] of distances)
      for (const [at, some] of callees.entries())
        if (some.includes(reached) && !distances.has(at)) distances.set(at, distance + 1);
    const { items } = await ask(`f${target}`, 100, {}, graph);
    const numberOf = ({ name }) => Number(name.slice(1));
    expect(items.map(({ symbol, depth }) => [numberOf(symbol), depth]).sort()).toEqual([...distances].slice(1).sort());
    for (const { symbol, depth, path } of items) {
      expect([symbol, ...path.map(({ to }) => to)].map(numberOf)).toEqual([
        ...path.map(({ from }) => numberOf(from)),
        target,
      ]);
      expect(path.filter(({ from, to }) => callees[numberOf(from)].includes(numberOf(to)))).toHaveLength(depth);
    }
  }
});

test('a member reaches the code that passes its type off as another, or another as its type', async () => {
  const repo = await inMemory({
    'types.ts': `
      export interface Settings { theme: string; saved: boolean }
      export interface Themed { theme: string }
      export function store(initial: Omit<Settings, 'saved'>) {}
      export function paint(themed: Themed) {}
      export function keep(settings: Settings) {}
      export declare function loaded(): Settings;
      export declare function fetched(): { theme: string };`,
    'into.ts': "import { fetched, store } from './types';\nexport function start() { store(fetched()) }",
    'from.ts': "import { loaded, paint } from './types';\nexport function show() { paint(loaded()) }",
    'same.ts': "import { keep, loaded } from './types';\nexport function save() { keep(loaded()) }",
  });
  const { items } = await repo.get('impact(symbols: ["Settings.theme"], depth: 1) { items { symbol { name } } }');
  expect(items.map(({ symbol }) => symbol.name).sort()).toEqual(['show', 'start']);
});

test('a member reaches an object with its key that a generic function may take for its type', async () => {
  const repo = await inMemory({
    'types.ts': 'export interface Mail { from: string }\nexport function add<T>(all: T[], one: T) {}',
    'send.ts': `import { add, type Mail } from './types';
      const draft = { from: 'a' };
      const range = { from: 1 };
      export function send() { add([] as Mail[], draft) }
      export const first = () => range;`,
  });
  const { items } = await repo.get('impact(symbols: ["Mail.from"], depth: 1) { items { symbol { name } } }');
  expect(items.map(({ symbol }) => symbol.name)).toEqual(['draft']);
});
