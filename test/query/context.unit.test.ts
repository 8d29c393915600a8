import { beforeAll, describe, expect, test, vi } from 'vitest';
import { contextJson } from '../../conformance/context/json.js';
import { contextLines } from '../../src/clients/cli/context.ts';
import { context } from '../../src/query/context/context.ts';
import type { View } from '../../src/query/view.ts';
import { askContext } from '../support/answers.ts';
import { mapIndex } from '../support/extract.ts';
import { dedent } from '../support/repository.ts';
import { viewOf, viewOfSource } from '../support/view.ts';

const SHOP = {
  'store.ts': `
    export interface Store {
      save(key: string, order: Order): void;
    }
    export class Order {
      constructor(readonly id: string, public total: number) {}
      static parse(text: string): Order {
        return new Order(text, 0);
      }
    }
    export class Disk implements Store {
      save(key: string, order: Order) {
        log(key);
      }
    }
    export function log(text: string) {
      return text.trim();
    }
    export const LIMIT = 3;
    export enum State { Open, Paid }`,
  'checkout.ts': `
    import { LIMIT, log, Order, State, type Store } from './store';
    export class Checkout {
      constructor(private readonly store: Store) {}
      pay(id: string) {
        const order = Order.parse(id);
        this.store.save(order.id, order);
        log(label(order));
        [id].slice(0, LIMIT).forEach(log);
        return State.Paid;
      }
    }
    export function label(order: Order) {
      return order.id + order.id;
    }`,
  'main.ts': `
    import { Checkout } from './checkout';
    import { Disk } from './store';
    export function main(checkout: Checkout) {
      checkout.pay('a');
      checkout.pay('b');
    }
    main(new Checkout(new Disk()));`,
};

let shop: View;
beforeAll(async () => {
  shop = await viewOfSource(SHOP);
});

describe('a method', () => {
  test('has its definition, each call of it, and its own calls in source order', async () => {
    await check(
      shop,
      'Checkout.pay',
      {},
      `
      Method checkout.ts:Checkout.pay  checkout.ts:4
        pay(id: string)
      Used by (2)
        main: checkout.pay(id: 'a')  main.ts:4
        main: checkout.pay(id: 'b')  main.ts:5
      Uses (7)
        order = Order.parse(text: id)  checkout.ts:5
        this.store.save(key: order.id, order) → Store.save  checkout.ts:6
        log(text: label(order))  checkout.ts:7
          from label(order)  checkout.ts:7
        LIMIT [constant access]  checkout.ts:8
        (array).slice().forEach(log) → Array.forEach  checkout.ts:8
        log [reference]  checkout.ts:8
        State.Paid [constant access]  checkout.ts:9`,
    );
  });

  test('says where the receiver and each argument come from', async () => {
    const { uses, target } = await ask(shop, 'Checkout.pay');
    expect(target).toMatchObject({ kind: 'Method', name: 'pay', line: 4, signature: 'pay(id: string)' });
    expect(uses[1].member_ref).toEqual({
      target_name: 'save()',
      target_fqn: 'store.ts:Store.save',
      target_kind: 'Method',
      file: 'checkout.ts',
      line: 6,
      reference_type: 'method_call',
      access_chain: 'this.store',
      access_chain_symbol: 'checkout.ts:Checkout.store',
      on_kind: 'property',
    });
    expect(uses[1].arguments).toMatchObject([
      {
        param_name: 'key',
        value_source: 'result',
        source_chain: [{ fqn: 'store.ts:Order.id', on_kind: 'local', on_line: 5 }],
      },
      {
        param_name: 'order',
        value_source: 'local',
        value_type: 'Order',
        value_ref_symbol: 'checkout.ts:Checkout.pay.order@5',
      },
    ]);
  });

  test('lists the operands of an operator, and not the operator', async () => {
    const view = await viewOfSource({
      'a.ts': 'declare function f(): number\nexport const g = () => (f() || f()) ?? (f() ? 1 : 2)',
    });
    expect((await ask(view, 'g')).uses.map(({ fqn }) => fqn)).toEqual(['a.ts:f', 'a.ts:f', 'a.ts:f']);
  });

  test('is reached through its interface only with impl', async () => {
    expect((await ask(shop, 'Disk.save')).usedBy).toEqual([]);
    expect((await ask(shop, 'Disk.save', { impl: true })).usedBy).toMatchObject([
      { fqn: 'checkout.ts:Checkout.pay', line: 6, via_interface: true, via: 'store.ts:Store.save' },
    ]);
    const disk = { fqn: 'store.ts:Disk.save', children: [{ fqn: 'store.ts:log' }] };
    expect((await ask(shop, 'Store.save', { impl: true })).uses).toMatchObject([disk]);
    expect((await ask(shop, 'Checkout.pay', { impl: true, depth: 2 })).uses[1].implementations).toMatchObject([disk]);
  });
});

