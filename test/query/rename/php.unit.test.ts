import { project } from './support.ts';

project(
  undefined,
  {
    'src/Cart.php': `<?php
      namespace App;
      class Cart {
        const MAX = 3;
        /** @param int $size */
        function __construct(public int $size) { echo "a$size$size"; }
        function total() { return $this->size + static::MAX; }
        function size() {}
        function add($item) { $sum = 1; return fn ($other) => $sum + $item; }
        function show($title) { return compact('title'); }
        function clear() {}
        public $note;
      }`,
    'src/Big.php': `<?php
      namespace App;
      class Big extends Cart {
        const MAX = 9;
        function TOTAL() { return parent::total(); }
        function add($item) {}
      }`,
    'src/Photos.php': `<?php
      trait Lists { function index() {} }
      class Photos { use Lists;
        function show() {}
        function crop() {} }
      class Profile { function edit() {} }`,
    'routes/web.php': `<?php
      Route::resource('photos', Photos::class);
      Route::get('last', [Photos::class, 'show']);
      Route::get('cut', [Photos::class, 'crop']);`,
    'routes/profile.php': "<?php Route::singleton('profile', Profile::class);",
    'use.php': String.raw`<?php
      use App\Cart;
      /** @param Cart[] $all */
      function pay(array $all, $any) {
        $all[0]->Total() + $all[0]->size + $all[0]->size();
        (new cart(size: 1))->add(item: 2);
        array_map([$all[0], 'size'], []);
        $any->clear($any->note);
      }`,
  },
  [
    [
      'a class, in any case and in docblocks',
      'App\\Cart',
      'Big.php:3 Cart.php:3 use.php:2 use.php:3 use.php:6 ->Zz.php complete',
    ],
    ['a method with its overrides, in any case', 'Cart::total', 'Big.php:5 Big.php:5 Cart.php:7 use.php:5 complete'],
    ['a method, and not the property of its name', 'Cart::size()', 'Cart.php:8 use.php:5 use.php:7 complete'],
    [
      'a promoted property with its parameter',
      'Cart::$size',
      'Cart.php:5 Cart.php:6 Cart.php:6 Cart.php:6 Cart.php:7 use.php:5 use.php:6 use.php:7?string',
    ],
    ['a parameter with its named arguments', 'Cart::add().$item', 'Big.php:6 Cart.php:9 Cart.php:9 use.php:6 complete'],
    ["a constant with its heir's", 'Cart::MAX', 'Big.php:4 Cart.php:4 Cart.php:7 complete'],
    ['a variable that is listed by its name', 'Cart::show().$title', 'Cart.php:10 Cart.php:10?computed_name'],
    ["a resource's action", 'Photos::show', 'web.php:3 Photos.php:4 web.php:2?convention'],
    ["a resource's action from a trait", 'Lists::index', 'Photos.php:2 web.php:2?convention'],
    ['an action that its route names', 'Photos::crop', 'web.php:4 Photos.php:5 complete'],
    ['an action of a route that is not read', 'Profile::edit', 'Photos.php:6'],
    ['a method on an unknown value', 'Cart::clear', 'Cart.php:11 use.php:8?unresolved'],
    ['a property on an unknown value', 'Cart::$note', 'Cart.php:12 use.php:8?unresolved'],
    [
      'a name that differs only in case',
      'Cart::clear SHOW',
      'refused: src/Cart.php:10 already declares App\\Cart::show().',
    ],
    [
      'a variable that a closure would hide',
      'Cart::add().$item $other',
      'refused: src/Cart.php:9 declares that name, which would hide it on line 9.',
    ],
    ['a keyword for a class', 'App\\Big List', 'refused: "List" has a meaning of its own to the language.'],
  ],
);
