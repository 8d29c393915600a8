import { expect, test } from 'vitest';
import { Lines } from '../../../../src/core/graph/lines.ts';
import { csharp } from '../../../../src/extract/languages/csharp/language.ts';
import { csharpPackaging } from '../../../../src/extract/languages/csharp/packaging.ts';
import { mapSources } from '../../../../src/extract/syntax/map.ts';
import { readTextFiles } from '../../../../src/extract/texts/text-file.ts';
import { Tokens } from '../../../../src/query/review/tokens.ts';
import { readTree } from '../../../../src/workspace/files/tree.ts';
import { among } from '../../../query/across/support.ts';
import { repository } from '../../../support/repository.ts';
import { viewOf } from '../../../support/view.ts';
import { csproj } from './shop.ts';

async function outlines(files) {
  const graphs = [];
  const sources = Object.entries(files).map(([path, text]) => ({
    path,
    text,
    module: { folder: '', name: '' },
    documents: [],
  }));
  for await (const graph of mapSources(
    csharp,
    sources.filter(({ path }) => path.endsWith('.cs')),
  ))
    graphs.push(graph);
  return graphs;
}

test.each([
  'class A : B\n#if X\n, Lost\n#endif\n{}',
  'class A {\n#if X\nvoid F(int a)\n#elif Y\nvoid F(Lost a)\n#else\nvoid F()\n#endif\n{} }',
  'class A { string F() =>\n#if X\n"a"\n#else\n$"{Lost}"\n#endif\n; }',
  'class A { void F() {\n#if X\nif (a) {\n#else\nif (Lost) {\n#endif\n} } }',
  'class A { string s = @"\n#else\n"""; string t = """\n#endif "\n"""; int i = Lost; }',
  'class A { void F() { G([], [b], [[1], [.. Lost, 2,]]); if (c is [1, .. var rest]) return; } }',
  'class A { void F() { Lost = 1; } }',
  'class A { void F() { b?.Lost = $"{c?.D}"; } }',
  'class A<T> where T : allows ref struct { void F([In] params Span<Lost> a) {} }',
  'static class A { extension<T>(Lost<T> b) where T : class { public int C => 1; } }',
])('without an index, %j is parsed and no name is lost', async (text) => {
  for (const saved of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`]) {
    const [{ gaps, unresolved }] = await outlines({ 'A.cs': saved });
    expect([gaps, unresolved.map(({ name }) => name)]).toEqual([[], expect.arrayContaining(['Lost'])]);
  }
});

test.each([
  ['(b)', 'b', true],
  ['[b]', 'b', false],
  ['b?.C', 'b.C', false],
  ['\n#if X\nb\n#else\nc\n#endif\n', '\n#if Y\nb\n#else\nc\n#endif\n', false],
  ['\n#if X\nb\n#else\nc\n#endif\n', '\n#if X\nb\n#else\nd\n#endif\n', false],
])('whether a review takes %j for %j is %s', async (one, other, expected) => {
  const codeOf = async (value) => {
    const lines = new Lines(`class A { object a = ${value}; }`);
    const node = { kind: 'File', span: lines.range(0, lines.text.length) };
    return (await Tokens.of('A.cs', lines)).codeOf(node, []);
  };
  expect((await codeOf(one)) === (await codeOf(other))).toBe(expected);
});

test("NuGet's manifests, and the users of a package in another project", async () => {
  const references = `<ItemGroup><!-- <PackageReference Include="Gone" /> -->
    <PackageReference Version="1.4.0" Include="acme.money" /><PackageReference Include="B"><Version>2</Version></PackageReference></ItemGroup>`;
  expect(csharpPackaging.requirementsIn(csproj(references), 'a.csproj')).toEqual([
    { name: 'acme.money', version: '1.4.0' },
    { name: 'B', version: '2' },
  ]);
  const parsed = async (project, files) => ({
    ...viewOf({ files: await outlines(files), ...readTextFiles(await readTree(repository(files).root)) }),
    project,
  });
  const projects = among(
    await parsed('money', {
      'Acme.Money.csproj': csproj('<PropertyGroup><Version>2.0.0</Version></PropertyGroup>'),
      'Wallet.cs':
        'namespace Acme.Money;\npublic class Wallet { public static void Format(int n) {} public void Add(int n) {} }',
    }),
    await parsed('shop', {
      'Shop.csproj': csproj(references),
      'A.cs':
        'using Acme.Money;\nclass A {\nvoid Pay() { Wallet.Format(1); }\nvoid Fill(Wallet w) { w.Add(1); }\nvoid Far() { Other.Format(1); } }',
    }),
  );
  expect(await projects.callers('Wallet.Format')).toContain('shop A.cs:3');
  expect(await projects.callers('Wallet.Add')).toEqual(['money Wallet.cs:2?', 'shop A.cs:4?']);
});
