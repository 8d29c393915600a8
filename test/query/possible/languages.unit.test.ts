import { describe } from 'vitest';
import { project } from './support.ts';

describe('Python', () => {
  project(
    'Python',
    {
      'pyproject.toml': '[project]\nname = "zoo"\nversion = "1"\n[project.scripts]\nzoo = "zoo.cli:open_gates"\n',
      'src/zoo/__init__.py': '',
      'src/zoo/cli.py': 'def open_gates(): ...\ndef close_gates(): ...\ndef count(): ...',
      'run.py': 'from src.zoo.cli import count\ncount()',
      'src/zoo/animals.py': `
        from dataclasses import dataclass
        class Owl:
            def feed(self): ...
        class Yak:
            def feed(self): ...
        def dinner(animal: Owl | Yak):
            animal.feed()
        @dataclass
        class Pen:
            width: int
        @dataclass
        class Aviary(Pen):
            height: int
        Aviary(width=1, height=2)`,
      'src/zoo/gate.py': `
        class Gate:
            def __enter__(self): ...
            def __exit__(self, *error): ...
            def __call__(self): ...
            def __add__(self, other): ...
        def visit(gate: Gate):
            with gate:
                gate()
            return gate + gate`,
      'src/zoo/keeper.py': `
        class Keeper:
            def handle(self, task):
                return getattr(self, "do_" + task)()
            def do_rounds(self): ...
            def rest(self): ...
        Keeper().handle("rounds")`,
      'src/zoo/fallback.py': `
        try:
            from functools import cache
        except ImportError:
            def cache(function): return function
        cache(print)
        def sorter(key):
            if key:
                pick = key
            else:
                def pick(item): return item
            pick(1)
            return [pick]`,
      'src/zoo/events.py': `
        class Listener:
            def on_open(self): ...
            def describe(self): ...
        class Bell(Listener):
            def on_open(self): ...
            def describe(self): ...
        def subscribe(listener: Listener):
            return [getattr(listener, name) for name in dir(listener)]
        def label(listener: Listener):
            return listener.describe`,
      'src/zoo/mixin.py': 'def loud(base):\n    class Loud(base):\n        def _roar(self): ...\n    return Loud',
      'src/zoo/script.py': 'def tally(): ...\ndef source(n):\n    return f"total = tally({n})"',
      'src/zoo/page.py': 'class Page:\n    def opening_hours(self): ...\n    def show(self): ...\nPage().show()',
      'templates/page.html': '<!-- Open {{ page.opening_hours }} -->',
      'src/zoo/old.py': '# An old Mac wrote this.\rdef elder(): ...\r\relder()\r',
      'src/zoo/fast/__init__.py': 'from ._core import gallop',
      'src/zoo/fast/__init__.pyi': 'def gallop() -> None: ...',
      'src/zoo/fast/_core.py': 'def gallop(): ...',
      'src/zoo/race.py': 'from zoo.fast import gallop\ngallop()',
      'src/zoo/models.py': 'from pydantic import BaseModel\nclass Ticket(BaseModel):\n    price: int',
      'src/zoo/seed.py': 'def cli(): ...\ndef __getattr__(name): ...',
      'migrations/versions/a1.py': 'def upgrade(): ...',
      'tests/conftest.py': 'import pytest\n@pytest.fixture\ndef straw(): ...',
      'tests/test_zoo.py': `
        import csv
        class Sink:
            def writelines(self, rows): ...
            def drip(self): ...
        def test_rows(straw):
            csv.writer(Sink())`,
    },
    [
      ['a console script', 'open_gates', 'pyproject.toml:5?configuration (command)'],
      ['a dead function', 'close_gates', 'complete'],
      ['a second name of its module', 'cli.count', 'run.py:2 complete'],
      ['the second member of a union', 'Yak.feed', 'src/zoo/animals.py:7 complete'],
      ['a keyword for an inherited field', 'usages Pen.width', 'src/zoo/animals.py:14 complete'],
      ['with', 'Gate.__exit__', 'src/zoo/gate.py:7 src/zoo/gate.py:6?runtime'],
      ['a call of an object', 'Gate.__call__', 'src/zoo/gate.py:8 src/zoo/gate.py:6?runtime'],
      ['an operator', 'Gate.__add__', 'src/zoo/gate.py:9 src/zoo/gate.py:6?runtime'],
      ['getattr with a fixed start', 'do_rounds', 'src/zoo/keeper.py:3?computed_name'],
      ['a method without that start', 'Keeper.rest', 'complete'],
      ['a definition in place of an import', 'fallback.cache', 'src/zoo/fallback.py:5 complete'],
      [
        'a definition in place of a variable',
        'src/zoo/fallback.py:10',
        'src/zoo/fallback.py:11 src/zoo/fallback.py:12 complete',
      ],
      ['getattr on its parent class', 'Bell.on_open', 'src/zoo/events.py:8?computed_name'],
      ['a read of what it overrides', 'Bell.describe', 'src/zoo/events.py:10 src/zoo/events.py:8?computed_name'],
      ['a parent that is a variable', '_roar', 'src/zoo/mixin.py:4?library'],
      ['generated code', 'tally', 'src/zoo/script.py:3?string'],
      ['a template', 'opening_hours', 'templates/page.html:1?template'],
      ['a stub in front of it', 'src/zoo/fast/_core.py:gallop', 'src/zoo/race.py:2?twin'],
      ["a model's field", 'usages Ticket.price', 'src/zoo/models.py:3?library'],
      ['a migration', 'upgrade', 'migrations/versions/a1.py:1?convention'],
      ['a namesake of a module in configuration', 'seed.cli', 'complete'],
      ["a module's hook", 'seed.__getattr__', 'src/zoo/seed.py:2?runtime'],
      ['CR line ends', 'elder', 'src/zoo/old.py:4 complete'],
      ['a fixture', 'usages conftest.straw', 'tests/test_zoo.py:5 complete'],
      ["a test's double", 'Sink.drip', 'tests/test_zoo.py:6?object_passed'],
      ['a test', 'test_rows', '(test) complete'],
    ],
  );
});

