import { expect, onTestFinished, test, vi } from 'vitest';
import { answersOn, expectWhole } from '../../support/answers.ts';
import { check } from '../../support/graph.ts';
import { needs } from '../../support/languages.ts';

const FILES = {
  'doubts/doubts.go': `
    package doubts

    const (
      Low = iota + 1
      High
    )

    type Source[T any] interface {
      Next(step int) T
    }

    type Words struct{}

    func (w *Words) Next(step int) string { return "" }

    func Drain(from *Words, by int, other any) {
      (*Words).Next(from, by)
      other.(interface{ Flush() }).Flush()
    }`,
  'go.mod': 'module example.com/shop\n\ngo 1.21\n',
  'shapes.go': `
    package shop

    import "fmt"

    const Limit = 3

    var registry []string

    type Shape interface {
      Area() float64
    }

    type Solid interface {
      Shape
      fmt.Stringer
    }

    type Metres float64

    type Figure = Shape

    type Base struct {
      Side, Depth float64
    }

    // Area is promoted.
    func (b *Base) Area() float64 { return b.Side }

    type Square struct {
      *Base
      Label string
      OnDraw func(string) string
    }

    type Stack[T any] struct{ items []T }

    func (s *Stack[T]) Push(item T) { s.items = append(s.items, item) }

    func First[T any](items ...T) T { return items[0] }

    func init() { registry = append(registry, "a") }

    func init() { Measure(nil) }

    func Measure(shape Shape) (size float64) {
      size = shape.Area()
      return
    }`,
  'methods.go': `
    package shop

    func (s Square) String() string { return s.OnDraw(s.Label) }

    func init() { Convert(Limit) }

    func Convert(raw float64) Metres { return Metres(float64(raw)) }`,
  'use/use.go': `
    package use

    import (
      "sync"

      geometry "example.com/shop"
    )

    func Build(width float64, name string) float64 {
      square := &geometry.Square{Base: &geometry.Base{width, 1}, Label: name}
      square.Area()
      return geometry.Measure(square)
    }

    func Many(depth float64, key string) ([]geometry.Base, map[string]int) {
      return []geometry.Base{{Depth: depth}}, map[string]int{key: geometry.Limit}
    }

    func Pick(a, b int) int {
      var stack geometry.Stack[int]
      stack.Push(a)
      return geometry.First[int](a, b)
    }

    func Pair(a, b string) string { return geometry.First[string](a) }

    func Walk(seen *sync.Map, out chan any) {
      seen.Range(func(key, value any) bool {
        out <- key
        return true
      })
    }

    func Kind(thing any) string {
      rows := []struct{ name string }{{name: "a"}}
    outer:
      for _, row := range rows {
        switch found := thing.(type) {
        case geometry.Square:
          return found.Label
        case error:
          return found.Error() + row.name
        default:
          break outer
        }
      }
      return ""
    }`,
  'wide.go':
    '\uFEFFpackage shop; func Opening() { Convert(1) }\r\n\r\nfunc Wide() (string, Metres) {\r\n\treturn "😀漢字", Convert(1)\r\n}\r\n',
  'use/use_test.go': `
    package use

    import "testing"

    func TestBuild(t *testing.T) { Build(2, "a") }`,
};

