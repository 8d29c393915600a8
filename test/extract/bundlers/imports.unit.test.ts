import { describe, expect, onTestFinished, test } from 'vitest';
import { Compiler } from '../../../src/extract/typescript/compiler.ts';
import { Reach } from '../../../src/extract/typescript/early/reach.ts';
import { readTree } from '../../../src/workspace/files/tree.ts';
import { project } from '../../query/possible/support.ts';
import { check } from '../../support/graph.ts';
import { repository } from '../../support/repository.ts';
import { follow } from '../../support/session.ts';

const NUXT = {
  'package.json': { name: 'shop' },
  'nuxt.config.ts': "export default defineNuxtConfig({ imports: { dirs: ['extra/**'] } })",
  'app/composables/useCart.ts': 'export class Cart { add() {} }\nexport function useCart() { return new Cart() }',
  'app/composables/price-of.ts': 'export default function compute() {}',
  'app/composables/index.ts': "export * from './deep/listed';",
  'app/composables/deep/listed.ts': 'export function listed() {}',
  'app/composables/deep/unlisted.ts': 'export function unlisted() {}',
  'app/extra/far/away.ts': 'export function away() {}',
  'app/utils/log.ts': 'export function log() {}\nexport function confirm() {}',
  'layers/base/nuxt.config.ts': 'export default {}',
  'layers/base/utils/theme.ts': 'export function theme() {}',
  'shared/utils/sum.ts': 'export function sum() {}',
  'server/utils/log.ts': 'export function log() {}',
  'server/api/total.ts': 'export function total() { log(); sum(); useCart() }',
  'app/plugins/start.ts': `import { away as far } from '#imports';
    export function start() { useCart().add(); priceOf(); listed(); unlisted(); far(); log(); confirm(); theme(); sum() }`,
};

const PATTERNS = {
  'package.json': { name: 'jobs' },
  'vite.config.ts': "export default { resolve: { alias: { '~': '/' } } }",
  'tasks/mail.ts': 'export function run() {}\nexport function stop() {}\nexport function filter() {}',
  'tasks/old.ts': 'export function run() {}',
  'tasks/deep/far.ts': 'export function run() {}',
  'pages/home.ts': 'export default function home() {}',
  'texts/note.ts': 'export function note() {}',
  'stores/cart.js': 'exports.reset = function () {};',
  'stores/cart.skip.js': 'exports.reset = function () {};',
  'themes/dusk/index.ts': 'export function paint() {}',
  'main.ts': `
    const tasks = import.meta.glob<{ run(): void }>(['./tasks/*.ts', '!**/old.ts'], { eager: true });
    for (const task of Object.values(tasks).filter(Boolean)) task.run();
    Object.entries(import.meta.glob('~/tasks/m*.ts')).map(async ([, load]) => {
      const { stop } = await load();
      stop();
    });
    export const pages = import.meta.glob('/pages/*.ts', { import: 'default' });
    export const texts = import.meta.glob('./texts/*.ts', { query: '?raw' });
    export const paint = async (name: string) => (await import(\`./themes/\${name}\`)).paint();`,
  'stores.js':
    "const all = require.context('./stores', false, /^\\.\\/\\w+\\.js$/);\nall.keys().map(all).forEach((store) => store.reset());",
  'tailwind.config.js': "module.exports = { content: ['./texts/**/*.{js,ts}'] };",
  'vitest.config.ts': "export default { test: { coverage: { include: ['./texts/*.ts'] } } };",
  'db/user.entity.ts': 'export class User {}',
  'db/helper.ts': 'export function help() {}',
  'source.ts': "export default { entities: ['./db/*.entity.js'] };",
};

