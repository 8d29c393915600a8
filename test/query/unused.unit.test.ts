import { beforeAll, describe, expect, test } from 'vitest';
import { unused } from '../../src/query/unused/unused.ts';
import { inMemory } from '../support/in-memory.ts';
import { needs } from '../support/languages.ts';
import { seeded, times } from '../support/random.ts';

type Repo = Awaited<ReturnType<typeof inMemory>>;

/** Each entry as `name reason`, with its unused users. */
async function listed(repo: Repo, args = ''): Promise<string[]> {
  const { items } = await repo.get(`unused(limit: 1000 ${args}) { items { symbol { fqn } reason usedBy { name } } }`);
  return items.map(({ symbol, reason, usedBy }) =>
    [symbol.fqn.replace(/^.*:/, ''), reason, ...usedBy.map(({ name }) => name)].join(' '),
  );
}

/** Each case is a folder, whose `main.ts` is a program. All that is not listed for it must stay. */
const CASES: Record<string, [files: Record<string, unknown>, listed: string[]]> = {
  chains: [
    {
      'main.ts': "import { live, imported } from './a';\nlive();",
      'a.ts': `export function live() { helper() }
        function helper() {}
        export function imported() {}
        export function lone() { leaf(); lone() }
        function leaf() {}
        export function ping() { pong() }
        export function pong() { ping() }
        // commented() is not called.
        export const commented = () => fetch('/');
        export function overloaded(a: string): void;
        /** See {@link live}. */
        export function overloaded(a: unknown) {}
        function inList() {}
        export { inList };`,
    },
    [
      'imported only_imported',
      'lone no_users',
      'leaf only_unused_users lone',
      'ping only_unused_users pong',
      'pong only_unused_users ping',
      'commented no_users',
      'overloaded no_users',
      'inList no_users',
    ],
  ],
  headers: [
    {
      'main.ts': "import { Handler } from './a';\nnew Handler();",
      'a.ts': 'export class Handler\n  implements Unknown {\n  handle() {}\n}',
    },
    [],
  ],
  files: [
    {
      'main.ts':
        "import { kept } from './barrel';\nimport './effect';\nimport './uses.js';\nkept();\nimport('./lazy').then(console.log);\nnew Worker('./thread.js');",
      'barrel/index.ts': "export * from './passed';\nexport { named } from './passed';",
      'barrel/passed.ts': 'export function kept() {}\nexport function named() {}\nexport function starred() {}',
      'effect.ts': 'export function beside() {}\nconsole.log(1);',
      'uses.js': "import { token } from './registers.js';",
      'registers.js': 'export const token = 1;\nconsole.log(2);',
      'lazy.ts': 'export default function Lazily() {}',
      'thread.ts': 'export function inThread() {}',
      'orphan.ts': "import Under from './under';\nexport class Orphan { go() { return Under() } }",
      'under.ts': 'export default function () {}',
      'jest.config.js': "module.exports = { rootDir: 'x', slow() {} };",
      'tool.config.ts': "export { shared } from './shared';\nexport const mode = 1;",
      'shared.ts': 'export const shared = 1;',
    },
    [
      'named only_imported',
      'starred no_users',
      'beside no_users',
      'src/files/orphan.ts no_users',
      'src/files/under.ts only_unused_users orphan.ts',
    ],
  ],
  members: [
    {
      'main.ts': `import { Disk, type Store, Mode, table, Passed, Bus, Fails } from './a';
        const store: Store = new Disk(1);
        store.save();
        console.log(Mode.On, table, [Passed], new Bus().x, new Fails().message);`,
      'a.ts': `export interface Store { save(): void; onlyShape(): void; size?: number }
        abstract class Base { abstract neverAsked(): void }
        export class Disk extends Base implements Store {
          serialised = 1;
          private forgotten = 2;
          #hidden = 3;
          private timer = setInterval(() => {}, 1);
          constructor(private given: number) { super() }
          save() {}
          onlyShape() {}
          neverAsked() {}
          compact() {}
          toJSON() {}
        }
        export class Tape implements Store { save() {} onlyShape() {} toString() { return '' } }
        export enum Mode { On, Off }
        export const table = { first: 1, second() {} };
        export class Passed { hook() {} }
        export class Bus extends EventTarget { dispatchEvent() { return true } }
        export class Fails extends Error { explain() {} }`,
    },
    [
      'Base.neverAsked no_users',
      'Disk.forgotten no_users',
      'Disk.#hidden no_users',
      'Disk.neverAsked no_users',
      'Disk.compact no_users',
      'Tape no_users',
      'Fails.explain no_users',
    ],
  ],
  objects: [
    {
      'main.ts': `import { use, type Sink } from 'library';
        import { Given, Nested, Held, Typed, Joins, Kept, Later, shared } from './a';
        use(new Given());
        use({ plugins: [new Nested()] });
        const held = new Held();
        const other = held;
        use(1, other, shared);
        const sink: Sink = new Typed();
        new Joins().join(sink);
        function own(kept: Kept, later: Later) { kept.used(); use(later) }
        const kept = new Kept();
        own(kept, new Later());`,
      'a.ts': `import { use } from 'library';
        export class Given { first() {} }
        export class Nested { second() {} }
        export class Held { third() {} }
        export class Typed { fourth() {} }
        export class Joins { join(_: unknown) { use(this) } fifth() {} }
        export class Later { sixth() {} }
        class Shared { seventh() {} }
        export const shared = new Shared();
        export class Kept { used() { this.used.bind(this) } spare() {} }`,
    },
    ['Kept.spare no_users'],
  ],
  hollow: [
    {
      'main.ts': "import { wanted, through } from './all';\nwanted(through);",
      'all.ts':
        "export * from './one';\nexport * from './two';\nexport { default as Three } from './three';\nexport * from './four';",
      'one.ts': 'export function wanted(_: number) {}\nexport const through = 1;',
      'two.ts': 'export function inTwo() {}',
      'three.ts': 'const inThree = () => 3;\nexport default inThree;',
      'four.ts': "export { through } from './one';\nexport function inFour() {}",
    },
    ['inFour no_users', 'src/hollow/three.ts only_imported', 'src/hollow/two.ts only_imported'],
  ],
  alike: [
    {
      'main.ts': "import Shown from './parts/shown';\nimport Seen from './parts/seen';\nShown(Seen);",
      'hooked/mail.ts': 'export function register() {}',
      'hooked/chat/index.ts': 'export function register() {}',
      'hooked/stray.ts': 'export function astray() {}',
      ...Object.fromEntries(
        ['shown', 'seen', 'retired', 'dropped'].map((name) => [
          `parts/${name}.ts`,
          `export default function ${name}Part(_) {}`,
        ]),
      ),
    },
    ['hooked/stray', 'parts/dropped', 'parts/retired'].map((file) => `src/alike/${file}.ts no_users`),
  ],
  effects: [
    {
      'main.ts': "import './a';",
      'a.ts': `function listen() { return 1 }
        export const server = listen();
        export const wrapped = [listen, (() => listen())()];
        export const { taken, apart } = { taken: 1, apart: 2 };
        export const cache = new Map<string, number>();
        export const lazily = { run: () => listen(), size: 1 };
        export const plain = 'listen()';
        declare global { interface Window { extra: string } }
        declare const injected: string;
        type _Assert = string;
        function register(_: unknown) {}
        @register class Registered {}
        class InBlock { static { listen() } }
        class InField {
          static first = listen();
        }
        class Idle {
          static first = 1;
        }
        namespace Runs { listen() }
        const tagged = listen\`a\`;
        const assigned = (globalThis.name = 'a');
        const table = new Map();
        const filled = ['a'].map((key) => table.set(key, 1));
        const stored = ['a'].map((key) => { globalThis[key]=1 });
        const byName = ['a'].map(listen);
        const counted = Array.from([1], function (each) { return listen() });
        const frozen = Object.freeze(table);
        const checked = JSON.parse(globalThis.name);
        const logged = reportError(1);
        const doubled = [1].map((each) => each * 2).filter(Boolean);
        const handlers = [1].map((each) => ({ run: () => listen() }));
        const fixed = Object.freeze({ run: () => [1].map(listen) });
        const removed = delete globalThis.name;
        export const Mode = 1;
        export type Mode = typeof listen;
        listen(Mode + 1);
        [1].forEach(function visit() {});
        console.log(() => ({
          Stub: class {},
          arrow: () => 1,
          named: function inner() {},
          method() {},
        }));`,
      'globals.ts': 'interface Window { more: string }',
      'ambient.d.ts': 'interface Everywhere {}',
      'client.gen.ts': 'export function generated() {}',
    },
    [
      'cache no_users',
      'lazily no_users',
      'plain no_users',
      'Idle no_users',
      'doubled no_users',
      'handlers no_users',
      'fixed no_users',
    ],
  ],
  names: [
    {
      'main.ts':
        "import { aliased as other } from './a';\ndeclare const x: any;\nx.untyped();\nconsole.log('in inString now', { other: 1 });\nexport function twin() {}\ntwin();",
      'a.ts': ['inTemplate', 'inSettings', 'inString', 'untyped', 'aliased', 'inProse', 'twin']
        .map((name) => `export function ${name}() {}`)
        .join('\n'),
      'page.html': '<p data-action="inTemplate">',
      'jobs.yml': 'run: then inSettings please',
      'notes.md': 'Call inProse().',
    },
    ['inProse no_users', 'twin no_users'],
  ],
  routes: [
    {
      'main.ts':
        "import express from 'express';\nexpress().get('/a', () => served());\nfunction served() {}\nfunction unserved() {}",
    },
    ['unserved no_users'],
  ],
  offered: [
    {
      'package.json': { name: 'offered', main: 'api.ts' },
      'api.ts': "export { connect, Cart } from './inner';",
      'inner.ts': `class Client { query() {} private unasked() {} }
        class Parser { parse() {} reset() {} }
        export const connect = () => new Client();
        export class Cart { add(): void { new Parser().parse() } }
        export function internal() {}`,
    },
    ['Client.unasked no_users', 'Parser.reset no_users', 'internal no_users'],
  ],
  tested: [
    {
      'a.ts': 'export function onlyTested() {}',
      'a.test.ts': "import { onlyTested } from './a';\ntest('a', () => onlyTested());\nfunction oldHelper() {}",
    },
    ['oldHelper no_users'],
  ],
  vue: [
    {
      'main.ts': "import Shown from './Shown.vue';\nconsole.log(Shown);",
      'Shown.vue': '<script setup>\nconst label = 1;\n</script>\n<template><by-tag />{{ label }}</template>',
      'ByTag.vue': '<template><p /></template>',
      'Hidden.vue': '<script setup>\nconst count = useCount();\n</script>\n<template>{{ count }}</template>',
    },
    ['src/vue/Hidden.vue no_users'],
  ],
};

