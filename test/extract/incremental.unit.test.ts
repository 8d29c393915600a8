import { describe, expect, test } from 'vitest';
import { editedProject } from '../support/edits.ts';
import { check, graphIn } from '../support/graph.ts';
import { repository } from '../support/repository.ts';
import { follow } from '../support/session.ts';

const SHAPES = 'export class A { run() {} }\nexport class B { run() {} }';
const USES = "import { A, B } from './shapes';\n";
const BASE = {
  'tsconfig.json': { compilerOptions: { strict: true, lib: ['es2020'] } },
  'shapes.ts': SHAPES,
  'other.ts': "import { other } from './lib';\nother();",
  'far.ts': "import { make } from './index';\nmake().run();",
  'index.ts': "export * from './lib';",
};
const lib = (text) => ({ 'lib.ts': `${USES}export function other() {}\n${text}` });

/** The files that are extracted after an edit, whose result must be that of a clean run. */
async function extractedAfter(before, after, options?) {
  const repo = repository({ ...BASE, ...before });
  const update = await follow(repo.root);
  repo.write(after);
  return update(options);
}

describe('only the edited statement is extracted after a change of', () => {
  test.each([
    [
      'a comment and lines',
      'export const make = () => new A();',
      '/** Makes. */\n\nexport const make = () => new A();',
    ],
    [
      'a comment in a function that returns any',
      'export function make(from?: any) { return from }',
      'export function make(from?: any) {\n  // As it is.\n  return from }',
    ],
    [
      'a body with a return type',
      'export function make(): A { return new A() }',
      'export function make(): A { return new B() }',
    ],
    [
      'a body that infers the same',
      'export function make() { return new A() }',
      'export function make() { other(); return new A() }',
    ],
    [
      'a method of an inferred object',
      'export function make() { return { run(by: 1 | 2) { return [by] as const } } }',
      'export function make() { return { run(by: 1 | 2) { other(); return [by] as const } } }',
    ],
    [
      'a callback',
      'export const make = [1].map((n) => () => new A())[0]!;',
      'export const make = [1].map((n) => { other(); return () => new A() })[0]!;',
    ],
  ])('%s', async (_, before, after) => {
    expect(await extractedAfter(lib(before), lib(after))).toEqual(['part of lib.ts']);
  });
});

describe('only the edited file is extracted after', () => {
  const MAKE = 'export var count = 0;\nexport function reset() {}\nexport const make = () => new A();';
  test.each([
    ['a new export', `${MAKE}\nexport const more = 1;`],
    ['a first assignment to a variable of another statement', MAKE.replace('{}', '{ count = 1 }')],
  ])('%s', async (_, after) => {
    expect(await extractedAfter(lib(MAKE), lib(after))).toEqual(['lib.ts']);
  });

  test('a change of a body, with a compiler that has just started', async () => {
    const edit = lib('export function make() { other(); return new A() }');
    expect(await extractedAfter(lib('export function make() { return new A() }'), edit, { cold: true })).toEqual([
      'lib.ts',
    ]);
  });
});

