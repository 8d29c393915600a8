import { beforeAll, describe, expect, test } from 'vitest';
import { flow } from '../../src/query/flow/flow.ts';
import { inMemory } from '../support/in-memory.ts';
import { seeded } from '../support/random.ts';
import { viewOfSource } from '../support/view.ts';

const FILES = {
  'basic.ts': `
    export const LIMIT = 3;
    export function wait(ms = 5) { return ms }
    export function retry(times: number, slow: boolean) {
      const pause = slow ? times : LIMIT;
      return wait(pause);
    }
    export function main(raw: string) { const done = retry(parseInt(raw, 10), true); console.log(done) }`,
  'same.ts': `
    function same<T>(value: T) { return value }
    function twice<T>(inner: T) { return same(inner) }
    export function pair(left: string, right: string) {
      const first = twice(left);
      const second = twice(right);
      return [first, second];
    }`,
  'options.tsx': `
    interface Options { host: string; port: number; tls?: { cert: string } }
    function connect({ port, tls }: Options) { const file = tls?.cert; return [port, file] }
    export function start(host: string, chosen: number, pem: string, base: Options) {
      connect({ host, /* a, b */ port: chosen, tls: { cert: pem } });
      connect({ ...base, host: 'a, port: b' });
    }
    function Badge(props: { label: string; size: number }) { const shown = props.label; return shown }
    export const page = (title: string, big: number) => <Badge size={big} label={title} />;`,
  'store.ts': `
    interface Store { save(key: string): string }
    class Disk implements Store {
      private last = '';
      constructor(readonly folder: string) {}
      save(key: string) { this.last = key; return this.folder }
      get latest() { return this.last }
    }
    class Slow extends Disk { save(name: string) { return super.save('fixed') } }
    export function keep(store: Store, id: string) { const where = store.save(id); return where }
    export function peek() { const seen = new Disk('/tmp').latest; return seen }`,
  'ends.ts': `
    export function loose(thing: any) { const got = thing.fetch(); return got }
    export function handler(event: string) { return event }
    export const all = ['a'].map(handler);
    export function gather(first: string, ...rest: string[]) { return rest }
    export function spread(many: string[]) { gather('a', 'b', 'c'); gather('d', ...many) }
    export function upper(names: string[]) { const out: string[] = []; names.forEach((each) => out.push(each)); return out }
    function run(make: () => number) { return make() }
    export function lazy(seed: number) { const made = run(() => seed); return made }
    interface Link { next: Link }
    export function last(link: Link): Link { let at = link; while (at) at = at.next; return last(at) }`,
};

let view: Awaited<ReturnType<typeof viewOfSource>>;
beforeAll(async () => {
  view = await viewOfSource(FILES);
});

const ask = (symbol, direction, more = {}, of = view) =>
  flow(of, { symbol, direction, depth: 3, limit: 1000, offset: 0, ...more });

async function tree(symbol, direction, more = {}) {
  const { items, end } = await ask(symbol, direction, more);
  const levels = new Map();
  const lines = items.map(({ number, parent, step, expression, depth, dynamic, end }) => {
    levels.set(number, (levels.get(parent) ?? -1) + 1);
    return `${'  '.repeat(levels.get(number))}${depth} ${step}${dynamic ? '?' : ''} ${expression}${end ? ` [${end}]` : ''}`;
  });
  return `\n${[...lines, ...(end ? [`[${end}]`] : [])].join('\n')}\n`;
}

