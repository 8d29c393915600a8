import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { tokensIn } from '../../../src/extract/languages/cpp/tokens.ts';
import { check, extract } from '../../support/graph.ts';
import { repository } from '../../support/repository.ts';

const declared = ({ nodes }, file) =>
  [...nodes.values()]
    .filter((node) => node.file === file && !/^(File|Call|Value|Argument)$/.test(node.kind))
    .map(({ detail, fqn }) => `${detail} ${fqn}`)
    .join(', ');

const DECLARATIONS = [
  ['c', 'static int add(int a, int b) { return a + b; }\nint sub(int, int);', 'function add, prototype sub'],
  ['c', 'int a, *b[2] = {0}, (*c)(int); extern int d;', 'variable a, variable b, variable c, declaration d'],
  ['c', 'typedef struct { int x; } point; typedef struct node node;', 'struct point, field point::x, declaration node'],
  ['c', 'typedef struct a_s { int x; } a_t, *a_p;', 'struct a_s, field a_s::x, typedef a_t, typedef a_p'],
  ['h', '#ifndef A_H\n#define A_H\n#define N 1 /* one */\n#define F(x) \\\n  g(x)\n#endif', 'macro N, macro F'],
  ['h', '#define EMPTY /* */\nstruct a { int b; };', 'macro EMPTY, struct a, field a::b'],
  ['h', 'enum e {\n#define X(a) a,\n  ALL(X)\n#undef X\n  LAST };\nint f(void);', /^enum e, macro .*X, .*prototype f$/],
  ['h', 'BEGIN_DECLS\nAPI int ZEXPORT f(void) NOTHROW;\nPUBLIC(char *) g(int);\nEND_DECLS', 'prototype f, prototype g'],
  [
    'h',
    'API Handler (set) (int);\nAPI int (top) (State *s);\nint old OF((int a));\ntypedef BOOL (WINAPI *Hook)(int);',
    'prototype set, prototype top, prototype old, typedef Hook',
  ],
  [
    'c',
    'UNUSED(static int f(int a)) { return a; }\nint g(a, b) int a; char *b; { return a; }',
    'function f, function g',
  ],
  [
    'c',
    '#ifdef A\nint f(int a) {\n#else\nint f(void) {\n#endif\n return 0; }\nint g(void) {}',
    'function f, function g',
  ],
  ['c', '#if 0\nit is { broken\n#elif A\nvoid a(void) {}\n#else\nvoid b(void) {}\n#endif', 'function a, function b'],
  ['c', 'void f(void) { each(x, list) { g(x); } int local; }\nvoid h(void) {}', 'function f, function h'],
  [
    'hpp',
    'namespace a::b { class API Box final : public Base { Q_OBJECT\n public: API Box(); ~Box(); int size() const; virtual void put() = 0;\n bool operator ==(Box); operator bool() const; friend void swap(Box&); int n GUARDED_BY(mu); }; }',
    'class a::b::Box, prototype a::b::Box::constructor, prototype a::b::Box::~Box, prototype a::b::Box::size, method a::b::Box::put, prototype a::b::Box::operator==, prototype a::b::Box::operator bool, field a::b::Box::n',
  ],
  [
    'cc',
    'namespace a { Box::Box() : n{1} {} template <class T> T List<T>::at(int i) {} namespace { void hidden() {} } }\nvoid a::free() {}\nint a::Box::count = 0;',
    'constructor a::Box::constructor, method a::List::at, function a::hidden, function a::free, field a::Box::count',
  ],
  [
    'cc',
    'using Id = int; enum class Kind { A };\nTEST_F(Cart, Adds) { add(); }',
    'alias Id, enum Kind, enumerator Kind::A, test Cart.Adds',
  ],
  [
    'rb',
    'module A\n  class B < C\n    attr_reader :x, :y\n    N = 1\n    def initialize; @z = 1; end\n    def self.make; end\n    class << self\n      def all; end\n    end\n    private def ok?; end\n    alias fine? ok?\n    def x=(v); end\n  end\nend',
    'module A, class A::B, attribute A::B::x, attribute A::B::y, constant A::B::N, constructor A::B::initialize, singleton method A::B::make, singleton method A::B::all, method A::B::ok?, alias A::B::fine?, method A::B::x=, variable A::B::@z',
  ],
  [
    'rb',
    'class A::B; def a; end; end\nclass A::B; def b; end; end',
    'class A::B, method A::B::a, class A::B, method A::B::b',
  ],
  ['rb', 'P = Struct.new(:x) do\n  def len; end\nend\ndef top; end', 'class P, method P::len, function top'],
] as const;

