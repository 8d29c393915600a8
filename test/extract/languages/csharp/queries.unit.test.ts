import { expect, test } from 'vitest';
import { project } from '../../../query/rename/support.ts';
import { needs } from '../../../support/languages.ts';
import { wiringOf } from '../../../support/wiring.ts';
import { csproj, SHOP } from './shop.ts';

/** Code in which a name, a member or a prefix takes effect where it is not written. */
const UNNAMED = {
  'Core/Labels.cs': `
    public class Labels {
      public int Sum;
      public object Anonymous(Labels a) => new { a?.Sum, Inner = new { Sum }, Own = a.Sum }.Sum;
      public int Read(Labels a) { var t = (a.Sum, 1); return t.Sum; }
      public object Unread(Labels a) { var t = (a.Sum, 1); return t; }
      public int Beside(Labels a, dynamic b) { var t = (a.Sum, b.Zz); return t.Zz; }
      public (int, int) Plain(Labels a, (int Sum, int) t) {
        (a.Sum, _) = (Sum, t.Sum);
        int[] all = [a.Sum, 1];
        var twice = (a.Sum, Sum);
        return (a.Sum, 1) == t ? t : default;
      }
      public int Local(int size) { var (o, t) = (new { size }, 1); var u = (size, t); return o.size + u.size; }
    }`,
  'Core/Implied.cs': `
    using System.Runtime.CompilerServices;
    public static class Implied {
      public static int[] Spread(Bag bag) => [.. bag];
      public static int Last(Seq seq) => seq[^1];
      public static Seq Tail(Seq seq) => seq?[1..];
      public static bool Listed(Seq seq) => seq is [1, .. var rest];
      public static T New<T>(T like = default) where T : new() => new T();
      public static Made Given() => New<Made>();
      public static Made Inferred(Made like) => New(like);
      public static void Log(Line line) => Log($"a{1}" + $"b");
      public static Copied Copy(Copied old) => old with { };
      public static unsafe void Pin(Bag bag) { fixed (int* first = bag) {} }
    }
    public class Bag { public Steps GetEnumerator() => new(); public ref int GetPinnableReference() => throw null; }
    public class Steps { public int Current => 1; public bool MoveNext() => false; }
    public class Seq { public int Length => 2; public int this[int at] => at; public Seq Slice(int from, int count) => this; }
    public class Made { public Made() {} }
    public class Maker<T> where T : new() { public object Nested() => new List<Maker<Made>>(); }
    public class Heir : Maker<Made> {}
    public record Copied { protected Copied(Copied old) {} }
    [InterpolatedStringHandler] public struct Line {
      public Line(int length, int holes) {}
      public void AppendLiteral(string text) {}
      public void AppendFormatted<T>(T value) {}
    }`,
  'Versions/Versions.csproj': csproj(
    '<ItemGroup><PackageReference Include="Asp.Versioning.Http" /></ItemGroup>',
    'Microsoft.NET.Sdk.Web',
  ),
  'Versions/Program.cs': `
    var app = WebApplication.Create(args);
    var api = app.NewVersionedApi("Bills").ReportApiVersions();
    api.MapGroup("bills").HasApiVersion(1, 0).MapMethods("/", [HttpMethods.Options, HttpMethod.Head.Method], Bills.All);
    app.MapMethods("/picked", args, Bills.All);
    app.NewVersionedApi().MapBills();
    app.ForTenants().WithTags("own").MapGet("/own", Bills.All);
    dynamic loose = new Loose();
    Console.Write(loose[0] - 1);
    static class Bills {
      public static void MapBills(this IEndpointRouteBuilder routes) => routes.MapPost("/bills", All);
      public static void All() {}
    }
    class Loose { int Count => 0; int this[int at] => at; public static int operator -(Loose a, int b) => b; }`,
};

