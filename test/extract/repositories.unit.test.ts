import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { check, extract } from '../support/graph.ts';
import { repository } from '../support/repository.ts';

describe('libraries', () => {
  const files = (version) => ({
    'package.json': { dependencies: { pad: version } },
    'node_modules/pad/package.json': { name: 'pad', version, types: 'index.d.ts' },
    'node_modules/pad/index.d.ts': `
      // Version ${version}
      export declare function pad(text: string): string;
      export declare function unused(): void;`,
    'a.ts': "import { pad } from 'pad';\nexport function f() { return JSON.parse(pad('1')) }",
  });

  test('what the code uses of one is an external, whose id outlasts an upgrade', async () => {
    const expected = `
      a.ts:f -calls-> pad:pad
      a.ts:f -calls-> lib:JSON.parse
      not Function pad:unused
      not File node_modules/pad/index.d.ts
      not gap missing_dependency`;
    const [before, after] = [await check(files('1.0.0'), expected), await check(files('2.0.0'), expected)];
    expect(before.named('pad:pad')).toMatchObject([{ kind: 'Function', file: null, package: 'pad' }]);
    expect(after.named('pad:pad')).toEqual(before.named('pad:pad'));
  });

  test('one that is not installed is named in a gap, and costs nothing inside the project', async () => {
    const { gaps } = await check(
      {
        'package.json': { dependencies: { express: '5' } },
        'routes.ts': 'export function home() {}',
        'a.ts': `
          import { Router } from 'express';
          import { home } from './routes';
          export function f() { Router().get('/', () => home()) }`,
      },
      `a.ts:f.GET / -calls-> routes.ts:home
       a.ts:f -calls-> express:Router
       a.ts:f -calls-> ?get`,
    );
    expect(gaps).toEqual([{ code: 'missing_dependency', message: expect.stringContaining('express') }]);
  });
});

test('files of other languages are counted in a gap', async () => {
  const { gaps } = await check(
    { 'a.ts': 'export {}', 'x.zig': '', 'y.zig': '', 'z.lua': '', 'README.md': '' },
    'File a.ts\nnot File x.zig',
  );
  expect(gaps).toEqual([
    { code: 'unsupported_language', message: expect.stringContaining('2 Zig files') },
    { code: 'unsupported_language', message: expect.stringContaining('1 Lua file') },
  ]);
});

test('an import that is not found has one gap, however long and often it is written', async () => {
  const { gaps } = await check({ 'a.ts': `import './${'a'.repeat(210)}';\n`.repeat(2) }, 'gap unresolved_import a.ts');
  expect(gaps).toHaveLength(1);
});

test('type errors cost nothing', async () => {
  const { gaps } = await check(
    { 'a.ts': "export function f(n: number) {}\nexport function g(): string { return f('no', 2) }" },
    'a.ts:g -calls-> a.ts:f',
  );
  expect(gaps).toEqual([]);
});

test('a use of what a declaration file declares reaches what its script exports in that place', async () => {
  const uses = `
    import app, { app as named } from '../app/index.js';
    import start, { parse, Reader, renamed, tools } from '../lib/index.js';
    import { star } from '../esm/index.js';
    export function byDefault() { app() }
    export function byName() { named() }
    export function use() { start(); parse(); renamed(); new Reader().read(); Reader.open(); tools.trim(); star() }`;
  await check(
    {
      'app/index.js':
        'function make() {}\nmodule.exports = make;\nmodule.exports.app = make;\nmodule.exports.default = make;',
      'app/index.d.ts': `
        declare namespace app { export const app: () => void; export { app as default } }
        declare function app(): void;
        export = app;`,
      'lib/parts.js': `
        function parse() {}
        function inner() {}
        function begin() {}
        class Reader { read() {} static open() {} }
        const tools = { trim() {} };
        module.exports = { parse, inner, begin, Reader, tools };`,
      'lib/index.js': `
        const { parse, inner, begin, Reader, tools } = require('./parts');
        module.exports = { parse, renamed: inner, default: begin, Reader, tools };`,
      'lib/index.d.ts': `
        export default function start(): void;
        export function parse(): void;
        export function renamed(): void;
        export class Reader { read(): void; static open(): void }
        export namespace tools { function trim(): void }`,
      'esm/star.js': 'export function star() {}',
      'esm/index.js': "export * from './star.js';",
      'esm/index.d.ts': 'export function star(): void;',
      'near/a.ts': uses,
      // Its program has the declaration files, and not the scripts.
      'far/tsconfig.json': { compilerOptions: { strict: false, lib: ['es2020'] } },
      'far/a.ts': uses,
    },
    ['near', 'far']
      .map(
        (folder) => `
          ${folder}/a.ts -imports-> lib/index.js
          not app/index.d.ts -uses-> app/index.js:make
          ${folder}/a.ts:byDefault -calls-> app/index.js:make
          ${folder}/a.ts:byName -calls-> app/index.js:make
          ${folder}/a.ts:use -calls-> lib/index.d.ts:parse
          ${folder}/a.ts:use -calls-> lib/parts.js:parse
          ${folder}/a.ts:use -calls-> lib/parts.js:inner
          ${folder}/a.ts:use -calls-> lib/parts.js:begin
          ${folder}/a.ts:use -calls-> lib/parts.js:Reader.read
          ${folder}/a.ts:use -calls-> lib/parts.js:Reader.open
          ${folder}/a.ts:use -calls-> lib/parts.js:tools.trim
          ${folder}/a.ts:use -calls-> esm/star.js:star
          not ${folder}/a.ts:use -uses-> app/index.js:make`,
      )
      .join(''),
  );
});

