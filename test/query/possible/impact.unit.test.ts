import { expect, test } from 'vitest';
import { inMemory } from '../../support/in-memory.ts';
import { needs } from '../../support/languages.ts';
import { times } from '../../support/random.ts';

async function testsOf(files, symbol) {
  const repo = await inMemory(files);
  const { tests, testsComplete, otherTests } = await repo.get(
    `impact(symbols: ["${symbol}"]) { tests { file possible } testsComplete otherTests }`,
  );
  return [tests.map(({ file, possible }) => file + (possible ? '?' : '')), testsComplete ? 'complete' : otherTests];
}

test('a change goes on through a possible use, and its tests are marked', async () => {
  const files = {
    'keys.ts': `
      export class Keys {
        press(key: string) { return this[\`on\${key}\` as 'press']('') }
        onEscape() {}
      }`,
    'keys.test.ts': "import { Keys } from './keys';\nnew Keys().press('Escape');",
    'other.test.ts': 'export {};',
  };
  expect(await testsOf(files, 'onEscape')).toEqual([['keys.test.ts?'], 'complete']);
});

test('past many guesses, the tests are those that load the files', async () => {
  const guessers = times(400, (at) => `export function f${at}(x: any) { x.first() }`);
  const files = {
    'bell.ts': 'export class Bell { ring() {} }',
    'first.ts': 'export function first(x: any) { x.ring() }',
    'many.ts': guessers.join('\n'),
    'plugins/far.ts': "import '../many';",
    'load.test.ts': "export const load = (name: string) => import('./plugins/' + name);",
    'many.test.ts': "import './many';",
    'other.test.ts': 'export {};',
  };
  const repo = await inMemory(files);
  const { tests } = await repo.get('impact(symbols: ["ring"], depth: 1) { tests { file } }');
  expect(tests).toEqual([{ file: 'many.test.ts' }, { file: 'load.test.ts' }]);
});

test("a file that the runner's settings name is loaded for every test", async () => {
  const files = {
    'clock.ts': 'function freeze() {}\nfreeze();',
    'vitest.config.ts': "export default { test: { setupFiles: ['./clock.ts'] } };",
    'tsconfig.json': { include: ['clock.ts', '*.ts'] },
    'a.test.ts': 'export {};',
  };
  expect(await testsOf(files, 'freeze')).toEqual([['a.test.ts?'], 'complete']);
});

test('so is one that they name without its ending, and what the runner calls in it', async () => {
  const setUp = (name) => `function ${name}() {}\nexport default function setUp() { ${name}() }`;
  const files = {
    'tools/global.ts': setUp('migrate'),
    'tools/rooted.ts': setUp('seed'),
    'tools/listed.ts': setUp('clean'),
    'vite.config.ts': "export default { test: { globalSetup: './tools/global' } };",
    'jest.config.js': "module.exports = { setupFilesAfterEnv: ['<rootDir>/tools/rooted.ts'] };",
    'package.json': { jest: { globalTeardown: './tools/listed.ts' } },
    'a.test.ts': 'export {};',
  };
  const repo = await inMemory(files);
  const run = async (symbol) => {
    const { tests, otherTests } = await repo.get(`impact(symbols: ["${symbol}"]) { tests { file } otherTests }`);
    return [...tests.map(({ file }) => file), ...otherTests];
  };
  for (const symbol of ['migrate', 'seed', 'clean']) expect(await run(symbol), symbol).toEqual(['a.test.ts']);
});

test("pytest's hooks run for the tests below their conftest, and a plugin's for all", async (context) => {
  needs(context, 'Python');
  const hook = (name) => `def ${name}(): ...\ndef pytest_configure(config): ${name}()`;
  const repo = await inMemory({
    'tests/db/conftest.py': hook('prepare'),
    'plugin.py': hook('report'),
    'tests/db/test_a.py': 'def test_a(): ...',
    'tests/test_b.py': 'def test_b(): ...',
  });
  const run = async (symbol) =>
    (await repo.get(`impact(symbols: ["${symbol}"]) { tests { file } }`)).tests.map(({ file }) => file).sort();
  expect(await run('prepare')).toEqual(['tests/db/test_a.py']);
  expect(await run('report')).toEqual(['tests/db/test_a.py', 'tests/test_b.py']);
});

test.for(['./job?worker', './job.ts?inline&sharedworker', 'worker-loader!./job'])(
  '%s loads a worker',
  async (specifier) => {
    const files = {
      'env.d.ts': "declare module '*?worker' { const make: new () => object; export default make }",
      'job.ts': 'function sum() {}\nsum();\nexport {};',
      'pool.ts': `import Job from '${specifier}';\nexport const start = () => new Job();`,
      'a.test.ts': "import { start } from './pool';\nstart();",
      'b.test.ts': 'export {};',
    };
    expect(await testsOf(files, 'sum')).toEqual([['a.test.ts'], 'complete']);
  },
);

test('a use in a template may lead to any test', async () => {
  const files = { 'a.ts': 'export function showAll() {}', 'a.html': '{{ showAll() }}', 'b.test.ts': 'export {};' };
  expect(await testsOf(files, 'showAll')).toEqual([[], ['b.test.ts']]);
});

test('a test that starts the program may run any of it', async () => {
  const files = {
    'cli.ts': 'function greet() {}\ngreet();',
    'lib.ts': 'export const one = 1;',
    'test/run.ts': "import { execSync } from 'node:child_process';\nexport const run = () => execSync('npm start');",
    'test/cli.test.ts': "import { one } from '../lib';\nimport { run } from './run';\nrun();",
    'test/setup.ts': "import 'node:child_process';",
    '.vscode/launch.json': { program: 'cli.ts' },
    'test/lib.test.ts': "import { one } from '../lib';\nconsole.log(one, 'http://localhost');",
  };
  expect(await testsOf(files, 'greet')).toEqual([['test/cli.test.ts?'], 'complete']);
});

test("a handler's dependency reaches the tests that request its route", async (context) => {
  needs(context, 'Python');
  const files = {
    'app/__init__.py': '',
    'app/deps.py': 'def check_token(): ...',
    'app/routes.py': `
      from fastapi import APIRouter, Depends
      from app.deps import check_token
      router = APIRouter()
      @router.get("/me")
      def me(user=Depends(check_token)): ...`,
    'app/main.py':
      'from fastapi import FastAPI\nfrom app import routes\napp = FastAPI()\napp.include_router(routes.router)',
    'tests/conftest.py': 'import pytest\nfrom app.main import app\n@pytest.fixture\ndef client(): return app',
    'tests/api_checks.py': 'def test_me(client): client.get("/me")',
  };
  expect(await testsOf(files, 'check_token')).toEqual([['tests/api_checks.py?'], 'complete']);
});

test('each name of a statement is reached by what the statement calls', async (context) => {
  needs(context, 'Python');
  const repo = await inMemory({ 'a.py': 'def pair(): return 1, 2\nlow, high = pair()\ndef top(): return high' });
  const { items } = await repo.get('impact(symbols: ["pair"]) { items { symbol { name } } }');
  expect(items.map(({ symbol }) => symbol.name)).toEqual(expect.arrayContaining(['low', 'high', 'top']));
});
