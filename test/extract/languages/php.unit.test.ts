import { expect, test } from 'vitest';
import { EDGE_TYPES, NODE_KINDS } from '../../../src/core/graph/model.ts';
import { check, extract } from '../../support/graph.ts';
import { seeded } from '../../support/random.ts';
import { dedent, repository } from '../../support/repository.ts';
import { warmRepository } from '../../support/warm.ts';

const php = (text) => dedent(text).replace(/^\s*/, '<?php\n');

const VENDOR = {
  '.gitignore': 'vendor',
  'composer.json': { name: 'acme/shop', require: { php: '^8', 'acme/kit': '^1', 'acme/gone': '^1' } },
  'vendor/composer/installed.json': {
    packages: [
      {
        name: 'acme/kit',
        autoload: { 'psr-4': { 'Kit\\': 'src/' }, 'psr-0': { Old_: 'lib/' }, files: ['helpers.php'] },
      },
    ],
  },
  'vendor/composer/autoload_classmap.php': `<?php return array(\n    'Kit\\\\Mapped' => $vendorDir . '/acme/kit/maps.php',\n);`,
  'vendor/acme/kit/maps.php': '<?php namespace Kit; class Mapped { function run() {} }',
  'vendor/acme/kit/lib/Old/Thing.php': '<?php class Old_Thing { function run() {} }',
  'vendor/acme/kit/helpers.php': php(`
    if (!function_exists('app')) {
      /**
       * @template T
       * @param string|class-string<T>|null $id
       * @return ($id is class-string<T> ? T : ($id is null ? Kit\\Mapped : mixed))
       */
      function app($id = null) {}
    }`),
  'vendor/acme/kit/src/Job.php': '<?php namespace Kit; interface Job { function handle(); }',
  'vendor/acme/kit/src/Bag.php': php(`
    namespace Kit;
    /**
     * @template TKey of array-key
     * @template TValue
     * @implements \\IteratorAggregate<TKey, TValue>
     */
    class Bag implements \\IteratorAggregate {
      /** @param iterable<TKey, TValue> $items */
      function __construct($items = []) {}
      /** @return TValue|null */
      function first() {}
      /**
       * @template R
       * @param callable(TValue): R $change
       * @return static<TKey, R>
       */
      function map(callable $change) {}
    }`),
};

const CLASSES = php(`
  namespace App;
  interface Runs { function run(); }
  class A implements Runs { public B $b; function run() {} function b(): B {} /** @return $this */ function same() {} }
  class B implements Runs { function run() {} function __invoke(): A {} }
  class C extends A { function run() {} function own() {} }
  /** @template T */
  interface Repo { /** @return T[] */ function all(); /** @param T $one */ function put($one); }
  /** @template U
   * @implements Repo<U> */
  abstract class Store implements Repo { /** {@inheritdoc} */ function all(): array {} }
  /** @extends Store<B> */
  abstract class Shelf extends Store {}
  /** @template T */
  trait Holds { /** @var T */ public $held; }
  /**
   * @method B made(int $count)
   * @property-read A $lazy
   * @mixin C
   */
  class Magic { /** @use Holds<B> */ use Holds; }
  class Plain { private $a; public $open; function __construct(A $a) { $this->a = $a; $this->open = $a; } private function made() { $b = new B; return $b; } function next() { return $this->a->b(); } function again() { return $this->again(); } }
  function swap(&$value) {}
  class Kept {
    use Holds;
    private $shared;
    function __construct() { $this->shared = new A; }
  }
  class Changed {
    private $list, $sorted, $looped, $filled, $shown, $bound, $copied, $lent;
    function __construct(private $given) {
      $this->list[] = new A; $this->sorted[] = new A; $this->looped[] = new A; $this->filled = new A; $this->shown = new A;
      $this->bound = new A; $this->copied = new A; $this->lent = new A; $this->given = new A;
    }
    function change(Changed $other) {
      array_unshift($this->list, new B); sort($this->sorted); foreach ($this->looped as &$each) {}
      $other->fill($this->filled); $other->show($this->shown); $it = &$this->bound; $other->copied = new B;
    }
    function fill(&$value) {}
    function show($value) {}
    function &lend() { return $this->lent; }
    private function swapped() { $x = new A; swap($x); return $x; }
    private function shared() { global $g; $g = new A; return $g; }
  }
  class Keyed { private $any; function set($key) { $this->any = new A; $this->$key = new B; } }
  enum Suit: string { case Red = 'r'; function run() {} }
  class Fault extends \\Exception { function run() {} }
  /** @phpstan-assert B $value */
  function mustBeB($value) {}
  function fail(): never {}`);

