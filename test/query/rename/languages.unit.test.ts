import { describe } from 'vitest';
import { project } from './support.ts';

describe('Python', () => {
  project(
    'Python',
    {
      'pyproject.toml': `
    [project]
    name="shop"
    version="1"`,
      'shop/__init__.py': `
    from .core import Cart, total as total, Item as Thing
    __all__ = ["Cart", "total"]`,
      'shop/core.py': `
    from __future__ import annotations
    import enum
    from dataclasses import dataclass, field, replace
    from typing import Protocol, TypedDict, NamedTuple, overload, TypeVar
    T = TypeVar("T")
    RATE = 2
    counter = 0
    class Priced(Protocol):
        def price(self, tax: int) -> int: ...
    @dataclass
    class Item:
        label: str
        cost: int = 0
        def price(self, tax: int) -> int:
            return self.cost * RATE + tax
    class Gift(Item):
        def price(self, tax: int) -> int:
            return super().price(tax=tax)
    class Row(TypedDict):
        ident: int
    class Point(NamedTuple):
        east: int
    class Color(enum.Enum):
        RED = 1
    class Cart:
        __slots__ = ("items", "_owner")
        def __init__(self, owner: str) -> None:
            self.items: list[Item] = []
            self._owner = owner
        @property
        def owner(self) -> str:
            return self._owner
        @owner.setter
        def owner(self, value: str) -> None:
            self._owner = value
        @classmethod
        def empty(cls) -> "Cart":
            return Cart(owner="x")
        def add(self, item: "Item | None") -> None: ...
        push = add
    class Sub(Cart):
        def reset(self) -> None:
            self.items = []
    @overload
    def total(first: int) -> int: ...
    @overload
    def total(first: str) -> str: ...
    def total(first):
        global counter
        counter += 1
        return f"{first} {RATE!r:>{counter}}"
    def bill(thing: Priced, *, rounding: int = RATE, **rest: int) -> int:
        def inner() -> int:
            nonlocal rounding
            rounding += 1
            return rounding
        return thing.price(tax=1) + inner() + sum(n for n in rest.values())
    def show(item: Item) -> str:
        match item:
            case Item(label=text, cost=1):
                return text
        return replace(item, cost=2).label`,
      'shop/use.py': `
    import shop.core
    import shop.core as c
    from functools import partial
    from typing import cast, Optional
    from shop import Cart, Thing, total
    from shop.core import *
    from .core import bill as charge, Row, Point
    row: Row = {"ident": 1}
    other = Row(ident=row["ident"])
    Point(east=1)._replace(east=2).east
    charge(Gift(label="a"), rounding=1)
    later = partial(charge, rounding=2)
    options = {"rounding": 1}
    charge(Thing("a", cost=1), **options)
    total(first=1)
    shop.core.show(c.Item("a"))
    Sub(owner="a").owner = Color.RED.name
    maybe: Optional["Gift"] = cast("list[Gift]", [])[0]
    Cart.empty().push(None)
    try:
        import json as codec
    except ImportError:
        codec = None  # type: ignore`,
      'shop/texts.py': `
    import enum
    class Bill:
        __slots__ = "due paid".split()
        def __init__(self):
            self.due = self.paid = 0
    class Page:
        def __init__(self):
            self.width = 1
            self.depth = 2
            self.plain = 3
        def line(self, word):
            return "{o.width} {word} plain".format(o=self, word=word) + "%(depth)s" % vars(self)
    def greet(who):
        return "hi {who}".format(**locals())
    def conf(level, **extra):
        return level, extra
    def tune(page: Page):
        page.verbose = True
        return conf(1, mode=2)
    def square(side):
        """
        >>> square(2)
        """
    class Tone(enum.Enum):
        LOUD = 1
    def tone(key: str):
        return Tone[key]`,
    },
    [
      [
        'a class in imports, __all__ and annotations in quotes',
        'shop.core.Cart',
        '__init__.py:1 __init__.py:2 core.py:25 core.py:37 core.py:38 core.py:41 use.py:5 use.py:19 complete',
      ],
      [
        'a class that is imported under another name',
        'shop.core.Item',
        '__init__.py:1 core.py:11 core.py:16 core.py:28 core.py:39 core.py:58 core.py:60 use.py:16 complete',
      ],
      [
        'overloads, and an import that exports',
        'shop.core.total zz',
        '__init__.py:1 __init__.py:1 __init__.py:2 core.py:45 core.py:47 core.py:48 use.py:5 use.py:15 complete',
      ],
      ['a parameter of overloads', 'total.first zz', 'core.py:45 core.py:47 core.py:48 core.py:51 use.py:15 complete'],
      [
        'keyword arguments, in all that override or fit the method',
        'Item.price.tax zz',
        'core.py:9 core.py:14 core.py:15 core.py:17 core.py:18 core.py:18 core.py:57 complete',
      ],
      ['a keyword of a constructor', 'Cart.__init__.owner zz', 'core.py:27 core.py:29 core.py:38 use.py:17 complete'],
      [
        'a parameter of a function that is passed on',
        'bill.rounding zz',
        'core.py:52 core.py:54 core.py:55 core.py:56 use.py:11 use.py:12?library use.py:12?unresolved',
      ],
      ['a type variable, with its string', 'shop.core.T', 'core.py:5 core.py:5 complete'],
      ['a global', 'shop.core.counter zz', 'core.py:7 core.py:49 core.py:50 core.py:51 complete'],
      ['a constant in a default and a format', 'RATE', 'core.py:6 core.py:15 core.py:51 core.py:52 complete'],
      ['a property with its setter', 'Cart.owner zz', 'core.py:31 core.py:33 core.py:34 use.py:17 complete'],
      ['an attribute in __slots__', 'Cart._owner zz', 'core.py:29 core.py:32 core.py:35 core.py:26?string'],
      [
        'a field in a pattern and in replace',
        'Item.cost zz',
        'core.py:13 core.py:15 use.py:14 core.py:60?unresolved core.py:62?unresolved',
      ],
      ['a list of names in a string', 'Bill.due zz', 'texts.py:5 texts.py:3?string'],
      ['an attribute in a format', 'Page.width zz', 'texts.py:8 texts.py:12?string'],
      ['a field of a format that vars fills', 'Page.depth zz', 'texts.py:9 texts.py:12?string'],
      ['a word of a message', 'Page.plain zz', 'texts.py:10 complete'],
      ['a variable that locals hands out', 'greet.who zz', 'texts.py:13 texts.py:14?computed_name'],
      ['a function in a doctest', 'square zz', 'texts.py:20 texts.py:22?string'],
      ['a case that a key picks', 'Tone.LOUD', 'texts.py:25 texts.py:27?computed_name'],
      ['a name that is assigned undeclared', 'Page.plain verbose', 'texts.py:10 texts.py:18?unresolved'],
      [
        'a name that a call gives as a further keyword',
        'conf.level mode',
        'texts.py:15 texts.py:16 texts.py:19?unresolved',
      ],
      ['a name that no call gives', 'conf.level zz', 'texts.py:15 texts.py:16 complete'],
      ["a constructor's name", 'Page.line __init__', 'refused: "__init__" has a meaning of its own to the language.'],
      ['a method that the language calls', 'Cart.__init__ zz', 'refused: it is a constructor. Rename its class.'],
      [
        'a name that would hide a module',
        'shop.core.total core',
        'refused: shop/__init__.py would hide the module shop/core.py.',
      ],
      [
        'a name that import * leaves out',
        'Gift _Gift',
        'refused: shop/use.py:11 uses it, and that name is private to its module.',
      ],
      [
        'a name that a local would hide',
        'RATE first',
        'refused: shop/core.py:48 declares that name, which would hide it on line 51.',
      ],
      [
        'a name that import * would take from another',
        'show cast',
        'refused: shop/use.py:4 has that name, and takes on all of a module that would have it too.',
      ],
    ],
  );
});

