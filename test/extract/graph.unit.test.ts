import { describe, expect, test } from 'vitest';
import { EDGE_TYPES, NODE_KINDS } from '../../src/core/graph/model.ts';
import { check, extract } from '../support/graph.ts';
import { repository } from '../support/repository.ts';

const SHOP = {
  'model.ts': `
    export enum Status { Open, Paid }
    export interface Payable { pay(amount: number): Status }
    export class Entity { id = 0 }
    export class Order extends Entity implements Payable {
      status: Status = Status.Open;
      pay(amount: number): Status { return amount > LIMIT ? Status.Open : Status.Paid }
    }
    export const LIMIT = 100;`,
  'checkout.ts': `
    import { Order } from './model';
    export function checkout(order: Order, total: number) {
      const status = order.pay(total);
      return status;
    }`,
};

test('one fixture has every node kind and edge type but those of traits', async () => {
  const { nodes, edges, gaps, unresolved } = await check(
    SHOP,
    `File model.ts
     Class model.ts:Order
     Interface model.ts:Payable
     Enum model.ts:Status
     EnumCase model.ts:Status.Paid
     Method model.ts:Order.pay
     Function checkout.ts:checkout
     Property model.ts:Order.status
     Const model.ts:LIMIT
     Argument checkout.ts:checkout.total
     Value checkout.ts:checkout#status
     Call checkout.ts:checkout#pay()

     model.ts -contains-> model.ts:Order
     model.ts:Order -contains-> model.ts:Order.pay
     model.ts:Order.pay -contains-> model.ts:Order.pay.amount
     checkout.ts:checkout -contains-> checkout.ts:checkout#pay()
     not model.ts -contains-> model.ts:Order.pay
     model.ts:Order -extends-> model.ts:Entity
     model.ts:Order -implements-> model.ts:Payable
     not model.ts:Order -extends-> model.ts:Payable
     model.ts:Order.pay -overrides-> model.ts:Payable.pay
     model.ts:Order.pay -uses-> model.ts:LIMIT
     not model.ts:Order -uses-> model.ts:LIMIT
     checkout.ts:checkout.order -type_hint-> model.ts:Order
     model.ts:Order.status -type_hint-> model.ts:Status
     model.ts:Order.pay -type_hint-> model.ts:Status
     checkout.ts:checkout#pay() -calls-> model.ts:Order.pay
     not checkout.ts:checkout#pay() -calls-> model.ts:Payable.pay
     checkout.ts:checkout#pay() -receiver-> checkout.ts:checkout#order
     checkout.ts:checkout#pay() -argument 0-> checkout.ts:checkout#total
     checkout.ts:checkout#pay() -produces-> checkout.ts:checkout#=pay()
     checkout.ts:checkout#status -assigned_from-> checkout.ts:checkout#=pay()
     checkout.ts:checkout#order -type_of-> model.ts:Order
     checkout.ts:checkout#status -type_of-> model.ts:Status`,
  );
  expect(new Set([...nodes.values()].map(({ kind }) => kind))).toEqual(
    new Set(NODE_KINDS.filter((kind) => kind !== 'Trait')),
  );
  expect(new Set(edges.map(({ type }) => type))).toEqual(new Set(EDGE_TYPES.filter((type) => type !== 'uses_trait')));
  expect([...gaps, ...unresolved]).toEqual([]);
});

