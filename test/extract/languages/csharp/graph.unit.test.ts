import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { extractLanguages } from '../../../../src/extract/indexers/extract.ts';
import { readTree } from '../../../../src/workspace/files/tree.ts';
import { answersOn } from '../../../support/answers.ts';
import { check } from '../../../support/graph.ts';
import { needs, standIns } from '../../../support/languages.ts';
import { repository } from '../../../support/repository.ts';
import { csproj, SHOP } from './shop.ts';

/** A restored project, whose one package is a library that every SDK has. */
function restored() {
  const [, version, sdks] = /(\S+) \[(.+)\]\s*$/.exec(execFileSync('dotnet', ['--list-sdks'], { encoding: 'utf8' }));
  return {
    'Tool/Tool.csproj': csproj('<ItemGroup><PackageReference Include="Acme.Analysis" Version="1.0.0" /></ItemGroup>'),
    'Tool/obj/project.assets.json': {
      targets: {
        'net8.0': { 'Acme.Analysis/1.0.0': { type: 'package', compile: { 'bincore/Microsoft.CodeAnalysis.dll': {} } } },
      },
      libraries: { 'Acme.Analysis/1.0.0': { path: 'Roslyn' } },
      packageFolders: { '/absent': {}, [path.join(sdks, version)]: {} },
    },
    'Tool/Tool.cs': 'class Tool { static void Main() => Microsoft.CodeAnalysis.Text.SourceText.From(""); }',
  };
}

const OTHERS = {
  'Classic/Classic.csproj': `
    <Project><PropertyGroup Condition=" '$(Configuration)|$(Platform)' == 'Debug|AnyCPU' "><DefineConstants>OLD</DefineConstants></PropertyGroup>
    <ItemGroup><Compile Include="Listed.cs" /></ItemGroup></Project>`,
  'Classic/Listed.cs': 'class Listed { void A() {\n#if OLD\nA();\n#endif\n} }',
  'Classic/Unlisted.cs': 'class Unlisted {}',
  'Broken/Broken.csproj': '<Project',
  'Broken/Still.cs': 'class Still { void A() => A(); }',
  'scripts/Loose.cs': `class Loose { int A() => A()${' + 1'.repeat(5000)}; }`,
};