describe('a type', () => {
  test('lists calls, property accesses and signatures', async () => {
    await check(
      shop,
      'Order',
      {},
      `
      Class store.ts:Order  store.ts:4
        export class Order
          readonly id: string
          public total: number
          static parse(text: string): Order
      Used by (5)
        Checkout.pay: parse(text: id)  checkout.ts:5
        Order.id [accessed 3× by 2]
        label [parameter type]  checkout.ts:12
        Store [parameter type]  store.ts:1
        Disk [parameter type]  store.ts:10
      Uses nothing`,
    );
  });

  test('lists implementors, and the calls through the properties that hold it', async () => {
    await check(
      shop,
      'Store',
      { depth: 2 },
      `
      Interface store.ts:Store  store.ts:1
        export interface Store
          save(key: string, order: Order): void
      Used by (2)
        Disk [implements]  store.ts:10
          Disk.save [override]  store.ts:11
        Checkout.store [property type]  checkout.ts:3
          Store.save: this.store.save(key: order.id, order)  checkout.ts:6
      Uses (1)
        Order [parameter type]  store.ts:2`,
    );
  });

  test('shows imports with withImports, and no members with direct', async () => {
    const types = async (options) => (await ask(shop, 'Checkout', options)).usedBy.map(({ refType }) => refType);
    expect(await types({})).toEqual(['instantiation', 'method_call', 'method_call', 'parameter_type']);
    expect(await types({ direct: true, withImports: true })).toEqual(['instantiation', 'parameter_type', 'import']);
  });

  test('answers for its constructor', async () => {
    expect((await ask(shop, 'Checkout.constructor')).usedBy[0]).toMatchObject({
      fqn: 'main.ts',
      line: 7,
      refType: 'instantiation',
      args: { 'Checkout.store': 'new Disk()' },
    });
  });

  test('keeps the arguments of an inherited constructor, and spells super', async () => {
    const view = await viewOfSource({
      'a.ts': `
        class Base { constructor(size: number) {} grow() {} }
        class Box extends Base { grow() { super.grow() } }
        export function pack() { return new Box(2) }`,
    });
    expect((await ask(view, 'Box')).usedBy).toMatchObject([
      { fqn: 'a.ts:pack', args: { 'Base.constructor.size': '2' } },
    ]);
    expect((await ask(view, 'Box.grow')).uses).toMatchObject([{ member_ref: { access_chain: 'super' } }]);
  });
});