describe('the users of a name are extracted too, and no others, after a change of', () => {
  test.each([
    ['an inferred type', 'export function make() { return new A() }', 'export function make() { return new B() }'],
    ['a written type', 'export declare function make(): A;', 'export declare function make(): B;'],
    [
      'a private helper',
      'const own = () => new A();\nexport const make = () => own();',
      'const own = () => new B();\nexport const make = () => own();',
    ],
    ['a rename', 'export const make = () => new A();', 'export const made = () => new A();'],
    ['its kind', 'export const make = [() => new A()][0]!;', 'export const make = [new A()][0]! as any;'],
    [
      'what an object passes on',
      'function f() {}\nfunction g() {}\nexport function make() { return { run: f } }',
      'function f() {}\nfunction g() {}\nexport function make() { return { run: g } }',
    ],
    [
      'which of two like objects is returned',
      'export function make() { const p = { run() {} }, q = { run() {} }; return p }',
      'export function make() { const p = { run() {} }, q = { run() {} }; return q }',
    ],
    [
      'a class inside a function',
      'export function make() { class L extends A {} return new L() }',
      'export function make() { class L extends B {} return new L() }',
    ],
    [
      'a constructor that types a field',
      'class K { it; constructor() { this.it = new A() } }\nexport const make = () => new K().it;',
      'class K { it; constructor() { this.it = new B() } }\nexport const make = () => new K().it;',
    ],
    [
      'a statement that narrows',
      'let it;\nit = new A();\nconst kept = it;\nexport const make = () => kept;',
      'let it;\nit = new B();\nconst kept = it;\nexport const make = () => kept;',
    ],
    [
      'whether a variable is ever assigned',
      'let it: A | { run(x?: 1): 1; b: 1 } = new A();\nexport const make = () => it;\nfunction reset(): void {}',
      'let it: A | { run(x?: 1): 1; b: 1 } = new A();\nexport const make = () => it;\nfunction reset(): void { it = new A() }',
    ],
    [
      'a namesake in a callback above it',
      '[].map((): void => {});\nexport function make() { return new A() }',
      '[].map((): void => { function make() {} });\nexport function make() { return new A() }',
    ],
  ])('%s', async (_, before, after) => {
    expect(await extractedAfter(lib(before), lib(after))).toEqual(['far.ts', 'lib.ts']);
  });
});

describe('a change is followed through', () => {
  const make = (type) => lib(`export const make = () => new ${type}();`);
  test.each([
    [
      'a namespace that is exported again',
      { 'index.ts': "export * as ns from './lib';", 'far.ts': "import { ns } from '.';\nns.make().run();" },
    ],
    [
      'a namespace as a value',
      { 'far.ts': "import * as all from './lib';\nconst held = { all };\nheld.all.make().run();" },
    ],
    [
      'modules that export each other',
      {
        'index.ts': "export * from './lib';\nexport * as self from '.';",
        'far.ts': "import { self } from '.';\nself.self.self.self.self.self.make().run();",
      },
    ],
    ['a dynamic import', { 'far.ts': "export async function f() { (await import('./lib')).make().run() }" }],
    [
      'an import type',
      { 'far.ts': "export function f(it: ReturnType<typeof import('./lib').make>): void { it.run() }" },
    ],
    [
      'CommonJS',
      {
        'mid.js': "const { make } = require('./lib');\nexports.get = () => make();",
        'far.js': "require('./mid').get().run();",
      },
    ],
    [
      'a type in a comment',
      { 'far.js': "/** @param {ReturnType<typeof import('./lib').make>} it */\nexport function f(it) { it.run() }" },
    ],
    [
      'a global',
      {
        'globals.d.ts': "declare const made: ReturnType<typeof import('./lib').make>;",
        'far.ts': 'export {};\nmade.run();',
      },
    ],
    [
      'a module that is also a global',
      {
        'umd.d.ts': "export { make } from './lib';\nexport as namespace Umd;",
        'far.ts': 'export declare const it: ReturnType<typeof Umd.make>;\nit.run();',
      },
    ],
    [
      'an augmentation',
      {
        'more.ts':
          "import { make } from './lib';\ndeclare module './shapes' { interface A { it: ReturnType<typeof make> } }",
        'far.ts': `${USES}new A().it.run();`,
      },
    ],
    [
      'a file that git ignores',
      {
        '.gitignore': 'gen.ts',
        'gen.ts': "export { make } from './lib';",
        'far.ts': "import { make } from './gen';\nmake().run();",
      },
    ],
    [
      'a library',
      {
        'node_modules/plug/index.d.ts': "export { make } from '../../lib';",
        'far.ts': "import { make } from 'plug';\nmake().run();",
      },
    ],
    [
      'a package with other options',
      {
        'app/tsconfig.json': { compilerOptions: { strict: false, lib: ['es5'] } },
        'app/far.ts': "import { make } from '../lib';\nmake().run();",
      },
    ],
  ])('%s', async (_, files) => {
    const user = Object.keys(files).findLast((file) => file.includes('far'));
    expect(await extractedAfter({ ...make('A'), ...files }, make('B'))).toContain(user);
  });
});