test('a solution, with and without the SDK', async (context) => {
  needs(context, 'C#');
  const files = { ...SHOP, ...OTHERS, ...restored() };
  const graph = await check(
    files,
    `
    Shop.Disk -extends-> Shop.Shelf
    Shop.Disk -implements-> Shop.IStore
    Shop.Shelf -implements-> System.IDisposable
    Shop.Disk.Save -overrides-> Shop.IStore.Save
    Shop.Disk.Count -overrides-> Shop.IStore.Count
    Shop.Disk.Saved -overrides-> Shop.IStore.Saved
    Shop.Disk.Clear -overrides-> Shop.Shelf.Clear
    Shop.Shelf.Dispose -overrides-> System.IDisposable.Dispose
    Shop.Disk.constructor -calls-> Shop.Shelf.constructor
    Shop.Disk.constructor#Shelf() -argument 0-> Shop.Disk.constructor#slots
    Shop.Disk.Save -writes-> Shop.Disk.count
    Shop.Disk.Label -writes-> Shop.Disk.count
    Shop.Disk.this[] -calls-> Shop.Item.constructor
    Shop.Item.Title -assigned_from-> Shop.Item.constructor#Title
    Interface Shop.Handler
    EnumCase Shop.Size.Large

    Shop.Cart.constructor -calls-> Shop.Cart.constructor
    Shop.Cart.Add -calls-> Shop.Cart.Changed
    Shop.Cart.Changed -overrides-> Shop.Cart.Changed
    Shop.Cart.CompareTo -overrides-> System.IComparable.CompareTo
    Shop.Money.Round -calls-> Shop.Money.Half

    Shop.Till.Sell -calls-> Shop.AuditAttribute.constructor
    Shop.Till.Sell -writes-> Shop.AuditAttribute.Level
    Shop.Till.Sell -calls-> Shop.Shelf.Dispose
    Shop.Till.Sell -writes-> Shop.Disk.Label
    Shop.Till.Sell -reads-> Shop.Size.Large
    Shop.Till.Sell -calls-> Shop.Item.constructor
    Shop.Till.Sell -writes-> Shop.Item.constructor.Cost
    Shop.Till.Sell -writes-> Shop.Disk.Save.times
    Shop.Till.Sell -calls-> Shop.Disk.this[]
    Shop.Till.Sell -calls-> Shop.Cart.GetEnumerator
    Shop.Till.Sell -calls-> Shop.Cart.Walker.MoveNext
    Shop.Till.Sell -reads-> Shop.Cart.Walker.Current
    Shop.Till.Sell -calls-> Shop.Money.operator_Money
    Shop.Till.Sell -calls-> Shop.Money.operator+
    Shop.Till.Sell -reads-> Shop.Item.Cost
    Shop.Till.Sell -writes-> Shop.Item.Cost
    Shop.Till.Sell -reads-> Shop.Item.Title
    Shop.Till.Sell -reads-> Shop.Extras.IsEmpty
    Shop.Till.Sell#Taxed() -receiver-> Shop.Till.Sell#found
    Shop.Till.Sell -calls-> Shop.Till.Sell.Twice
    Shop.Till.Fast -calls-> Shop.Money.Round
    not Shop.Till.Slow -calls-> Shop.Money.Round
    Shop.Till.Either -calls-> Shop.Money.Half

    CartTests.Adds -calls-> Shop.Cart.Add
    CartTests.Adds -calls-> Shop.Money.Half
    not CartTests.Adds -calls-> Shop.Money.Round
    CartTests.Unsure -names_type-> Shop.Cart
    not CartTests.Unsure -calls-> Shop.Cart.constructor
    Tool.Main -calls-> Microsoft.CodeAnalysis.Text.SourceText.From
    Listed.A -calls-> Listed.A
    Still.A -calls-> Still.A
    Loose.A -calls-> Loose.A
    `,
  );
  const unresolved = graph.unresolved.map(({ source, name }) => `${graph.nodes.get(source).name} ${name}`);
  expect(unresolved.sort()).toMatchInlineSnapshot(`
    [
      "Adds Any",
      "Adds Fact",
      "Adds Faker",
      "Adds Item",
      "Adds Round",
      "Adds Trait",
      "CartTests.cs Xunit",
      "Either Half",
      "Either Money",
      "Run Money",
      "Run Round",
      "Run Shop",
      "Slow Disk",
      "Slow Money",
      "Slow Round",
      "Slow spare",
      "Unsure Any",
      "Unsure Cart",
      "Unsure Faker",
    ]
  `);
  expect(graph.gaps.map(({ code, file, message }) => `${code} ${file ?? message}`)).toMatchInlineSnapshot(`
    [
      "config_error Broken/Broken.csproj",
      "missing_dependency Packages of Core.Tests/Core.Tests.csproj are not restored, so their names are unresolved. Run \`dotnet restore\`.",
      "file_left_out Classic/Unlisted.cs",
      "file_left_out Core/Old/Gone.cs",
    ]
  `);
  expect(graph.named('Microsoft.CodeAnalysis.Text.SourceText.From')[0].package).toBe('Acme.Analysis');
  expect(graph.named('Shop.IStore')[0].doc).toBe('Keeps an Item.');

  const { callers } = answersOn(graph);
  // Overloads, and types with and without type parameters, are told apart.
  expect(await callers('Core/Money.cs:4')).toEqual(['Shop.Till.Fast']);
  expect(await callers('Core/Money.cs:5')).toEqual([]);
  const users = (fqn) =>
    graph.named(fqn).map(({ id }) => graph.edges.filter(({ type, target }) => type === 'uses' && target === id).length);
  expect(users('Shop.Box.Empty')).toEqual([0, 1]);
  // A file that two projects compile uses what it does in each.
  expect(users('Build.Name')).toEqual([1, 1]);

  vi.stubEnv('PATH', standIns({}).PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  const run = extractLanguages(
    await readTree(repository(files).root),
    {},
    { signal: new AbortController().signal, onStep() {} },
  );
  const outlines = [];
  let next = await run.next();
  for (; !next.done; next = await run.next()) outlines.push(next.value);
  expect(next.value['C#'].gaps).toMatchObject([
    { code: 'indexer_missing', message: expect.stringContaining('Install the .NET SDK') },
  ]);
  const declared = (all) => all.flatMap(({ nodes }) => nodes.flatMap(({ id, fqn }) => (fqn ? `${id} ${fqn}` : [])));
  expect(declared(outlines)).toEqual(declared(graph.files));
  expect(outlines.flatMap(({ targets }) => targets).filter(({ file }) => file !== null)).toEqual([]);
});
