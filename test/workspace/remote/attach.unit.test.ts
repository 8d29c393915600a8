import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { chooseSource } from '../../../src/clients/cli/sources.ts';
import { LodeError } from '../../../src/core/errors.ts';
import { claimAttachment, claimScope, findScope, placeAttachment } from '../../../src/workspace/scope/scope.ts';
import { repository, scratchFolder } from '../../support/repository.ts';

beforeEach(() => void vi.stubEnv('LODE_HOME', scratchFolder()));
afterEach(() => void vi.unstubAllEnvs());

test('an added folder draws no command that does not name it', async () => {
  const { root } = repository({ 'docs/a.md': '' });
  const docs = path.join(root, 'docs');
  const { project } = findScope({ path: root });
  for (const [dataset, location] of Object.entries({ 'manual-docs': docs, 'manual-all': root })) {
    const source = { kind: 'path', location, identity: location } as const;
    await claimAttachment(placeAttachment({ path: root, dataset }, source, dataset), location, async () => {});
  }
  for (const folder of [root, docs])
    expect(findScope({ path: folder })).toMatchObject({ project, dataset: 'local', root });
  expect(findScope({ path: root, dataset: 'manual-docs' })).toMatchObject({ project, root: docs });
  await claimScope({ path: root, dataset: 'main' }, async () => {});
  expect(findScope({ path: scratchFolder(), project }).dataset).toBe('main');
});

test('the second of two sources with one name gets its own dataset, and keeps it', async () => {
  const owners = new Map();
  const roots = { 'a-b/c': scratchFolder(), 'a/b-c': scratchFolder() };
  async function add(name) {
    const attachment = placeAttachment(
      { project: 'p' },
      { kind: 'clone', location: name, identity: name },
      'github-a-b-c',
    );
    const { scope } = await claimAttachment(attachment, roots[name], async ({ dataset, sourceKey }) => {
      if ((owners.get(dataset) ?? sourceKey) !== sourceKey) throw new LodeError('DATASET_TAKEN', '');
      owners.set(dataset, sourceKey);
    });
    return [scope.dataset, scope.warnings.length];
  }
  expect(await add('a-b/c')).toEqual(['github-a-b-c', 0]);
  const [own, warnings] = await add('a/b-c');
  expect([own, warnings]).toEqual([expect.stringMatching(/^github-a-b-c-[\da-f]{8}$/), 1]);
  owners.delete('github-a-b-c');
  expect(await add('a/b-c')).toEqual([own, 0]);
});

test.each([
  ['README.md', {}, 'add --dataset manual-<name>'],
  ['.', { crawl: 'http://docs.test' }, 'either a source or --crawl'],
  ['.', { maxPages: 3 }, '--max-pages goes with --crawl'],
  ['https://github.com/a/b', { watch: true }, '--watch does not go with'],
  ['https://docs.test/a/b', {}, 'read a site with --crawl'],
  [undefined, { crawl: 'docs.test' }, 'starts with https://'],
  [undefined, { crawl: 'https://me:secret@docs.test' }, 'does not sign in'],
  [undefined, { crawl: 'https://docs.test', allowBuild: true }, '--allow-build does not go with'],
])('index %s with %j is refused before anything is fetched', (source, options, message) => {
  expect(() => chooseSource(source, options)).toThrow(message);
});

test('nothing but the command line loads what clones or crawls', () => {
  const users = execFileSync('git', [
    'grep',
    '-lE',
    '--untracked',
    'remote/(clone|transfer|crawl/(crawl|requests))',
    'src',
  ]);
  expect(String(users)).toBe('src/clients/cli/sources.ts\n');
});