describe('a name that is imported automatically', () => {
  test('is the export that Nuxt gives that part of the application, with its type', async () => {
    const start = 'app/plugins/start.ts:start';
    await check(
      NUXT,
      `${start} -calls-> app/composables/useCart.ts:useCart
       ${start} -calls-> app/composables/useCart.ts:Cart.add
       ${start} -calls-> app/composables/price-of.ts:compute
       ${start} -calls-> app/composables/deep/listed.ts:listed
       ${start} -calls-> ?unlisted
       ${start} -calls-> app/extra/far/away.ts:away
       ${start} -calls-> app/utils/log.ts:log
       ${start} -calls-> app/utils/log.ts:confirm
       ${start} -calls-> layers/base/utils/theme.ts:theme
       ${start} -calls-> shared/utils/sum.ts:sum
       server/api/total.ts:total -calls-> server/utils/log.ts:log
       server/api/total.ts:total -calls-> shared/utils/sum.ts:sum
       server/api/total.ts:total -calls-> ?useCart
       not server/api/total.ts:total -calls-> app/utils/log.ts:log`,
    );
  });

  test('is the component that a tag stands for', async () => {
    const component = '<template><p /></template>';
    await check(
      {
        'n/nuxt.config.ts': 'export default {}',
        'n/components/base/BaseButton.vue': component,
        'n/components/base/Card.client.vue': component,
        'n/components/user/index.vue': component,
        'n/utils/text.ts': 'export function shout() {}',
        'n/app.vue': '<template><BaseButton /><lazy-base-card /><User>{{ shout() }}</User></template>',
        'v/vite.config.ts':
          "import Components from 'unplugin-vue-components/vite';\nexport default { plugins: [Components({ dirs: ['src/**/components'] })] };",
        'v/src/shop/components/deep/Card.vue': component,
        'v/src/App.vue': '<template><Card /><BaseButton /></template>',
      },
      `n/app.vue:App -calls-> n/components/base/BaseButton.vue:BaseButton
       n/app.vue:App -calls-> n/components/base/Card.client.vue:CardClient
       n/app.vue:App -calls-> n/components/user/index.vue:User
       n/app.vue:App -calls-> n/utils/text.ts:shout
       v/src/App.vue:App -calls-> v/src/shop/components/deep/Card.vue:Card
       not v/src/App.vue:App -calls-> n/components/base/BaseButton.vue:BaseButton`,
    );
  });

  test("is what unplugin's options or a generated declaration file say", async () => {
    await check(
      {
        '.gitignore': '.nuxt',
        'a/package.json': {},
        'a/plugins.ts': `import AutoImport from 'unplugin-auto-import/vite';
          export function all() {
            const plugins = [];
            plugins.push(AutoImport({ dirs: ['src/hooks', '!src/hooks/off.ts'], imports: ['vue', { '@/api': [['get', 'load']] }] }));
            return plugins;
          }`,
        'a/vite.config.ts': "import { all } from './plugins';\nexport default { plugins: [all()] };",
        'a/auto-imports.d.ts': "export {};\ndeclare global { const on: typeof import('./src/hooks/on').on }",
        'a/src/hooks/on.ts': 'export function on() {}\nexport function newer() {}',
        'a/src/hooks/off.ts': 'export function off() {}',
        'a/src/api.ts': 'export function get() {}',
        'a/src/main.ts': 'export function main() { on(); newer(); off(); load() }',
        'b/package.json': {},
        'b/tsconfig.json': { files: [], references: [{ path: './.nuxt/tsconfig.app.json' }] },
        'b/.nuxt/tsconfig.app.json': { include: ['./imports.d.ts', '../**/*'] },
        'b/.nuxt/imports.d.ts': "export {};\ndeclare global { const useAd: typeof import('../modules/ad')['show'] }",
        'b/modules/ad.ts': 'export function show() {}',
        'b/main.ts': 'export function main() { useAd() }',
      },
      `a/src/main.ts:main -calls-> a/src/hooks/on.ts:on
       a/src/main.ts:main -calls-> a/src/hooks/on.ts:newer
       a/src/main.ts:main -calls-> ?off
       a/src/main.ts:main -calls-> a/src/api.ts:get
       b/main.ts:main -calls-> b/modules/ad.ts:show`,
    );
  });
});

test("a bundler's folder of modules hides one of Node's, whatever types are installed", async () => {
  await check(
    {
      'node_modules/@types/node/index.d.ts': "declare module 'util' { export function format(): void }",
      'webpack.config.js': "module.exports = { resolve: { modules: ['src', 'node_modules'] } };",
      'src/util/index.js': 'export function format() {}',
      'src/main.js': "import { format } from 'util';\nformat();",
    },
    `src/main.js -calls-> src/util/index.js:format
     src/main.js -imports-> src/util/index.js`,
  );
});

