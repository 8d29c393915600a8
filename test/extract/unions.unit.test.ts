import { describe, expect, test } from 'vitest';
import { usersOf } from '../query/possible/support.ts';
import { extract } from '../support/graph.ts';
import { inMemory } from '../support/in-memory.ts';
import { times } from '../support/random.ts';
import { repository } from '../support/repository.ts';

function unionOf(members: number): string {
  return `${times(members, (at) => `interface S${at} { kind: ${at}; size: number; own${at}?: 1; grow?(): void }`).join('\n')}
    export type Shape = ${times(members, (at) => `S${at}`).join(' | ')};`;
}

/** Each line from the second refers to the members in another way. */
const USERS = `import type { Shape } from './shapes';
  export function read(shape: Shape) { return shape.size }
  export function take({ size }: Shape) { return size }
  export function pick(shape: Shape, key: 'size') { return shape[key] }
  export function make(): Shape { return { kind: 7, size: 1, own7: 1 } }
  export type Size = Shape['size'];
  export function narrow(shape: Shape) { return shape.kind === 7 && shape.size }
  export function call(shape: Shape) { shape.grow?.() }`;

test('the graph of a large union and its readers grows as the source does', async () => {
  const edgesOf = async (count: number): Promise<number> => {
    const user = (at: number): string =>
      `export function f${at}(s: Shape, { size }: Shape): Shape { return { kind: s.kind, size: s.size + size } }`;
    const source = [unionOf(count), ...times(count, user)].join('\n');
    return (await extract(repository({ 'a.ts': source }).root)).edges.length;
  };
  const [some, twice] = [await edgesOf(101), await edgesOf(202)];
  expect(twice).toBeLessThanOrEqual(2 * some);
});

test('a reference to a union of up to 100 reaches each member', async () => {
  const repo = await inMemory({ 'shapes.ts': unionOf(100), 'a.ts': USERS });
  expect(await usersOf(repo, 'usages S7.size')).toBe('a.ts:2 a.ts:3 a.ts:4 a.ts:5 a.ts:6 a.ts:7 complete');
  expect(await usersOf(repo, 'usages S7.own7')).toBe('a.ts:5 complete');
  expect(await usersOf(repo, 'S7.grow')).toBe('a.ts:8 complete');
});

test('a member that the types of a union share is referred to once', async () => {
  const source = `interface Base { id: 1 } interface A extends Base { a: 1 } interface B extends Base { b: 1 }
    export type Id = (A | B)['id'];`;
  const { edges, named } = await extract(repository({ 'a.ts': source }).root);
  const [{ id }] = named('a.ts:Base.id');
  expect(edges.flatMap(({ target, sites = [] }) => (target === id ? sites : []))).toEqual([[2, 31, 'type']]);
});

describe('past 100', () => {
  let made: ReturnType<typeof inMemory>;
  const large = () => (made ??= inMemory({ 'shapes.ts': unionOf(101), 'a.ts': USERS }));

  test('usages and callers show each place as possible, and a narrowed one as certain', async () => {
    const repo = await large();
    const possible = [2, 3, 4, 5, 6].map((line) => `a.ts:${line}?unresolved`).join(' ');
    expect(await usersOf(repo, 'usages S7.size')).toBe(`a.ts:7 ${possible}`);
    expect(await usersOf(repo, 'usages S7.own7')).toBe('a.ts:5 complete');
    expect(await usersOf(repo, 'S7.grow')).toBe('a.ts:8?unresolved');
  });

  test('impact lists the readers, and says that it is not sure', async () => {
    const { items, possible, meta } = await (await large()).get(
      'impact(symbols: ["S7.size"], depth: 1) { items { symbol { name } } possible { items { line } } meta { complete } }',
    );
    expect(items.map(({ symbol }) => symbol.name)).toEqual(expect.arrayContaining(['read', 'take', 'pick', 'make']));
    expect([possible.items.map(({ line }) => line), meta.complete]).toEqual([[2, 3, 4, 5, 6], false]);
  });

  test.each(['flow(symbol: "S7.size", direction: DOWN)', 'flow(symbol: "read")', 'deps(symbol: "read")'])(
    '%s is incomplete',
    async (field) => {
      expect((await (await large()).get(`${field} { meta { complete } }`)).meta.complete).toBe(false);
    },
  );
});