describe('ids', () => {
  const graphOf = (files, options?) => extract(repository(files, options).root);
  const ids = ({ nodes, edges }) => ({
    nodes: [...nodes.values()].map(({ id, kind, name }) => `${id} ${kind} ${name}`).sort(),
    edges: edges.map(({ source, type, target }) => `${source} ${type} ${target}`).sort(),
  });

  test('outlast moved lines and columns', async () => {
    const moved = Object.entries(SHOP).map(([file, text]) => [file, `// Moved.\n${text.replaceAll('\n', '\n\n ')}`]);
    expect(ids(await graphOf(Object.fromEntries(moved)))).toEqual(ids(await graphOf(SHOP)));
  });

  test('outlast a new order of declarations and members', async () => {
    const members = ['a() { this.b() }', 'b() { f(1) }', 'static a() {}'];
    const file = (order) => ({
      'a.ts': order([
        'export function f(n: number) { return g(n) }',
        'export function g(n: number) { return new K().a() }',
        `export class K { ${order(members).join('\n')} }`,
      ]).join('\n'),
    });
    expect(ids(await graphOf(file((list) => list.toReversed())))).toEqual(ids(await graphOf(file((list) => list))));
  });

  test('and all else are the same in another folder', async () => {
    const files = { ...SHOP, 'json.ts': "import './gone';\nexport const data = JSON.parse('1');" };
    const [here, there] = [await graphOf(files), await graphOf(files, { name: 'another földer', git: false })];
    expect(JSON.stringify(there.files)).toBe(JSON.stringify(here.files));
  });

  test('tell a static member from an instance one, and a constant from an interface', async () => {
    const { named, edges } = await graphOf({
      'a.ts': `
        export class K {
          static make() {}
          make() {}
        }
        export const X = 1;
        export interface X { n: number }
        export function viaClass() { K.make() }
        export function viaInstance(k: { it: K }) { k.it.make() }
        export function asValue() { return X }
        export function asType(x: X) {}`,
    });
    const linesUsed = (user, fqn) =>
      named(fqn)
        .filter(({ id }) => edges.some((e) => e.type === 'uses' && e.source === named(user)[0].id && e.target === id))
        .map(({ range }) => range[0]);
    expect(linesUsed('a.ts:viaClass', 'a.ts:K.make')).toEqual([2]);
    expect(linesUsed('a.ts:viaInstance', 'a.ts:K.make')).toEqual([3]);
    expect(linesUsed('a.ts:asValue', 'a.ts:X')).toEqual([5]);
    expect(linesUsed('a.ts:asType', 'a.ts:X')).toEqual([6]);
  });
});

describe('declarations', () => {
  test('take the nearest kind, and keep their own word', async () => {
    const { named } = await check(
      {
        'a.ts': `
          export namespace Geo { export function area() {} }
          export type Point = { x: number };
          export const double = (n: number) => n * 2;
          export let count = 0;
          /** Holds one thing. */
          class Box { constructor(readonly item: Point) {} onClick = () => {} }`,
      },
      `Class a.ts:Geo
       Function a.ts:Geo.area
       Interface a.ts:Point
       Property a.ts:Point.x
       Function a.ts:double
       Const a.ts:count
       Method a.ts:Box.constructor
       Method a.ts:Box.onClick
       a.ts:Box -contains-> a.ts:Box.item
       a.ts:Box.item -assigned_from-> a.ts:Box.constructor#item`,
    );
    expect(named('a.ts:Geo')).toMatchObject([{ detail: 'namespace', exported: true, range: [1, 18, 1, 21] }]);
    expect(named('a.ts:Box')).toMatchObject([{ doc: 'Holds one thing.', signature: 'class Box' }]);
    expect(named('a.ts:Box')[0].exported).toBeFalsy();
  });

  test('overloads with one body are one node', async () => {
    const { named } = await check(
      {
        'a.ts': `
          export function parse(text: string): string;
          export function parse(text: number): number;
          export function parse(text: unknown) { return text }
          export class K { m(a: string): void; m(a: number): void; m(a: unknown) {} }
          export function one(k: K) { parse('a'); k.m('a') }
          export function two(k: K) { parse(1); k.m(1) }`,
      },
      `a.ts:one -calls-> a.ts:parse
       a.ts:two -calls-> a.ts:parse
       a.ts:one -calls-> a.ts:K.m
       a.ts:two -calls-> a.ts:K.m`,
    );
    expect(['parse', 'parse.text', 'K.m', 'K.m.a'].map((name) => named(`a.ts:${name}`).length)).toEqual([1, 1, 1, 1]);
    expect(named('a.ts:parse')[0].span).toEqual([1, 1, 3, 53]);
  });

  test('reading or writing an accessor calls it, unlike a field', async () => {
    await check(
      {
        'a.ts': `
          function audit() {}
          export class Box { plain = 1; get size() { return 1 } set size(n: number) { audit() } }
          export function look(box: Box) { return box.size + box.plain }
          export function grow(box: Box) { box.size = 2; box.plain = 2 }`,
      },
      `Method a.ts:Box.size
       a.ts:Box.size -calls-> a.ts:audit
       a.ts:look -calls-> a.ts:Box.size
       a.ts:grow -calls-> a.ts:Box.size
       a.ts:look -reads-> a.ts:Box.plain
       not a.ts:look -calls-> a.ts:Box.plain
       a.ts:grow -writes-> a.ts:Box.plain
       not a.ts:grow -reads-> a.ts:Box.plain`,
    );
  });
});

