import { expect, test } from 'vitest';
import { projectId } from '../../../src/workspace/scope/ids.ts';
import { crawlDataset, githubDataset, localDataset, manualDataset } from '../../../src/workspace/scope/scope.ts';
import { badInput } from './sandbox.ts';

const folderPart = (name) => projectId(`/src/${name}`).slice(9, -9);

test.each([
  ['/home/user/my-project', 1, '6GqJjBY2-my-project-2GXNDfdh'],
  ['/home/user/project-a/my-app', 1, '2jRKBrRo-my-app-7FwWA2TL'],
  ['/home/user/project-b/my-app', 1, '7nkYjBVf-my-app-d3p3VosT'],
  ['/home/user/my-project', 2, '6GqJjBY2-my-project-28d1fNvJ'],
])('%s, attempt %i, is %s', (root, attempt, id) => {
  expect(projectId(root, 8, attempt)).toBe(id);
});

test.each([
  ['My  App_(v2)', 'my-app-v2'],
  ['.dotfiles', 'dotfiles'],
  ['', 'src'],
  ['!!!', 'root'],
  ['❤️ app', 'app'],
  ['Проект', 'проект'],
  ['हिन्दी', 'हिन्दी'],
  ['Cafe\u0301', 'caf\u00e9'],
  ['a'.repeat(60), 'a'.repeat(50)],
  [`${'a'.repeat(49)} b`, 'a'.repeat(49)],
  ['𠮷'.repeat(60), '𠮷'.repeat(50)],
  [`${'a'.repeat(49)}कि`, 'a'.repeat(49)],
])('the folder %j reads %j', (name, expected) => {
  expect(folderPart(name)).toBe(expected);
});

test('the top of the file system is called root', () => {
  expect(projectId('/')).toMatch(/^\w{8}-root-\w{8}$/);
});

test('any folder gets a well-formed id of its own, which reads the same in either Unicode form', () => {
  const alphabet = [...'aZ9 -_.İßé订𠮷한कि\u0301\ufe0f😀\n`$'];
  let seed = 20240229;
  const random = (below) => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed % below;
  };
  const names = new Set(
    Array.from({ length: 2000 }, () =>
      Array.from({ length: 1 + random(80) }, () => alphabet[random(alphabet.length)]).join(''),
    ),
  );
  const word = String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{M}]*`;
  const shape = new RegExp(`^[1-9A-HJ-NP-Za-km-z]{8}(-${word})+-[1-9A-HJ-NP-Za-km-z]{8}$`, 'u');
  const ids = new Set();
  for (const name of names) {
    const id = projectId(`/src/${name}`);
    ids.add(id);
    expect(id).toMatch(shape);
    expect([...folderPart(name)].length).toBeLessThanOrEqual(50);
    expect(folderPart(name.normalize('NFD'))).toBe(folderPart(name));
  }
  expect(ids.size).toBe(names.size);
});

test('datasets are named after their source', () => {
  expect(localDataset()).toBe('local');
  expect(githubDataset('nodejs/node')).toBe('github-nodejs-node');
  expect(githubDataset('Vercel/Next.js')).toBe('github-vercel-next-js');
  expect(crawlDataset('https://docs.nodejs.org/api')).toBe('crawl-docs-nodejs-org');
  expect(manualDataset('Design Notes')).toBe('manual-design-notes');
  expect(manualDataset('x'.repeat(300))).toHaveLength(200);
});

test('a source that gives no name is refused', () => {
  expect(badInput(() => githubDataset('node'))).toContain('owner/name');
  expect(badInput(() => crawlDataset('docs.nodejs.org'))).toContain('not a URL');
  expect(badInput(() => manualDataset('??'))).toContain('no letter or digit');
});