describe('up', () => {
  test('through defaults, arguments, operators, constants and a library', async () => {
    expect(await tree('wait.ms', 'UP')).toMatchInlineSnapshot(`
      "
      0 assignment 5 [literal]
      1 argument pause
        1 assignment slow ? times : LIMIT
          1 operand times: number
            2 argument parseInt(raw, 10) [external]
              2 operand raw: string [no_callers]
              2 operand 10 [literal]
          1 operand export const LIMIT = 3;
            1 assignment 3 [literal]
      "
    `);
  });
  test('a value leaves a function by the call that it came in by', async () => {
    expect(await tree('pair.first', 'UP')).toMatchInlineSnapshot(`
      "
      0 assignment twice(left)
        1 call function twice<T>(inner: T)
          1 return same(inner)
            2 call function same<T>(value: T)
              2 return value: T
                2 argument inner
                  2 argument left [no_callers]
      "
    `);
  });
  test('a property comes from its own key, or from a spread', async () => {
    expect(await tree('connect.port', 'UP')).toMatchInlineSnapshot(`
      "
      0 assignment port
        0 property { port, tls }: Options
          1 argument { host, /* a, b */ port: chosen, tls: { cert: pem } }
            1 property port: chosen
              1 part chosen: number [no_callers]
          1 argument { ...base, host: 'a, port: b' }
            1 property ...base
              1 part base: Options [no_callers]
      "
    `);
    expect(await tree('connect.file', 'UP')).toMatchInlineSnapshot(`
      "
      0 assignment tls?.cert
        0 property tls
          0 assignment tls
            0 property { port, tls }: Options
              1 argument { host, /* a, b */ port: chosen, tls: { cert: pem } }
                1 property tls: { cert: pem }
                  1 property cert: pem
                    1 part pem: string [no_callers]
              1 argument { ...base, host: 'a, port: b' }
                1 property ...base
                  1 part base: Options [no_callers]
      "
    `);
    expect(await tree('Badge.shown', 'UP')).toMatchInlineSnapshot(`
      "
      0 assignment props.label
        0 property props: { label: string; size: number }
          1 argument size={big} label={title}
            1 property label={title}
              1 part title: string [no_callers]
      "
    `);
    expect(await tree('Options.port', 'UP')).toContain('port: chosen');
  });
  test('through accessors, fields and dispatch, which super is not', async () => {
    expect(await tree('peek.seen', 'UP')).toMatchInlineSnapshot(`
      "
      0 assignment new Disk('/tmp').latest
        1 call get latest()
          1 return this.last
            1 property private last = '';
              1 assignment '' [literal]
              1 assignment this.last = key
                2 argument 'fixed' [literal]
                2 argument? id [no_callers]
      "
    `);
    expect(await tree('Slow.save.name', 'UP')).not.toContain('fixed');
    expect(await tree('keep.where', 'UP')).toMatchInlineSnapshot(`
      "
      0 assignment store.save(id)
        1 call? save(key: string)
          1 return? this.folder
            1 property? readonly folder: string
              1 assignment? readonly folder: string
                2 argument? '/tmp' [literal]
        1 call? save(name: string)
          1 return? super.save('fixed')
            2 call? save(key: string)
              2 return? this.folder
                2 property? readonly folder: string
                  2 assignment? readonly folder: string [repeated]
      "
    `);
  });
  test('through rest parameters and closures', async () => {
    expect(await tree('gather.rest', 'UP')).toMatchInlineSnapshot(`
      "
      1 argument 'b' [literal]
      1 argument 'c' [literal]
      1 argument ...many [no_callers]
      "
    `);
    expect(await tree('upper.each', 'UP')).toMatchInlineSnapshot(`
      "
      0 callback names: string[] [no_callers]
      [callback]
      "
    `);
    expect(await tree('lazy.made', 'UP')).toMatchInlineSnapshot(`
      "
      0 assignment run(() => seed)
        1 call function run(make: () => number)
          1 return make()
            1 call make: () => number
              1 argument () => seed
                1 return seed: number [no_callers]
      "
    `);
  });
});

describe('down', () => {
  test('through calls and returns to a library', async () => {
    expect(await tree('LIMIT', 'DOWN')).toMatchInlineSnapshot(`
      "
      0 assignment LIMIT
        0 operand slow ? times : LIMIT
          0 assignment pause = slow ? times : LIMIT
            1 parameter ms = 5
              1 return export function wait(ms = 5)
                1 call wait(pause)
                  1 return export function retry(times: number, slow: boolean)
                    2 call retry(parseInt(raw, 10), true)
                      2 assignment done = retry(parseInt(raw, 10), true)
                        2 argument console.log(done) [external]
      "
    `);
  });
  test('only to the result of its own call', async () => {
    expect(await tree('pair.left', 'DOWN')).toMatchInlineSnapshot(`
      "
      1 parameter inner: T
        2 parameter value: T
          2 return function same<T>(value: T)
            2 call same(inner)
              2 return function twice<T>(inner: T)
                2 call twice(left)
                  2 assignment first = twice(left)
                    2 part [first, second]
                      2 return export function pair(left: string, right: string) [no_callers]
      "
    `);
  });
  test('into an object, and out by the same key alone', async () => {
    expect(await tree('start.pem', 'DOWN')).toMatchInlineSnapshot(`
      "
      0 part { host, /* a, b */ port: chosen, tls: { cert: pem } }
        1 parameter { port, tls }: Options
          1 property tls
            1 assignment tls
              1 property tls?.cert
                1 assignment file = tls?.cert
                  1 part [port, file]
                    1 return function connect({ port, tls }: Options)
                      1 call connect({ host, /* a, b */ port: chosen, tls: { cert: pem } }) [no_further]
      "
    `);
  });
  test('through dispatch into a field', async () => {
    expect(await tree('keep.id', 'DOWN')).toMatchInlineSnapshot(`
      "
      1 parameter? key: string
        1 property? this.last = key
          1 property? this.last
            1 return? get latest()
              2 call? new Disk('/tmp').latest
                2 assignment? seen = new Disk('/tmp').latest
                  2 return? export function peek() [no_callers]
      1 parameter? name: string [no_further]
      "
    `);
  });
  test('into a callback and a collection', async () => {
    expect(await tree('upper.names', 'DOWN')).toMatchInlineSnapshot(`
      "
      0 callback each
        0 part out.push(each)
          0 return export function upper(names: string[]) [no_callers]
      0 operand names.forEach((each) => out.push(each)) [external]
      "
    `);
  });
});