describe('a doc comment', () => {
  test.each([
    ['may hold what opens one', '/** Skips dist/** and the like. */', 'Skips dist/** and the like.'],
    ['is not made of other comments', '// Skips dist/** too.\n/* Old. */', undefined],
    ['is the last of several', '/** Licence. */\n/** Own. */\n// Reads src/**/a.ts.\n/**/', 'Own.'],
  ])('%s', async (_, comments, doc) => {
    const { named } = await check({ 'a.ts': `${comments}\nexport function f() {}` }, 'Function a.ts:f');
    expect(named('a.ts:f')[0].doc).toBe(doc);
  });
});

describe('a name', () => {
  test("in a decorator or a computed key does not mean the method's parameter", async () => {
    await check(
      {
        'tsconfig.json': '{ "compilerOptions": { "experimentalDecorators": true } }',
        'a.ts': `
          export const config = { key: 'run' } as const;
          declare function Use(token: unknown): any;
          export class Service {
            constructor(@Use(config) config: string) {}
            @Use(config) save(config: string) {}
            [config.key](config: string) {}
          }
          export function make(config: string) { class Inner { @Use(config) load() {} } }`,
      },
      `a.ts:Service.constructor -reads-> a.ts:config
       a.ts:Service.save -reads-> a.ts:config
       a.ts:Service.[config.key] -reads-> a.ts:config
       not a.ts:make.Inner.load -uses-> a.ts:config`,
    );
  });

  test('that belongs to a class means that class, and not the first in the file', async () => {
    await check(
      {
        'a.ts': `
          export class A { #brand = 1; x = 1; static is(o: object) { return #brand in o } m(p: typeof this.x) {} }
          export class B { #brand = 1; x = 1; static is(o: object) { return #brand in o } m(p: typeof this.x) {} }`,
      },
      `a.ts:B.m -uses-> a.ts:B.x
       not a.ts:B.m -uses-> a.ts:A
       not a.ts:B.is -uses-> a.ts:A.#brand
       a.ts:A.is -uses-> a.ts:A.#brand
       a.ts:B.is -uses-> a.ts:B.#brand`,
    );
  });

  test('in a type assertion is used, wherever that stands', async () => {
    await check(
      {
        'lib.ts': 'export const a = 1',
        'a.ts': `
          export interface T { a: number }
          declare const Dec: any;
          export function assigns(x: unknown) { (x as T) = { a: 1 } }
          export function counts(o: any) { (o.n as T['a'])++ }
          export function requires() { const lib = require('./lib') as T }
          export function picks() { const a = (require('./lib') as T).a }
          export function picksAs() { const a = require('./lib').a as T['a'] }
          export function loads() { (require('./lib') as T).a }
          export function exported() { (module.exports as T).a = 1 }
          export class Decorated { @(Dec as T) m() {} }
          export async function imports() { const { a } = (await import('./lib')) as T }
          import * as untyped from 'node:none';
          export function reaches() { (untyped as T | any).b }`,
      },
      ['assigns', 'counts', 'requires', 'picks', 'picksAs', 'loads', 'exported', 'Decorated.m', 'imports', 'reaches']
        .map((owner) => `a.ts:${owner} -names_type-> a.ts:T`)
        .join('\n'),
    );
  });
});

