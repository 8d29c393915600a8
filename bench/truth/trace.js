import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { groupBy } from '../../dist/core/collections.js';
import { interpreterIn } from '../languages/python.js';
import { temporaryFolder } from '../support/paths.js';

// Each tracer runs a project's tests, and gives the named functions that ran, as `{ file, line, name, callers, tests }`.
// A caller is `{ file, from, to }`: lines that called the function and spell its name. `tests` are files.

const beside = (file) => fileURLToPath(new URL(file, import.meta.url));
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

export function traceWithPytest(root, importPath, ...args) {
  const out = path.join(temporaryFolder(), 'calls.json');
  const env = { ...process.env, PYTHONPATH: path.join(root, importPath), PYTHONDONTWRITEBYTECODE: '1' };
  // A test that fails has still run something.
  spawnSync(interpreterIn(root), [beside('trace-pytest.py'), out, ...args], {
    cwd: root,
    env,
    stdio: ['ignore', 2, 2],
  });
  return readJson(out);
}

export function traceWithVitest(root) {
  const out = temporaryFolder();
  // They lie in the project, so that they import its vitest.
  const [setup, settings] = ['trace.setup.mjs', 'trace.config.mjs'].map((file) => path.join(root, file));
  copyFileSync(beside('trace-vitest.js'), setup);
  const test = JSON.stringify({ test: { setupFiles: [setup], pool: 'forks', testTimeout: 60_000 } });
  writeFileSync(settings, `export default ${test};`);
  const args = ['vitest', 'run', '--config', settings, '--reporter=dot', '--silent'];
  spawnSync('npx', args, { cwd: root, env: { ...process.env, TRACE_FOLDER: out }, stdio: 'ignore' });
  for (const file of [setup, settings]) rmSync(file);
  const all = readdirSync(out).flatMap((file) => readJson(path.join(out, file)));
  return [...groupBy(all, ({ file, line, name }) => `${file}:${line}:${name}`).values()].map((runs) => ({
    ...runs[0],
    callers: [...new Map(runs.flatMap(({ callers }) => callers).map((each) => [JSON.stringify(each), each])).values()],
    tests: [...new Set(runs.flatMap(({ tests }) => tests))],
  }));
}