describe('a workspace', () => {
  const packages = {
    '.gitignore': 'dist\nnode_modules\n',
    'package.json': { private: true, workspaces: ['packages/*'] },
    'packages/text/package.json': {
      name: '@shop/text',
      exports: { '.': { types: './dist/index.d.ts', default: './dist/index.js' }, './case': './dist/case.js' },
    },
    'packages/text/tsconfig.json': { compilerOptions: { outDir: 'dist', rootDir: 'src' }, include: ['src'] },
    'packages/text/src/index.ts': 'export function slugify() {}',
    'packages/text/src/case.ts': 'export function upper() {}',
    'packages/web/package.json': { name: '@shop/web', dependencies: { '@shop/text': '*' } },
    'packages/web/tsconfig.json': { include: ['src'] },
    'packages/web/src/page.ts': `
      import { slugify } from '@shop/text';
      import { upper } from '@shop/text/case';
      export function page() { slugify(); upper() }`,
  };
  const built = {
    'packages/text/dist/index.d.ts': 'export declare function slugify(): void;',
    'packages/text/dist/index.js': 'export function slugify() {}',
    'packages/text/dist/case.d.ts': 'export declare function upper(): void;',
    'packages/text/dist/case.js': 'export function upper() {}',
  };
  const linked = { 'node_modules/@shop/text': { link: '../../packages/text' } };

  test.each([
    ['as cloned', {}],
    ['built', built],
    ['linked', linked],
    ['built and linked', { ...built, ...linked }],
  ])('resolves to the source of a sibling, %s', async (_, more) => {
    const graph = await check(
      { ...packages, ...more },
      `packages/web/src/page.ts:page -calls-> packages/text/src/index.ts:slugify
       packages/web/src/page.ts:page -calls-> packages/text/src/case.ts:upper
       not File packages/text/dist/index.js`,
    );
    expect(graph.gaps).toEqual([]);
    expect(graph.packages).toEqual({ '@shop/text': 'packages/text', '@shop/web': 'packages/web' });
  });

  test("reads each package's aliases by its own tsconfig, also from a sibling", async () => {
    const tsconfig = { compilerOptions: { paths: { '@/*': ['./src/*'] } } };
    await check(
      {
        'a/package.json': { name: 'a', main: 'src/index.ts' },
        'a/tsconfig.json': tsconfig,
        'a/src/util.ts': 'export class Tool { run() {} }',
        'a/src/index.ts': "import { Tool } from '@/util';\nexport function make() { return new Tool() }",
        'b/package.json': { name: 'b', dependencies: { a: '*' } },
        'b/tsconfig.json': tsconfig,
        'b/src/util.ts': 'export class Tool { run() {} }',
        'b/src/index.ts': `
          import { make } from 'a';
          import { Tool } from '@/util';
          export function theirs() { make().run() }
          export function ours() { new Tool().run() }`,
      },
      `a/src/index.ts:make -calls-> a/src/util.ts:Tool
       b/src/index.ts:ours -calls-> b/src/util.ts:Tool.run
       not b/src/index.ts:ours -uses-> a/src/util.ts:Tool.run
       b/src/index.ts:theirs -calls-> a/src/util.ts:Tool.run
       not b/src/index.ts:theirs -uses-> b/src/util.ts:Tool.run`,
    );
  });
});

describe('the files indexed', () => {
  const indexed = async (files, options?) =>
    (await extract(repository(files, options).root)).files.map((file) => file.path).sort();
  const sources = { 'a.ts': '', 'gen/b.ts': '', 'c.spec.ts': '', 'keep.spec.ts': '' };

  test.each([
    ['plain', 'gen/\n*.spec.ts\n!keep.spec.ts\n'],
    ['with a byte-order mark and CRLF', '\ufeffgen/\r\n*.spec.ts\r\n!keep.spec.ts\r\n'],
  ])('leave out what .lodeignore names, %s', async (_, patterns) => {
    expect(await indexed({ ...sources, '.lodeignore': patterns })).toEqual(['a.ts', 'keep.spec.ts']);
  });

  test('leave out a tracked file that .lodeignore names, even if it is imported', async () => {
    const repo = repository({ 'a.ts': "import { b } from './gen/b';\nb();", 'gen/b.ts': 'export function b() {}' });
    repo.commit();
    repo.write({ '.lodeignore': 'gen' });
    expect((await extract(repo.root)).files.map((file) => file.path)).toEqual(['a.ts']);
  });

  test('are not listed if .lodeignore is huge, or is no file', async () => {
    await expect(indexed({ ...sources, '.lodeignore': '#'.repeat(2 ** 20 + 1) })).rejects.toThrow('is over 1 MB');
    await expect(indexed({ ...sources, '.lodeignore': { link: 'gen' } })).rejects.toThrow('is not a file');
  });

  test('lack those of a tracked folder that has become a file', async () => {
    const repo = repository({ 'a.ts': '', 'gen/b.ts': '' });
    repo.commit();
    repo.write({ gen: null });
    repo.write({ gen: 'text' });
    expect((await extract(repo.root)).files.map((file) => file.path)).toEqual(['a.ts']);
  });

  test('follow .gitignore in a folder with no git, which stays without one', async () => {
    const files = { ...sources, '.gitignore': 'gen\n*.spec.ts', 'node_modules/x/index.js': '' };
    const { root } = repository(files, { git: false });
    expect((await extract(root)).files.map((file) => file.path)).toEqual(['a.ts']);
    expect(fs.existsSync(path.join(root, '.git'))).toBe(false);
  });
});
