// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Kotlin's templates
import { expect, test } from 'vitest';
import { once } from '../../../src/core/collections.ts';
import { check, extract } from '../../support/graph.ts';
import { repository } from '../../support/repository.ts';

const DECLARATIONS = [
  [
    'package a.b\nclass Cart(val id: Int, size: Int) { var total = 0; fun add() {} companion object { const val MAX = 1 } }',
    'class a.b.Cart, constructor a.b.Cart.constructor, property a.b.Cart.total, method a.b.Cart.add, companion object a.b.Cart.Companion, property a.b.Cart.MAX, constructor property a.b.Cart.id',
  ],
  [
    'fun interface Job { fun run() }\nenum class Size { S, L }\nobject All\ntypealias Jobs = List<Job>',
    'interface Job, method Job.run, enum Size, constant Size.S, constant Size.L, object All, type alias Jobs',
  ],
  [
    'fun <T> List<T>.second() = 1\nval Int.half get() = 1\nfun `adds up`() { val a = 1 }',
    'extension function second, extension property half, function adds up',
  ],
  // The grammar rejects or misreads the rest as they are written.
  ['@Target(FIELD)\nannotation class Id', 'annotation Id'],
  ['@A @B(C) annotation class D\n@A @B\nclass E { }\nval f = 1', 'annotation D, class E, property f'],
  ['class A\nprivate constructor(val b: Int)', 'class A, constructor A.constructor, constructor property A.b'],
  ['fun a() {\n open(1)\n val final = 1\n get("/") { }\n}\nfun b() {}', 'function a, function b'],
  ['context(log: Log)\nfun a() = when (b) { is C if d -> $$"$e"\n else -> f }', 'function a'],
];
const UNRESOLVED = [
  ['fun f(a: A) { val b = a; c(b, "$d ${e("$a")} \\$no") /* no /* no */ no */ }', 'A c d e'],
  ['fun f() { run { val a = 1 }\n a\n val b = b\n b() }', 'run a b b'],
  ['fun f(a: A) { for (b in b) b.a(a = a) }', 'A iterator hasNext next b a a'],
  ['fun f() = l@ { return@l """$a \\$b""" + $$"$no $$c" }', 'a b plus c'],
  ['import x.y.Z as W\nfun f(a: W) = a\nval b = )', 'Z a W Z a b'],
];
const SAVED = '/** Adds é😀. */\nfun f(a: Int) {\n  g("😀 $b", a) // c\n}\n';

const graph = once(() => {
  const texts = [...DECLARATIONS, ...UNRESOLVED].map(([code]) => code);
  const all = [...texts, SAVED, `\uFEFF${SAVED}`, SAVED.replaceAll('\n', '\r\n')];
  return extract(repository(Object.fromEntries(all.map((code, at) => [`${at}.kt`, code]))).root);
});
const fileAt = async (at: number) => (await graph()).files.find(({ path }) => path === `${at}.kt`);

test.for(DECLARATIONS.map((each, at) => [...each, at] as const))(
  '%j declares what it says',
  async ([, expected, at]) => {
    const { nodes, gaps } = await fileAt(at as number);
    const declared = nodes.filter(({ kind }) => !/^(File|Call|Value|Argument)$/.test(kind));
    expect(declared.map(({ detail, fqn }) => `${detail} ${fqn}`).join(', ')).toBe(expected);
    expect(gaps).toEqual([]);
  },
);

test.for(UNRESOLVED.map((each, at) => [...each, at] as const))('%j has its names', async ([, expected, at]) => {
  const { unresolved } = await fileAt(DECLARATIONS.length + (at as number));
  const names = unresolved.flatMap(({ name, sites }) => sites.map(() => name));
  expect(names.sort()).toEqual((expected as string).split(' ').sort());
});

test('a file gives the same outline however it is saved', async () => {
  const facts = async (at: number) => {
    const { nodes, unresolved } = await fileAt(DECLARATIONS.length + UNRESOLVED.length + at);
    return [nodes.slice(1).map(({ name, range, doc }) => [name, range, doc]), unresolved.map(({ sites }) => sites)];
  };
  expect((await facts(0))[0][0]).toEqual(['f', [2, 5, 2, 6], 'Adds é😀.']);
  for (const at of [1, 2]) expect(await facts(at)).toEqual(await facts(0));
});

test('values flow inside a function, and only an import is resolved', async () => {
  const { edges, nodes } = await check(
    {
      'a.kt': 'package a\nclass Cart',
      'b.kt':
        'import a.Cart\nfun buy(n: Int) {\n val cart = make<Cart>(n)\n cart.each(n) { item -> show(item) }\n log("$n")\n if (!isOk(cart)) Cart()\n}',
    },
    `buy -calls-> ?make
     buy#make() -argument 0-> buy#n
     buy#cart -assigned_from-> buy#=make()
     buy#each() -receiver-> buy#cart
     buy#each() -argument 0-> buy#n
     buy#show() -argument 0-> buy#item
     buy#isOk() -argument 0-> buy#cart
     buy -calls-> ?Cart`,
  );
  expect(edges.filter(({ type }) => type === 'uses').map(({ target }) => nodes.get(target).fqn)).toEqual(['a.Cart']);
});

test('every call of a name is accounted for, whatever breaks the parse', async () => {
  const pieces =
    'fun f(wanted: A) {|}|{|(|)|\n|class C :|<|>|=|val|@A|"s"|/* wanted() */|; wanted()|"${wanted(1)}"|x.wanted { }'.split(
      '|',
    );
  let state = 7;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return pieces[state % pieces.length];
  };
  const texts = Array.from({ length: 25 }, () => Array.from({ length: 12 }, next).join(' '));
  texts.push(`fun f() = ${'('.repeat(600)}wanted()${')'.repeat(600)}`);
  const { files } = await extract(repository(Object.fromEntries(texts.map((text, at) => [`${at}.kt`, text]))).root);
  for (const { text, unresolved } of files) {
    const sites = unresolved.filter(({ name }) => name === 'wanted').flatMap((each) => each.sites);
    const calls = text.replaceAll('/* wanted() */', '').match(/wanted(?!:)/g) ?? [];
    expect(sites.filter(([, , role]) => role === 'call').length, text).toBe(calls.length);
  }
});