describe('TypeScript', () => {
  let repo: Repo;
  beforeAll(async () => {
    const files = Object.entries(CASES).flatMap(([folder, [own]]) =>
      Object.entries(own).map(([file, text]) => [`src/${folder}/${file}`, text]),
    );
    repo = await inMemory({ 'package.json': { private: true }, ...Object.fromEntries(files) });
  });

  test.for(Object.keys(CASES))('%s', async (folder) => {
    expect(await listed(repo, `path: "src/${folder}"`)).toEqual(CASES[folder][1]);
  });

  test('an import that could load anything keeps only the files that nothing imports, and says so', async () => {
    const open = await inMemory({
      'main.ts': "import { live } from './a';\nlive();",
      'a.ts': 'export function live() {}\nexport function beside() {}',
      'plugin.ts': 'export function loadable() {}',
      'a.test.ts': 'const read = async (path: string) => (await import(path)).config;\nread("");',
    });
    expect(await listed(open)).toEqual(['beside no_users']);
    expect((await open.get('unused { meta { complete gaps { code message } } }')).meta).toEqual({
      complete: true,
      gaps: [{ code: 'withheld', message: expect.stringMatching(/^1 file .* at a\.test\.ts:1,/) }],
    });
  });

  test('excludeTests and kind only narrow the list', async () => {
    expect(await listed(repo, 'path: "src/tested", excludeTests: true')).toEqual([]);
    expect(await listed(repo, 'path: "src/members", kind: "Class"')).toEqual(['Tape no_users']);
  });

  test('a gap that could hide a reference makes it incomplete, and so does a changed template', async () => {
    const query = { kind: undefined, path: undefined, excludeTests: false, limit: 1, offset: 0 };
    const isComplete = async (more) => (await unused({ ...repo.view, ...more }, query)).meta.complete;
    const changed = (file) => ({
      check: Promise.resolve({ freshness: 'FRESH', gaps: [], documents: [{ code: 'stale_document', file }] }),
    });
    expect(await isComplete({})).toBe(true);
    expect(await isComplete({ gaps: [{ code: 'file_too_large', file: 'a.ts' }] })).toBe(false);
    expect(await isComplete(changed('a.html'))).toBe(false);
    expect(await isComplete(changed('a.md'))).toBe(true);
    await expect(isComplete({ readerOfDoubts: repo.view.reader })).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  });
});

