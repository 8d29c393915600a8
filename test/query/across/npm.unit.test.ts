import { beforeAll, describe, expect, test } from 'vitest';
import { grepAcross } from '../../../src/query/across/grep.ts';
import { impactOfDiffAcross } from '../../../src/query/across/impact.ts';
import { usagesAcross } from '../../../src/query/across/usages.ts';
import { callers } from '../../../src/query/callers.ts';
import { dependencyTree } from '../../../src/query/dependencies.ts';
import { short } from '../../support/view.ts';
import { among, DEFAULTS, indexed } from './support.ts';

const MANIFEST = { name: '@acme/money', version: '2.0.0', main: 'dist/index.js', types: 'dist/index.d.ts' };
const INDEX = `
  export { format as formatMoney, Wallet, open, default } from './money';
  export * as rates from './rates';`;
const LIBRARY = {
  'package.json': MANIFEST,
  'src/index.ts': INDEX,
  'src/rates.ts': 'export function rate() { return 1 }',
  'src/money.ts': `
    export function format(n: number) { return digits(n) }
    export class Wallet {
      add(n: number) { return this }
      static empty() {}
    }
    export function open() { return new Wallet() }
    export default function round(n: number) { return n }
    export function digits(n: number) { return n }`,
};
const APPLICATION = {
  'package.json': { name: 'shop', dependencies: { '@acme/money': '^1.0.0' } },
  '.gitignore': 'node_modules',
  'a.ts': `
    import rounded, { formatMoney as f, Wallet, rates } from '@acme/money';
    import * as all from '@acme/money';
    export function pay() { return f(1) }
    export function whole() { return all.formatMoney(2) }
    export function hidden(f: () => void) { f() }
    export function fill(wallet: Wallet) { wallet.add(1) }
    export function start() { Wallet.empty(); rates.rate(); rounded(1) }
    export function later() { return [1].map(f) }
    export function digits() { digits() }`,
  'a.test.ts': "import { pay } from './a';\npay();",
  'barrel.ts': "export { formatMoney as show } from '@acme/money';",
  'b.ts': "import { show } from './barrel';\nshow(1);",
  'c.js': "const { formatMoney } = require('@acme/money');\nformatMoney(1);",
};
/** A bundler has put all its types into one file. */
const INSTALLED = {
  'node_modules/@acme/money/package.json': { ...MANIFEST, version: '1.0.0' },
  'node_modules/@acme/money/dist/index.d.ts': `
    declare function format(n: number): number;
    declare class Wallet { add(n: number): this; static empty(): void }
    declare function round(n: number): number;
    declare namespace rates { function rate(): number }
    export { format as formatMoney, Wallet, rates, round as default };`,
};
const STRANGER = {
  'package.json': { name: 'other', dependencies: { '@acme/money-extra': '1.0.0' } },
  'a.ts': "import { formatMoney, Wallet } from '@acme/money-extra';\nformatMoney(1);\nnew Wallet().add(1);",
};

let [library, bare, installed, stranger] = [];
beforeAll(async () => {
  library = await indexed('money', LIBRARY);
  bare = await indexed('shop', APPLICATION);
  installed = await indexed('shop', { ...APPLICATION, ...INSTALLED });
  stranger = await indexed('other', STRANGER);
});

const FORMAT = ['shop a.ts:3', 'shop a.ts:4', 'shop a.ts:8', 'shop b.ts:2', 'shop c.js:2', 'complete'];