describe('Go', () => {
  project(
    'Go',
    {
      'go.mod': `
    module ex.test/m
    go 1.22`,
      'main.go': `
    package main

    import (
      "ex.test/m/util"
      "sort"
    )

    type mem struct{ util.Saver }

    func main() {
      d := &util.Disk{Base: &util.Base{Ident: 1}, Path: "p"}
      var c util.Closer = d
      c.Save("a")
      _ = mem{Saver: c}.Saver
      _ = d.Base.Plain + d.Ident
      save := (*util.Disk).Save
      _ = save
      _ = d.Describe()
      _ = util.Map([]util.Twin{{Left: 1}}, nil)
      _ = util.Other(util.Alias{Right: 2})
      var g util.Getter[int] = util.Box[int]{Value: 1}
      g.Get()
      sort.Sort(util.Sorted{})
      var p interface{ Peek() int } = util.Sorted{}
      p.Peek()
      var door util.Door = util.Whole{}
      _ = door
      rows := []struct{ name string }{{name: "a"}}
      for _, row := range rows {
        switch v := any(row.name).(type) {
        case string:
          _ = v
        }
      }
      n, err := 1, error(nil)
      m, err := 2, err
      _, _, _ = n, m, err
    }`,
      'util/util.go': `
    package util

    import "fmt"

    type Saver interface{ Save(key string) error }
    type Closer interface {
      Saver
      Shut()
    }
    type Base struct {
      Ident int \`json:"ident"\`
      Plain int
    }
    type Disk struct {
      *Base
      Path string
    }
    type Level int

    const (
      Low Level = iota
      High
    )

    var Names = map[Level]string{Low: "l", High: "h"}

    func (d *Disk) Save(key string) error { return nil }
    func (d *Disk) Shut()                 {}
    func (l Level) String() string        { return fmt.Sprint(int(l)) }
    func (b Base) Describe() (text string) {
      text = "a"
      return
    }
    func Map[T any](items []T, apply func(item T) T) []T { return items }

    type Box[T any] struct{ Value T }

    func (b Box[T]) Get() T { return b.Value }

    type Twin struct{ Left, Right int }
    type Other struct{ Left, Right int }
    type Alias = Twin
    type Getter[T any] interface{ Get() T }
    type Sorted []int

    func (s Sorted) Len() int           { return 0 }
    func (s Sorted) Less(i, j int) bool { return i < j }
    func (s Sorted) Swap(i, j int)      {}
    func (s Sorted) Peek() int { return 0 }
    type Half struct{}
    func (Half) Open() {}
    type Whole struct{ Half }
    func (Whole) Done() {}
    type Door interface { Open(); Done() }`,
    },
    [
      [
        'a field that the embedding struct would hide',
        'Base.Plain Path',
        'refused: util/util.go:16 already declares ex.test/m/util.Disk.Path.',
      ],
      ['the name of an initialiser', 'util.Map init', 'refused: "init" has a meaning of its own to the language.'],
      ['a method with its interface', 'Disk.Save', 'main.go:13 main.go:16 util.go:5 util.go:27 complete'],
      [
        'a struct that is embedded',
        'util.Base',
        'main.go:11 main.go:11 main.go:15 util.go:10 util.go:15 util.go:30 complete',
      ],
      ['an interface that is embedded', 'util.Saver', 'main.go:8 main.go:14 main.go:14 util.go:5 util.go:7 complete'],
      ['a method that is promoted into an interface', 'Half.Open', 'util.go:51 util.go:54 complete'],
      ['a method of a generic interface', 'Box.Get', 'main.go:22 util.go:38 util.go:43 complete'],
      ["a constant as a map's key", 'Low', 'util.go:21 util.go:25 complete'],
      [
        'a variable that is declared twice in one scope',
        'main.err zz',
        'main.go:35 main.go:36 main.go:36 main.go:37 complete',
      ],
      ['a field with a tag', 'Base.Ident', 'main.go:11 main.go:15 util.go:11 main.go:11?library util.go:15?library'],
      ['a field of a struct that can be converted', 'Twin.Left', 'main.go:19 util.go:40 util.go:41?same_shape'],
      [
        'a method of an interface without a name',
        'Sorted.Peek',
        'util.go:49 main.go:23?library main.go:24?unresolved main.go:25?unresolved',
      ],
      [
        'a method that a library asks for',
        'Sorted.Less',
        'refused: it must have the name of sort.Interface.Less, which github.com/golang/go/src declares.',
      ],
      [
        'a name that other packages cannot see',
        'util.Map zz',
        'refused: main.go:19 uses it, and that name is private to its package.',
      ],
      ['a variable that would hide a package', 'main.g util', 'refused: main.go:23 uses that name for something else.'],
      ['a name of the language', 'High iota', 'refused: "iota" is a keyword.'],
      [
        'the entry point',
        'm.main zz',
        'refused: main.go:10 declares ex.test/m.main, which the language looks for by its name.',
      ],
    ],
  );
});