test('exactly the functions that no chain of calls reaches are listed', async () => {
  const { below } = seeded(3);
  const calls = times(120, () => times(below(3), () => below(120)));
  const reached = new Set(times(8, () => below(120)));
  const start = [...reached].map((at) => `f${at}();`).join('');
  for (const at of reached) for (const next of calls[at]) reached.add(next);
  const functions = calls.map((own, at) => `function f${at}() { ${own.map((next) => `f${next}();`).join('')} }`);
  const repo = await inMemory({ 'a.ts': [...functions, start].join('\n') });
  expect((await listed(repo)).map((entry) => entry.split(' ')[0])).toEqual(
    calls.flatMap((_, at) => (reached.has(at) ? [] : `f${at}`)),
  );
});

test('Python', async (context) => {
  needs(context, 'Python');
  const repo = await inMemory({
    'run.py': 'from shop import cart\nif __name__ == "__main__":\n    cart.Cart().add()\n    cart.Page()',
    'shop/__init__.py':
      'from .cart import offered, passed\n__all__ = ["offered"]\n__version__ = "1"\ndefault_app_config = "shop.Config"',
    'shop/old.py': '"""Nothing imports it."""\nimport os\ndef old(): return os.sep',
    'shop/checks_all.py': 'def first(): ...\nfor each in list(globals().values()): print(each)',
    'shop/kinds.py': 'class Kind: ...\nclass Heir(Kind): ...\nprint(Kind.__subclasses__())',
    'shop/admin.py': 'def found_by_place(): ...',
    'shop/cart.py': `
      import logging, os, threading
      from typing import Generic
      from dataclasses import dataclass
      from orm import Model
      LIMIT = 3
      log = logging.getLogger(__name__)
      started = print("loaded")
      required = os.environ["TOKEN"]
      ranked = sorted([1], key=lambda each: print(each))
      ordered = sorted([1], key=lambda each: -each)
      a, b = 1, 2
      chained = also = 3
      def offered(): ...
      def passed(): ...
      @dataclass
      class Cart:
          size: int = 0
          def add(self): ...
          def clear(self): ...
          def shown(self): ...
          def __len__(self): return 0
      class Table(Model): ...
      class Mixin:
          def hook(self): ...
      class Page(Mixin, threading.Thread): ...
      class Plugin:
          def __init_subclass__(cls): ...
      class Csv(Plugin): ...
      class Guard:
          def process_view(self): ...
      class Box(Generic[str]): ...
      class Gone:
          def __str__(self): return ""`,
    'settings.yml': 'middleware: shop.cart.Guard',
    'mail.txt': '{{ cart.shown }}',
    'tests/test_cart.py': 'class Base:\n    def test_a(self): ...\nclass TestMore(Base): ...\ndef old_helper(): ...',
  });
  expect(await listed(repo)).toEqual([
    'shop.cart.LIMIT no_users',
    'shop.cart.log no_users',
    'shop.cart.ordered no_users',
    'shop.cart.passed only_imported',
    'shop.cart.Cart.clear no_users',
    'shop.cart.Box no_users',
    'shop.cart.Gone no_users',
    'shop/old.py no_users',
    'tests.test_cart.old_helper no_users',
  ]);
});