let declaring: ReturnType<typeof extract>;
test.for(DECLARATIONS.map((each, at) => [`${at}.${each[0]}`, each[1], each[2]] as const))(
  '%s declares what it says: %j',
  async ([file, , expected]) => {
    declaring ??= extract(
      repository(Object.fromEntries(DECLARATIONS.map(([ending, code], at) => [`${at}.${ending}`, code]))).root,
    );
    const graph = await declaring;
    expect(declared(graph, file))[typeof expected === 'string' ? 'toBe' : 'toMatch'](expected);
    expect(graph.gaps.map(({ code }) => code)).toEqual(['outlined', 'outlined']);
  },
);

test('only an import that is certain is an edge, and no name is resolved', async () => {
  const graph = await check(
    {
      'src/a.c':
        '#include "a.h"\n#include <lib/b.h>\n#include <time.h>\n#include "port.h"\nint total;\n/** Adds. */\nAPI int add(int n) { int m = twice(n); total = m; return m; }',
      'src/a.h': 'int twice(int);',
      'include/lib/b.h': '',
      'compat/time.h': '',
      'unix/port.h': '',
      'win/port.h': '',
      'lib/shop.rb':
        "require 'json'\nrequire 'shop/cart'\nrequire_relative 'shop/item'\n# Buys.\ndef buy(n)\n  cart = Cart.new(n)\n  cart.empty? ? none : cart\nend",
      'lib/shop/cart.rb': 'class Cart; end',
      'lib/shop/item.rb': '',
      'lib/shop/json.rb': '',
    },
    `add -calls-> ?twice
     add -writes-> ?total
     not add -reads-> ?m
     add#twice() -argument 0-> add#n
     add#m -assigned_from-> add#=twice()
     buy -calls-> ?empty?
     buy -calls-> ?none
     not buy -calls-> ?cart
     buy#empty?() -receiver-> buy#cart`,
  );
  const uses = graph.edges.filter(({ type }) => type === 'uses').map(({ target }) => graph.nodes.get(target).fqn);
  expect(uses).toEqual(['src/a.h', 'include/lib/b.h', 'lib/shop/cart.rb', 'lib/shop/item.rb']);
  expect(['add', 'buy'].map((name) => graph.named(name)[0].doc)).toEqual(['Adds.', 'Buys.']);
});

test('a file gives the same outline however it is saved', async () => {
  const code = {
    c: '#define F(x) \\\n  g(x)\n// é😀\nAPI int f(void) { return h("😀", i()); }\n',
    rb: '# é😀\ndef f\n  h("😀", i)\nend\n',
  };
  const saved = [(text) => text, (text) => `\uFEFF${text}`, (text) => text.replaceAll('\n', '\r\n')];
  const files = Object.entries(code).flatMap(([ending, text]) =>
    saved.map((save, at) => [`${at}.${ending}`, save(text)]),
  );
  const { root } = repository(Object.fromEntries(files));
  fs.writeFileSync(path.join(root, 'latin.c'), '/* é */ int f(void) { return g(); }', 'latin1');
  const graph = await extract(root);
  const facts = (file) => {
    const { nodes, unresolved } = graph.files.find((each) => each.path === file);
    return [
      nodes.slice(1).map(({ name, range, doc }) => [name, range, doc]),
      unresolved.map(({ name, sites }) => [name, sites]),
    ];
  };
  for (const ending of ['c', 'rb'])
    for (const at of [1, 2]) expect(facts(`${at}.${ending}`)).toEqual(facts(`0.${ending}`));
  expect(graph.gaps.map(({ code }) => code)).toEqual(['outlined', 'outlined']);
});

test('every call of a name is accounted for, whatever breaks the parse', async () => {
  const pieces =
    `int f(void) {|}|{|;|(|)|MACRO|MACRO(a,|\n#if A\n|\n#else\n|\n#endif\n|\n#define M |\n|class C :|template <|=|return|"s"|/* wanted() */|; wanted();|= wanted(1)|, x.wanted()`.split(
      '|',
    );
  let state = 7;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return pieces[state % pieces.length];
  };
  const texts = Array.from({ length: 60 }, () => Array.from({ length: 30 }, next).join(' '));
  texts.push(`int f(void) { return ${'('.repeat(2000)}wanted()${')'.repeat(2000)}; }`);
  const graph = await extract(repository(Object.fromEntries(texts.map((text, at) => [`${at}.c`, text]))).root);
  for (const { text, nodes, unresolved } of graph.files) {
    const named = nodes.filter(({ name, kind }) => name === 'wanted' && kind !== 'Call' && kind !== 'Value').length;
    const sites = unresolved.filter(({ name }) => name === 'wanted').flatMap((each) => each.sites).length;
    expect(named + sites, text).toBe(text.replaceAll('/* wanted() */', '').split('wanted').length - 1);
  }
  expect(graph.gaps.map(({ code }) => code)).toEqual(['outlined']);
});

test('a name in a literal is no token', () => {
  const words = tokensIn(`a R"x(b ")" c)x" 'd' L"e" 1'000'000 '"' f // g`).filter(({ kind }) => kind === 'word');
  expect(words.map(({ text }) => text)).toEqual(['a', 'f']);
});