describe('inheritance', () => {
  test('overrides goes to the nearest declaration on each line of parents', async () => {
    await check(
      {
        'a.ts': `
          export interface Root { run(): void }
          export interface Left extends Root { run(): void }
          export interface Right { run(): void }
          export interface Both extends Left, Right { run(): void }
          export class A { run() {} skip() {} static make() {} }
          export class B extends A { run() {} make() {} }
          export class C extends B implements Left { run() {} skip() {} }
          export const job: Right = { run() {} };`,
      },
      `a.ts:C.run -overrides-> a.ts:B.run
       a.ts:C.run -overrides-> a.ts:Left.run
       not a.ts:C.run -overrides-> a.ts:A.run
       not a.ts:C.run -overrides-> a.ts:Root.run
       not a.ts:C.run -overrides-> a.ts:Right.run
       a.ts:C.skip -overrides-> a.ts:A.skip
       not a.ts:B.make -overrides-> a.ts:A.make
       a.ts:Both -extends-> a.ts:Left
       a.ts:Both -extends-> a.ts:Right
       a.ts:Both.run -overrides-> a.ts:Left.run
       a.ts:Both.run -overrides-> a.ts:Right.run
       not a.ts:C -extends-> a.ts:A
       a.ts:job.run -overrides-> a.ts:Right.run`,
    );
  });

  test("an object anywhere in an argument implements what a type parameter's constraint asks for", async () => {
    const places = {
      returned: 'factory(async () => { return { read: () => 1 } })',
      arrow: 'factory(async () => (Date.now() ? { read() { return 1 } } : never()))',
      keyed: 'bundle({ main: { read: () => 1 } })',
      listed: 'bundle({ others: [{ read: () => 1 }] })',
      method: 'bundle({ make() { return { read: () => 1 } } })',
      named: 'table({ disk: { read: () => 1 } })',
    };
    const { root } = repository({
      'a.ts': `
        export interface Driver { read(): number }
        declare function never(): never;
        function factory<T extends () => Promise<Driver>>(it: T) { return it }
        function bundle<T extends { main?: Driver; others?: Driver[]; make?(): Driver }>(it: T) { return it }
        function table<T extends Record<string, Driver>>(it: T) { return it }
        ${Object.entries(places)
          .map(([name, call]) => `export const ${name} = ${call};`)
          .join('\n')}
        export const apart = factory(async () => { const other = { read: () => 2 }; return never(); });`,
    });
    const graph = await extract(root);
    const heirs = graph.edges.filter(({ type }) => type === 'overrides').map(({ source }) => graph.nodes.get(source));
    expect(heirs.map(({ fqn }) => /:(\w+)/.exec(fqn)[1]).sort()).toEqual(Object.keys(places).sort());
  });

  test('super.m() calls the ancestor that really runs', async () => {
    await check(
      {
        'a.ts': `
          export class A { save() {} load() {} }
          export class B extends A { load() {} }
          export class C extends B { save() { super.save() } load() { super.load() } }`,
      },
      `a.ts:C.save -calls-> a.ts:A.save
       not a.ts:C.save -uses-> a.ts:C.save
       a.ts:C.load -calls-> a.ts:B.load
       not a.ts:C.load -uses-> a.ts:A.load`,
    );
  });

  test('new calls the constructor that runs, inherited or not', async () => {
    await check(
      {
        'a.ts': `
          export class Base { constructor(n: number) {} }
          export class Heir extends Base {}
          export class Own extends Heir { constructor() { super(1) } }
          export class Plain {}
          export function heir() { return new Heir(1) }
          export function own() { return new Own() }
          export function plain() { return new Plain() }`,
      },
      `a.ts:heir -calls-> a.ts:Heir
       a.ts:heir -calls-> a.ts:Base.constructor
       a.ts:heir#Heir() -calls-> a.ts:Base.constructor
       a.ts:heir#=Heir() -type_of-> a.ts:Heir
       a.ts:own -calls-> a.ts:Own.constructor
       not a.ts:own -uses-> a.ts:Base.constructor
       a.ts:Own.constructor -calls-> a.ts:Base.constructor
       a.ts:plain#Plain() -calls-> a.ts:Plain`,
    );
  });
});