describe('both ways', () => {
  let graph: typeof view;
  beforeAll(async () => {
    graph = await viewOfSource({
      'a.tsx': `
        export function list(a: number, b: number) { const xs: number[] = []; xs.push(a); xs[1] = b; const item = xs[0]; return item }
        export function keyed(c: number, d: number) { const o = { k: 1, j: 2 }; o.k = c; o.j = d; const got = o.k; return got }
        export class Queue { private items: string[] = []; add(e: string) { this.items.push(e) } take() { const first = this.items[0]; return first } }
        interface Repo { find(id: string): string }
        class Mem { find(id: string) { return id } }
        export class MemRepo extends Mem implements Repo {}
        export function get(repo: Repo, f: string) { const found = repo.find(f); return found }
        function Button(props: { label: string; children: string }) { const inner = props.children; return inner }
        export const page = (g: string, h: string) => <Button label={h}>{g}</Button>;
        function serve(options: { re: RegExp; port: number; host: number }) { const port = options.port; return port }
        export const start = (i: number, j: number) => serve({ re: /[)]\\(/, port: i, host: j });
        function tag(parts: TemplateStringsArray, value: number) { const filled = value; return filled }
        export const tagged = (k: number) => tag\`a\${k}\`;`,
    });
  });
  test.each([
    ['item', ['a', 'b'], []],
    ['got', ['c'], ['d']],
    ['first', ['e'], []],
    ['found', ['f'], []],
    ['inner', ['g'], ['h']],
    ['serve.port', ['i'], ['j']],
    ['filled', ['k'], []],
  ])('%s comes from %j and not from %j', async (local, sources, others) => {
    const names = async (symbol, direction) =>
      (await ask(symbol, direction, { kind: 'Value' }, graph)).items.map(({ symbol }) => symbol.name);
    const up = await names(local, 'UP');
    for (const name of [...sources, ...others]) {
      const down = await names(name, 'DOWN');
      const isSource = sources.includes(name);
      expect([up.includes(name), down.includes(local.split('.').at(-1))], name).toEqual([isSource, isSource]);
    }
  });
});

