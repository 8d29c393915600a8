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
