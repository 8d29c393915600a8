import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { presentHashes, readInputs } from '../../../src/extract/indexers/inputs.ts';
import { syncMirror } from '../../../src/extract/indexers/mirror.ts';
import { readTree } from '../../../src/workspace/files/tree.ts';
import { repository, scratchFolder } from '../../support/repository.ts';

test('a file that is too large for the mirror does not make its language look changed', async () => {
  const { root } = repository({ 'a.py': 'x = 1', 'data.py': '' });
  fs.truncateSync(path.join(root, 'data.py'), 65 * 2 ** 20);
  const { sourceSets, listed } = await readTree(root);
  const mirror = path.join(scratchFolder(), 'mirror');
  syncMirror(root, listed, mirror);
  expect(presentHashes(root, sourceSets[0], new Map())).toEqual(readInputs(mirror, sourceSets[0], new Map()).hashes);
});