/** The parameters and the body of a function, and the classes whose `run` its last call of that may be. `?` is unresolved. */
const CALLS = [
  ['A $x', '$x->RUN();', 'A'],
  ['$x', '$x->run();', '?'],
  ['A|B|null $x', '$x?->run();', 'A B'],
  ['\\Countable&B $x', '$x->run();', 'B'],
  ['Missing|A $x', '$x->run();', '? A'],
  ['A $a', '$a->b->run();', 'B'],
  ['C $c', '$c->same()->run();', 'C'],
  ['', '$x = new A; $x = $x->b(); $x->run();', 'B'],
  ['$if', '$x = new A; if ($if) { $x = new B; } $x->run();', 'A B'],
  ['$if', '$x = new A; if ($if) { $x = new B; return; } $x->run();', 'A'],
  ['$if', '$x = new A; if ($if) { $x = $if; } $x->run();', '? A'],
  ['$if', '$x = new A; while ($if) { $x->run(); $x = new B; }', 'A B'],
  ['$all', 'foreach ($all as $_) { if (isset($x)) { $x->run(); } $x = new B; }', 'B'],
  ['$if', 'while (true) { $x = new A; if ($if) break; $x = new B; } $x->run();', 'A'],
  ['$k', 'switch ($k) { case 1: $x = new A; break; case 2: $x = new C; default: $x = new B; } $x->run();', 'A B'],
  ['$k', '(match ($k) { 1 => new A, 2 => throw new Fault, default => new B })->run();', 'A B'],
  ['', 'try { $x = new A; $x = new B; } catch (Fault) { $x->run(); }', 'A B'],
  ['', 'try {} catch (Fault $e) { $e->run(); }', 'Fault'],
  ['$x', 'if ($x instanceof B) { $x->run(); }', 'B'],
  ['$x', 'if ($x instanceof B) {} $x->run();', '?'],
  ['A $x', 'if ($x instanceof C) {} $x->run();', 'A'],
  ['A|B $x', 'if ($x instanceof A) { return; } $x->run();', 'B'],
  ['$x', 'if (!$x instanceof A && !$x instanceof B) { fail(); } $x->run();', 'A B'],
  ['$x, $y', '$y || $x instanceof A && $x->run();', 'A'],
  ['$x, $y', 'if ($y || $x instanceof A) { $x->run(); }', '?'],
  ['$x', 'assert($x instanceof B); $x->run();', 'B'],
  ['$x', 'mustBeB($x); $x->run();', 'B'],
  ['$x', 'match (true) { $x instanceof B => $x->run() };', 'B'],
  ['$x', 'if ($x->y instanceof B) { $x->y->run(); }', 'B'],
  ['$x, $z', 'if ($x->y instanceof B) { $x = $z; $x->y->run(); }', '?'],
  ['$y', '/** @var B $x */ $x = $y->get(); $x->run();', 'B'],
  ['Shelf $shelf', 'foreach ($shelf->all() as $x) { $x->run(); }', 'B'],
  ['Magic $m', '$m->made(1)->run();', 'B'],
  ['Magic $m', '$m->lazy->run();', 'A'],
  ['Magic $m', '$m->held->run();', 'B'],
  ['Magic $m', '$m->run();', 'C'],
  ['Plain $p', '$p->a->run();', 'A'],
  ['Plain $p', '$p->open->run();', '? A'],
  ['Plain $p', '$p->made()->run();', 'B'],
  ['Plain $p', '$p->next()->run();', '? B'],
  ['Plain $p', '$p->again()->run();', '?'],
  ['', "$all = []; $all['k'][] = new B; foreach ($all['k'] as $x) { $x->run(); }", 'B'],
  ['', "[, ['b' => $x]] = [new A, ['a' => new A, 'b' => new B]]; $x->run();", 'B'],
  ['', "$x = new A; preg_match('/a/', '', $x); $x->run();", '? A'],
  ['', '$x = new A; $f = function () use (&$x) { $x = new B; }; $x->run();', 'A B'],
  ['', '$x = new A; $f = function () use (&$x) { $x = new B; }; $x = new A; $f(); $x->run();', 'A B'],
  ['', '$x = new A; $f = function () use (&$x) { $x->run(); }; $x = new B;', '? A'],
  ['', '$x = new A; $y = &$x; $y = new B; $x->run();', '? A'],
  ['', '$y = &$x; $y = new A; $x = new B; $y->run();', '? A'],
  ['', '$x = new A; $all = [&$x]; $all[0] = new B; $x->run();', '? A'],
  ['', '$all = [new A]; [&$x] = $all; $x = new B; $all[0]->run();', '? A'],
  ['', '$all = [new A]; foreach ($all as &$x) {} $x = new B; $all[0]->run();', '? A'],
  ['', '$all = [new A]; swap($all[0]); $all[0]->run();', '? A'],
  ['', '$all = [new A]; array_splice($all, 0, 1, [new B]); $all[0]->run();', '?'],
  ['', '$all = [new A]; array_push($all, new B); end($all)->run();', 'A B'],
  ['', 'global $g; $g = new A; other(); $g->run();', '? A'],
  ['', 'static $x; $x = new A; other(); $x->run();', '? A'],
  ['', "$x = new A; include 'other.php'; $x->run();", '? A'],
  ['', "require_once 'other.php'; $x = new A; $x->run();", 'A'],
  ['$y', '$x = new A; extract($y); $x->run();', '? A'],
  ['$y', '$x = new A; eval($y); $x->run();', '? A'],
  ['$y', '$x = new A; $$y = new B; $x->run();', '? A'],
  ['Plain $p', '$p->open = new A; other(); $p->open->run();', '? A'],
  ['Changed $c', '$c->list[0]->run();', '? A'],
  ['Changed $c', '$c->sorted[0]->run();', 'A'],
  ['Changed $c', '$c->looped[0]->run();', '? A'],
  ['Changed $c', '$c->filled->run();', '? A'],
  ['Changed $c', '$c->shown->run();', 'A'],
  ['Changed $c', '$c->bound->run();', '? A'],
  ['Changed $c', '$c->copied->run();', '? A'],
  ['Changed $c', '$c->lent->run();', '? A'],
  ['Changed $c', '$c->given->run();', '? A'],
  ['Changed $c', '$c->swapped()->run();', '? A'],
  ['Changed $c', '$c->shared()->run();', '? A'],
  ['Keyed $k', '$k->any->run();', '? A'],
  ['Kept $k', '$k->shared->run();', '? A'],
  ['A $x', 'function () { $x->run(); };', '?'],
  ['A $x', 'fn () => $x->run();', 'A'],
  ['A $a', '$f = $a->b(...); $f()->run();', 'B'],
  ['B $b', '$b()->run();', 'A'],
  ['A ...$all', 'array_map(fn ($a) => $a->b(), array_filter($all))[0]->run();', 'B'],
  ['A ...$all', 'usort($all, fn ($x) => 1); end($all)->run();', 'A'],
  ['A ...$all', '(new \\Kit\\Bag($all))->map(fn ($a) => $a->b())->first()->run();', 'B'],
  ['A ...$all', 'foreach (new \\Kit\\Bag($all) as $x) { $x->run(); }', 'A'],
  ['', 'app(B::class)->run();', 'B'],
  ['', 'app()->run();', 'Mapped'],
  ['', "app('b')->run();", '?'],
  ['', '(new \\Old_Thing)->run();', 'Old_Thing'],
  ['', '$class = B::class; (new $class)->run();', 'B'],
  ['', "Suit::from('r')->run();", 'Suit'],
  ['', 'foreach (Suit::cases() as $x) { $x->run(); }', 'Suit'],
  ['B $b', '"a {$b->run()}";', 'B'],
  ['/** @var array<string, list<B>> */ $x', "$x['a'][0]->run();", 'B'],
  ['/** @var array{a: A, b?: B} */ $x', "$x['b']->run();", 'B'],
  ['/** @var iterable<A> */ $all', 'foreach ($all as $x) { $x->run(); }', 'A'],
  ['/** @var \\SplObjectStorage<A, B> */ $all, A $a', '$all[$a]->run();', 'B'],
  ['/** @var Stale */ B $x', '$x->run();', 'B'],
  ['', '$x = new A; $f = function (&$y) { $y = new B; }; $f($x); $x->run();', '? A'],
];