const opened = project('C#', { ...SHOP, ...UNNAMED }, [
  [
    'a partial class',
    'Cart',
    'CartTests.cs:4 CartTests.cs:5 Cart.Totals.cs:2 Cart.Totals.cs:2 Cart.Totals.cs:5 Cart.cs:2 Cart.cs:3 Cart.cs:4 Cart.cs:5 Extras.cs:4 Till.cs:4 Program.cs:2 ->Zz.cs complete',
  ],
  ['a partial method', 'Cart.Changed', 'Cart.Totals.cs:3 Cart.cs:6 Cart.cs:7 complete'],
  ['an explicit implementation', 'IStore.Count', 'Store.cs:5 Store.cs:17 Store.cs:5?convention Store.cs:17?convention'],
  ['a length, which an index reads', 'Seq.Length', 'Implied.cs:16 Implied.cs:16?convention'],
  [
    'a member that gives labels their name',
    'Labels.Sum',
    'Labels.cs:2 Labels.cs:3(Sum = ) Labels.cs:3 Labels.cs:3(Sum = Zz) Labels.cs:3 Labels.cs:4(Sum: ) Labels.cs:4 Labels.cs:5 Labels.cs:6(Sum: ) Labels.cs:6 Labels.cs:8 Labels.cs:8 Labels.cs:9 Labels.cs:10 Labels.cs:10 Labels.cs:11 complete',
  ],
  ['a variable that does', 'Labels.Local.size', 'Labels.cs:13 Labels.cs:13(size = Zz) Labels.cs:13(size: Zz) complete'],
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
    { message: expect.stringContaining('GET …/own, whose whole path is only known at run time') },
  ]);
  expect(await routes('Versions')).toEqual([
    'ANY /picked All',
    'GET …/own All',
    'HEAD /bills All',
    'OPTIONS /bills All',
    'POST /bills All',
  ]);
  // The overview counts the same routes, and says that one is left out.
  const overview = await repo.get('overview(path: "Web") { entryKinds { name count } meta { gaps { code message } } }');
  expect(overview.entryKinds).toContainEqual({ name: 'route', count: (await routes('Web')).length });
  expect(overview.meta.gaps.filter(({ code }) => code === 'unknown_route')).toMatchObject([
    { message: expect.stringContaining('DELETE') },
  ]);
  expect(await callers('OrdersController.Find')).toEqual(['Lists request']);
  // Its address has other capitals than the route.
  expect(await callers('OrdersController.Place')).toEqual(['Places ?request']);
});

test.for([
  ['Bag.GetEnumerator', 'Spread'],
  ['Steps.MoveNext', 'Spread'],
  ['Steps.Current', 'Spread'],
  ['Seq.Length', 'Last Listed Tail'],
  ['Seq.this[]', 'Last Listed'],
  ['Seq.Slice', 'Listed Tail'],
  ['Line.constructor', 'Log'],
  ['Line.AppendLiteral', 'Log'],
  ['Line.AppendFormatted', 'Log'],
  ['Copied.constructor', 'Copy'],
  ['Bag.GetPinnableReference', 'Pin'],
  ['Loose.Count', 'Loose ?convention'],
  ['Loose.this[]', 'Loose ?convention'],
  ['Loose.operator-', 'Loose ?convention'],
])('%s is used without its name', async ([symbol, expected], context) => {
  needs(context, 'C#');
  const repo = await opened();
  const { items, possible } = await repo.get(
    `impact(symbols: ["${symbol}"], depth: 1) { items { symbol { name } } possible { items { reason } } }`,
  );
  const found = [...items.map((each) => each.symbol.name).sort(), ...possible.items.map(({ reason }) => `?${reason}`)];
  expect(found.join(' ')).toBe(expected);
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
  // `new T()` runs it.
  expect(await callers('Made.constructor')).toEqual(['Given call', 'Heir call', 'Inferred call', 'Nested call']);
  expect(await callers('Jump')).toEqual(['undefined ?template']);
  expect(await callers('Counter.step')).toEqual(['undefined ?template']);
  expect(await callers('Counter.Shown')).toEqual([]);
  const { items } = await repo.get('unused(limit: 100) { items { symbol { fqn file } } }');
  const outside = items.filter(({ symbol }) => !/(Implied|Labels)\.cs$/.test(symbol.file));
  expect(outside.map(({ symbol }) => symbol.fqn)).toMatchInlineSnapshot(`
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
