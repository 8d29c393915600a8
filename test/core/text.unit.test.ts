import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readBaseline } from '../../src/clients/cli/baseline.ts';
import { planSetup } from '../../src/clients/cli/setup/plan.ts';
import { readBeads } from '../../src/knowledge/memory/beads.ts';
import { parsePolicies, policyText } from '../../src/knowledge/sessions/policies.ts';
import { readTree } from '../../src/workspace/files/tree.ts';
import { readSettings } from '../../src/workspace/scope/settings.ts';
import { useLocalCli } from '../support/cli.ts';
import { repository } from '../support/repository.ts';

const latin1 = (text) => Buffer.from(text, 'latin1');
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

function folderWith(file, bytes) {
  const { root } = repository({ [file]: '', 'größe.ts': '', 'kept.ts': '' }, { git: false });
  fs.writeFileSync(path.join(root, file), bytes);
  return root;
}

const scripts = async (root) => (await readTree(root)).scripts;
function titles(root) {
  const { tasks, doubts } = readBeads(path.join(root, '.beads/issues.jsonl'));
  if (doubts.length > 0) throw new Error(doubts[0]);
  return tasks.map(({ title }) => title);
}
const forbidden = (root) => parsePolicies(policyText(root)).flatMap(({ forbid }) => forbid.map(({ to }) => to));

// Each has its umlauts on line 2.
describe.each([
  ['.lodeignore', '# Made\ngröße.ts\n', scripts, ['kept.ts']],
  [
    '.context/auto-scope.json',
    '{"overrides":\n{".": {"project": "größe"}}}\n',
    (root) => readSettings(root, {}).override?.project,
    'größe',
  ],
  [
    '.context/policies.json',
    '// Layers\n{"boundaries": {"forbid": [{"from": "a", "to": "größe"}]}}\n',
    forbidden,
    ['größe'],
  ],
  ['.beads/issues.jsonl', '{"id": "a", "title": "A"}\n{"id": "b", "title": "Größe"}\n', titles, ['A', 'Größe']],
  [
    'cycles.json',
    '{"version": 1, "level": "file", "runtime": false,\n"cycles": [{"typeOnly": false, "members": ["a", "größe"]}]}\n',
    async (root) =>
      (await readBaseline(path.join(root, 'cycles.json'), { level: 'file', runtime: false }))?.[0].members,
    ['a', 'größe'],
  ],
])('%s', (file, text, read, expected) => {
  const outcome = async (bytes) => read(folderWith(file, bytes));

  test('reads the same with any byte order mark and line end', async () => {
    const ends = ['\n', '\r\n', '\r'].map((end) => text.replaceAll('\n', end));
    for (const bytes of [...ends, `\uFEFF${text}`, utf16(text), utf16(text).swap16()])
      expect(await outcome(bytes)).toEqual(expected);
  });

  test('is refused with its name and line in another encoding', async () => {
    await expect(outcome(latin1(text))).rejects.toThrow(`${file}: line 2 is not valid UTF-8. Save it as UTF-8.`);
    await expect(outcome(utf16(text).subarray(2))).rejects.toThrow(`${file}: line 1 has a NUL byte`);
  });
});

test('a bad byte in a comment does no harm, and neither does a real U+FFFD', async () => {
  expect(await scripts(folderWith('.lodeignore', latin1('# Größe\rgr*.ts\r')))).toEqual(['kept.ts']);
  const policies = '/* Größe\n*/ {"boundaries": {"forbid": [{"from": "a", "to": "b"}]}} // é';
  expect(forbidden(folderWith('.context/policies.json', latin1(policies)))).toEqual(['b']);
  expect(await scripts(folderWith('.lodeignore', '\uFFFD\ngr*.ts'))).toEqual(['kept.ts']);
});

test("an agent's file that would not be written back as it is, is refused", () => {
  const plan = (bytes) => () => planSetup(folderWith('AGENTS.md', bytes), ['agents'], {});
  expect(plan(latin1('# Rules\nGröße'))).toThrow('AGENTS.md: line 2 is not valid UTF-8');
  expect(plan(utf16('# Rules'))).toThrow('AGENTS.md: it is UTF-16');
});

test.each(['remember -', 'observations import -', 'observations import notes.jsonl'])(
  'lode %s stores nothing that is in Latin-1',
  async (command) => {
    const input = latin1('{"text": "Größe"}');
    const { json } = useLocalCli(folderWith('notes.jsonl', input));
    expect((await json(`${command} --project p`, 2, { input })).error).toContain(': line 1 is not valid UTF-8');
  },
);