test('infers the class of what a method is called on, and never goes by the name', async () => {
  const functions = CALLS.map(([parameters, body], at) => `function f${at}(${parameters}) { ${body} }`);
  const files = { ...VENDOR, 'classes.php': CLASSES, 'calls.php': `<?php namespace App;\n${functions.join('\n')}` };
  const { nodes, edges, unresolved } = await extract(repository(files).root);
  const found = CALLS.map(([parameters, body], at) => {
    const isOwn = ({ source }) => nodes.get(source).fqn === `App\\f${at}()`;
    const targets = edges.filter((edge) => edge.type === 'uses' && isOwn(edge)).map(({ target }) => nodes.get(target));
    const classes = targets.flatMap(({ name, fqn }) => (name === 'run' ? /(\w+)::/.exec(fqn)[1] : []));
    const unknown = unresolved.some((each) => isOwn(each) && each.name === 'run') ? ['?'] : [];
    return [parameters, body, [...unknown, ...classes.sort()].join(' ')];
  });
  expect(found).toEqual(CALLS);
});

const SHOP = {
  ...VENDOR,
  'src/Base.php': php(`
    namespace App\\Model;
    const LIMIT = 3;
    define('SHARED', 1);
    function make(int $size): Base { return new Order(size: $size); }
    interface Saves { function save(); }
    trait Loud { function say() { $this->name(); } function save() {} }
    trait Quiet { function say() {} }
    enum Suit { case Red; const WILD = self::Red; }
    abstract class Base {
      const KIND = 'base';
      protected $tag;
      function __construct(protected int $size = LIMIT) {}
      function close() { return static::KIND; }
      static function create() { return new static(); }
    }
    class Order extends Base implements Saves, \\Kit\\Job, \\Countable {
      use Loud, Quiet { Loud::say insteadof Quiet; Quiet::say as whisper; }
      const KIND = 'order';
      protected $tag;
      private static ?Order $last = null;
      function CLOSE() { parent::close(); $this->say(); self::$last = $this; }
      function name() { $this->whisper(); return $this->size; }
      function handle() {}
      function count(): int {}
    }
    class Gift extends Order { function __construct() {} }`),
  'src/use.php': php(`
    namespace App;
    use App\\Model\\{order as Sale, Suit, function make, const LIMIT};
    use Gone\\Away;
    require_once __DIR__ . '/Base.php';
    #[\\Attribute] class Mark { function __construct(string $text) {} }
    /**
     * @param Sale $sale
     * @return Model\\Gift
     */
    #[Mark(text: 'a')]
    function sell($sale, $any) {
      $made = make(LIMIT + SHARED);
      $made->close();
      $any->size;
      array_map([$sale, 'name'], [Suit::Red, strlen(...), new Away]);
      return new class($made) extends Sale { function handle() { $this->name(); } };
    }
    /** @property int $id */
    class Row { function id() { return $this->id; } }`),
};