describe('a value', () => {
  test('is followed into the callee, and on through the variable that keeps the result', async () => {
    const { target, usedBy, uses } = await ask(shop, 'Checkout.pay.id', { depth: 2 });
    expect(target.kind).toBe('Value');
    expect(usedBy[0].fqn).toBe('store.ts:Order.parse');
    expect(usedBy[0].children).toMatchObject([
      { fqn: 'store.ts:Order.constructor', crossed_from: 'store.ts:Order.parse.text' },
      { fqn: 'store.ts:Store.save' },
      { fqn: 'checkout.ts:label' },
    ]);
    expect(uses).toMatchObject([{ fqn: 'main.ts:main', expression: "'a'" }, { expression: "'b'" }]);
  });

  test('of a promoted property is followed back through the callers', async () => {
    const { definition, usedBy, uses } = await ask(shop, 'Order.id', { depth: 3 });
    expect(definition).toMatchObject({ type: 'string', promoted: true, readonly: true });
    expect(usedBy).toMatchObject([
      { line: 6, on: 'order', onKind: 'local', children: [{ args: { 'Store.save.key': 'order.id' } }] },
      { sites: [{ line: 13 }, { line: 13 }], children: [{ fqn: 'checkout.ts:Checkout.pay', refType: 'caller' }] },
    ]);
    expect(uses).toMatchObject([
      { fqn: 'store.ts:Order.parse', children: [{ expression: 'id', children: [{ line: 4 }, { line: 5 }] }] },
    ]);
  });
});

describe('code is shown as what it does', () => {
  let view: View;
  beforeAll(async () => {
    view = await viewOfSource({
      'a.ts': `
        export class P { v = 0; set(x: number) { this.v = x } }
        declare function f(y: number): number;
        export function g(p: P, y: number) { p.v; p.v = f(y); p.v = y; p.v++; p.v }
        export class Base { constructor(n: number) {} save(k: string) {} }
        export class Kid extends Base { save(k: string) { f(k.length) } }
        export class Own extends Base {
          constructor() { super(2) }
          twice() { this!.pay('a'); this?.pay('b') }
          pay(key: string) { super.save(key) }
        }
        export function make() { return new Kid(1) }
        function log(level: string, ...parts: unknown[]) {}
        export function run(id: string, total: number) { log('info', id, total) }`,
    });
  });

  test.each([
    ['P.v', 'uses', ['P.set: x [assignment]', 'g: f(y) [assignment]', 'g: y [assignment]', 'g [assignment]']],
    ['P.v', 'usedBy', ['P.set: on this.v [write]', 'g: on p', 'g: on p [write]']],
    ['g', 'uses', ['p.v → P.v', 'p.v = f(y) → P.v', 'f(y)', 'p.v = y → P.v', 'p.v → P.v [write]']],
    ['P.set.x', 'usedBy', ['P.v: this.v = x']],
    ['Own.twice', 'uses', ["this.pay(key: 'a') → Own.pay", "this.pay(key: 'b') → Own.pay"]],
    ['Own.pay', 'usedBy', ["Own.twice: this.pay(key: 'a')", "Own.twice: this.pay(key: 'b')"]],
    ['Base.save', 'usedBy', ['Own.pay: super.save(k: key)']],
    ['Own.pay', 'uses', ['super.save(k: key) → Base.save']],
    ['Kid.save', 'usedBy', []],
    ['Kid.save.k', 'uses', []],
    ['make', 'uses', ['new Kid(n: 1) → Base.constructor [instantiation]']],
    ['Own.constructor', 'uses', ['super(n: 2) → Base.constructor']],
    ['log.parts', 'uses', ['run: id', 'run: total']],
  ])('%s has as %s, even with impl, %j', async (symbol, side, expected) => {
    const answer = await askContext(view, symbol, { impl: true });
    expect(answer[side === 'uses' ? 'dependencies' : 'users'].map(({ text }) => text)).toEqual(expected);
  });
});

test.each([
  ['LIMIT', ['checkout.ts:8']],
  ['State', ['checkout.ts:9']],
  ['State.Paid', ['checkout.ts:9']],
  ['checkout.ts', ['main.ts:3', 'main.ts:4', 'main.ts:5', 'main.ts:7']],
])('%s is used at %j', async (symbol, places) => {
  expect((await ask(shop, symbol)).usedBy.map(({ file, line }) => `${file}:${line}`)).toEqual(places);
});