describe.each(['installed', 'not installed'])('a package that is %s', (state) => {
  const shop = () => (state === 'installed' ? installed : bare);
  const projects = () => among(library, shop(), stranger);

  test.each([
    ['format', FORMAT],
    ['Wallet.empty', ['shop a.ts:7', 'complete']],
    ['rate', ['shop a.ts:7', 'complete']],
    ['round', ['shop a.ts:7', 'complete']],
    ['digits', ['money src/money.ts:1', 'complete']],
    ['Wallet.add', state === 'installed' ? ['shop a.ts:6', 'complete'] : ['shop a.ts:6?']],
  ])('has the callers of %s', async (symbol, expected) => {
    expect(await projects().callers(symbol)).toEqual(expected);
  });

  test('is asked about from the project that uses it, by the name that it knows', async () => {
    expect(await among(shop(), library, stranger).callers('format')).toEqual(FORMAT);
    expect(await among(shop(), library).callers('formatMoney')).toEqual(FORMAT);
  });

  test('says which version is asked for', async () => {
    expect(await projects().versions('format')).toEqual(['asks for @acme/money ^1.0.0, and 2.0.0 is indexed']);
  });

  test('passes a change on to the code and the tests of the other project', async () => {
    const { impact, chainsOf, origins } = projects();
    const answer = await impact('digits');
    expect(chainsOf(answer)).toEqual(
      expect.arrayContaining(['1 money format', '2 shop pay', '2 shop b.ts', '3 shop a.test.ts']),
    );
    expect(chainsOf(answer).join()).not.toMatch(/other|hidden|fill|\?/);
    expect((await answer.tests()).map((each) => `${origins.get(each).project} ${each.file}`)).toEqual([
      'shop a.test.ts',
    ]);
    expect([(await answer.meta()).complete, await answer.testsComplete()]).toEqual([true, true]);
    expect(chainsOf(await impact('digits', { depth: 1 }))).toEqual(['1 money format']);
  });

  test('has its users listed by its name, in one project and in all', async () => {
    const query = { ...DEFAULTS, symbol: '@acme/money', across: false };
    const [users, calling] = [await dependencyTree(shop(), 'in', query), await callers(shop(), query)];
    const names = ({ items }) => items.map(({ symbol }) => short(symbol));
    expect(names(users)).toEqual(['a.ts', 'pay', 'whole', 'fill', 'start', 'later', 'b.ts', 'barrel.ts', 'c.js']);
    expect(names(calling)).toEqual([
      'pay',
      'whole',
      ...(state === 'installed' ? ['fill'] : []),
      'start',
      'b.ts',
      'c.js',
    ]);
    expect(names(calling.passedAsValue)).toEqual(['later']);
    // Nothing says what `wallet.add` is.
    expect([users.meta.complete, calling.meta.complete]).toEqual([state === 'installed', state === 'installed']);
    for (const ask of [projects().usages, projects().callers]) {
      const lines = await ask('@acme/money');
      expect(lines).toContain('shop a.ts:3');
      expect(lines.join()).not.toContain('other');
      expect(lines.includes('complete')).toBe(state === 'installed');
    }
  });
});

test('a possible use makes an impact incomplete', async () => {
  const { impact, chainsOf } = among(library, bare);
  const answer = await impact('Wallet.add');
  expect(chainsOf(answer)).toContain('1 shop fill?');
  expect((await answer.meta()).gaps).toContainEqual(
    expect.objectContaining({ message: expect.stringMatching(/^shop: a\.ts:6/) }),
  );
});

test('a diff that takes a name from the exports reaches those that import it', async () => {
  const after = await indexed('money', { ...LIBRARY, 'src/index.ts': INDEX.replace('as formatMoney', 'as show') });
  const { reach, chainsOf } = among(after, bare);
  const chains = chainsOf(await impactOfDiffAcross(reach, library, after, { ...DEFAULTS, diff: 'HEAD' }));
  expect(chains).toEqual(expect.arrayContaining(['1 shop pay', '1 shop whole', '1 shop c.js']));
  expect(chains).not.toContain('1 shop start');
});

test('a use goes through a package that passes it on, and through an alias in the manifest', async () => {
  const kit = await indexed('kit', {
    'package.json': { name: 'kit', main: 'index.ts', dependencies: { cash: 'npm:@acme/money@2.0.0' } },
    'index.ts': "export { open as begin } from 'cash';",
  });
  const site = await indexed('site', {
    'package.json': { dependencies: { kit: '*' } },
    'a.ts': "import { begin } from 'kit';\nbegin();",
  });
  expect(await among(library, kit, site).callers('open')).toEqual(['site a.ts:2', 'complete']);
});