test('Go', async (context) => {
  needs(context, 'Go');
  const repo = await inMemory({
    'go.mod': 'module shop\n\ngo 1.21\n',
    'main.go': `
      package main
      type saver interface{ save() }
      type disk struct{ unread int }
      func (disk) save()             {}
      func (disk) compact()          {}
      func (disk) TableName() string { return "" }
      type tape struct{}
      func (tape) save() {}
      const (
      	first = iota
      	second
      	third
      )
      const limit = 3
      var started = start()
      func start() int { return third }
      func init()      {}
      func main()      { var s saver = disk{}; s.save() }`,
  });
  expect(await listed(repo)).toEqual(['shop.disk.compact no_users', 'shop.tape no_users', 'shop.limit no_users']);
});

test('Java', async (context) => {
  needs(context, 'Java');
  const classes = {
    Shop: 'public class Shop { public static void main(String[] all) { new Cart().add(); } }',
    Cart: 'public class Cart { void add() {} void clear() {} public int getSize() { return 0; } }',
    Gone: 'public class Gone implements Runnable { public void run() {} }',
    Scanned: 'public class Scanned extends java.util.logging.ConsoleHandler {}',
    CartRepositoryImpl: 'public class CartRepositoryImpl {}',
    Provided: 'public class Provided { public void serve() {} }',
  };
  const repo = await inMemory({
    'pom.xml':
      '<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>shop</artifactId><version>1</version><properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties></project>',
    'src/main/resources/META-INF/services/other.Service': 'shop.Provided\n',
    ...Object.fromEntries(
      Object.entries(classes).map(([name, text]) => [`src/main/java/shop/${name}.java`, `package shop;\n${text}`]),
    ),
  });
  expect(await listed(repo)).toEqual(['shop.Cart.clear no_users', 'shop.Gone no_users']);
});