describe('an untouched file is extracted when', () => {
  const MAKE = lib('export const make = () => new A();');
  const far = (text) => ({ ...MAKE, 'far.ts': `${text}\nexport {};` });
  test.each([
    [
      'the file that it imports appears',
      far("import { it } from './new';\nit();"),
      { 'new.ts': 'export function it() {}' },
    ],
    [
      'it appears where git ignores it',
      { ...far("import { it } from './gen';\nit();"), '.gitignore': 'gen.ts' },
      { 'gen.ts': 'export function it() {}' },
    ],
    [
      'an ignored file changes',
      { ...far("import { it } from './gen';\nit();"), '.gitignore': 'gen.ts', 'gen.ts': 'export {}' },
      { 'gen.ts': 'export function it() {}' },
    ],
    ['a file that it reaches is deleted', MAKE, { 'lib.ts': null }],
    [
      'another file takes over its import',
      MAKE,
      { 'lib.ts': null, 'lib/index.ts': 'export const make = () => ({ run() {} });' },
    ],
    [
      'a new file hides the one that it imports',
      { ...far("import { it } from './x';\nit();"), 'x/index.ts': 'export function it() {}' },
      { 'x.ts': 'export function it() {}' },
    ],
    ['a global is declared', far('it();'), { 'script.ts': 'function it() {}' }],
    [
      'a module becomes a script',
      { ...far('it();'), 'script.ts': 'export {};\nfunction it() {}' },
      { 'script.ts': 'function it() {}' },
    ],
    [
      'another file imports a library with globals',
      { ...far('it();'), 'node_modules/plug/index.d.ts': 'declare function it(): void;' },
      { 'other.ts': "import 'plug';" },
    ],
    [
      'the script behind a declaration file changes',
      {
        ...far("import { it } from './old';\nit();"),
        'old.d.ts': 'export function it(): void;',
        'old.js': 'export {};',
      },
      { 'old.js': 'export function it() {}' },
    ],
    [
      'what the script behind a declaration file hands on changes',
      {
        ...far("import { it } from './old';\nit();"),
        'old.d.ts': 'export function it(): void;',
        'old.js': "export * from './inner.js';",
        'inner.js': 'function a() {}\nfunction b() {}\nexport { a as it };',
      },
      { 'inner.js': 'function a() {}\nfunction b() {}\nexport { b as it };' },
    ],
    [
      'a declaration file that is imported for its effects gets a script',
      { ...far("import './old';"), 'old.d.ts': 'export {};' },
      { 'old.js': 'export {};' },
    ],
    [
      'a method of a JavaScript class assigns a new field',
      { ...far("import { K } from './k';\nnew K().it.run();"), 'k.js': `${USES}export class K { set() { return 1 } }` },
      { 'k.js': `${USES}export class K { set() { this.it = new A(); return 1 } }` },
    ],
  ])('%s', async (_, before, after) => {
    expect(await extractedAfter(before, after)).toContain('far.ts');
  });
});

