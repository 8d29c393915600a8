import { expect, test } from 'vitest';
import { missingGaps } from '../../../src/workspace/files/coverage.ts';
import { repository } from '../../support/repository.ts';

test('a closed folder is a gap unless git ignores it, in a submodule and outside a repository too', async () => {
  const library = repository({ 'shut/a.ts': '', '.gitignore': 'made/' });
  library.commit();
  const repo = repository({});
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'lib');
  repo.write({ 'lib/made/a.ts': '' });
  const gaps = async (root, ...closed) => (await missingGaps(root, [], new Map(), closed)).map(({ file }) => file);
  expect(await gaps(repo.root, 'lib/shut', 'lib/made')).toEqual(['lib/shut']);
  expect(await gaps(repository({ 'shut/a.ts': '' }, { git: false }).root, 'shut')).toEqual(['shut']);
});
