import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { dialectOf, rulesOf } from '../../../src/extract/languages/all.ts';
import { DEFAULT_DIALECT } from '../../../src/extract/languages/dialect.ts';
import { DEFAULT_RULES } from '../../../src/extract/languages/rules.ts';
import { withoutImports } from '../../../src/query/impact/own-code.ts';
import { isTestPath } from '../../../src/query/test-files.ts';
import { writtenLength } from '../../../src/query/written-name.ts';

const SRC = fileURLToPath(new URL('../../../src', import.meta.url));
const COMMENT_OR_IMPORT = /^\s*(\/\*[\s\S]*?\*\/|\/\/.*|(import|\} from) .*)/gm;
const OF_A_LANGUAGE =
  /\b(python|java|rust|php|ruby|typescript|semanticdb)\b|'go'|scip-[a-z]|['(|]\\?\.?(pyi?|go|rs|rb|cs|kt|vue|tsx?)['|)$]|\\\.(pyi?|go|rs|rb|cs|kt|vue|tsx?)\b|\[jt\]s|\]\?tsx/i;

/** These hold the rules of frameworks, package managers and standard libraries. */
const TABLES = /^query\/(entry-points\/|unused\/conventions|possible\/components\/|wiring\/(frameworks\/|built-ins))/;

test('queries and the SCIP mapper name no language, extension or indexer', () => {
  const files = ['query', 'extract/scip']
    .flatMap((folder) =>
      fs
        .readdirSync(path.join(SRC, folder), { recursive: true, encoding: 'utf8' })
        .map((file) => path.posix.join(folder, ...file.split(path.sep))),
    )
    .filter((file) => file.endsWith('.ts') && !TABLES.test(file));
  const found = files.flatMap((file) =>
    fs
      .readFileSync(path.join(SRC, file), 'utf8')
      .replace(COMMENT_OR_IMPORT, '')
      .split('\n')
      .filter((line) => OF_A_LANGUAGE.test(line))
      .map((line) => `${file}: ${line.trim()}`),
  );
  expect(files).toContain('extract/scip/hierarchy.ts');
  expect(found).toEqual([]);
});

test('a language or indexer without a folder gets the defaults', () => {
  for (const file of ['a.zig', 'README', null]) expect(rulesOf(file)).toBe(DEFAULT_RULES);
  for (const symbol of ['scip-zig . . . a#', 'constructor', undefined]) expect(dialectOf(symbol)).toBe(DEFAULT_DIALECT);
});

test.each([
  ['src/CartTest.java', true],
  ['src/CartTest.php', true],
  ['src/CartTests.kt', true],
  ['cart_test.go', true],
  ['src/SpeedTest.tsx', false],
  ['docs/LoadTest.md', false],
])('whether %s is a test is %s', (file, expected) => {
  expect(isTestPath(file)).toBe(expected);
});

test.each([
  ['a.js', "import { a } from './a.js';\nexport { a };\nrun()"],
  ['a.py', 'import os.path\nfrom a import (\n  b,\n)\nrun()'],
  ['a.go', 'package a\nimport "os"\nimport x "y"\nimport (\n  "io"\n)\nrun()'],
  ['A.java', 'package a.b;\nimport static a.B.c;\nrun()'],
  ['a.rs', 'pub(crate) use a::{\n  b,\n};\nmod c;\nrun()'],
])('the imports of %s are no part of what it runs', (file, code) => {
  expect(withoutImports(code, rulesOf(file).imports)).toBe('run()');
});

test.each([
  ['a.rs', 'x.', 'r#type', '()'],
  ['a.rs', 'x.', 'run', '()'],
  ['a.ts', 'this.', '#size', ' + 1'],
  ['a.ts', 'x["', 'a b', '"]'],
  ['a.py', 'x: "', 'Cart', ' | None"'],
  ['a.php', 'new ', 'App\\Cart', '()'],
])('in %s, the name after %s is %s', (file, before, name, after) => {
  expect(writtenLength(file, before + name + after, before.length, { kind: 'Class' } as never)).toBe(name.length);
});