describe('a use that does not spell the package or the name', () => {
  const ALL = "import * as l from '@acme/money';";
  /** Each has `format` at line 2. */
  const SURE = {
    'hash.ts': "import { formatMoney as s } from '#l';\ns(1);",
    'pattern.ts': "import { format } from '#m/money';\nformat(1);",
    'paths.ts': "import { formatMoney } from '@l';\nformatMoney(1);",
  };
  const POSSIBLE = {
    'computed.ts': `${ALL}\nl[k]();`,
    'cast.ts': `${ALL}\nexport const run = () => (l as any)[k]();`,
    'optional.ts': `${ALL}\nl?.[k]();`,
    'either.ts': `${ALL}\nrun(k ? l : {});`,
    'alias.ts': "import * as l from 'cash';\nl[k]();",
    'required.js': "\nconst f = require('@acme/money')[k];",
    'argument.js': "\nrun(require('@acme/money'));",
    'rest.js': "\nconst { open, ...rest } = require('@acme/money');",
    'own.ts': "import * as b from './barrel';\nb[k]();",
    'kit.ts': "import * as kit from 'kit';\nkit[k]();",
    'loaded.ts': "\nimport('@acme/money/' + k);",
  };
  const OTHERS = {
    'barrel.ts': "export { formatMoney as show } from '@acme/money';",
    'member.ts': `${ALL}\nl.open(); // l[k]\ntype Key = keyof typeof l;`,
    'private.ts': "import { formatMoney } from '@acme/money';\nexport const one = 1;",
    'lazy.ts': "import('./private');",
    'nested.ts': `${ALL}\nl.rates[k]();`,
    'static.ts': "import { Wallet } from '@acme/money';\nWallet[k]();",
    'bundler.ts': "import { formatMoney } from 'by-bundler';\nformatMoney(1);",
  };
  let projects: ReturnType<typeof among>;
  beforeAll(async () => {
    const kit = await indexed('kit', {
      'package.json': { name: 'kit', main: 'index.ts', dependencies: { '@acme/money': '*' } },
      'index.ts': "export * from '@acme/money';",
    });
    const site = await indexed('site', {
      'package.json': {
        dependencies: { '@acme/money': '*', cash: 'npm:@acme/money', kit: '*' },
        imports: { '#l': { default: '@acme/money' }, '#m/*': '@acme/money/dist/*.js' },
      },
      'tsconfig.json': { compilerOptions: { allowJs: true, paths: { '@l': ['./node_modules/@acme/money'] } } },
      'k.d.ts': 'declare const k: string;',
      ...SURE,
      ...POSSIBLE,
      ...OTHERS,
    });
    projects = among(library, kit, site);
  });

  test('is sure where settings lead to the package, and possible where a module is a value', async () => {
    const lines = await projects.callers('format');
    expect(lines.filter((line) => !line.includes('bundler')).sort()).toEqual(
      [
        ...Object.keys(SURE).map((file) => `site ${file}:2`),
        ...Object.keys(POSSIBLE).map((file) => `site ${file}:2?`),
      ].sort(),
    );
    expect(lines).toContain('site bundler.ts:2?');
  });

  test('may reach what lies in a namespace or a class', async () => {
    expect(await projects.callers('rate')).toContain('site nested.ts:2?');
    expect(await projects.callers('Wallet.empty')).toContain('site static.ts:2?');
  });
});

test('a project that never names a package can still get its values from another', async () => {
  const site = await indexed('site', {
    ...INSTALLED,
    '.gitignore': 'node_modules',
    'node_modules/bank/index.d.ts': "export function mine(): import('@acme/money').Wallet",
    'a.ts': "import { mine } from 'bank';\nmine().add(1);",
  });
  expect(await among(library, site).callers('Wallet.add')).toEqual(['site a.ts:2', 'complete']);
});

test('a symbol of a library that is not indexed has its callers in every project', async () => {
  const named = (project, view) => ({ ...view, project });
  expect(await among(installed, named('twin', installed), stranger).callers('Wallet.empty')).toEqual([
    'shop a.ts:7',
    'twin a.ts:7',
    'complete',
  ]);
  expect(await among(stranger, installed, named('bare', bare)).callers('Wallet.empty')).toEqual([
    'shop a.ts:7',
    'bare a.ts:7?',
  ]);
});