describe('bounds', () => {
  test('page each side, and path keeps the entries in a file', async () => {
    expect(await ask(shop, 'log', { limit: 1, offset: 1 })).toMatchObject({
      truncated: true,
      totals: { usedBy: 3, uses: 1 },
      usedBy: [{ line: 8 }],
    });
    expect((await ask(shop, 'log', { path: 'store.ts' })).usedBy).toMatchObject([{ fqn: 'store.ts:Disk.save' }]);
    await expect(ask(shop, 'log', { depth: 0 })).rejects.toMatchObject({ code: 'BAD_INPUT' });
  });

  test('hold a clique to few reads and entries', async () => {
    const names = Array.from({ length: 30 }, (_, at) => `f${at}`);
    const body = names.map((name) => `${name}(x);`).join(' ');
    const view = await viewOfSource({
      'a.ts': names.map((name) => `export function ${name}(x: number) { ${body} }`).join('\n'),
    });
    const links = vi.spyOn(view.reader, 'links');
    for (const symbol of ['f0', 'f0.x']) {
      links.mockClear();
      const answer = await ask(view, symbol, { depth: 10 });
      expect(answer.truncated).toBe(true);
      expect(JSON.stringify(answer).match(/"depth":/g).length).toBeLessThanOrEqual(2000);
      expect(links.mock.calls.length).toBeLessThan(150);
    }
  });

  test('admit a call that the checker could not resolve', async () => {
    const view = await viewOfSource({ 'a.ts': 'export class A { save() {} }\nexport function f(x: any) { x.save() }' });
    expect((await ask(view, 'A.save')).meta.complete).toBe(false);
    expect(await ask(view, 'f')).toMatchObject({
      uses: [{ fqn: 'save()', kind: 'method' }],
      meta: { complete: false },
    });
  });
});

test('text from the source cannot steer the terminal', async () => {
  const view = await viewOfSource({ 'a.ts': "function f(x: string) {}\nexport function g() { f('\x1b[2J') }" });
  expect(contextLines(await askContext(view, 'f'))).toContain("  g: f(x: '\\x1b[2J')  a.ts:2");
});

describe('PHP', () => {
  test('chains are in its own spelling, with each link apart', async () => {
    const { uses } = await ask(viewOf(mapIndex(phpIndex())), 'Shop::run()');
    expect(uses).toMatchObject([
      {
        fqn: 'App\\Repo::save()',
        line: 10,
        signature: 'save(int $id): void',
        member_ref: { access_chain: '$this->repo->fresh()' },
        arguments: [{ param_name: '$id', value_expr: '7' }],
        folded: [{ fqn: 'App\\Repo::fresh()', member_ref: { access_chain_symbol: 'App\\Shop::$repo' } }],
      },
      { fqn: 'App\\Repo::reset()', line: 11, member_ref: { access_chain: 'Repo', reference_type: 'static_call' } },
    ]);
  });

  test.each([
    ['$this->', '$this'],
    ['$this?->', '$this'],
    ['$t->', '?'],
  ])('a call after %s that has no receiver is on %s', async (lead, chain) => {
    const index = phpIndex();
    index.calls.calls = [{ ...index.calls.calls[1], column: 21 - lead.length, receiver: undefined }];
    const { usedBy } = await ask(viewOf(mapIndex(index)), 'Repo::fresh()');
    expect(usedBy).toMatchObject([{ member_ref: { access_chain: chain } }]);
  });

  test('without calls data, references stand in for the calls', async () => {
    const view = viewOf(mapIndex({ ...phpIndex(), calls: undefined }));
    const { uses, meta } = await ask(view, 'Shop::run()');
    expect(uses.map(({ member_ref }) => member_ref.target_name)).toEqual(['$repo', 'fresh()', 'save()', 'reset()']);
    expect(meta.complete).toBe(false);
    expect((await ask(view, 'Repo::save()')).usedBy).toMatchObject([{ fqn: 'App\\Shop::run()', line: 10 }]);
  });
});

