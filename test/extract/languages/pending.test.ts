import fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { allowBuild } from '../../../src/extract/indexers/permission.ts';
import { workFolderOf } from '../../../src/extract/indexers/work-folder.ts';
import { useApp } from '../../support/app.ts';
import { standIns } from '../../support/languages.ts';
import { scratchFolder } from '../../support/repository.ts';
import { encodeScip, scipDocument, scipIndex } from '../../support/scip.ts';

// An app's extraction thread keeps the variables that it started with, so no other test may come first.
const app = useApp();
afterEach(() => void vi.unstubAllEnvs());

test('a body that is saved in Rust shows at once, and its indexer follows', async () => {
  const answers = scratchFolder();
  vi.stubEnv('LODE_HOME', scratchFolder());
  const analyzer = `[ "$1" = --version ] && exit\nuntil [ -e ${answers}/next ]; do sleep 0.05; done; /bin/mv ${answers}/next "$4"`;
  vi.stubEnv('PATH', standIns({ cargo: '', 'rust-analyzer': analyzer }).PATH);
  /** Each line declares a function or calls one. */
  const source = (...calls) => `fn a() {}\nfn b() {}\nfn c() {\n${calls.map((name) => `   ${name}();\n`).join('')}}\n`;
  const answer = (...calls) => {
    const occurrences = ['a', 'b', 'c', ...calls].map((name, line) => ({
      symbol: `rust-analyzer cargo shop 1 ${name}().`,
      roles: line < 3 ? 1 : 0,
      range: [line, 3, line, 4],
    }));
    fs.writeFileSync(`${answers}/draft`, encodeScip(scipIndex([scipDocument('src/lib.rs', { occurrences })])));
    fs.renameSync(`${answers}/draft`, `${answers}/next`);
  };
  const repo = await app.indexed({ 'Cargo.toml': '[package]\nname = "shop"', 'src/lib.rs': source('a') });
  const { index } = repo;
  allowBuild(repo.root, true);
  const callers = async (name) => {
    const { total, unresolved, meta } = await repo.get(
      `callers(symbol: "${name}") { total unresolved { total } meta { complete gaps { code } } }`,
    );
    return [total, unresolved.total, meta.complete || meta.gaps[0].code];
  };
  answer('a');
  await index();
  repo.write({ 'src/lib.rs': source('b', 'a') });
  await index();
  expect([await callers('a'), await callers('b')]).toEqual([
    [1, 0, 'indexer_pending'],
    [0, 1, 'indexer_pending'],
  ]);
  // The indexer has the last text by now, and this save does not wait for it.
  const mirrored = `${workFolderOf(repo.root)}/rust-analyzer/mirror/src/lib.rs`;
  await expect.poll(() => fs.readFileSync(mirrored, 'utf8'), { timeout: 60_000 }).toBe(source('b', 'a'));
  repo.write({ 'src/lib.rs': source('b') });
  await index();
  expect(await callers('a')).toEqual([0, 0, 'indexer_pending']);
  answer('b', 'a');
  await expect.poll(() => fs.existsSync(`${answers}/next`), { timeout: 60_000 }).toBe(false);
  answer('b');
  await expect.poll(() => callers('b'), { timeout: 60_000 }).toEqual([1, 0, true]);
  expect(await callers('a')).toEqual([0, 0, true]);
});
