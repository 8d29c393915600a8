import { expect, test } from 'vitest';
import { check, extract } from '../support/graph.ts';
import { repository } from '../support/repository.ts';

// What the extractor caches, guesses or leaves unasked must not show in a graph.

test("a file's graph has the same bytes whatever was extracted before it", async () => {
  const files = {
    'types.ts': 'export interface A { a: 1 } export interface B { b: 1 } export interface C { c: 1 }',
    'z.ts': `import type * as t from './types';
      export function make() { const first: t.A | t.B = { a: 1 }, second: t.C = { c: 1 } }`,
  };
  const earlier = { 'a.ts': "import type { A, B } from './types'; export const made: A | B = { b: 1 };" };
  const bytesOf = async (all: object): Promise<string> =>
    JSON.stringify((await extract(repository(all).root)).files.find(({ path }) => path === 'z.ts'));
  expect(await bytesOf({ ...files, ...earlier })).toBe(await bytesOf(files));
});

test('an import resolves by how it is loaded, whatever a comment beside it looks like', async () => {
  await check(
    {
      'package.json': { name: 'app', imports: { '#io': { import: './esm.ts', require: './cjs.ts' } } },
      'esm.ts': 'export function read() {}',
      'cjs.ts': 'export function read() {}',
      'a.ts': "import { read } from '#io'; export function modern() { read() }",
      'b.ts': `// Was: import { read } from '#io'; import './gone';
        import io = require('#io'); export function old() { io.read() }`,
    },
    `a.ts:modern -calls-> esm.ts:read
     b.ts:old -calls-> cjs.ts:read
     not b.ts:old -calls-> esm.ts:read
     not gap unresolved_import`,
  );
});

test('what follows an undeclared name is unresolved, and what it is given is not', async () => {
  await check(
    {
      'a.ts': `interface Order { total: number }
        function price(order: Order) { return order }
        export function check() { expect(price({ total: 1 }).total).not.toBe({ total: 2 }) }`,
    },
    `a.ts:check -calls-> ?expect
     a.ts:check -reads-> ?not
     a.ts:check -calls-> ?toBe
     a.ts:check -writes-> a.ts:Order.total
     a.ts:check -reads-> a.ts:Order.total
     a.ts:check#=price() -type_of-> a.ts:Order`,
  );
});
