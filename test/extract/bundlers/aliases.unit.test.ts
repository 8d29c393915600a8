import { expect, test } from 'vitest';
import { extract } from '../../support/graph.ts';
import { repository } from '../../support/repository.ts';

const VITE = "import path from 'node:path';\nimport { defineConfig, mergeConfig } from 'vite';\n";

/** Each case is a package: its configs, a specifier in its `src/main.js`, and the script that this must lead to, if any. */
const CASES: [name: string, configs: object, specifier: string, target: string | null][] = [
  [
    'a path from the root of Vite',
    { 'vite.config.js': "export default { resolve: { alias: { '~': '/lib' } } }" },
    '~/a',
    'lib/a.js',
  ],
  [
    'a URL',
    {
      'vite.config.ts': `import { fileURLToPath, URL } from 'node:url';
        export default defineConfig({ resolve: { alias: { '~': fileURLToPath(new URL('./lib', import.meta.url)) } } })`,
    },
    '~/a',
    'lib/a.js',
  ],
  [
    'a function, a helper and a pattern',
    {
      'vite.config.ts': `${VITE}function inRoot(folder: string) { return path.resolve(process.cwd(), '.', folder) }
        export default defineConfig(async ({ mode }) => {
          const alias = [{ find: /^~(\\w+)$/, replacement: \`\${inRoot('lib')}/$1\` }];
          return { resolve: { alias } };
        })`,
    },
    '~a',
    'lib/a.js',
  ],
  [
    'a config that is merged with one in another file',
    {
      'build/base.ts': `${VITE}export const base = { resolve: { alias: Object.fromEntries(['lib'].map((name) => ['#' + name, path.join(__dirname, '..', name)])) } }`,
      'vite.config.ts': `${VITE}import { base } from './build/base.js';\nexport default mergeConfig(base, { resolve: { alias: { x: '/x' } } })`,
    },
    '#lib/a',
    'lib/a.js',
  ],
  [
    'a name that only starts like an alias',
    { 'vite.config.js': "export default { resolve: { alias: { x: '/lib/' } } }" },
    'xa',
    null,
  ],
  [
    'a path that is made at run time',
    {
      'vite.config.js': `${VITE}export default { resolve: { alias: { '@': path.resolve(process.env.FROM ?? 'src') } } }`,
    },
    '@/own',
    null,
  ],
  [
    'one of two paths',
    { 'vite.config.js': "export default ({ mode }) => ({ resolve: { alias: { '~': mode ? '/lib' : '/other' } } })" },
    '~/a',
    null,
  ],
  [
    'a config that calls itself',
    {
      'vite.config.js':
        "const more = (text) => more(text + text) + more(text);\nexport default { resolve: { alias: { '~': more('/lib') } } }",
    },
    '~/a',
    null,
  ],
  [
    'Vitest',
    { 'vitest.config.ts': "export default { test: { alias: { '~': new URL('./lib/', import.meta.url).pathname } } }" },
    '~/a',
    'lib/a.js',
  ],
  [
    "webpack's exact alias, in a folder of configs",
    {
      'config/webpack.prod.js':
        "const { resolve } = require('path');\nmodule.exports = [{ resolve: { alias: { a$: resolve(__dirname, '../lib/a.js') } } }]",
    },
    'a',
    'lib/a.js',
  ],
  [
    "webpack's folders of modules",
    { 'webpack.config.js': "module.exports = { resolve: { modules: ['lib', 'node_modules'] } }" },
    'a',
    'lib/a.js',
  ],
  [
    'an assignment in the config of Next.js',
    {
      'next.config.js': `const path = require('path');
        module.exports = require('with-more')({ on: true })({ webpack(config) {
          config.resolve.alias = { ...config.resolve.alias, first: '/x' };
          config.resolve.alias['~'] = path.resolve('lib');
          return config } })`,
    },
    '~/a',
    'lib/a.js',
  ],
  [
    'a chain in the config of Vue CLI',
    {
      'vue.config.js':
        "module.exports = { chainWebpack(config) { config.resolve.alias.set('x', '/x').set('~', __dirname + '/lib') } }",
    },
    '~/a',
    'lib/a.js',
  ],
  [
    'Jest',
    {
      'jest.config.js':
        "module.exports = { moduleNameMapper: { '^~/(.*)$': ['<rootDir>/none/$1', '<rootDir>/lib/$1'] } }",
    },
    '~/a',
    'lib/a.js',
  ],
  ['Jest in a manifest', { 'package.json': { jest: { rootDir: 'lib', modulePaths: ['<rootDir>'] } } }, 'a', 'lib/a.js'],
  [
    "a test runner's mock of a library",
    { 'package.json': { dependencies: { axios: '1' }, jest: { moduleNameMapper: { axios: '<rootDir>/lib/a.js' } } } },
    'axios',
    null,
  ],
  [
    'Babel',
    {
      'babel.config.js':
        "module.exports = (api) => ({ plugins: [['module-resolver', { alias: { '^~(.+)': './lib/\\\\1' } }]] })",
    },
    '~a',
    'lib/a.js',
  ],
  ['a .babelrc', { '.babelrc': { plugins: [['module-resolver', { root: ['./lib'] }]] } }, 'a', 'lib/a.js'],
  [
    "Deno's import map",
    { 'deno.jsonc': '// Ours.\n{ "imports": { "x/": "./other/", "x/y/": "./lib/" } }' },
    'x/y/a.js',
    'lib/a.js',
  ],
  [
    "Deno's workspace",
    { 'deno.json': { workspace: ['./lib'] }, 'lib/deno.json': { name: '@own/lib', exports: { './first': './a.js' } } },
    '@own/lib/first',
    'lib/a.js',
  ],
  [
    "SvelteKit's library",
    {
      'svelte.config.js': 'export default {}',
      'src/lib/b.js': '',
      'tsconfig.json': { extends: './.svelte-kit/tsconfig.json' },
    },
    '$lib/b',
    'src/lib/b.js',
  ],
  [
    "SvelteKit's aliases",
    { 'svelte.config.js': "const config = { kit: { alias: { '$all/*': 'lib/*' } } };\nexport default config" },
    '$all/a',
    'lib/a.js',
  ],
  ["Nuxt's sources", { 'nuxt.config.ts': 'export default defineNuxtConfig({})', 'app/b.ts': '' }, '~/b', 'app/b.ts'],
  [
    "Nuxt's shared folder",
    { 'nuxt.config.ts': 'export default defineNuxtConfig({})', 'shared/b.ts': '' },
    '#shared/b',
    'shared/b.ts',
  ],
  ['the usual meaning of @', {}, '@/own', 'src/own.js'],
  [
    'a tsconfig that says otherwise',
    {
      'tsconfig.json': { compilerOptions: { paths: { '~/*': ['./other/*'] } } },
      'vite.config.js': "export default { resolve: { alias: { '~': '/lib' } } }",
    },
    '~/a',
    'other/a.js',
  ],
];

test('an import leads where the config of its own package says', async () => {
  const files = CASES.flatMap(([, configs, specifier], at) => {
    const own = { 'package.json': {}, 'lib/a.js': '', 'other/a.js': '', 'src/own.js': '', ...configs };
    return Object.entries({ ...own, 'src/main.js': `import '${specifier}';` }).map(([file, text]) => [
      `p${at}/${file}`,
      text,
    ]);
  });
  // The name of the root is no pattern and no replacement.
  const graph = await extract(repository(Object.fromEntries(files), { name: 'a [b] $& (c)' }).root);
  const found = CASES.map(([name], at) => {
    const { targets } = graph.files.find(({ path }) => path === `p${at}/src/main.js`);
    return [name, targets[0]?.file.replace(`p${at}/`, '') ?? null];
  });
  expect(found).toEqual(CASES.map(([name, , , target]) => [name, target]));
});