describe('an importer follows a change from A to B in', () => {
  const far = "import { y } from './m';\ny.run();";
  const jsx = { compilerOptions: { strict: true, lib: ['es2020'], jsx: 'react', jsxFactory: 'h' } };
  test.each([
    ['an assignment in an initializer', 'm.ts', 'let x: A | B;\nconst z = (x = new $());\nexport const y = x;'],
    ['a property put on a function', 'm.ts', 'function f() {}\nconst z = (f.x = new $());\nexport const y = f.x;'],
    ['what an empty array is given', 'm.ts', 'const all = [];\nconst n = all.push(new $());\nexport const y = all[0];'],
    [
      'a function that is run on the spot',
      'm.ts',
      'let x: A | B;\n((): void => { x = new $() })();\nexport const y = x;',
    ],
    [
      'a module that stands for its default',
      'own.d.ts',
      'export const y: $;',
      { 'm.ts': "import { default as all } from './own';\nexport const { y } = all;" },
    ],
    [
      "the namespace of JSX's factory",
      'h.ts',
      'export declare function h(): void;\nexport declare namespace h { namespace JSX { type Element = $ } }',
      { 'tsconfig.json': jsx, 'm.tsx': "import { h } from './h';\nexport const y = <p />;" },
    ],
  ])('%s', async (_, file, text, more = {}) => {
    const version = (type) => ({ [file]: USES + text.replace('$', type) });
    const shapes = 'export class A { a = 1; run() {} }\nexport class B { b = 1; run() {} }';
    expect(
      await extractedAfter({ ...lib(''), 'shapes.ts': shapes, 'far.ts': far, ...more, ...version('A') }, version('B')),
    ).toContain('far.ts');
  });
});

test.each([
  ['a re-export stops being type-only', 'm.ts', "export type { A } from './shapes';", "export { A } from './shapes';"],
  [
    'a declaration file stops exporting all',
    'm.d.ts',
    'export type T = 1;\ndeclare class A { run(): void }',
    'export type T = 1;\ndeclare class A { run(): void }\nexport {};',
  ],
])('an importer is extracted when %s', async (_, file, before, after) => {
  const files = { ...lib(''), 'far.ts': "import * as m from './m';\nnew m.A().run();", [file]: before };
  expect(await extractedAfter(files, { [file]: after })).toContain('far.ts');
});

test('a type that only a stricter package infers differently is followed there', async () => {
  const version = (value) => ({
    'loose/m.ts': `import { A } from '../shapes';\nexport function f(c: boolean) { return ${value} }`,
  });
  const files = {
    ...lib(''),
    'loose/tsconfig.json': { compilerOptions: { strict: false, lib: ['es2020'] } },
    'far.ts': "import { f } from './loose/m';\nexport const it = f(true) ?? new Map();\nit.run();",
  };
  expect(await extractedAfter({ ...files, ...version('new A()') }, version('c ? new A() : null'))).toContain('far.ts');
  expect(await extractedAfter({ ...files, ...version('new A()') }, version('c ? new A() : new A()'))).toEqual([
    'loose/m.ts',
  ]);
});

describe('in a workspace of many programs', () => {
  const TARGETS = ['es2017', 'es2018', 'es2019', 'es2021', 'es2022'];
  const users = Object.fromEntries(
    TARGETS.flatMap((target) => [
      [`${target}/tsconfig.json`, { compilerOptions: { target, strict: true } }],
      [`${target}/main.ts`, "import { make } from '../lib';\nmake().run();"],
    ]),
  );
  const global = {
    'global.ts': "import { make } from './lib';\ndeclare global { const made: ReturnType<typeof make> }",
  };

  test('they are asked about an inferred type, if assuming a change would reach every file', async () => {
    const before = { ...users, ...global, ...lib('export function make() { return new A() }') };
    expect(await extractedAfter(before, lib('export function make() { other(); return new A() }'))).toEqual([
      'part of lib.ts',
    ]);
    expect(await extractedAfter(before, lib('export function make() { return new B() }'))).toContain('es2022/main.ts');
  });

  test('none is asked about a function that returns nothing', async () => {
    const version = (body) => lib(`export function make() { ${body} }`);
    expect(await extractedAfter({ ...users, ...version('') }, version('other()'))).toEqual(['part of lib.ts']);
  });
});

test('a component whose JSX has no types keeps its type through an edit', async () => {
  const version = (body) => ({ 'page.tsx': `export const Page = () => { ${body}; return (<p />) }` });
  const files = { ...lib(''), 'app.ts': "import { Page } from './page';\nPage();", ...version('') };
  expect(await extractedAfter(files, version('Math.random()'))).toEqual(['page.tsx']);
});