describe('calls', () => {
  test('a JSX element calls its component', async () => {
    await check(
      {
        'a.tsx': `
          export function Button(props: { label: string }) { return <b>{props.label}</b> }
          export const Forms = { Field: () => <input /> };
          export function div() {}
          export const Page = () => <div><Button label="Go"></Button><Forms.Field /></div>;`,
      },
      `a.tsx:Page -calls-> a.tsx:Button
       a.tsx:Page#Button() -calls-> a.tsx:Button
       a.tsx:Page -calls-> a.tsx:Forms.Field
       not a.tsx:Page -uses-> a.tsx:div`,
    );
  });

  test('a decorator is called by what it decorates', async () => {
    await check(
      {
        'a.ts': `
          function sealed(...rest: any[]): any {}
          function route(path: string): any {}
          @sealed
          export class Api { @route('/') list() {} }`,
      },
      `a.ts:Api -calls-> a.ts:sealed
       a.ts:Api.list -calls-> a.ts:route
       not a.ts:Api -uses-> a.ts:route
       not a.ts -uses-> a.ts:sealed`,
    );
  });

  test('CommonJS exports are declarations, and require reaches them', async () => {
    await check(
      {
        'one.js': 'exports.add = function (a, b) { return a + b };',
        'many.js': 'function sub() {}\nmodule.exports = { sub, mul() {} };',
        'whole.js': 'module.exports = function divide() {};',
        'main.cjs': `
          const one = require('./one');
          const { sub, mul: times } = require('./many');
          const divide = require('./whole');
          function main() { one.add(1, 2); sub(); times(); divide() }
          function inline() { require('./many').sub() }`,
      },
      `main.cjs -imports-> one.js
       main.cjs:main -calls-> one.js:add
       main.cjs:main -calls-> many.js:sub
       main.cjs:main -calls-> many.js:mul
       main.cjs:main -calls-> whole.js:divide
       main.cjs:inline -calls-> many.js:sub
       not main.cjs:inline -uses-> many.js:mul`,
    );
  });

  test('a call belongs to the innermost named declaration, else to its file', async () => {
    await check(
      {
        'a.ts': `
          export function target() {}
          export function outer() { function inner() { target() } return inner }
          export function withCallback() { [1].forEach(() => target()) }
          export function shadowed(target: () => void) { target() }
          target();`,
      },
      `a.ts:outer.inner -calls-> a.ts:target
       not a.ts:outer -uses-> a.ts:target
       a.ts:withCallback -calls-> a.ts:target
       not a.ts:shadowed -uses-> a.ts:target
       a.ts -calls-> a.ts:target
       a.ts -contains-> a.ts#target()`,
    );
  });

  test('uses keeps every site with its role', async () => {
    const { named, edges } = await check(
      {
        'lib.ts': 'export function f() {}\nexport interface T {}',
        'a.ts': `
          import { f, type T } from './lib';
          export function g(t: T) {
            f(); f();
            return f;
          }`,
      },
      `a.ts -imports-> lib.ts:f
       a.ts -imports_type-> lib.ts:T
       not a.ts -imports-> lib.ts:T
       a.ts:g -names_type-> lib.ts:T`,
    );
    const [source, target] = ['a.ts:g', 'lib.ts:f'].map((fqn) => named(fqn)[0].id);
    expect(edges.filter((edge) => edge.source === source && edge.target === target)).toEqual([
      {
        type: 'uses',
        source,
        target,
        sites: [
          [3, 3, 'call'],
          [3, 8, 'call'],
          [4, 10, 'read'],
        ],
      },
    ]);
  });

  test('a reference without a known target is kept by name', async () => {
    await check(
      {
        'a.ts': `
          import { lost } from './nowhere';
          export class Cache { save() {} }
          export function f(x: any) { x.save(); undeclared(); lost() }`,
      },
      `a.ts:f -calls-> ?save
       a.ts:f -calls-> ?undeclared
       a.ts:f -calls-> ?lost
       not a.ts:f -uses-> a.ts:Cache.save
       gap unresolved_import a.ts`,
    );
  });
});

