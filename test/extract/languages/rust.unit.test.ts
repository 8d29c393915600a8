import { expect, test } from 'vitest';
import { answersOn, expectWhole } from '../../support/answers.ts';
import { check } from '../../support/graph.ts';
import { needs } from '../../support/languages.ts';

const FILES = {
  'Cargo.toml': '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n',
  'src/lib.rs': `
    pub mod shapes;
    mod wide;

    use shapes::{Metres, Shape, Square, Unit};

    pub fn measure(shape: &dyn Shape) -> f64 {
        shape.area()
    }

    pub fn build(width: f64) -> f64 {
        let square = Square::new(width);
        measure(&square)
    }

    pub fn helper() -> f64 { shapes::LIMIT }

    pub fn one() { fn inner() {} inner() }
    pub fn two() { fn inner() {} inner() }

    pub fn total(left: Metres, raw: f64) -> f64 {
        let sum = left + Metres(raw);
        sum.0
    }

    pub fn describe(square: &Square, line: &str) -> String {
        let Square { side } = square;
        format!("{line:?} {{side}} {}", Square::area(square) + side)
    }

    pub fn doubled(sizes: Option<f64>) -> Option<f64> {
        sizes.map(|size| { build(size) })
    }

    pub fn wrap(given: f64) -> Unit { Unit::Scaled { by: given } }

    pub fn unwrap(unit: Unit) -> Option<f64> {
        match unit {
            Unit::Metre => None,
            Unit::Foot(feet) if feet > helper() => Some(feet),
            Unit::Scaled { by } => Some(by),
            _ => None,
        }
    }

    macro_rules! twice { ($value:expr) => { $value * helper() }; }

    pub fn nested(seed: f64) -> Vec<Vec<f64>> { vec![vec![twice!(build(seed)); 2]] }

    #[test]
    fn builds() { build(1.0); }`,
  'src/shapes.rs': `
    use std::{fmt, ops::Add};

    pub const LIMIT: f64 = 3.0;

    pub trait Shape {
        fn area(&self) -> f64;
    }

    pub trait Solid: Shape + fmt::Debug {}

    /// Has four sides.
    #[derive(Debug, Clone)]
    pub struct Square {
        pub side: f64,
    }

    pub struct Metres(pub f64);

    pub type Size = Metres;

    pub enum Unit { Metre, Foot(f64), Scaled { by: f64 } }

    impl Square {
        pub fn new(side: f64) -> Self { Self { side } }
        pub fn copy(&self) -> Square { self.clone() }
    }

    impl Shape for Square {
        fn area(&self) -> f64 { self.side }
    }

    impl Solid for Square {}

    impl Shape for f64 {
        fn area(&self) -> f64 { *self }
    }

    impl Add for Metres {
        type Output = Metres;
        fn add(self, other: Metres) -> Metres { Metres(self.0 + other.0) }
    }

    impl From<f64> for Metres {
        fn from(real: f64) -> Self { Self(real) }
    }

    impl From<u8> for Metres {
        fn from(whole: u8) -> Self { Metres::from(whole as f64) }
    }

    #[cfg(test)]
    mod checks {
        fn sample() -> f64 { crate::build(2.0) }
    }`,
  'src/wide.rs':
    '\uFEFFpub fn opening() -> f64 { crate::helper() }\r\n\r\npub fn wide() -> (&\'static str, f64) {\r\n    ("😀漢字", crate::helper())\r\n}\r\n' +
    'impl Default for crate::Square { fn default() -> Self { Self { side: crate::shapes::LIMIT } } }\r\n' +
    'pub fn feet(count: f64) -> crate::Unit { crate::Unit::Foot(count) }\r\n',
  'tests/outside.rs': `
    fn helper() -> f64 { shop::build(2.0) }

    #[test]
    fn works() { assert_eq!(helper(), shop::helper()); }`,
};

