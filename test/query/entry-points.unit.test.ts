import { describe, expect, test } from 'vitest';
import { entryPointsOf } from '../../src/query/entry-points/entry-points.ts';
import { inMemory } from '../support/in-memory.ts';
import { needs } from '../support/languages.ts';
import { times } from '../support/random.ts';

/** Holds each symbol's entry points to a line, when it is asked about alone and with all the others. */
async function check(files, expected) {
  const repo = await inMemory(files);
  const lineOf = (found) => found.map(({ kind, label }) => `${kind} ${label}`).join(', ');
  const symbols = Object.keys(expected);
  const answers = await Promise.all(
    symbols.map((symbol) => repo.get(`callers(symbol: "${symbol}") { target { id } entryPoints { kind label } }`)),
  );
  expect(Object.fromEntries(symbols.map((symbol, at) => [symbol, lineOf(answers[at].entryPoints)]))).toEqual(expected);
  const { reader } = repo.view;
  const nodes = await reader.nodes(answers.map(({ target }) => target.id));
  expect((await entryPointsOf(reader, nodes)).map(lineOf)).toEqual(Object.values(expected));
}

describe('the entry points of', () => {
  test('an npm package', async () => {
    await check(
      {
        'kit/package.json': {
          name: '@acme/kit',
          bin: './dist/cli.js',
          exports: {
            '.': { types: './dist/types/index.d.ts', import: './dist/esm/index.js' },
            './utils': './dist/esm/utils/index.js',
            './icons/*': './dist/icons/*.js',
            './icons/draft/*': null,
          },
        },
        'kit/src/index.ts': `export * from './api';
          export * as shapes from './shapes';
          import { used } from './core';
          export const VERSION = used();`,
        'kit/src/api.ts': "export { renamed as other, Client } from './core';\nexport * from './utils';",
        'kit/src/core.ts': `export function renamed() {}
          export function used() {}
          class Client { send() {} private retry() {} }
          export { Client };`,
        'kit/src/utils/index.ts': 'export function pad() { function inner() {} }\nexport default function usual() {}',
        'kit/src/shapes.ts': 'export function circle() {}',
        'kit/src/icons/star.ts': 'export function star() {}',
        'kit/src/icons/draft/moon.ts': 'export function moon() {}',
        'kit/src/cli.ts': 'export function parse() {}',
        ...Object.fromEntries(
          times(14, (at) => [
            `kit/src/user${at}.ts`,
            "import { renamed } from './core';\nimport { pad } from './utils';\nexport const f = () => pad(renamed());",
          ]),
        ),
        'old/package.json': { name: 'old', main: 'main.js' },
        'old/main.js': "module.exports = require('./lib/all');",
        'old/lib/all.js': "const { first } = require('./parts');\nmodule.exports = { first };",
        'old/lib/parts.js': 'exports.first = function () {};\nexports.second = function () {};',
        'bundled/package.json': { name: 'bundled', module: 'dist/my-bundle.mjs' },
        'bundled/src/index.ts': 'export function packed() {}',
        'app/package.json': { name: 'app', private: true, main: 'index.ts' },
        'app/index.ts': 'export function own() {}',
      },
      {
        'core.ts:renamed': 'export @acme/kit',
        'core.ts:used': '',
        'Client.send': 'export @acme/kit',
        'Client.retry': '',
        'index.ts:pad': 'export @acme/kit, export @acme/kit/utils',
        'pad.inner': '',
        usual: 'export @acme/kit/utils',
        circle: 'export @acme/kit',
        'star.ts:star': 'export @acme/kit/icons/star',
        'moon.ts:moon': '',
        'kit/src/cli.ts': 'command kit',
        'cli.ts:parse': '',
        'parts.js:first': 'export old',
        'parts.js:second': '',
        packed: 'export bundled',
        own: '',
      },
    );
  });

  test('a Python package', async (context) => {
    needs(context, 'Python');
    await check(
      {
        'pyproject.toml': '[project]\nname = "zoo"\n[project.scripts]\nzoo-open = "zoo.cli:open_gates"',
        'src/zoo/__init__.py': 'from ._pens import Pen as Pen, build\nfrom .food import *',
        'src/zoo/_pens.py':
          'class Pen:\n    def lock(self): ...\n    def _oil(self): ...\ndef build(): ...\ndef raze(): ...',
        'src/zoo/food.py': '__all__ = ["hay"]\ndef hay(): ...\ndef mould(): ...',
        'src/zoo/cli.py':
          'def open_gates(): ...\ndef demo(): ...\ndef early(): ...\nearly()\nif __name__ == "__main__":\n\n    demo()',
      },
      {
        'Pen.lock': 'export zoo',
        'Pen._oil': '',
        build: 'export zoo',
        raze: '',
        hay: 'export zoo, export zoo.food',
        mould: '',
        open_gates: 'command zoo-open',
        demo: 'main demo',
        early: '',
        'src/zoo/cli.py': 'main src/zoo/cli.py',
      },
    );
  });

  test('a Go module', async (context) => {
    needs(context, 'Go');
    await check(
      {
        'go.mod': 'module example.test/mill\ngo 1.21\n',
        'grain/grain.go': 'package grain\ntype Sack struct{}\ntype bin struct{}\nfunc Grind() {}\nfunc sift() {}',
        'grain/more.go': 'package grain\nfunc (Sack) Weigh() {}\nfunc (bin) Fill() {}',
        'internal/gear/gear.go': 'package gear\nfunc Turn() {}',
        'cmd/main.go': 'package main\nfunc Start() {}\nfunc main() {}',
      },
      {
        Grind: 'export example.test/mill/grain',
        Weigh: 'export example.test/mill/grain',
        sift: '',
        Fill: '',
        Turn: '',
        Start: '',
      },
    );
  });

  test('a Rust crate', async (context) => {
    needs(context, 'Rust');
    await check(
      {
        'Cargo.toml': '[package]\nname = "wind-mill"\nversion = "0.1.0"\nedition = "2021"',
        'src/lib.rs': `pub mod sails;
          mod gears;
          mod stones;
          pub use gears::{turn, Gear};
          pub use stones::*;
          pub mod roof { pub fn tile() {} pub use crate::gears::grease; }
          mod cellar { pub fn dig() {} }`,
        'src/sails.rs': 'pub fn furl() {}\npub(crate) fn patch() {}',
        'src/gears.rs':
          'pub struct Gear;\nimpl Gear { pub fn spin(&self) {} }\npub fn turn() {}\npub fn oil() {}\npub fn grease() {}',
        'src/stones.rs': 'pub fn grind() {}',
      },
      {
        furl: 'export wind_mill::sails',
        patch: '',
        turn: 'export wind_mill',
        spin: 'export wind_mill',
        oil: '',
        grind: 'export wind_mill',
        tile: 'export wind_mill::roof',
        grease: 'export wind_mill::roof',
        dig: '',
      },
    );
  });
});
