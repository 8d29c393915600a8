import { expect, test } from 'vitest';
import { answersOn, expectWhole } from '../../support/answers.ts';
import { check } from '../../support/graph.ts';
import { needs } from '../../support/languages.ts';

const FILES = {
  'src/shop/doubts.py': `
    import os
    from typing import Protocol

    class Sink(Protocol):
        def drain(self) -> None: ...

    class Tub:
        def __init__(self, size: int): ...
        def drain(self) -> None: ...

    class Pool(Tub): ...

    class Spa(Tub):
        def __init__(self, size: int): ...
        def drain(self) -> None: ...

    class Both(Pool, Spa): ...

    def only_there(): ...

    def empty(either: Tub | Spa):
        either.drain()
        if os.name == "nt":
            only_there()
        return Both(1)`,
  'pyproject.toml': '[project]\nname = "shop"\nversion = "1.0.0"\n',
  'src/shop/__init__.py': `
    from .shapes import Square, measure

    __all__ = ["Square", "measure"]`,
  'src/shop/shapes.py': `
    from dataclasses import dataclass
    from enum import Enum
    from typing import Annotated, Generic, Literal, Protocol, TypeVar, overload

    LIMIT = 3
    T = TypeVar("T")

    class Shape(Protocol):
        def area(self) -> float: ...

    class Unit(Enum):
        METRE = 1

    class Base(Shape):
        def __init__(self, side: float, label=""):
            self.side = side
            self._label = label

        def area(self) -> float:
            return self.side

        @property
        def label(self):
            return self._label

        @label.setter
        def label(self, text):
            self._label = text

        @classmethod
        def unit(cls, size) -> "Base":
            return cls(size)

    class Middle(Base):
        pass

    class Square(Middle):
        """Has four sides."""

        def area(self) -> float:
            return super().area() * 2

        def report(self, mode: Literal["Unit"], note: Annotated[int, "Middle"]) -> "list[Report] | Missing":
            return []

    class Box(Generic[T]):
        def __init__(self, item: T):
            self.item = item

    @dataclass
    class Report:
        title: str
        total: float = 0

    @dataclass
    class Signed(Report):
        author: str = ""

    @overload
    def scale(value: int) -> int: ...
    @overload
    def scale(value: str) -> str: ...
    def scale(value):
        return value

    def measure(shape: Shape, factor=1, *more, **options):
        return shape.area() or factor`,
  'src/shop/use.py': `
    import shop.shapes as geometry
    from typing import TYPE_CHECKING
    from .shapes import Base, Box, Report, Signed, Square, Unit, measure as gauge

    if TYPE_CHECKING:
        from .shapes import Shape

    count = 0

    def build(width, name):
        square = Square(width)
        square.label = name
        return gauge(factor=geometry.LIMIT, shape=square)

    def extra(tint):
        gauge(Square(1), colour=tint)

    def record(heading, amount, who):
        Signed(heading, amount, who)
        return Report(heading, total=amount)

    def pack(thing):
        return Box[int](thing)

    def outer(seed):
        kept = seed
        def inner(step):
            nonlocal kept
            kept = step
            return seed
        return inner(kept)

    def bump(by):
        global count
        count = by

    def order(names: list[str]):
        names.sort(key=lambda each: each.lower())

    def sort_out(found: "Shape", rows):
        match found:
            case Report(title=heading):
                return heading
            case Unit.METRE:
                return [cell for cell in rows]

    def loose(thing):
        try:
            with open(thing) as handle:
                return f"{handle}"
        except OSError as error:
            return thing.save(error)`,
  'src/shop/wide.py':
    '\uFEFFfrom .shapes import scale\r\n\r\ndef wide():\r\n    """One.\r\n    Two."""\r\n    return "😀漢字", scale(1)\r\n',
  'src/shop/lost.py': 'from absent import fetch\n\ndef lost():\n    return fetch()\n',
  'tests/conftest.py': 'from shop.use import build\n\ndef sample():\n    return build\n',
  'tests/test_use.py': `
    from shop.use import build

    def test_build():
        assert build(2, "a")`,
};