test('gives every kind of node and edge, with the fqns of KLOC', async () => {
  const M = 'App\\Model\\';
  const { nodes, edges } = await check(
    SHOP,
    `
    Const ${M}LIMIT
    Const SHARED
    Function ${M}make()
    Argument ${M}make().$size
    EnumCase ${M}Suit::Red
    Const ${M}Suit::WILD
    Property ${M}Base::$size
    Argument ${M}Base::__construct().$size
    ${M}Base::$size -assigned_from-> ${M}Base::__construct()#$size
    ${M}make() -type_hint-> ${M}Base
    ${M}make() -calls-> ${M}Base::__construct()
    ${M}make() -writes-> ${M}Base::__construct().$size
    ${M}make()#Order() -argument 0-> ${M}make()#$size
    ${M}Order -uses_trait-> ${M}Loud
    ${M}Order -implements-> Kit\\Job
    ${M}Order::handle() -overrides-> Kit\\Job::handle()
    ${M}Order::count() -overrides-> Countable::count()
    ${M}Order::CLOSE() -overrides-> ${M}Base::close()
    ${M}Order::$tag -overrides-> ${M}Base::$tag
    ${M}Loud::save() -overrides-> ${M}Saves::save()
    not ${M}Gift::__construct() -overrides-> ${M}Base::__construct()
    ${M}Order::CLOSE() -calls-> ${M}Base::close()
    ${M}Order::CLOSE() -calls-> ${M}Loud::say()
    not ${M}Order::CLOSE() -calls-> ${M}Quiet::say()
    ${M}Order::CLOSE() -writes-> ${M}Order::$last
    ${M}Order::name() -calls-> ${M}Quiet::say()
    ${M}Order::name() -reads-> ${M}Base::$size
    ${M}Loud::say() -calls-> ${M}Order::name()
    ${M}Base::close() -reads-> ${M}Order::KIND
    ${M}Base::create() -calls-> ${M}Gift::__construct()
    src/use.php -imports-> ${M}Order
    src/use.php -imports-> ${M}make()
    src/use.php -imports-> src/Base.php
    src/use.php -imports-> ?Away
    App\\sell() -calls-> App\\Mark::__construct()
    App\\sell() -reads-> ${M}LIMIT
    App\\sell() -reads-> SHARED
    App\\sell() -reads-> ${M}Order::name()
    App\\sell() -reads-> strlen()
    App\\sell() -reads-> ?$size
    App\\sell() -names_type-> ${M}Gift
    App\\sell() -type_hint-> ${M}Gift
    App\\sell().$sale -type_hint-> ${M}Order
    App\\sell()#close() -receiver-> App\\sell()#$made
    App\\sell() -calls-> ${M}Base::__construct()
    App\\sell().(anonymous) -extends-> ${M}Order
    App\\sell().(anonymous)::handle() -calls-> ${M}Order::name()
    App\\Row::id() -reads-> App\\Row::$id
    gap missing_dependency`,
  );
  expect(new Set([...nodes.values()].map(({ kind }) => kind))).toEqual(new Set(NODE_KINDS));
  expect(new Set(edges.map(({ type }) => type))).toEqual(new Set(EDGE_TYPES));
});