describe('Go', () => {
  project(
    'Go',
    {
      'go.mod': 'module example.test/mill\ngo 1.21\n',
      'main.go': `
        package main
        import _ "example.test/mill/grain"
        type Wheel struct{}
        func (Wheel) Turn() {}
        func (Wheel) String() string { return "" }
        func (Wheel) Creak() {}
        func main() {
          type turner interface{ Turn() }
          var part turner = Wheel{}
          part.Turn()
          sails()
        }`,
      'sails_other.go': '//go:build !plan9\n\npackage main\nfunc sails() {}',
      'sails_plan9.go': 'package main\nfunc sails() { grease() }',
      'grease.go': 'package main\nfunc grease() {}\nfunc rust() {}',
      'stone/stone.go':
        'package stone\n\n// static int grit() { return 3; }\nimport "C"\n\nfunc Grind() int { return weigh(int(C.grit())) }',
      'stone/scale.go': 'package stone\nfunc weigh(n int) int { return n }\nfunc Twice() int { return Grind() }',
      'grain/grain.go': 'package grain\nfunc init() {}',
      'page.tmpl': '{{ .Wheel.Creak }}',
    },
    [
      ['a local interface', 'Wheel.Turn', 'main.go:10 complete'],
      ['a twin for another system', 'sails_plan9.go:2', 'main.go:11 complete'],
      ['a caller for another system', 'grease', 'sails_plan9.go:2 complete'],
      ['a method that the library looks for', 'Wheel.String', 'main.go:9?runtime'],
      ['a template', 'Wheel.Creak', 'page.tmpl:1?template'],
      ['a function in a cgo file', 'Grind', 'stone/scale.go:3 complete'],
      ['a caller in a cgo file', 'weigh', 'stone/stone.go:6 complete'],
      ['init', 'grain.init', '(init) complete'],
      ['a blank import', 'usages grain/grain.go', 'main.go:2 complete'],
      ['a dead function', 'rust', 'complete'],
    ],
  );
});

describe('Java', () => {
  const file = (name) => `src/main/java/${name}.java`;
  project(
    'Java',
    {
      'pom.xml': `
        <project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>dock</artifactId><version>1</version>
        <properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
        <dependencies><dependency><groupId>org.projectlombok</groupId><artifactId>lombok</artifactId><version>1.18.42</version></dependency></dependencies></project>`,
      [file('Boat')]: `
        public class Boat implements AutoCloseable {
          public Boat() {}
          public void close() {}
          public void moorUp() {}
          void rot() {}
        }`,
      [file('Ferry')]: `
        public class Ferry extends Boat {
          public Ferry(int seats) {}
          void cross() { try (Boat tug = new Ferry(1)) {} }
        }`,
      [file('Crate')]:
        '@lombok.Getter class Crate { private boolean sealed; }\nclass Crane { boolean lift(Crate crate) { return crate.isSealed(); } }',
      'src/main/resources/beans.xml': '<bean class="Boat" init-method="moorUp"/>',
    },
    [
      [
        'close() of a resource',
        'Boat.close',
        `${file('Ferry')}:3 ${file('Ferry')}:1?library ${file('Ferry')}:3?library`,
      ],
      ['an unwritten super()', 'Boat.constructor', `${file('Ferry')}:2 complete`],
      ['configuration', 'moorUp', 'src/main/resources/beans.xml:1?configuration'],
      ['an accessor that Lombok makes', 'usages Crate.sealed', `${file('Crate')}:2 complete`],
      ['a dead method', 'rot', 'complete'],
    ],
  );
});

describe('Rust', () => {
  project(
    'Rust',
    {
      'Cargo.toml': '[package]\nname = "forge"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': `
        #[cfg(unix)]
        fn bellows() {}
        #[cfg(not(unix))]
        fn bellows() {}
        pub struct Sparks;
        impl Iterator for Sparks { type Item = u8; fn next(&mut self) -> Option<u8> { None } }
        pub struct Burn;
        impl From<u8> for Burn { fn from(_: u8) -> Self { Burn } }
        macro_rules! hot { ($($item:item)*) => { $($item)* } }
        hot! { pub fn strike() { quench() } }
        fn quench() {}
        /// \`\`\`
        /// forge::Anvil::ring();
        /// \`\`\`
        pub struct Anvil;
        impl Anvil { pub fn ring() {} }
        pub struct Bell;
        impl Bell { pub fn ring() {} }
        pub fn work(heat: Result<(), u8>, sparks: Sparks) -> Result<(), Burn> {
            bellows();
            for _ in sparks {}
            Ok(heat?)
        }`,
    },
    [
      ['a twin under cfg', 'src/lib.rs:4', 'src/lib.rs:20 complete'],
      ['for', 'Sparks::next', 'src/lib.rs:21 src/lib.rs:19?library'],
      ['?', 'Burn::from', 'src/lib.rs:19?library'],
      ["an item in a macro's call", 'quench', 'src/lib.rs:10 complete'],
      ['an example in a doc comment', 'Anvil::ring', 'src/lib.rs:13?string'],
      ["another type's example", 'Bell::ring', 'complete'],
    ],
  );
});