describe('values', () => {
  test('each link of a chain has its own receiver and arguments', async () => {
    await check(
      {
        'a.ts': `
          export class Row { save(force: boolean, note: string) {} }
          export class Table { find(id: number): Row | undefined { return undefined } }
          export class Db { table = new Table() }
          export function f(db: Db, id: number, note: string) { db.table.find(id)?.save(true, note) }`,
      },
      `a.ts:f#table() -calls-> a.ts:Db.table
       a.ts:f#table() -receiver-> a.ts:f#db
       a.ts:f#find() -receiver-> a.ts:f#=table()
       a.ts:f#save() -receiver-> a.ts:f#=find()
       not a.ts:f#save() -receiver-> a.ts:f#db
       a.ts:f#find() -argument 0-> a.ts:f#id
       a.ts:f#save() -argument 0-> a.ts:f#(literal)
       a.ts:f#save() -argument 1-> a.ts:f#note
       not a.ts:f#save() -argument 0-> a.ts:f#id
       a.ts:f#=find() -type_of-> a.ts:Row
       not a.ts:f#=find() -assigned_from-> a.ts:f#=find()`,
    );
  });

  test('a part of a pattern gets both what is taken apart and its default', async () => {
    await check(
      {
        'a.ts': `
          export function f(given: any, spare: any) {
            let a, b, c;
            [a = spare] = given;
            ({ b = spare, key: c = spare } = given);
          }`,
      },
      `a.ts:f#a -assigned_from-> a.ts:f#given
       a.ts:f#b() -receiver-> a.ts:f#given
       a.ts:f#key() -receiver-> a.ts:f#given
       ${['a', 'b', 'c'].map((name) => `a.ts:f#${name} -assigned_from-> a.ts:f#spare`).join('\n')}`,
    );
  });

  test('a pattern that is assigned to reads the properties that it takes', async () => {
    const { unresolved } = await check(
      {
        'a.ts': `
          export interface Inner { size: number }
          export interface Cache { save(): void; inner: Inner; other: number }
          let save, size, rest;
          export function short(cache: Cache) { ({ save, ...rest } = cache) }
          export function nested(cache: Cache) { ({ inner: { 'size': size = 0 } } = cache) }
          export function looped(caches: Cache[]) { for ({ save } of caches); }
          export function listed(caches: Cache[]) { [{ save }] = caches }
          export function untyped(cache: any) { ({ other: size } = cache) }`,
      },
      `a.ts:short -reads-> a.ts:Cache.save
       not a.ts:short -uses-> a.ts:Cache.other
       a.ts:nested -reads-> a.ts:Cache.inner
       a.ts:nested -reads-> a.ts:Inner.size
       a.ts:looped -reads-> a.ts:Cache.save
       a.ts:listed -reads-> a.ts:Cache.save`,
    );
    expect(unresolved.map(({ name }) => name)).toEqual(['other']);
  });

  test('flow through assignments and operators', async () => {
    await check(
      {
        'a.ts': `
          export const DEFAULT = 'x';
          export namespace Text { export const EMPTY = '' }
          export function f(given: string | undefined, other: string) {
            let name = given ?? DEFAULT;
            name = other;
            const blank = Text.EMPTY;
          }`,
      },
      `a.ts:f#??() -argument 0-> a.ts:f#given
       a.ts:f#??() -argument 1-> a.ts:f#DEFAULT
       a.ts:f#DEFAULT -assigned_from-> a.ts:DEFAULT
       a.ts:f#name -assigned_from-> a.ts:f#=??()
       a.ts:f#name -assigned_from-> a.ts:f#other
       not a.ts:f#name -assigned_from-> a.ts:f#given
       a.ts:f -reads-> a.ts:Text.EMPTY
       not Call a.ts:f#EMPTY()`,
    );
  });
});