test('reads files as they are saved, and what is broken or very long', async () => {
  const calling = (name, more = '') => `<?php /* é 😀 */ function ${name}(\\App\\A $é) { ${more}\r\n'😀'; $é->run(); }`;
  const { gaps } = await check(
    {
      'classes.php': CLASSES,
      'marked.php': `\uFEFF${calling('marked')}`,
      'page.php': `<p>It's <?php if (1): ?> here <?php endif ?></p>${calling('page')}`,
      'broken.php': `${calling('broken')}\nclass { function (`,
      'cycle.php': '<?php class X extends Y {} /** @mixin X */ class Y extends X { function f() { $this->g(); } }',
      'long.php': calling(
        'long',
        Array.from({ length: 600 }, (_, at) => `if ($a) { $v${at} = [$v${at - 1}, $a]; }`).join(''),
      ),
      'loops.php': calling('loops', `${'while ($a) { $a = [$a];'.repeat(40)}${'}'.repeat(40)}`),
      'deep.php': `<?php ${'('.repeat(3000)}1${')'.repeat(3000)}; /** @var ${'array<'.repeat(3000)} */ $a;`,
    },
    ['marked', 'page', 'broken', 'long', 'loops'].map((name) => `${name}() -calls-> App\\A::run()`).join('\n'),
  );
  expect(gaps.map(({ code, file }) => `${code} ${file}`)).toEqual(['syntax_error broken.php', 'syntax_error deep.php']);
});

const EDITED = {
  'a.php':
    '<?php class Base { const K = 1; function make(): Disk { return static::K; } } class Disk { function save() {} }',
  'b.php': '<?php class Shelf extends Base { use Logs; private $kept; function open() { $this->kept = new Cloud; } }',
  'c.php':
    '<?php trait Logs { function log() { $this->open(); $this->kept->save(); } } class Cloud { function save() {} }',
  'd.php': '<?php /** @param Shelf[] $all */ function run($all) { foreach ($all as $one) { $one->make()->save(); } }',
  'e.php': '<?php function alone() { return 1; }',
  'f.php': '<?php $disk = new Disk; $disk->save();',
};

test('an edit redoes only the files that it can affect', async () => {
  const repo = await warmRepository(EDITED);
  const after = (file, from, to) => repo.edit({ [file]: repo.read(file).replace(from, to) }, to);
  expect(await after('a.php', 'return', '\n$this->make(); return')).toEqual(['a.php']);
  const joined = await after('a.php', ': Disk', ': Cloud');
  expect([joined.includes('d.php'), joined.includes('e.php')]).toEqual([true, false]);
  // Only a body changes, and with it the type of a property that a trait reads.
  expect(await after('b.php', 'new Cloud', 'new Disk')).toContain('c.php');
  // A function can now change the script's variable.
  expect(await after('e.php', 'return', 'global $disk; return')).toContain('f.php');
});

test('random edits equal a rebuild', async () => {
  const repo = await warmRepository(EDITED);
  const { pick, below } = seeded(1);
  const groups = ['Base Disk Shelf Cloud Logs', 'make save open log run __construct'].map((each) => each.split(' '));
  const texts = { ...EDITED };
  for (let round = 0; round < 25; round++) {
    const [file, names] = [pick(Object.keys(EDITED).slice(0, 4)), pick(groups)];
    const text = texts[file] ?? EDITED[file];
    const { index, 0: word } = pick([...text.matchAll(new RegExp(`\\b(${names.join('|')})\\b`, 'g'))]);
    const edited = text.slice(0, index) + pick(names) + text.slice(index + word.length);
    texts[file] = [null, EDITED[file], EDITED[file]][below(10)] ?? (below(10) === 0 ? null : edited);
    await repo.edit({ [file]: texts[file] }, `${round} ${JSON.stringify(texts)}`);
  }
});
