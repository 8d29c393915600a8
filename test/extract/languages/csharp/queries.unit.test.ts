import { expect, test } from 'vitest';
import { project } from '../../../query/rename/support.ts';
import { needs } from '../../../support/languages.ts';
import { wiringOf } from '../../../support/wiring.ts';
import { SHOP } from './shop.ts';

const opened = project('C#', SHOP, [
  [
    'a partial class',
    'Cart',
    'CartTests.cs:4 CartTests.cs:5 Cart.Totals.cs:2 Cart.Totals.cs:2 Cart.Totals.cs:5 Cart.cs:2 Cart.cs:3 Cart.cs:4 Cart.cs:5 Extras.cs:4 Till.cs:4 Program.cs:2 ->Zz.cs complete',
  ],
  ['a partial method', 'Cart.Changed', 'Cart.Totals.cs:3 Cart.cs:6 Cart.cs:7 complete'],
  ['an explicit implementation', 'IStore.Count', 'Store.cs:5 Store.cs:17 complete'],
  ["a record's property", 'Item.Cost', 'Extras.cs:3 Store.cs:23 Till.cs:6 Till.cs:13 Till.cs:14 complete'],
  ['a named argument', 'Disk.Save.times', 'Store.cs:16 Till.cs:8 complete'],
  ["a primary constructor's parameter", 'Shelf.constructor.size', 'Store.cs:8 Store.cs:9 complete'],
  ['an extension method', 'Taxed', 'Extras.cs:3 Till.cs:13 complete'],
  ['a name in an inactive branch', 'Till.spare', 'Till.cs:26 Till.cs:24?unresolved'],
  ['a variable', 'Till.Sell.found', 'Till.cs:13 Till.cs:13 complete'],
  [
    'a name that a variable would hide',
    'Disk.count item',
    'refused: Core/Store.cs:15 declares that name, which would hide it on line 15.',
  ],
  [
    'an attribute',
    'AuditAttribute',
    'refused: Core/Store.cs:26 declares Shop.AuditAttribute, which the language looks for by its name.',
  ],
]);

test('a partial class is one type', async (context) => {
  needs(context, 'C#');
  const repo = await opened();
  const names = async (field) =>
    (await repo.get(`${field} { items { symbol { name } } }`)).items.map(({ symbol }) => symbol.name);
  expect(await names('inherit(symbol: "Cart", direction: UP)')).toEqual(['IComparable']);
  expect(await names('callers(symbol: "Core/Cart.Totals.cs:2")')).toEqual(await names('callers(symbol: "Shop.Cart")'));
  expect(await names('callers(symbol: "Cart.Changed")')).toEqual(['Add']);
  // It calls a method of the second part.
  expect(await names('impact(symbols: ["Cart"], depth: 1)')).toEqual(expect.arrayContaining(['Adds', 'IsEmpty']));
});

test("ASP.NET's routes, and the requests of them", async (context) => {
  needs(context, 'C#');
  const repo = await opened();
  const { routes, callers } = wiringOf(repo);
  expect(await routes('Web')).toMatchInlineSnapshot(`
    [
      "ANY / Index",
      "ANY /Home Index",
      "ANY /Home/Index/{id?} Index",
      "GET /Home/Edit/{id?} Edit",
      "GET /api/Orders/ping Ping",
      "GET /api/Orders/{id} Find",
      "GET /health Health",
      "GET /total GET /total",
      "PATCH /v1/items Put",
      "POST /Home/Edit/{id?} Edit",
      "POST /api/Orders Place",
      "POST /v1/items/{id}/Copy Copy",
      "PUT /api/Orders/Close CloseAsync",
      "PUT /v1/items Put",
    ]
  `);
  const { meta } = await repo.get('routes { meta { gaps { code message } } }');
  expect(meta.gaps.filter(({ code }) => code === 'unknown_route')).toMatchObject([
    { message: expect.stringContaining('DELETE') },
  ]);
  expect(await callers('OrdersController.Find')).toEqual(['Lists request']);
  // Its address has other capitals than the route.
  expect(await callers('OrdersController.Place')).toEqual(['Places ?request']);
});

test('tests, reflection and templates', async (context) => {
  needs(context, 'C#');
  const repo = await opened();
  const { callers, entryPoints } = wiringOf(repo);
  expect(await entryPoints('CartTests.Adds')).toEqual(['test Adds']);
  expect(await callers('Till.Note')).toMatchInlineSnapshot(`
    [
      "Mirror ?string",
      "Sell call",
    ]
  `);
  expect(await callers('Jump')).toEqual(['undefined ?template']);
  expect(await callers('Counter.step')).toEqual(['undefined ?template']);
  expect(await callers('Counter.Shown')).toEqual([]);
  const { items } = await repo.get('unused(limit: 100) { items { symbol { fqn } } }');
  expect(items.map(({ symbol }) => symbol.fqn)).toMatchInlineSnapshot(`
    [
      "Shop.Box.Empty",
      "Shop.Handler",
      "Shop.Till.Fast",
      "Shop.Till.Either",
      "Items.Lost",
      "Items.Mirror",
    ]
  `);
});
