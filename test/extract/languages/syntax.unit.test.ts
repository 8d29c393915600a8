import { describe, expect, test } from 'vitest';
import type { FileGraph } from '../../../src/core/graph/model.ts';
import { graphOfFile } from '../../../src/extract/index-file.ts';
import { languageOf } from '../../../src/extract/languages/all.ts';
import type { Language } from '../../../src/extract/languages/language.ts';
import { mapSources } from '../../../src/extract/syntax/map.ts';
import { encodeScip, saved, scipDocument, scipIndex } from '../../support/scip.ts';

/** The graph of a file that no indexer has read. */
async function unindexed(path: string, text: string): Promise<FileGraph> {
  const files = [{ path, text, module: { folder: '', name: 'shop' }, documents: [] }];
  return (await mapSources(languageOf(path) as Language, files).next()).value;
}

const declared = ({ nodes }) => nodes.filter(({ fqn, kind }) => fqn && kind !== 'File');
const repeated = (count: number, piece: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => piece(at)).join('');

describe('without an index', () => {
  test.each([
    ['src/shop/cart.py', 'class Cart:\n  def add(self, item):\n    save(item)\n', 'shop.cart.Cart.add'],
    [
      'cart/cart.go',
      'package cart\ntype Cart struct{}\nfunc (c Cart) add(item int) { save(item) }',
      'shop/cart.Cart.add',
    ],
    ['Cart.java', 'package shop;\nclass Cart { void add(int item) { save(item); } }', 'shop.Cart.add'],
    ['src/cart.rs', 'struct Cart;\nimpl Cart { fn add(&self, item: u8) { save(item); } }', 'shop::cart::Cart::add'],
  ])('%s has its declarations, and its names are unresolved', async (path, text, method) => {
    const graph = await unindexed(path, text);
    const [type, member, argument] = declared(graph);
    expect([type.kind, member.kind, member.fqn, argument.fqn]).toEqual(['Class', 'Method', method, `${method}.item`]);
    expect(graph.unresolved.find(({ name }) => name === 'save')).toMatchObject({
      source: member.id,
      sites: [[expect.any(Number), expect.any(Number), 'call']],
    });
    expect(graph.unresolved.map(({ name }) => name)).not.toContain('item');
    expect(graph.edges.map(({ type }) => type).sort()).toEqual(['argument', 'produces']);
    expect(graph.gaps).toEqual([]);
  });

  test('an overload keeps its id when another is put before it', async () => {
    const ids = async (more: string) =>
      declared(await unindexed('Log.java', `class Log { ${more} void add(String text) {} void add(int code) {} }`)).map(
        ({ id }) => id,
      );
    expect(await ids('void add() {}')).toEqual(expect.arrayContaining(await ids('')));
  });

  test.each([
    ['@Tag("a public static one")', false, 'Property'],
    ['@Deprecated // was public static\n', false, 'Property'],
    ['@Deprecated /* was public static */', false, 'Property'],
    ['@Tag("a")public/* and */static', true, 'Const'],
  ])('only keywords are modifiers in %j', async (modifiers, exported, kind) => {
    const [, field] = declared(await unindexed('A.java', `class A { ${modifiers} final int size = 1; }`));
    expect([field.exported === true, field.kind]).toEqual([exported, kind]);
  });

  test('a comment after a decorator changes nothing', async () => {
    const facts = async (comment: string) => {
      const method = (decorator) => `  @${decorator}${comment}\n  def ${decorator.slice(0, 4)}(first, second): pass\n`;
      const methods = ['staticmethod', 'property', 'prop.setter'].map(method).join('');
      const { nodes, unresolved } = await unindexed('a.py', `class A:\n${methods}`);
      return [nodes.map(({ fqn, detail }) => `${fqn} ${detail}`), unresolved.map(({ name }) => name)];
    };
    expect(await facts('  # type: ignore')).toEqual(await facts(''));
  });

  test.each([
    ['a.py', 'def before(): pass\nx = ', 'f([lambda: ', '])'],
    ['a.go', 'package a\nfunc before() {}\nvar x = ', 'T{a: ', '}'],
    ['A.java', 'class before { int x = ', 'f(1 + ', ')'],
    ['a.rs', 'fn before() {}\nconst X: u8 = ', 'vec![m!(', '); 2]'],
  ])('nesting without end in %s is a gap, and costs only what is deep', async (path, head, opening, closing) => {
    const tail = path === 'A.java' ? '; }' : path === 'a.rs' ? ';' : '\n';
    const nested = (depth: number) =>
      unindexed(path, `${head}${opening.repeat(depth)}1${closing.repeat(depth)}${tail}`);
    expect((await nested(40)).gaps).toEqual([]);
    const graph = await nested(3000);
    expect(graph.gaps.map(({ code }) => code)).toEqual(['syntax_error']);
    expect(declared(graph)[0].name).toBe('before');
  });

  test('thousands of siblings on one line are all declared', async () => {
    const graph = await unindexed('A.java', `/* é */ class A { int ${repeated(5000, (at) => `n${at},\t`)} last; }`);
    expect(declared(graph)).toHaveLength(5002);
  });

  test("an argument's text that is cut says so, however far it is indented", async () => {
    const graph = await unindexed('a.py', `f([${repeated(20, (at) => `\n${' '.repeat(32)}${at},`)}])`);
    expect(graph.nodes.find(({ name }) => name === 'f')?.arguments).toEqual([expect.stringMatching(/^\[ 0, 1, .*…$/)]);
  });

  test('a long sum is not deep', async () => {
    const graph = await unindexed('A.java', `class A { int sum = ${'f() + '.repeat(2000)}1; }`);
    expect([graph.gaps, graph.nodes.filter(({ kind }) => kind === 'Call').length]).toEqual([[], 2000]);
  });

  test('a file that is cut off anywhere never fails', async () => {
    const texts = {
      'a.py':
        '@a.b(c=1)\nclass A(B[C]):\n  x: "D" = [y for y in z]\n  def f(self, *a, b=1):\n    match a:\n      case A(x=y): return a if b else c\ntype T = int\n',
      'a.go':
        'package a\ntype T[K any] struct{ *B; a, b int }\nfunc (t *T[K]) f(a ...int) (r int) { x := T{a: 1}; return g[int](x.a[0]) }\n',
      'A.java':
        'import static a.B.c;\n@M(a = 1) enum A implements B { C(1) {}; int a = 1; A(int... a) { x = new B<>(a) {}; f(y -> y ? 1 : 2); } }',
      'a.rs':
        'struct S(pub u8);\ntrait T: U {}\nimpl T for S { fn f(&self, S { a }: S) -> u8 { m!("{a}", b = 1); match g::<u8>(S { a }) { _ => 1 } } }',
    };
    for (const [path, text] of Object.entries(texts))
      for (let end = 0; end <= text.length; end++) {
        const { gaps } = await unindexed(path, text.slice(0, end));
        expect(
          gaps.filter(({ code }) => code !== 'syntax_error'),
          text.slice(0, end),
        ).toEqual([]);
      }
  });
});

test("a user's own index gets Calls and Values from its sources, and keeps its ids", async () => {
  const text = 'class Cart:\n  def add(self, item):\n    save(item)\ndef save(thing): pass\n';
  const at = (descriptors: string, line: number, start: number, end: number, roles = 0) => ({
    symbol: `scip-python python shop 1.0 cart/${descriptors}`,
    roles,
    range: [line, start, line, end] as [number, number, number, number],
  });
  const occurrences = [
    at('Cart#', 0, 6, 10, 1),
    at('Cart#add().', 1, 6, 9, 1),
    at('Cart#add().(self)', 1, 10, 14, 1),
    at('Cart#add().(item)', 1, 16, 20, 1),
    at('save().', 2, 4, 8),
    at('Cart#add().(item)', 2, 9, 13),
    at('save().', 3, 4, 8, 1),
    at('save().(thing)', 3, 9, 14, 1),
  ];
  const index = encodeScip(scipIndex([scipDocument('cart.py', { occurrences })], { tool: 'scip-python' }));
  const mapped = async (sources) =>
    (await graphOfFile({ file: saved({ 'index.scip': index, ...sources }) })).files[0] as FileGraph;
  const [bare, whole] = [await mapped({}), await mapped({ 'cart.py': text })];

  const ids = (graph) => Object.fromEntries(declared(graph).map(({ fqn, id }) => [fqn, id]));
  const { 'cart.Cart.add.self': self, ...rest } = ids(bare);
  expect(self).toBeDefined();
  expect(ids(whole)).toEqual(rest);
  expect(bare.nodes.filter(({ kind }) => kind === 'Call')).toEqual([]);
  expect(whole.nodes.filter(({ kind }) => kind === 'Call')).toMatchObject([{ name: 'save', arguments: ['item'] }]);
  expect(whole.edges.filter(({ type }) => type === 'calls')).toMatchObject([{ target: rest['cart.save'] }]);
});
