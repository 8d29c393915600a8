import { describe, expect, test } from 'vitest';
import { once } from '../../../src/core/collections.ts';
import { inMemory } from '../../support/in-memory.ts';
import { chains } from '../../support/view.ts';
import { usersOf } from './support.ts';

/** Each case is `[what it shows, a question, its possible uses]`. Those that are only in scope are given without their reason. */
function cases(files, all) {
  let repo: ReturnType<typeof inMemory>;
  test.for(all)('%s', async ([, question, expected]) => {
    repo ??= inMemory(files);
    expect((await usersOf(await repo, question)).replaceAll('?in_scope', '')).toBe(expected);
  });
}

const lines = (...all: string[]) => all.join('\n');

describe('C', () => {
  cases(
    {
      'list.h': lines('int list_add(int);', 'struct list { int size; int link; };', '#define ADD(x) list_add(x)'),
      'list.c': lines(
        '#include "list.h"',
        'static int init(void) { return 0; }',
        'int list_add(int size) { return init() + size; }',
        'int size(struct list *l) { return l->size + offsetof(struct list, link); }',
        'int on_read(void) {}',
        'int close_all(void) {}',
      ),
      'main.c': lines(
        '#include "list.h"',
        'static int init(void) { return ADD(1); }',
        'int main(void) { init(); return size(0); }',
        '#define ON(name) on_##name()',
        'void later(void) { { int close_all; } UNLOCK',
        '  close_all(); }',
      ),
      'other.c': lines('int other(struct stat *s) { return s->size; }', 'int old(void) { return list_add(2); }'),
      'unknown.c': lines('#include "generated.h"', 'int unknown(T *s) { return s->size + init(); }'),
      'table.def': 'ENTRY(close_all)',
    },
    [
      [
        'a prototype is no second symbol, and a macro or an undeclared call may use it',
        'list_add',
        'list.h:3 other.c:2',
      ],
      ['the prototype has the same users', 'list.h:1', 'list.h:3 other.c:2'],
      ['a static function stays in its file', 'list.c:init', 'list.c:3'],
      ['a function is no member', 'size', 'main.c:3'],
      ['a member needs its header, or an include that was not found', 'usages list::size', 'list.c:4 unknown.c:2'],
      ['a macro can take a bare member', 'usages list::link', 'list.c:4'],
      ['a name can be pasted', 'on_read', 'main.c:4?computed_name'],
      ['neither an ended variable nor a macro hides a call', 'close_all', 'main.c:6 table.def:1?unread_code'],
      ['an entry point is not complete either', 'main', '(main)'],
    ],
  );
});

describe('C++', () => {
  cases(
    {
      'store.h': lines(
        'namespace db {',
        'class Store { public: Store(); virtual void save() = 0; void flush(); static void open(); };',
        'class Log { public: void flush(); static void open(); };',
        'void flush();',
        '}',
        'namespace net { void flush(); }',
      ),
      'store.cc': lines(
        '#include "store.h"',
        'using namespace db;',
        'void Store::flush() { save(); }',
        'namespace { class Disk : public Store { void save() override { flush(); } }; void tidy() {} }',
        'void Log::flush() { tidy(); }',
      ),
      'main.cc': lines(
        '#include "store.h"',
        'void a(db::Store *s) { s->flush(); s->save(); }',
        '// Ends with a dot.',
        'void b() { flush(); tidy(); }',
        'void c() { db::Log::open(); net::flush(); std::flush(x); }',
        'void d() { db::Store::open(); auto s = make_unique<db::Store>(); }',
        'void e() { // It flushes.',
        '  flush(); }',
      ),
      'apart.cc': 'void f(std::ostream &out) { out.flush(); }',
    },
    [
      ['a method is called on an object, or from an heir', 'Store::flush', 'main.cc:2 main.cc:8 store.cc:4'],
      ['an unrelated class has no bare calls of it', 'Log::flush', 'main.cc:2 main.cc:8'],
      [
        'a function is not called on an object or through another namespace',
        'db::flush',
        'main.cc:4 main.cc:8 store.cc:4',
      ],
      ['a qualifier picks the class', 'Store::open', 'main.cc:6'],
      ['an override is called through its parent, whose header is enough', 'Disk::save', 'main.cc:2 store.cc:3'],
      ['an anonymous namespace stays in its file', 'tidy', 'store.cc:5'],
      ['a constructor runs where its class is named as a value', 'Store::constructor', 'main.cc:6 store.cc:4'],
    ],
  );
});