describe('Java', () => {
  project(
    'Java',
    {
      'pom.xml': `
    <project xmlns="http://maven.apache.org/POM/4.0.0"><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>b</artifactId><version>1</version>
    <properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties></project>`,
      'src/main/java/a/Texts.java': `
    package a;
    class Texts {
      int queried;
      enum Tone { LOUD }
      @SuppressWarnings("select t.queried from T t")
      Tone tone(String key) { return Tone.valueOf(key); }
    }`,
      'src/main/java/a/Use.java': `
    package a;
    import static a.b.Shop.sum;
    import static a.b.Shop.LIMIT;
    import a.b.Shop;
    import a.b.Shop.*;
    import java.util.function.*;
    @Tag(label = "x")
    public class Use {
      int go(Size size, Object thing) {
        Supplier<Shop> make = Shop::new;
        IntUnaryOperator op = a.b.Shop::sum;
        Saver saver = new Saver() { public void save(String key) {} };
        class Local implements Saver { public void save(String key) {} int own; int get() { return own; } }
        Saver lambda = key -> saver.save(key);
        new Shop() { }.new Inner();
        switch (size) { case BIG: return sum(LIMIT); default: }
        if (thing instanceof Point point) return point.east() + point.north();
        return sum(1, 2) + new Point(1, 2).east() + new Local().get();
      }
    }`,
      'src/main/java/a/b/Shop.java': `
    package a.b;
    import java.util.*;
    import java.util.function.*;
    public class Shop implements Comparable<Shop> {
      public interface Saver { void save(String key); default int twice() { return 2; } }
      public static class Plain { public void save(String key) {} }
      public static class Mixed extends Plain implements Saver {}
      public enum Size { BIG { @Override int weight() { return 2; } }, SMALL; int weight() { return 1; } }
      public record Point(int east, int north) { public Point { if (east < 0) east = 0; } public int north() { return north; } }
      public @interface Tag { String label(); }
      public static final int LIMIT = 1;
      private int count;
      public Shop() { this(1); }
      public Shop(int count) { this.count = count; }
      public static int sum(int first) { return first; }
      public static int sum(int first, int second) { return first + second; }
      public int compareTo(Shop other) { return count - other.count; }
      @Override public String toString() { return ""; }
      public class Inner { int peek() { return Shop.this.count; } }
      public static class Job implements Runnable { public void run() {} }
      public static class Walker { public Iterator<String> iterator() { return null; } }
      public static class Walks extends Walker implements Iterable<String> {}
      @Tag(label = "server.port") int port;
      @Tag(label = "a.open") int open(@Tag(label = "a.gate") int gate) { return port + gate + open(1); }
    }`,
    },
    [
      ['a field in a query', 'Texts.queried zz', 'Texts.java:3 Texts.java:5?string'],
      ['a case that valueOf picks', 'Tone.LOUD', 'Texts.java:4 Texts.java:6?computed_name'],
      [
        'a class, whose file moves',
        'a.b.Shop',
        'Use.java:2 Use.java:3 Use.java:4 Use.java:5 Use.java:10 Use.java:10 Use.java:11 Use.java:15 Shop.java:4 Shop.java:4 Shop.java:13 Shop.java:14 Shop.java:17 Shop.java:19 ->Zz.java complete',
      ],
      [
        'a method that is inherited into an interface, and anonymous ones',
        'Plain.save zz',
        'Use.java:12 Use.java:13 Use.java:14 Shop.java:5 Shop.java:6 complete',
      ],
      [
        'overloads, a static import and a method reference',
        'Shop.java:15 zz',
        'Use.java:2 Use.java:11 Use.java:16 Use.java:18 Shop.java:15 Shop.java:16 complete',
      ],
      [
        'a component of a record',
        'Point.east zz',
        'Use.java:17 Use.java:18 Shop.java:9 Shop.java:9 Shop.java:9 complete',
      ],
      ['a field whose annotation spells its name', 'Shop.port zz', 'Shop.java:23 Shop.java:24 Shop.java:23?decorator'],
      ['a method whose annotation spells its name', 'Shop.open zz', 'Shop.java:24 Shop.java:24 Shop.java:24?decorator'],
      ['a constant in a switch', 'Size.BIG', 'Use.java:16 Shop.java:8 complete'],
      [
        'an element of an annotation',
        'Tag.label zz',
        'Use.java:7 Shop.java:10 Shop.java:23 Shop.java:24 Shop.java:24 complete',
      ],
      ['a method that an heir offers to a library', 'Walker.iterator zz', 'Shop.java:21 Shop.java:22?library'],
      [
        "a method of a library's interface",
        'Job.run zz',
        'refused: it must have the name of java.lang.Runnable.run, which jdk declares.',
      ],
      [
        'a parameter that would be declared again',
        'Use.go.size point',
        'refused: src/main/java/a/Use.java:17 already has that name in the same scope.',
      ],
    ],
  );
});

