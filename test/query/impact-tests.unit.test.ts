import { beforeAll, describe, expect, test } from 'vitest';
import { callers } from '../../src/query/callers.ts';
import { completions } from '../../src/query/completions.ts';
import { impactOfSymbols } from '../../src/query/impact/impact.ts';
import { findSymbol } from '../../src/query/lookup.ts';
import { CodePassages } from '../../src/query/search/passage.ts';
import { needs } from '../support/languages.ts';
import { chains, short, viewOfSource } from '../support/view.ts';

const rendering = (title) => `import { render } from '../src/app';\nit('${title}', () => render());`;
const FILES = {
  'src/cart.ts': `
    export class Cart { total() { return price() } }
    export function price() { return 1 }
    export function unused() {}
    if (import.meta.vitest) it('is unused', () => unused());`,
  'src/order.ts': "import { price } from './cart';\nexport const order = () => price();",
  'src/app.ts': "import { price } from './cart';\nexport const render = () => price();",
  'src/server.ts': `
    import { price } from './cart';
    export function serve(app: any) { app.get('/price', () => price()) }`,
  'src/boot.ts': "import { price } from './cart';\nprice();",
  'test/money.test.ts': `
    import { Cart, price } from '../src/cart';
    import { serve } from '../src/server';
    const twice = () => 2 * price();
    describe('Cart', () => {
      const total = () => 0;
      it('total', () => total());
      it('doubles', () => twice());
      it('has a price', () => price());
      it('serves', () => serve({}));
    });
    describe('price', () => {
      beforeEach(() => { new Cart().total() });
      describe('inner', () => { it('is served by a hook', () => {}) });
    });`,
  'test/buy.test.ts': "import { order } from '../src/order';\nit('orders', () => order());\nit('idles', () => {});",
  'test/a.test.ts': rendering('shows a menu'),
  'test/b.test.ts': rendering('shows a dialog'),
  'test/c.test.ts': rendering('shows a price'),
  'test/d.test.ts': rendering('shows a footer'),
  'test/api.test.ts': "import { serve } from '../src/server';\nit('is up', () => serve({}));",
  'test/boot.test.ts': "import '../src/boot';\nit('boots', () => {});",
  'test/shared.ts':
    "import { order } from '../src/order';\nexport function suite() { describe('any', () => { it('sells', () => order()) }) }",
  'test/shop.test.ts': "import { suite } from './shared';\nsuite();",
};

let view: Awaited<ReturnType<typeof viewOfSource>>;
beforeAll(async () => {
  view = await viewOfSource(FILES);
});
const ask = (symbol, of = view) => impactOfSymbols(of, { symbols: [symbol], depth: 3, limit: 100, offset: 0 });
const testsOf = async (symbol, of = view) =>
  (await (await ask(symbol, of)).tests()).map(
    ({ file, reason, via, cases }) => `${file} ${reason} ${via && short({ fqn: via })}: ${cases.join(', ')}`,
  );

test('tests come in order of relevance, each with its reason and the cases that reach the change', async () => {
  expect(await testsOf('price')).toMatchInlineSnapshot(`
    [
      "test/money.test.ts calls price: has a price, doubles, is served by a hook",
      "test/c.test.ts common render: shows a price",
      "test/buy.test.ts reaches order: orders",
      "test/shop.test.ts reaches suite: ",
      "test/a.test.ts common render: shows a menu",
      "test/b.test.ts common render: shows a dialog",
      "test/d.test.ts common render: shows a footer",
      "test/api.test.ts starts serve: is up",
      "test/boot.test.ts starts src/boot.ts: ",
    ]
  `);
});

test('a test among the code lists its file, which is not listed again for declaring it', async () => {
  expect(await testsOf('unused')).toContain('src/cart.ts calls unused: is unused');
  expect(chains(await ask('order')).filter((chain) => chain.includes('declares'))).toMatchInlineSnapshot(`
    [
      "2 suite -declares-> suite.any.sells -calls-> order (test)",
      "3 test/shop.test.ts -calls-> suite -declares-> suite.any.sells -calls-> order (test)",
    ]
  `);
});