describe('imports by a pattern', () => {
  const passed = 'main.ts:1?module_passed main.ts:3?computed_import main.ts:3?module_passed';
  project(undefined, PATTERNS, [
    ['a glob imports a file', 'usages tasks/mail.ts', `main.ts:1 main.ts:2 main.ts:3 main.ts:4 main.ts:5 ${passed}`],
    ['but not one that it excludes', 'usages tasks/old.ts', 'complete'],
    ['or one in a folder below', 'usages tasks/deep/far.ts', 'complete'],
    ['a call on one of its modules', 'mail.ts:run', `main.ts:2 ${passed}`],
    ['a call of what is taken from one', 'mail.ts:stop', `main.ts:4 main.ts:5 ${passed}`],
    ['a method of the list is no export', 'mail.ts:filter', passed],
    ['a glob that picks an export', 'pages/home.ts:home', 'main.ts:7 complete'],
    ["a glob for files' texts, and those of tools that only read them", 'texts/note.ts:note', 'complete'],
    ['a context', 'cart.js:reset', 'stores.js:2 stores.js:1?module_passed'],
    ['a file that its filter leaves out', 'cart.skip.js:reset', 'complete'],
    ['a computed specifier', 'usages themes/dusk/index.ts', 'main.ts:9 complete'],
    ['a call on its module', 'index.ts:paint', 'main.ts:9 complete'],
    ["a library's glob may load what it matches", 'usages User', 'source.ts:1?computed_import'],
    ['and nothing else', 'help', 'complete'],
  ]);
});

test.each([
  ['auto-imports', NUXT, 'app/plugins/start.ts'],
  ['patterns', PATTERNS, 'main.ts'],
])('an early answer finds each script that points at a symbol through %s', async (_, files, user) => {
  const tree = await readTree(repository(files).root);
  const compiler = new Compiler(tree);
  onTestFinished(() => compiler.close());
  const graphs = [...compiler.extract(tree)];
  const reach = new Reach(compiler.programs);
  const nodes = new Map(graphs.flatMap(({ path, nodes }) => nodes.map((node) => [node.id, { ...node, file: path }])));
  const pointers = graphs.flatMap(({ path, targets }) =>
    targets.flatMap(({ id }) => (nodes.has(id) ? { path, node: nodes.get(id) } : [])),
  );
  const isFound = ({ path, node }) =>
    [...reach.scriptsPointingAt(node, { types: ['uses'], isRough: false })].includes(path);
  expect(pointers.filter((each) => !isFound(each))).toEqual([]);
  expect(pointers.filter(({ path }) => path === user).length).toBeGreaterThan(5);
});

describe('an edit equals a rebuild', () => {
  const tsconfig = { compilerOptions: { lib: ['es5'] } };

  test('of a config, of what it imports, and of what its globs match', async () => {
    const config = (more) => `import { to } from './to';\nexport default { resolve: { alias: { '~': to } }, ${more} }`;
    const repo = repository({
      'tsconfig.json': tsconfig,
      'to.ts': "export const to: string = '/a';",
      'a/x.ts': 'export function run(): void {}',
      'b/x.ts': 'export function run(): void {}',
      'main.ts': "import { run } from '~/x';\nrun();",
      'all.ts': "for (const each of Object.values(import.meta.glob('./a/*.ts', { eager: true }))) each.run();",
    });
    const update = await follow(repo.root);
    const edit = (changes) => {
      repo.write(changes);
      return update();
    };
    expect(await edit({ 'vite.config.ts': config('') })).toContain('main.ts');
    expect(await edit({ 'to.ts': "export const to: string = '/b';" })).toContain('main.ts');
    expect(await edit({ 'vite.config.ts': config('base: 1') })).not.toContain('main.ts');
    expect(await edit({ 'a/y.ts': 'export function run(): void {}' })).toEqual(['a/y.ts', 'all.ts']);
    expect(await edit({ 'a/y.ts': 'export function run(): void { 1 }' })).toEqual(['a/y.ts']);
    expect(await edit({ 'a/y.ts': 'export function walk(): void {}' })).toEqual(['a/y.ts', 'all.ts']);
    expect(await edit({ 'a/x.ts': null })).toEqual(['all.ts']);
  });

  test('of what is imported automatically', async () => {
    const repo = repository({
      'tsconfig.json': tsconfig,
      'nuxt.config.ts': 'export default {}',
      'utils/a.ts':
        'export class A { run() {} }\nexport class B { run() {} }\nexport function make(): A { return new A() }',
      'main.ts': 'export function main() { make().run(); more() }',
      'utils/b.ts': 'export const again = () => make();',
      'far.ts': "import { again as other } from '#imports';\nexport const made = other();",
      'farther.ts': "import { made } from './far';\nmade.run();",
      'other.ts': 'export function other() {}',
    });
    const update = await follow(repo.root);
    const edit = (from, to) => {
      repo.write({ 'utils/a.ts': repo.read('utils/a.ts').replace(from, to) });
      return update();
    };
    expect(await edit('new A()', 'new B()')).toEqual(['part of utils/a.ts']);
    expect(await edit('(): A', '(): B')).toEqual(['far.ts', 'farther.ts', 'main.ts', 'utils/a.ts', 'utils/b.ts']);
    expect(await edit(/$/, '\nexport function more() {}')).toContain('main.ts');
  });
});