const FACTS = `
  example.com/shop/doubts.Words.Next -overrides-> example.com/shop/doubts.Source.Next
  example.com/shop/doubts.Drain#Next() -argument 0-> example.com/shop/doubts.Drain#by
  example.com/shop/doubts.Drain -calls-> ?Flush
  Interface example.com/shop.Shape
  Interface example.com/shop.Figure
  Method example.com/shop.Shape.Area
  Class example.com/shop.Metres
  Const example.com/shop.Limit
  Property example.com/shop.Base.Depth
  Property example.com/shop.Square.Base
  not Argument example.com/shop.Base.Area.b
  example.com/shop.Solid -extends-> example.com/shop.Shape
  example.com/shop.Square -extends-> example.com/shop.Base
  example.com/shop.Base -implements-> example.com/shop.Shape
  example.com/shop.Square -implements-> example.com/shop.Solid
  not example.com/shop.Base -implements-> example.com/shop.Solid
  example.com/shop.Base.Area -overrides-> example.com/shop.Shape.Area
  not example.com/shop.Shape.Area -overrides-> example.com/shop.Base.Area
  example.com/shop.Square.String -overrides-> fmt.Stringer.String
  example.com/shop.Base -contains-> example.com/shop.Base.Area
  methods.go -contains-> example.com/shop.Square.String
  example.com/shop.Measure.shape -type_hint-> example.com/shop.Shape
  example.com/shop.init -writes-> example.com/shop.registry
  example.com/shop.init -calls-> example.com/shop.Measure
  example.com/shop.init -calls-> example.com/shop.Convert

  example.com/shop/use.Build#Area() -calls-> example.com/shop.Base.Area
  example.com/shop/use.Build#Area() -receiver-> example.com/shop/use.Build#square
  example.com/shop/use.Build#=Square() -type_of-> example.com/shop.Square
  example.com/shop/use.Build#Label() -argument 0-> example.com/shop/use.Build#name
  example.com/shop/use.Build#Label() -receiver-> example.com/shop/use.Build#=Square()
  example.com/shop/use.Build#Side() -argument 0-> example.com/shop/use.Build#width
  example.com/shop/use.Many#Depth() -calls-> example.com/shop.Base.Depth
  example.com/shop/use.Many#(expression) -assigned_from-> example.com/shop/use.Many#key
  example.com/shop.Measure -assigned_from-> example.com/shop.Measure#size
  example.com/shop.Convert -assigned_from-> example.com/shop.Convert#raw
  not Call example.com/shop.Convert#Metres()
  example.com/shop/use.Pick#Push() -calls-> example.com/shop.Stack.Push
  example.com/shop/use.Pick#First() -argument 1-> example.com/shop/use.Pick#b
  example.com/shop/use.Pair#First() -calls-> example.com/shop.First
  example.com/shop/use.Walk#out -assigned_from-> example.com/shop/use.Walk#key
  example.com/shop/use.Kind#found -assigned_from-> example.com/shop/use.Kind#thing
  example.com/shop/use.Kind -calls-> ?Error

  example.com/shop.Opening#Convert() -calls-> example.com/shop.Convert
  example.com/shop.Wide#Convert() -calls-> example.com/shop.Convert
  not gap syntax_error`;

test('the graph of Go, and the queries on it', async (context) => {
  needs(context, 'Go');
  const graph = await check(FILES, FACTS);
  expectWhole(graph, ['Trait', 'Enum', 'EnumCase', 'uses_trait']);
  expect(graph.named('example.com/shop.init')).toHaveLength(3);
  expect(graph.named('example.com/shop/doubts.High')[0].signature).toBe('High = iota + 1 (iota 1)');
  expect(graph.files.filter(({ path }) => path.startsWith('..'))).toEqual([]);

  const ask = answersOn(graph);
  expect(await ask.callers('Base.Area', true)).toEqual(['example.com/shop.Measure', 'example.com/shop/use.Build']);
  expect(await ask.flow('Base.Side', 'UP')).toEqual(['assignment width', 'argument 2']);
  expect(await ask.flow('Pick.b', 'DOWN')).toContain('parameter items ...T');
  expect((await ask.flow('Build.name', 'DOWN')).slice(0, 2)).toEqual(['property Label: name', 'property s.Label']);
  expect(await ask.flow('Walk.seen', 'DOWN')).toEqual(expect.arrayContaining(['callback key', 'callback value']));
  expect((await ask.impact('Base.Area')).tests).toEqual(['use/use_test.go']);
  expect(await ask.context('Build')).toContain('new Square().Label = name');
});