test("a changed file's own tests are listed, even if none reaches the change", async () => {
  const using = "import { add } from '../sum';\nit('adds', () => add());";
  const graph = await viewOfSource({
    'sum.ts': 'export function add() {}\nexport function subtract() {}',
    'test/sum.test.ts': using,
    'test/other.test.ts': using,
    'far/sum.test.ts': "it('is of another sum', () => {});",
  });
  expect(await testsOf('subtract', graph)).toEqual(['test/sum.test.ts own sum.ts: ']);
});

test('a case that requests a route calls its handler, and one that requests another does not', async () => {
  const app = await viewOfSource({
    'package.json': { dependencies: { express: '5', supertest: '7' } },
    'app.ts': `
      import express from 'express';
      export function price() { return 1 }
      export function createApp() {
        const app = express();
        app.get('/price', (req, res) => res.json(price()));
        app.get('/health', (req, res) => res.end());
        return app;
      }`,
    'shop.test.ts': `
      import request from 'supertest';
      import { createApp } from './app';
      it('is well', () => request(createApp()).get('/health'));
      it('costs', () => request(createApp()).get('/price'));`,
    'price.test.ts': `
      import request from 'supertest';
      import { createApp } from './app';
      it('has no price to check', () => request(createApp()).get('/health'));`,
  });
  expect(await testsOf('GET /price', app)).toEqual([
    'shop.test.ts calls createApp.GET /price: costs',
    'price.test.ts starts createApp: has no price to check',
  ]);
});

test('the cases of a Python file are its tests, and those that its setUp serves', async (context) => {
  needs(context, 'Python');
  const python = await viewOfSource({
    'shop.py': 'def price():\n  return 1\n',
    'test_shop.py': [
      'from shop import price',
      'def test_nested():\n  def inner():\n    return price()',
      'def test_idle():\n  pass',
      'class TestCart:\n  def setup_method(self):\n    price()\n  def test_served(self):\n    pass',
      'class TestOther:\n  def test_one(self):\n    price()\n  def test_other(self):\n    pass\n',
    ].join('\n'),
  });
  expect(await testsOf('price', python)).toEqual(['test_shop.py calls shop.price: test_nested, test_served, test_one']);
});

describe('a title', () => {
  test.each([
    ['Cart', 'src/cart.ts:Cart'],
    ['price', 'src/cart.ts:price'],
    ['Cart.total', 'src/cart.ts:Cart.total'],
    ['has a price', 'test/money.test.ts:Cart.has a price'],
    ['money.test.ts:doubles', 'test/money.test.ts:Cart.doubles'],
    ['test/money.test.ts:Cart', 'test/money.test.ts:Cart'],
  ])('does not keep %s from meaning %s', async (symbol, fqn) => {
    expect((await findSymbol(view, symbol)).fqn).toBe(fqn);
  });

  test('is no answer to a name, and no suggestion for one', async () => {
    await expect(findSymbol(view, 'doubles')).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await expect(findSymbol(view, 'pric')).rejects.toMatchObject({ details: { suggestions: ['src/cart.ts:price'] } });
    const { items } = await completions(view, { text: 'pri', limit: 10, offset: 0 });
    expect(items.map(({ fqn }) => fqn)).toEqual(['src/cart.ts:price']);
  });

  test('names an entry point that nothing may use', async () => {
    const { entryPoints, meta } = await callers(view, { symbol: 'has a price', limit: 10, offset: 0 });
    expect([entryPoints, meta.complete]).toEqual([[{ kind: 'test', label: 'has a price' }], true]);
  });

  test("is searched as part of its file's text", async () => {
    const file = await findSymbol(view, 'buy.test.ts');
    const inside = await view.reader.declarationsIn([file.id]);
    const passages = new CodePassages([file, ...inside], await view.reader.text(file.fqn));
    expect(inside.map(({ id }) => passages.of(id))).toEqual([undefined, undefined]);
    expect(passages.of(file.id)?.terms.body).toEqual(expect.arrayContaining(['idl', 'order']));
  });
});