const FACTS = `
  shop::two -calls-> shop::two::inner
  not shop::two -calls-> shop::one::inner
  Trait shop::shapes::Shape
  Interface shop::shapes::Size
  Enum shop::shapes::Unit
  EnumCase shop::shapes::Unit::Foot
  Const shop::shapes::LIMIT
  Property shop::shapes::Metres::0
  Class shop::shapes::checks
  not Argument shop::shapes::Square::area.self
  shop::shapes::Solid -extends-> shop::shapes::Shape
  shop::shapes::Square -implements-> shop::shapes::Shape
  shop::shapes::Square -implements-> shop::shapes::Solid
  not shop::shapes::Metres -implements-> shop::shapes::Shape
  shop::shapes::Square -contains-> shop::shapes::Square::area
  shop::shapes::Square::area -overrides-> shop::shapes::Shape::area
  shop::shapes::f64::area -overrides-> shop::shapes::Shape::area
  shop::shapes::Metres::add -overrides-> core::ops::arith::Add::add
  shop::shapes::Square::new -type_hint-> shop::shapes::Square
  shop::wide::Square::default -type_hint-> shop::shapes::Square
  shop::wide::Square::default#Self() -calls-> shop::shapes::Square
  src/lib.rs -imports-> shop::shapes::Square

  shop::build#new() -calls-> shop::shapes::Square::new
  shop::build#=new() -type_of-> shop::shapes::Square
  shop::build -assigned_from-> shop::build#=measure()
  shop::shapes::Square::new#side() -argument 0-> shop::shapes::Square::new#side
  shop::total -calls-> shop::shapes::Metres::add
  shop::total#0() -argument 0-> shop::total#raw
  shop::total#0() -receiver-> shop::total#sum
  shop::describe#side -assigned_from-> shop::describe#=side()
  shop::describe#format() -argument 2-> shop::describe#line
  not shop::describe#format() -argument 3-> shop::describe#side
  shop::describe#area() -receiver-> shop::describe#square
  shop::wrap#by() -calls-> shop::shapes::Unit::Scaled::by
  shop::wrap#=Scaled() -type_of-> shop::shapes::Unit
  shop::unwrap#feet -assigned_from-> shop::unwrap#unit
  shop::unwrap -calls-> shop::helper
  shop::twice -calls-> shop::helper
  shop::nested#twice() -argument 0-> shop::nested#=build()

  shop::wide::opening#helper() -calls-> shop::helper
  shop::wide::wide#helper() -calls-> shop::helper
  not Value shop::wide::wide#(literal)
  not gap syntax_error`;

test('the graph of Rust, and the queries on it', async (context) => {
  needs(context, 'Rust');
  const graph = await check(FILES, FACTS);
  expectWhole(graph, ['uses_trait'], ['*', '+', '>', 'Self']);
  expect(graph.unresolved).toEqual([]);
  expect(graph.named('shop::shapes::Metres::from')).toHaveLength(2);

  const ask = answersOn(graph);
  // The library and its test both have a `helper`.
  expect(await ask.callers('tests/outside.rs:1')).toEqual(['shop::works']);
  expect(await ask.callers('src/lib.rs:15')).toEqual([
    'shop::twice',
    'shop::unwrap',
    'shop::wide::opening',
    'shop::wide::wide',
    'shop::works',
  ]);
  expect(await ask.flow('Square::side', 'UP')).toEqual(
    expect.arrayContaining(['argument seed', 'callback sizes: Option<f64>']),
  );
  expect((await ask.flow('doubled.sizes', 'DOWN')).slice(0, 2)).toEqual(['callback size', 'parameter width: f64']);
  expect(await ask.flow('nested.seed', 'DOWN')).toContain('parameter width: f64');
  expect(await ask.flow('wide::feet', 'UP')).toContain('operand count: f64');
  const { affected, tests } = await ask.impact('shop::build');
  expect(affected).toEqual(
    expect.arrayContaining(['shop::doubled', 'shop::builds (test)', 'shop::shapes::checks::sample (test)']),
  );
  expect(tests).toEqual(['src/lib.rs', 'src/shapes.rs', 'tests/outside.rs']);
  expect((await ask.impact('wide::wide')).tests).toEqual([]);
  expect(await ask.context('shop::build')).toContain('Square::new(side: width)');
});