describe('where tracking ends', () => {
  test('a call on `any` is marked, and makes the answer incomplete', async () => {
    const { items, meta } = await ask('loose.got', 'UP');
    expect(items[0]).toMatchObject({ expression: 'thing.fetch()', end: 'unresolved' });
    expect(meta).toMatchObject({ complete: false, gaps: [{ code: 'unresolved_reference' }] });
  });
  test('a function that is only passed on has callers that are not known', async () => {
    expect(await ask('handler.event', 'UP')).toMatchObject({ total: 0, end: 'passed_as_value' });
  });
  test('an exception is marked, and what a generator yields is followed', async () => {
    const repo = await inMemory({
      'a.ts': `
        export function fail(reason: string) { throw reason }
        export function rescue() { try { fail('') } catch (error) { const got = error; return got } }
        export function* count() { yield 7 }`,
    });
    const flowOf = async (args) => (await repo.get(`flow(${args}) { items { expression end } }`)).items;
    expect(await flowOf('symbol: "fail.reason", direction: DOWN')).toContainEqual(
      expect.objectContaining({ end: 'exception' }),
    );
    expect(await flowOf('symbol: "rescue.got"')).toContainEqual(expect.objectContaining({ end: 'exception' }));
    expect(await flowOf('symbol: "count"')).toEqual([{ expression: '7', end: 'literal' }]);
  });
  test('the depth counts calls', async () => {
    expect(await ask('wait.ms', 'UP', { depth: 0 })).toMatchObject({ total: 1, end: 'depth' });
    const { items } = await ask('wait.ms', 'UP', { depth: 1 });
    expect(items.filter(({ end }) => end === 'depth').map(({ expression }) => expression)).toEqual(['times: number']);
  });
  test('a limit drops the farthest entries', async () => {
    expect((await ask('gather.rest', 'UP', { limit: 3 })).items.map(({ parent }) => parent)).toEqual([
      null,
      null,
      null,
    ]);
  });
  test.each(['UP', 'DOWN'])('loops and recursion end, %s', async (direction) => {
    const { total, meta } = await ask('last.at', direction, { depth: 100 });
    expect([total > 2, meta.complete]).toEqual([true, true]);
  });
  test('a class holds no value', async () => {
    await expect(ask('Disk', 'UP')).rejects.toMatchObject({ code: 'BAD_INPUT' });
  });
  test('a flow that forks without end is cut, and says so', async () => {
    const forks = Array.from(
      { length: 20 },
      (_, at) => `function f${at}(x: number): number { return f${at + 1}(x) + f${at + 1}(x) }`,
    );
    const forking = await viewOfSource({ 'a.ts': `${forks.join('\n')}\nfunction f20(x: number) { return x }` });
    const { total, meta } = await ask('f0', 'UP', { depth: 100 }, forking);
    expect(total).toBe(3000);
    expect(meta).toMatchObject({ complete: false, gaps: [{ code: 'flow_cut' }] });
  });
});

test.each([
  ['f.secret', 'DOWN', "const kept = new Map().set('a', secret)", 'kept', true],
  ['f.list', 'DOWN', 'const first = list.splice(0, 1)', 'first', true],
  ['g.port', 'UP', "g({ host: secret, port: 'secret' + list.length })", 'secret', false],
  ['g.port', 'UP', 'g({ host: 1, port: new Map<string, number>([[secret, 1]]) })', 'secret', true],
])('%s %s in `%s` reaches %s: %s', async (symbol, direction, code, name, reaches) => {
  const program = await viewOfSource({
    'a.ts': `
      function g(options: { host: unknown; port: unknown }) { const port = options.port; return port }
      export function f(secret: string, list: string[]) { ${code} }`,
  });
  const { items } = await ask(symbol, direction, {}, program);
  expect(items.some((entry) => entry.symbol.name === name)).toBe(reaches);
});

test('an assignment to a method passes nothing to its parameters', async () => {
  const program = await viewOfSource({
    'a.ts': `
      class Box { lift(by: number) { return by } }
      export function patch(box: Box, other: Box) { box.lift = other.lift; box.lift(2) }`,
  });
  const { items } = await ask('Box.lift.by', 'UP', {}, program);
  expect(items.map(({ expression }) => expression)).toEqual(['2']);
});

test('both directions agree with running the code', async () => {
  const { below } = seeded(7);
  const COUNT = 12;
  const expression = (at, depth) => {
    const inner = () => expression(at, depth - 1);
    const forms = [
      () => `f${at + 1 + below(COUNT - at - 1)}(${inner()}, ${inner()})`,
      () => `({ x: ${inner()}, y: ${inner()} }).${'xy'[below(2)]}`,
    ];
    return depth === 0 || at === COUNT - 1 ? 'ab'[below(2)] : forms[below(3) === 0 ? 1 : 0]();
  };
  const bodies = Array.from(
    { length: COUNT },
    (_, at) => `function f${at}(a, b) { const r${at} = ${expression(at, 1)}; return r${at} }`,
  );
  const program = await viewOfSource({
    'a.ts': bodies.join('\n').replaceAll('(a, b) {', '(a: string, b: string): string {'),
  });
  for (let at = 0; at < COUNT; at++) {
    const returned = new Function(`${bodies.join('\n')}; return f${at}('a', 'b')`)();
    const fqns = async (symbol, direction) =>
      (await ask(symbol, direction, { depth: 100, limit: 5000 }, program)).items.map(({ symbol }) => symbol.fqn);
    const sources = await fqns(`r${at}`, 'UP');
    for (const parameter of 'ab') {
      const reaches = (await fqns(`f${at}.${parameter}`, 'DOWN')).some((fqn) => fqn.startsWith(`a.ts:f${at}.r${at}@`));
      expect([reaches, sources.includes(`a.ts:f${at}.${parameter}`)], `f${at}.${parameter}`).toEqual([
        parameter === returned,
        parameter === returned,
      ]);
    }
  }
});