describe('Rust', () => {
  project(
    'Rust',
    {
      'Cargo.toml': `
    [package]
    name="nrs"
    version="0.1.0"
    edition="2021"`,
      'src/lib.rs': `
    pub mod shapes;
    pub use shapes::{area as surface, Circle, Kind::{self, Round}};
    use shapes::*;
    macro_rules! twice { ($e:expr) => { helper($e) + helper($e) }; }
    fn helper(n: i32) -> i32 { n }
    pub const LIMIT: i32 = 3;
    pub fn run(radius: i32) -> String {
        let c = Circle { radius, tag: 1 };
        let Circle { radius, ref tag } = c;
        let v = vec![Circle { radius, tag: *tag }];
        assert!(matches!(v[0], Circle { radius: LIMIT, .. }));
        let k = Kind::Square { side: twice!(radius) };
        match k { Round => {}, Kind::Square { side } if side > 0 => {}, _ => {} }
        let total = surface(&v[0]) + <Circle as Shape>::size(&v[0]) + Circle::SIDES;
        format!("{total} {LIMIT} {:radius$} {}", 1, v[0].size(), radius = 3)
    }
    #[cfg(windows)]
    fn only() -> i32 { other_os() }
    fn other_os() -> i32 { 1 }
    #[cfg(test)]
    mod tests { use super::*; #[test] fn works() { assert_eq!(helper(LIMIT), 3); } }`,
      'src/shapes.rs': `
    pub trait Shape { type Unit; const SIDES: i32; fn size(&self) -> i32; fn double(&self) -> i32 { self.size() * 2 } }
    #[derive(Debug, Default, Clone)]
    pub struct Circle { pub radius: i32, pub tag: u8 }
    pub enum Kind { Round, Square { side: i32 } }
    pub struct Wrap(pub i32);
    impl Shape for Circle { type Unit = i32; const SIDES: i32 = 0; fn size(&self) -> i32 { self.radius } }
    impl<T: Shape> Shape for Vec<T> { type Unit = T::Unit; const SIDES: i32 = T::SIDES; fn size(&self) -> i32 { 0 } }
    impl Shape for &str { type Unit = (); const SIDES: i32 = 1; fn size(&self) -> i32 { 0 } fn double(&self) -> i32 { 1 } }
    impl Circle { pub fn new(radius: i32) -> Self { Self { radius, ..Default::default() } } }
    impl std::fmt::Display for Wrap { fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { write!(f, "{}", self.0) } }
    impl Iterator for Wrap { type Item = i32; fn next(&mut self) -> Option<i32> { None } }
    impl From<i32> for Wrap { fn from(value: i32) -> Self { Wrap(value) } }
    pub fn area(shape: &impl Shape<Unit = i32>) -> i32 { shape.double() }
    pub mod inner { pub fn deep() { super::area(&super::Circle::new(1)); } }
      #[cfg_attr(any(), derive(serde::Serialize))]
      pub struct Saved { pub stamp: i32 }`,
    },
    [
      [
        'a field in shorthands, patterns and macros',
        'Circle::radius zz',
        'lib.rs:8(zz: radius) lib.rs:9(zz: radius) lib.rs:10(zz: radius) lib.rs:11 shapes.rs:3 shapes.rs:6 shapes.rs:9(zz: radius) complete',
      ],
      ['a parameter in shorthands', 'run.radius zz', 'lib.rs:7 lib.rs:8(radius: zz) complete'],
      ['a variable that a format captures', 'run.total zz', 'lib.rs:14 lib.rs:15 complete'],
      ['a function that is exported under another name', 'area zz', 'lib.rs:2 shapes.rs:13 shapes.rs:14 complete'],
      ['a function that a macro calls', 'helper zz', 'lib.rs:4 lib.rs:4 lib.rs:5 lib.rs:21 complete'],
      [
        'a method of a trait',
        'Shape::size zz',
        'lib.rs:14 lib.rs:15 shapes.rs:1 shapes.rs:1 shapes.rs:6 shapes.rs:7 shapes.rs:8 complete',
      ],
      [
        'a constant of a trait',
        'Shape::SIDES',
        'lib.rs:14 shapes.rs:1 shapes.rs:6 shapes.rs:7 shapes.rs:7 shapes.rs:8 complete',
      ],
      [
        'a type of a trait, from an impl',
        'Circle::Unit',
        'shapes.rs:1 shapes.rs:6 shapes.rs:7 shapes.rs:7 shapes.rs:8 shapes.rs:13 complete',
      ],
      ['a function that code for another system calls', 'other_os zz', 'lib.rs:18 lib.rs:19 complete'],
      [
        "a type that a library's trait asks for",
        'Wrap::Item',
        'refused: src/shapes.rs:11 declares it for a trait that lies outside the project.',
      ],
      [
        'a variable that would be a constant',
        'run.total Round',
        'refused: src/lib.rs:2 has that name, and a pattern would take the one for the other.',
      ],
      [
        'a variant that a pattern would match',
        'Kind::Round side',
        'refused: src/lib.rs:13 has that name, and a pattern would take the one for the other.',
      ],
      ['a field that a library derives code from', 'Saved::stamp zz', 'shapes.rs:16 shapes.rs:16?library'],
      ['a primitive type', 'Kind u8', 'refused: "u8" is a keyword.'],
    ],
  );
});
