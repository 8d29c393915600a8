import { beforeAll, expect, test } from 'vitest';
import { inMemory } from '../support/in-memory.ts';
import { fqns } from '../support/questions.ts';

const FILES = {
  'lib.ts': `// Not about it.
/**
 * Makes a copy of dist/*.js.
 */
// A remark.
export function produce(prototype: object) { return prototype }
export const PROXY = 1, probe = 2;
export interface Options { deep: boolean }
export function between() {}
export interface Options {
  /** Whether to freeze. */
  freeze: boolean;
}`,
  'use.ts': `import { produce } from './lib';
export const a = () => produce({});
export const b = (x: any) => produce(x.load(x.load(), x.size));`,
  'use.test.ts': 'export function profile() {}\nexport const c = () => profile();',
  'store.ts': `export interface Store { save(): void }
export class Disk implements Store { save() {} }
export const direct = (disk: Disk) => disk.save();
export const through = (store: Store) => store.save();
export const held = (store: Store) => [store.save];`,
};

let repo: Awaited<ReturnType<typeof inMemory>>;
beforeAll(async () => {
  repo = await inMemory(FILES);
});

test('a name is completed in any case, the likeliest first', async () => {
  const ask = (args) => repo.get(`completions(${args}) { total items { fqn } }`);
  expect(fqns(await ask('text: "pro"'))).toEqual([
    'lib.ts:produce',
    'lib.ts:probe',
    'use.test.ts:profile',
    'lib.ts:PROXY',
  ]);
  expect(await ask('text: "pro", limit: 1')).toEqual({ total: 4, items: [{ fqn: 'lib.ts:produce' }] });
  expect(fqns(await ask('text: "b"'))).toEqual(['use.ts:b', 'lib.ts:between']);
});

test('unresolved references are counted by name', async () => {
  expect(await repo.get('unresolved { total references items { name references site { file line } } }')).toEqual({
    total: 2,
    references: 3,
    items: [
      { name: 'load', references: 2, site: { file: 'use.ts', line: 3 } },
      { name: 'size', references: 1, site: { file: 'use.ts', line: 3 } },
    ],
  });
});

test('excerpts have the doc comment and the members of a second part, and nothing between', async () => {
  const excerpts = async (symbol) =>
    (await repo.get(`source(symbol: "${symbol}") { excerpts { startLine text } }`)).excerpts;
  expect(await excerpts('produce')).toEqual([
    { startLine: 2, text: FILES['lib.ts'].split('\n').slice(1, 6).join('\n') },
  ]);
  expect(await excerpts('Options')).toEqual([
    { startLine: 8, text: 'export interface Options { deep: boolean }' },
    { startLine: 11, text: '/** Whether to freeze. */\n  freeze: boolean;' },
  ]);
});

test('indirect callers are counted and paged apart from the direct ones', async () => {
  const fields = 'total indirect passedAsValue { total } indirectCallers { total items { symbol { name } } }';
  expect(await repo.get(`callers(symbol: "Disk.save", limit: 1) { ${fields} }`)).toEqual({
    total: 1,
    indirect: 2,
    passedAsValue: { total: 0 },
    indirectCallers: { total: 2, items: [{ symbol: { name: 'through' } }] },
  });
});