describe('Ruby', () => {
  cases(
    {
      'lib/shop.rb': lines(
        'module Shop',
        '  LIMIT = 1',
        '  module Priced',
        '    def price; end',
        '  end',
        'end',
        'LIMIT = 2',
      ),
      'lib/shop/cart.rb': lines(
        'module Shop',
        '  class Cart',
        '    include Priced',
        '    attr_accessor :owner',
        '    before_save :check',
        '    def initialize(size); @size = size; end',
        '    def self.load; end',
        '    def load; price + LIMIT + fee; end',
        '    def empty?; @size.zero?; end',
        '    def check; end',
        '    def on_paid; end',
        '    def name=(v); end',
        '  end',
        '  class Gift < Cart',
        '    def fee; end',
        '    def empty?; super; end',
        '  end',
        'end',
      ),
      'lib/user.rb': lines(
        'class User',
        '  def a; price; fee; LIMIT; @size; end',
        '  def b; Shop::Cart.load; Shop::LIMIT; end',
        '  def c; YAML2.load(1); end',
        '  def d; Marshal.load(1); User.new; end',
        '  def e(cart); cart.empty?; cart.owner = 1; cart.name = 2; end',
        '  def f(x); x.send("on_#{x}"); Shop::Gift.new(1); end',
        '  def g(price); price; name; end',
        '  def h; Shop.configure do fee end; end',
        '  def i',
        '    # As in User.',
        '    check',
        '  end',
        'end',
      ),
      'views/cart.html.erb': '<%= cart.empty? %>',
    },
    [
      ['a constant is found by its nesting or its qualifier', 'usages Shop::LIMIT', 'lib/shop/cart.rb:8 lib/user.rb:3'],
      ['a nearer constant hides one at the top', 'usages LIMIT', 'lib/user.rb:2'],
      ['a bare call reaches what is mixed in', 'price', 'lib/shop/cart.rb:8'],
      ['it reaches heirs, and anything from a block', 'fee', 'lib/shop/cart.rb:8 lib/user.rb:9'],
      ['a constant receiver picks the class, unless it may be any value', 'Cart.load', 'lib/user.rb:3 lib/user.rb:4'],
      ['a class has not the methods of its objects', 'Cart#load', 'lib/user.rb:4'],
      [
        'super and a template call it',
        'Cart#empty?',
        'lib/shop/cart.rb:16 lib/user.rb:6 views/cart.html.erb:1?template',
      ],
      ['a symbol names it, and a comment is no receiver', 'check', 'lib/shop/cart.rb:5 lib/user.rb:12'],
      ['a name can be put together', 'on_paid', 'lib/user.rb:7?computed_name'],
      ['an attribute is written', 'usages owner', 'lib/user.rb:6'],
      ['a writer is called by an assignment', 'name=', 'lib/user.rb:6'],
      ["an heir's new runs the constructor", 'Cart#initialize', 'lib/user.rb:7'],
      ['a variable belongs to its class', 'usages @size', 'lib/shop/cart.rb:6 lib/shop/cart.rb:9'],
      ['a reopened module is one symbol', 'Shop', 'lib/user.rb:3 lib/user.rb:7 lib/user.rb:9'],
    ],
  );
});

describe('beside another language', () => {
  const files = {
    'a.ts':
      'export function saveAll() {}\nexport class Hooks { onSaved() {} }\nfunction dead() {}\nsaveAll();\ndeclare const addon: any;\naddon.native_sum();',
    'b.ts': "import './a';",
    'c.ts': "import './b';",
    'index.ts': "import './c';",
    'native/sum.c': lines(
      'int native_sum(void) { saveAll(); return (; }',
      'int twice(void) { return native_sum(); }',
      'int run(void) { return twice() + invokeMethod(o, "onSaved"); }',
    ),
    'tool.rb': 'def broken(',
    'third_party/zlib/inflate.c': 'int inflate_all(void) {}',
  };
  const made = once(() => inMemory(files));
  const ask = async (field) => (await made()).get(field);

  test('its answers stay complete', async () => {
    expect(await ask('callers(symbol: "saveAll") { total meta { complete gaps { code } } }')).toEqual({
      total: 1,
      meta: { complete: true, gaps: [] },
    });
  });

  test('bindings are possible uses, both ways', async () => {
    const repo = await made();
    expect(await usersOf(repo, 'native_sum')).toBe('native/sum.c:2?in_scope a.ts:6?unresolved');
    expect(await usersOf(repo, 'onSaved')).toBe('native/sum.c:3?string');
  });

  test('impact goes on through possible uses, and one gap says why', async () => {
    const impact = await ask(
      'impact(symbols: ["twice"]) { items { symbol { fqn } depth possible path { type to { fqn } } } meta { gaps { code message } } }',
    );
    expect(chains(impact)).toEqual(['1 run -may_use-> twice (possible)']);
    expect(impact.meta.gaps.filter(({ code }) => code !== 'possible_use')).toEqual([
      { code: 'outlined', message: expect.stringContaining('scip-clang') },
    ]);
  });

  test('nothing outlined is unused or renamed', async () => {
    const { items, meta } = await ask('unused { items { symbol { file } } meta { complete gaps { code } } }');
    expect(meta).toEqual({ complete: true, gaps: [{ code: 'outline_aside' }, { code: 'outline_aside' }] });
    expect(new Set(items.map(({ symbol }) => symbol.file))).toEqual(new Set(['a.ts']));
    await expect(ask('rename(symbol: "twice", name: "double") { patch }')).rejects.toThrow('only outlined');
  });

  test('vendored code is only text', async () => {
    await expect(ask('callers(symbol: "inflate_all") { total }')).rejects.toMatchObject({ code: 'NOT_FOUND' });
    const { reader } = (await made()).view;
    expect(await reader.text('third_party/zlib/inflate.c')).toContain('inflate_all');
  });
});