const FACTS = `
  shop.doubts.Tub -implements-> shop.doubts.Sink
  shop.doubts.Tub.drain -overrides-> shop.doubts.Sink.drain
  shop.doubts.empty -calls-> shop.doubts.Tub.drain
  shop.doubts.empty -calls-> shop.doubts.Spa.drain
  shop.doubts.empty -calls-> ?only_there
  shop.doubts.empty -calls-> shop.doubts.Spa.__init__
  Interface shop.shapes.Shape
  Enum shop.shapes.Unit
  EnumCase shop.shapes.Unit.METRE
  Const shop.shapes.LIMIT
  Property shop.shapes.Base.side
  Argument shop.shapes.Base.__init__.side
  not Argument shop.shapes.Base.__init__.self
  Function shop.use.outer.inner
  shop.shapes.Base -implements-> shop.shapes.Shape
  shop.shapes.Square -extends-> shop.shapes.Middle
  not shop.shapes.Square -extends-> shop.shapes.Base
  shop.shapes.Square.area -overrides-> shop.shapes.Base.area
  not shop.shapes.Square.area -overrides-> shop.shapes.Shape.area
  shop.shapes.Square.area#area() -calls-> shop.shapes.Base.area
  shop.shapes.measure.shape -type_hint-> shop.shapes.Shape
  shop.shapes.measure#area() -receiver-> shop.shapes.measure#shape
  shop.shapes.measure#or() -argument 1-> shop.shapes.measure#factor

  src/shop/use.py -imports-> src/shop/shapes.py
  src/shop/use.py -imports-> shop.shapes.measure
  src/shop/use.py -imports_type-> shop.shapes.Shape
  shop.__all__ -imports-> shop.shapes.Square
  shop.use.build -reads-> shop.shapes.LIMIT
  tests.test_use.test_build -calls-> shop.use.build

  shop.use.build#Square() -calls-> shop.shapes.Base.__init__
  shop.use.build#=Square() -type_of-> shop.shapes.Square
  shop.use.build#square -assigned_from-> shop.use.build#=Square()
  shop.use.build#label() -calls-> shop.shapes.Base.label
  shop.use.build#label() -argument 0-> shop.use.build#name
  not shop.shapes.Base.label -calls-> ?setter
  shop.use.build#gauge() -argument 0-> shop.use.build#square
  shop.use.build#gauge() -argument 1-> shop.use.build#LIMIT
  shop.use.build -writes-> shop.shapes.measure.factor
  shop.use.extra#gauge() -argument 3-> shop.use.extra#tint
  not shop.use.extra -writes-> shop.shapes.measure
  shop.shapes.Base.unit#cls() -calls-> shop.shapes.Base.__init__
  shop.use.pack#Box() -calls-> shop.shapes.Box.__init__
  shop.use.pack#Box() -argument 0-> shop.use.pack#thing
  shop.use.record#title() -argument 0-> shop.use.record#heading
  shop.use.record#total() -argument 0-> shop.use.record#amount
  shop.use.record#author() -argument 0-> shop.use.record#who
  not shop.use.record#author() -argument 0-> shop.use.record#heading

  shop.shapes.Base.unit -type_hint-> shop.shapes.Base
  shop.use.sort_out.found -type_hint-> shop.shapes.Shape
  shop.shapes.Square.report -type_hint-> shop.shapes.Report
  shop.shapes.Square.report -names_type-> ?Missing
  shop.lost.lost -calls-> ?fetch
  not shop.shapes.Square.report -uses-> shop.shapes.Unit
  not shop.shapes.Square.report -uses-> shop.shapes.Middle

  shop.use.outer.inner -assigned_from-> shop.use.outer#seed
  shop.use.outer#kept -assigned_from-> shop.use.outer.inner#step
  shop.use.count -assigned_from-> shop.use.bump#by
  shop.use.sort_out#heading -assigned_from-> shop.use.sort_out#=title()
  shop.use.sort_out#cell -assigned_from-> shop.use.sort_out#rows
  shop.use.loose#handle -assigned_from-> shop.use.loose#=open()
  shop.use.loose -calls-> ?save

  src/shop/wide.py -imports-> shop.shapes.scale
  not src/shop/wide.py -imports-> ?scale
  shop.wide.wide#scale() -calls-> shop.shapes.scale
  not gap syntax_error`;

test('the graph of Python, and the queries on it', async (context) => {
  needs(context, 'Python');
  const graph = await check(FILES, FACTS);
  expectWhole(graph, ['Trait', 'uses_trait'], ['cls', 'gauge']);
  expect(['shop.shapes.scale', 'shop.shapes.Base.label'].map((fqn) => graph.named(fqn).length)).toEqual([1, 1]);
  expect(graph.named('shop.wide.wide')[0].doc).toBe('One.\nTwo.');

  const ask = answersOn(graph);
  expect(await ask.callers('Square.area', true)).toEqual(['shop.shapes.measure']);
  expect(await ask.flow('Base.side', 'UP')).toEqual([
    'assignment self.side = side',
    'argument size',
    'argument width',
    'argument 2',
    'argument 1',
  ]);
  expect(await ask.flow('record.who', 'DOWN')).toEqual(['property who']);
  expect(await ask.flow('order.each', 'UP')).toEqual(['callback names: list[str]']);
  expect((await ask.impact('Square.area')).tests).toEqual(['tests/test_use.py']);
  const text = await ask.context('use.build');
  expect(text).toContain('measure(shape: square, factor: geometry.LIMIT)');
  expect(text).not.toContain('measure.factor');
});
