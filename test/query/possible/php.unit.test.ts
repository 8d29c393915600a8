import { expect, test } from 'vitest';
import { inMemory } from '../../support/in-memory.ts';
import { among, indexed } from '../across/support.ts';
import { project } from './support.ts';

project(
  undefined,
  {
    'src/Order.php': String.raw`<?php
      namespace App;
      class Order {
        public $number;
        function getTotal() {}
        function ship() {}
        function cancel() {}
        function refund() {}
        function __get($name) {}
        function plain() {}
        function stamp() {}
        function run() { $this->plain(); $this->stamp(); $this->getTotal(); $this->ship(); $this->cancel(); $this->refund(); }
      }
      class Events {
        function onSave() {}
        function fire($name) { $this->{'on' . $name}(); }
      }
      class Mail { use \Lib\Queues;
        function whenQueued() {} }
      class Listener {}`,
    'use.php': String.raw`<p>It's a page</p><?php
      // It's a comment.
      call_user_func('App\Order::cancel');
      call_user_func([$any, 'refund']);`,
    'Case.php': '<?php class Till { function openDrawer() {} }\n$any->OpenDRAWER();',
    'Post.php': String.raw`<?php
      use Illuminate\Database\Eloquent\Model;
      /** @property string $title */
      class Post extends Model {
        function scopeLive($query) {}
        function getShortSlugAttribute() {}
        function setTitleAttribute($value) {}
        protected function fullName(): Attribute {}
        function comments() { return $this->hasMany(Comment::class); }
        function approved() { return $this->comments()->where('ok'); }
        function all() { $this->scopeLive(1); $this->getShortSlugAttribute(); $this->setTitleAttribute(1); $this->fullName(); $this->approved(); }
      }
      function show(Post $post, $any) {
        Post::live();
        $post->short_slug;
        $post->title = 1;
        $any->full_name;
        $post->comments;
        $post->approved;
        $any->plain;
      }`,
    'post.blade.php': '{{ $post->short_slug }}',
    'Statics.php': String.raw`<?php
      use Illuminate\Support\Facades\{Facade};
      use Illuminate\Support\Facades\Schema;
      class Links { static function create() {} }
      class Tags { static function make() {} }
      class Notes { function write() {} }
      class Front extends Facade { static function getFacadeAccessor() {} }
      function fill($any) {
        Links::create(); Tags::make(); (new Notes)->write(); new Tags;
        Post::create(); Schema::create(); $any->create();
        Front::create();
        Alias::create();
        $any::create();
        \Facades\Links::create();
        $any->make();
        Schema::write();
      }`,
    'script.php': `<?php class Lamp { function light() {} } class Torch { function light() {} }
      function change() { $GLOBALS['lamp'] = new Torch; }
      $lamp = new Lamp; change(); $lamp->light();
      $other = new Lamp; change(); $other->light();`,
    'order.html.twig': '{{ order.total }}\n{{ order.number }}',
    'order.blade.php': '@if ($order->stamp()) @endif',
    'config/services.yaml': "a: { factory: 'App\\Order::ship' }\nApp\\Listener: ~",
    'tests/OrderTest.php': String.raw`<?php
      use PHPUnit\Framework\Attributes\{DataProvider, Test};
      class OrderTest {
        #[Test, DataProvider('orders')] function ships() {}
        /** @dataProvider sums */ function testTotal() {}
        static function orders() {}
        static function sums() {}
      }`,
  },
  [
    ['nothing but calls', 'Order::plain', 'src/Order.php:12 complete'],
    ['a call in another case, on an unknown value', 'openDrawer', 'Case.php:2?unresolved'],
    ['a getter in Twig', 'getTotal', 'src/Order.php:12 order.html.twig:1?template'],
    ['a property in Twig', 'usages Order::$number', 'order.html.twig:2?template'],
    ["Blade's directives", 'Order::stamp', 'src/Order.php:12 order.blade.php:1?template'],
    ["a service's method", 'Order::ship', 'src/Order.php:12 config/services.yaml:1?configuration'],
    ["a service's class", 'usages Listener', 'config/services.yaml:2?configuration'],
    ['a callable string', 'Order::cancel', 'src/Order.php:12 use.php:3?string'],
    ['a callable array of an unknown value', 'Order::refund', 'src/Order.php:12 use.php:4?string'],
    ['a computed name', 'onSave', 'src/Order.php:16?computed_name'],
    ['a magic method', '__get', 'src/Order.php:9?runtime'],
    ["a library's trait", 'whenQueued', 'src/Order.php:19?library'],
    ['a scope', 'scopeLive', 'Post.php:11 Post.php:14?unresolved'],
    [
      'an accessor',
      'getShortSlugAttribute',
      'Post.php:11 Post.php:6?library post.blade.php:1?template Post.php:15?unresolved',
    ],
    ['a mutator behind a docblock', 'setTitleAttribute', 'Post.php:11 Post.php:7?library Post.php:16?unresolved'],
    ['an accessor that gives an Attribute', 'fullName', 'Post.php:11 Post.php:8?library Post.php:17?unresolved'],
    ['a relation', 'Post::comments', 'Post.php:10 Post.php:9?library Post.php:18?unresolved'],
    ['a relation that is built on another', 'approved', 'Post.php:11 Post.php:19?unresolved'],
    [
      'a static method, which only facades and aliases lead to',
      'Links::create',
      'Statics.php:9 Statics.php:11?unresolved Statics.php:12?unresolved Statics.php:13?unresolved Statics.php:14?unresolved',
    ],
    ['a static method of a class that has objects', 'Tags::make', 'Statics.php:9 Statics.php:15?unresolved'],
    ["a method behind a library's facade", 'Notes::write', 'Statics.php:9 Statics.php:16?unresolved'],
    ["a script's variable that a function sets", 'Torch::light', 'script.php:3?unresolved'],
    ['a test', 'ships', '(test) complete'],
    ['a provider in an attribute', 'OrderTest::orders', 'tests/OrderTest.php:4 complete'],
    ['a provider in a docblock', 'sums', 'tests/OrderTest.php:5 complete'],
  ],
);

const LIBRARY = {
  'composer.json': { name: 'acme/money', autoload: { 'psr-4': { 'Acme\\Money\\': 'src/' } } },
  'src/Wallet.php': String.raw`<?php namespace Acme\Money;
    function format() {}
    class Wallet { static function open() {} private function dead() {} }`,
};

test('a library offers what its autoloader serves, and the rest is unused', async () => {
  const repo = await inMemory(LIBRARY);
  expect((await repo.get('callers(symbol: "open") { entryPoints { kind label } }')).entryPoints).toEqual([
    { kind: 'export', label: 'Acme\\Money\\Wallet' },
  ]);
  expect((await repo.get('unused { items { symbol { name } } }')).items).toEqual([{ symbol: { name: 'dead' } }]);
});

test("another project's uses are found without the package installed", async () => {
  const app = await indexed('app', {
    'composer.json': { require: { 'acme/money': '^1' } },
    'a.php': String.raw`<?php
      use Acme\Money\{Wallet, function format};
      function pay() { format(); }
      function fill() { Wallet::open(); }
      function far() { \Other\Wallet::open(); }`,
  });
  const { callers } = among(await indexed('money', LIBRARY), app);
  expect([await callers('format'), await callers('Wallet::open')]).toEqual([
    ['app a.php:3', 'complete'],
    ['app a.php:4', 'complete'],
  ]);
});