test('one declaration goes before a library of its name, and several do not', async () => {
  const view = await indexed('site', {
    'package.json': { dependencies: { debug: '1', react: '1' } },
    'a.ts': "import 'debug';\nimport 'react';\nexport const debug = 1, react = 2;",
    'b.ts': 'export function react() {}',
  });
  const meant = async (symbol, kind?) => (await dependencyTree(view, 'in', { ...DEFAULTS, symbol, kind })).target.fqn;
  expect([
    await meant('debug'),
    await meant('debug', 'library'),
    await meant('react'),
    await meant('react', 'Function'),
  ]).toEqual(['a.ts:debug', 'debug', 'react', 'b.ts:react']);
  await expect(meant('vue', 'library')).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('a project whose folder has changed makes the answer incomplete', async () => {
  const gaps = [{ code: 'stale', file: 'new.ts', message: 'new.ts was added.' }];
  const edited = { ...stranger, check: Promise.resolve({ freshness: 'STALE_WITH_RISK', gaps }) };
  expect(await among(library, edited).callers('rate')).toEqual([]);
});

test('the pages of an answer make up the whole', async () => {
  const { reach, origins } = among(library, bare, stranger);
  const asks = [
    (page) => grepAcross(reach, { ...DEFAULTS, text: 'Wallet', regex: false, ignoreCase: false, word: true, ...page }),
    (page) => usagesAcross(reach, { ...DEFAULTS, symbol: 'format', depth: 3, ...page }),
  ];
  const keys = ({ items }) =>
    items.map((each) => `${origins.get(each).project} ${each.symbol?.fqn ?? each.file + each.line}`);
  for (const ask of asks) {
    const whole = await ask({});
    expect(new Set(keys(whole).map((key) => key.split(' ')[0])).size).toBeGreaterThan(1);
    for (let offset = 0; offset < whole.total; offset++) {
      const page = await ask({ offset, limit: 2 });
      expect([keys(page), page.total, page.truncated]).toEqual([
        keys(whole).slice(offset, offset + 2),
        whole.total,
        offset + 2 < whole.total,
      ]);
    }
  }
});

describe('a request', () => {
  const server = (name, path) =>
    indexed(name, {
      'server.ts': `
        import express from 'express';
        express().get('${path}', readOrder).post('/api/carts', saveCart);
        export function readOrder() {}
        export function saveCart() {}`,
    });
  let [api, twin, web] = [];
  beforeAll(async () => {
    [api, twin] = [await server('api', '/api/orders/:id'), await server('twin', '/api/invoices/:id')];
    web = await indexed('web', {
      'web.ts': `
        const get = (path: string) => fetch('/api' + path);
        export const show = (id: number) => get('/orders/' + id);
        export const save = () => fetch('/api/carts', { method: 'POST' });
        export const list = () => fetch('/api/carts');
        export const far = () => fetch('https://shop.example/api/orders/1');
        export const page = () => show(1);`,
    });
  });
  const ofWeb = (lines) => lines.filter((line) => !line.startsWith('api'));

  test('joins the one project that has its route, and only may if it names a host', async () => {
    expect(ofWeb(await among(api, twin, web).callers('readOrder'))).toEqual(['web web.ts:2', 'web web.ts:5?']);
    expect(ofWeb(await among(api, web).callers('saveCart'))).toEqual(['web web.ts:3', 'complete']);
    const { impact, chainsOf } = among(web, api);
    expect(chainsOf(await impact('readOrder'))).toEqual(expect.arrayContaining(['1 web show', '2 web page']));
  });

  test('only may lead to a route that two projects have, and never leaves a project that has it', async () => {
    expect(ofWeb(await among(api, twin, web).callers('saveCart'))).toEqual(['web web.ts:3?']);
    const whole = await indexed('web', {
      'web.ts': "fetch('/api/carts', { method: 'POST' });",
      'app/api/carts/route.ts': 'export function POST() {}',
    });
    expect(ofWeb(await among(api, whole).callers('saveCart'))).toEqual(['complete']);
  });
});

test('the users of a package of the workspace are the code outside it', async () => {
  const workspace = await indexed('shop', {
    'package.json': { private: true, workspaces: ['packages/*'] },
    'packages/hooks/package.json': { name: '@shop/hooks', exports: './src/index.ts' },
    'packages/hooks/src/index.ts': 'export function send() {}\nexport const again = () => send();',
    'packages/app/package.json': { name: 'app', dependencies: { '@shop/hooks': 'workspace:*' } },
    'packages/app/main.ts': "import { send } from '@shop/hooks';\nsend();",
  });
  expect(await among(workspace).usages('@shop/hooks')).toEqual([
    'shop packages/app/main.ts:1',
    'shop packages/app/main.ts:2',
    'complete',
  ]);
});

test('a method of an object that a function returns may be called where the package is not installed', async () => {
  const sdk = await indexed('sdk', {
    'package.json': { name: '@shop/sdk', exports: './src/index.ts' },
    'src/index.ts': "export { createClient } from './client';",
    'src/client.ts': 'export function createClient() { return { upload: async (file: string) => file }; }',
  });
  const user = await indexed('user', {
    'package.json': { name: 'user', dependencies: { '@shop/sdk': '1' } },
    'a.ts': "import { createClient } from '@shop/sdk';\ncreateClient().upload('a');",
  });
  expect(await among(sdk, user).callers('upload')).toContain('user a.ts:2?');
});
