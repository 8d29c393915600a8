/** What reflection does not tell of PHP's own classes and functions: how the types that they hold pass through them. */
export const GENERICS = `<?php
/** @template TKey
 * @template TValue */
interface Traversable {}
/** @template TKey
 * @template TValue
 * @extends Traversable<TKey, TValue> */
interface Iterator extends Traversable { /** @return TValue */ function current(); /** @return TKey */ function key(); }
/** @template TKey
 * @template TValue
 * @extends Traversable<TKey, TValue> */
interface IteratorAggregate extends Traversable { /** @return Traversable<TKey, TValue> */ function getIterator(); }
/** @template TKey
 * @template TValue */
interface ArrayAccess { /** @return TValue */ function offsetGet($offset); }
${['Generator', 'SeekableIterator', 'RecursiveIterator', 'OuterIterator']
  .map(
    (name) => `/** @template TKey
 * @template TValue
 * @extends Iterator<TKey, TValue> */
interface ${name} extends Iterator {}`,
  )
  .join('\n')}
${[
  ['ArrayIterator', 'Iterator'],
  ['ArrayObject', 'IteratorAggregate'],
]
  .map(
    ([name, parent]) => `/** @template TKey
 * @template TValue
 * @implements ${parent}<TKey, TValue>
 * @implements ArrayAccess<TKey, TValue> */
class ${name} implements ${parent}, ArrayAccess {
  /** @param array<TKey, TValue> $array */ function __construct($array);
  /** @return array<TKey, TValue> */ function getArrayCopy();
}`,
  )
  .join('\n')}
/** @template TKey
 * @template TValue
 * @implements Iterator<TKey, TValue> */
class IteratorIterator implements Iterator { /** @param Traversable<TKey, TValue> $iterator */ function __construct($iterator); }
/** @template T
 * @implements Iterator<int, T>
 * @implements ArrayAccess<int, T> */
class SplDoublyLinkedList implements Iterator, ArrayAccess {
  /** @return T */ function pop(); /** @return T */ function shift(); /** @return T */ function top(); /** @return T */ function bottom();
}
/** @template T
 * @extends SplDoublyLinkedList<T> */
class SplQueue extends SplDoublyLinkedList { /** @return T */ function dequeue(); }
/** @template T
 * @extends SplDoublyLinkedList<T> */
class SplStack extends SplDoublyLinkedList {}
/** @template T
 * @implements Iterator<int, T> */
class SplHeap implements Iterator { /** @return T */ function extract(); /** @return T */ function top(); }
/** @template T
 * @implements IteratorAggregate<int, T>
 * @implements ArrayAccess<int, T> */
class SplFixedArray implements IteratorAggregate, ArrayAccess { /** @return T[] */ function toArray(); }
/** @template TObject
 * @template TData
 * @implements Iterator<int, TObject>
 * @implements ArrayAccess<TObject, TData> */
class SplObjectStorage implements Iterator, ArrayAccess { /** @return TData */ function getInfo(); }
/** @template TKey
 * @template TValue
 * @implements IteratorAggregate<TKey, TValue>
 * @implements ArrayAccess<TKey, TValue> */
class WeakMap implements IteratorAggregate, ArrayAccess {}
/** @template T */
class WeakReference {
  /** @template U
   * @param U $object
   * @return WeakReference<U> */
  static function create($object);
  /** @return ?T */ function get();
}
/** @implements Iterator<int, DirectoryIterator> */
class DirectoryIterator implements Iterator { /** @return DirectoryIterator */ function current(); }
/** @implements Iterator<string, SplFileInfo> */
class FilesystemIterator implements Iterator { /** @return SplFileInfo|string */ function current(); }
/** @implements IteratorAggregate<int, DateTimeInterface> */
class DatePeriod implements IteratorAggregate {}
/** @implements IteratorAggregate<int, DOMNode> */
class DOMNodeList implements IteratorAggregate {}
interface UnitEnum { public string $name; /** @return static[] */ static function cases(); }
interface BackedEnum { public int|string $value; }
/** @template T */
class ReflectionClass {
  /** @param class-string<T>|T $objectOrClass */ function __construct($objectOrClass);
  /** @return T */ function newInstance(); /** @return T */ function newInstanceArgs(); /** @return T */ function newInstanceWithoutConstructor();
  /** @return ReflectionMethod[] */ function getMethods(); /** @return ReflectionProperty[] */ function getProperties();
  /** @return ReflectionClass[] */ function getInterfaces(); /** @return ReflectionClass[] */ function getTraits();
  /** @return ReflectionClassConstant[] */ function getReflectionConstants();
}
/** @template T */
class ReflectionAttribute { /** @return T */ function newInstance(); }
class ReflectionFunctionAbstract { /** @return ReflectionParameter[] */ function getParameters(); }
class ReflectionUnionType { /** @return ReflectionType[] */ function getTypes(); }
class ReflectionIntersectionType { /** @return ReflectionType[] */ function getTypes(); }
${['Class', 'FunctionAbstract', 'Property', 'Parameter', 'ClassConstant']
  .map(
    (name) => `class Reflection${name} {
  /** @template A
   * @param class-string<A> $name
   * @return ReflectionAttribute<A>[] */
  function getAttributes($name);
}`,
  )
  .join('\n')}
${[
  ['T', '&$array', 'reset end next prev array_pop array_shift'],
  ['T', '$array', 'current array_first array_last'],
  ['array<K, T>', '$array', 'array_values array_reverse array_slice array_unique iterator_to_array'],
  ['array<K, T>', '$array', 'array_diff array_diff_key array_udiff array_intersect array_intersect_key'],
  ['array<K, T>', '&$array', 'array_splice'],
  ['array<K, T>', '$array, $callback', 'array_filter'],
  ['T', '$array, $callback', 'array_find'],
  ['bool', '$array, $callback', 'array_any array_all'],
  ['bool', '&$array, $callback', 'array_walk'],
  ['bool', '&$array', 'sort rsort asort arsort ksort krsort uksort shuffle'],
  ['bool', '&$array, $comparison', 'usort uasort'],
  ['K[]', '$array', 'array_keys'],
  ['T[][]', '$array', 'array_chunk'],
  ['array<K, T>', '...$array', 'array_merge array_replace'],
  ['R[]', '$mapping, $array', 'array_map'],
  ['I|R', '$array, $reducer, $initial', 'array_reduce'],
  ['R', '$function', 'call_user_func call_user_func_array'],
  ['int', '&$array, ...$values', 'array_push array_unshift'],
  ['T', '...$values', 'clone'],
  ['class-string<T>', '$values', 'get_class'],
]
  .flatMap(([result, parameters, names = '']) =>
    names.split(' ').map(
      (name) => `/** @template K
 * @template T
 * @template R
 * @template I
 * @param iterable<K, T> $array
 * @param callable(T, K): mixed $callback
 * @param callable(T, T): int $comparison
 * @param callable(T): R $mapping
 * @param callable(mixed, T): R $reducer
 * @param callable(): R $function
 * @param I $initial
 * @param T $values
 * @return ${result} */
function _${name}(${parameters}) {}`,
    ),
  )
  .join('\n')}
`;