test('two applications that each declare a global of one name keep their own', async () => {
  const app = (name, global) => ({
    [`${name}/tsconfig.json`]: {},
    [`${name}/main.ts`]: `export class Store { save() {} }\n${global}\nwindow.store.save();`,
  });
  const GLOBAL = 'declare global { interface Window { store: Store } }';
  const repo = repository({ ...app('one', GLOBAL), ...app('two', '') });
  const update = await follow(repo.root);
  repo.write(app('two', GLOBAL));
  await update();
  const { files } = await graphIn(repo.root);
  expect(files.map(({ targets }) => targets.filter(({ file }) => file !== null))).toEqual([[], []]);
});

test('an import of a dependency is found once a generator has written it', async () => {
  const files = {
    ...lib(''),
    '.gitignore': 'generated',
    'package.json': { dependencies: { api: '1' } },
    'tsconfig.json': { compilerOptions: { paths: { api: ['./generated/api.ts'] } } },
    'use.ts': "import { get } from 'api';\nget();",
  };
  expect(await extractedAfter(files, { 'generated/api.ts': 'export function get() {}' })).toContain('use.ts');
});

test("so are a style sheet's types", async () => {
  const files = {
    ...lib(''),
    '.gitignore': '*.css.d.ts',
    'a.css': '',
    'use.ts': "import { title } from './a.css';\ntitle;",
  };
  expect(await extractedAfter(files, { 'a.css.d.ts': 'export const title: string' })).toContain('use.ts');
});

test('packages share a program only while their declaration files declare nothing', async () => {
  const files = Object.fromEntries(
    ['one', 'two'].flatMap((name) => [
      [`${name}/tsconfig.json`, {}],
      [`${name}/env.d.ts`, '/// <reference types="vite/client" />\n'],
      [`${name}/main.ts`, 'export const result = secret();'],
    ]),
  );
  // The result must be that of a clean run, in which only `one` knows the name.
  const declared = { 'one/env.d.ts': `${files['one/env.d.ts']}declare function secret(): void;` };
  expect(await extractedAfter({ ...lib(''), ...files }, declared)).toContain('one/main.ts');
});

test("a symbol that is a key of an unknown object is kept by its own name, and not the checker's", async () => {
  const text = 'export const key = Symbol();\nexport function f(it: any) { return it[key] }';
  await check({ 'a.ts': text }, 'a.ts:f -reads-> ?[key]');
});

test('a type that a namespace lacks is unresolved, whether or not the checker has met it before', async () => {
  const text =
    "import * as all from './all';\nexport function f(it: all.Gone): all.Gone { return it as all.Gone }\nexport const made = f(1);";
  await check({ 'all.ts': 'export {};', 'a.ts': text }, 'a.ts:f -names_type-> ?Gone');
});

test("a constant's kind is judged by its own options, whichever package meets it first", async () => {
  const files = {
    ...lib('declare const maybe: (() => A) | undefined;\nexport const make = maybe;'),
    'app/tsconfig.json': { compilerOptions: { strict: false, lib: ['es5'] } },
    'app/far.ts': "import { make } from '../lib';\nmake();",
  };
  expect(await extractedAfter(files, { 'far.ts': `\n${BASE['far.ts']}` }, { cold: true })).toEqual(['far.ts']);
});

const SEEDS = process.env.LODE_TEST_SEEDS?.split('-').map(Number) ?? [1, 3];
test.each(Array.from({ length: SEEDS[1] - SEEDS[0] + 1 }, (_, at) => SEEDS[0] + at))(
  'random edits give what a clean run would (seed %i)',
  async (seed) => {
    const project = editedProject(seed);
    const repo = repository(project.files());
    const update = await follow(repo.root);
    const counts: number[] = [];
    for (let step = 1; step <= 20; step++) {
      repo.write(project.edit());
      counts.push((await update({ cold: step % 7 === 0, label: `step ${step}` })).length);
    }
    // Extracting everything would pass the rest.
    expect(counts.filter((count) => count > 0 && count < 8).length).toBeGreaterThan(4);
  },
);