/** Two classes, of which `Shop::run()` does `$this->repo->fresh()->save(7);` and then `Repo::reset();`. */
function phpIndex() {
  const symbol = (descriptor) => `scip-php composer app 1 App/${descriptor}`;
  const declarations = [
    ['Repo#', 'class Repo', 1, 5],
    ['Repo#fresh().', 'public function fresh(): \\App\\Repo', 2, 2],
    ['Repo#save().', 'public function save(int $id): void', 3, 3],
    ['Repo#save().($id)', 'int $id', 3],
    ['Repo#reset().', 'public static function reset(): void', 4, 4],
    ['Shop#', 'class Shop', 6, 12],
    ['Shop#$repo.', 'private \\App\\Repo $repo', 7],
    ['Shop#run().', 'public function run(): void', 8, 11],
  ] as const;
  const references = [
    ['Shop#$repo.', 9, 15],
    ['Repo#fresh().', 9, 21],
    ['Repo#save().', 9, 30],
    ['Repo#reset().', 10, 14],
  ] as const;
  const call = (kind, callee, line, column, rest = {}) => ({
    id: `a.php:${line}:${column}`,
    file: 'a.php',
    line,
    column,
    kind,
    caller: symbol('Shop#run().'),
    callee: symbol(callee),
    arguments: [],
    ...rest,
  });
  const occurrences = [
    ...declarations.map(([descriptor, , line, end], at) => ({
      symbol: symbol(descriptor),
      roles: 1,
      range: [line, 10 + at, line, 11 + at],
      enclosing: end && [line, 0, end, 60],
    })),
    ...references.map(([descriptor, line, column]) => ({
      symbol: symbol(descriptor),
      roles: 0,
      range: [line, column, line, column + 4],
    })),
  ];
  const symbols = declarations.map(([descriptor, text]) => ({
    symbol: symbol(descriptor),
    kind: 0,
    documentation: [`\`\`\`php\n${text}\n\`\`\``],
    relationships: [],
  }));
  const calls = [
    call('access', 'Shop#$repo.', 10, 15),
    call('method', 'Repo#fresh().', 10, 8, { receiver: 'a.php:10:15' }),
    call('method', 'Repo#save().', 10, 8, { receiver: 'a.php:10:8', arguments: [{ position: 0, expression: '7' }] }),
    call('method_static', 'Repo#reset().', 11, 8),
  ];
  return {
    tool: 'scip-php',
    documents: [{ path: 'a.php', occurrences, symbols }],
    externalSymbols: [],
    calls: { calls, values: [] },
  };
}

test('values are shown as they are written, and an inherited member is found under its heir', async () => {
  const view = await viewOfSource({
    'redis.ts': 'export default { get(key: string) {} };',
    'a.ts': `
      import redis from './redis';
      class Base { isOpen?: boolean }
      export class Door extends Base { open() { this.isOpen = true; redis.get('a') } }`,
  });
  const texts = async (symbol) => (await askContext(view, symbol)).dependencies.map(({ text }) => text);
  expect(await texts('Door.open')).toEqual(
    expect.arrayContaining(['this.isOpen = true → Base.isOpen', "redis.get(key: 'a') → default.get"]),
  );
  expect((await askContext(view, 'Door.isOpen')).target.fqn).toBe('a.ts:Base.isOpen');
});

async function ask(view, symbol, options = {}) {
  return contextJson(await context(view, { symbol, depth: 1, limit: 100, offset: 0, ...options }));
}

/** Holds the plain output, less its blank lines, to `expected`. */
async function check(view, symbol, options, expected) {
  expect(
    contextLines(await askContext(view, symbol, options))
      .filter(Boolean)
      .join('\n'),
  ).toBe(dedent(expected).trimEnd());
}