test('tests, cgo, vendored code and what does not compile', async (context) => {
  needs(context, 'Go');
  vi.stubEnv('CGO_ENABLED', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const graph = await check(
    {
      'go.mod': 'module example.test/m\ngo 1.21\nrequire example.test/v v1.0.0\n',
      'vendor/modules.txt': '# example.test/v v1.0.0\n## explicit\nexample.test/v\nexample.test/v/bad\n',
      'vendor/example.test/v/v.go': `
        package v
        type Counter Options
        type Options struct{ Name string }
        type Runner interface{ Run() }`,
      'vendor/example.test/v/bad/bad.go': 'package bad\ntype Job interface{ Do() }\nfunc New() Job { return 1 }\n',
      'a/a.go': `
        package a

        import (
          "example.test/m/gone"
          "example.test/v"
          "example.test/v/bad"
        )

        type Item struct{ Limits struct{ Most int } }
        type Store interface { Put(item Item, extra any, raw []byte); sealed() }
        type Base struct{}
        type Whole interface { ~int; Run() }
        type Count int

        func (Base) sealed() {}
        func (Base) Run() {}
        func (Count) Run() {}
        func First[S ~[]E, E any](all S) E { return all[0] }
        func Use() { gone.Call(v.Counter{Name: ""}); bad.New().Do() }

        var Twice = func(given int) int { var kept = given; return kept }`,
      'a/inner_test.go': 'package a\nfunc (Item) Peek() {}\n',
      'a/outer_test.go': `
        package a_test
        import ("example.test/m/a"; "example.test/m/b")
        func try() { a.First([]a.Item{b.Make()}).Peek(); b.Make().Peek() }`,
      'b/b.go': `
        package b
        import "example.test/m/a"
        type Disk struct{ a.Base }
        type Other struct{ a.Base }
        func (Disk) Put(a.Item, interface{}, []uint8) {}
        func (Other) Put(*a.Item, any, []byte) {}
        func Make() a.Item { return a.Item{} }
        func Most() int { return Make().Limits.Most }`,
      'b/native.go': 'package b\nimport "C"\nfunc Native() { C.use(Make().Limits) }\n',
    },
    `
      example.test/m/a.Use -calls-> ?Call
      example.test/m/a.Use -calls-> example.test/v/bad.Job.Do
      example.test/m/a.Use -uses-> example.test/v.Options.Name
      example.test/m/a.Base -implements-> example.test/v.Runner
      example.test/m/a.Base.Run -overrides-> example.test/v.Runner.Run
      example.test/m/a.Count -implements-> example.test/m/a.Whole
      not example.test/m/a.Base -implements-> example.test/m/a.Whole
      example.test/m/b.Disk -implements-> example.test/m/a.Store
      example.test/m/a.Base.sealed -overrides-> example.test/m/a.Store.sealed
      not example.test/m/b.Other -implements-> example.test/m/a.Store
      example.test/m/a_test.try -calls-> example.test/m/a.Item.Peek
      not example.test/m/a_test.try -calls-> ?Peek
      example.test/m/b.Most -reads-> example.test/m/a.Item.Limits.Most
      example.test/m/b.Native -reads-> example.test/m/a.Item.Limits
      example.test/m/b.Native -calls-> ?use
      example.test/m/a.Twice#kept -assigned_from-> example.test/m/a.Twice#given
      not Class example.test/m/a.E`,
  );
  expect(graph.gaps).toEqual([]);
  // Stored snapshots and users' own indexes have these spellings.
  expect(['Store.Put', 'Base.Run'].map((name) => graph.named(`example.test/m/a.${name}`)[0].symbol)).toEqual([
    'scip-go gomod example.test/m . `example.test/m/a`/Store#Put.',
    'scip-go gomod example.test/m . `example.test/m/a`/Base#Run().',
  ]);
});
