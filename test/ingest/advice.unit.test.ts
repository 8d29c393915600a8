import { expect, test } from 'vitest';
import { withAdvice } from '../../src/ingest/advice.ts';

const FLAGS = "--project 'my shop' --dataset added";

test.each([
  ['build_not_allowed', undefined, 'Cause. If you trust that, run: lode index --allow-build'],
  // Without the flags, the user would allow the build of their own folder.
  ['build_not_allowed', 'copy', `Cause. If you trust that, run: lode index ${FLAGS} --allow-build`],
  ['build_not_allowed', 'file', 'Cause. A single file has none, so index its folder.'],
  ['indexer_failed', undefined, 'Cause. Fix that, then run: lode index'],
  ['indexer_failed', 'folder', `Cause. Fix that, then run: lode index ${FLAGS}`],
  ['indexer_missing', 'file', `Cause. Then run: lode index ${FLAGS}`],
  ['not_checked_out', 'folder', 'Cause.'],
  ['not_checked_out', 'copy', 'lib is a submodule, so it is not indexed. Index its repository by itself.'],
  ['syntax_error', 'copy', 'Cause.'],
])('the advice for %s in an added %s', (code, kind, message) => {
  const added = kind && { project: 'my shop', name: 'added', kind };
  expect(withAdvice([{ code, file: 'lib', message: 'Cause.' }], added)).toEqual([{ code, file: 'lib', message }]);
});

test('a cause that quotes the command is left as it is', () => {
  const gap = { code: 'unresolved_import', message: 'a.ts imports `lode index`' } as const;
  expect(withAdvice([gap], { project: 'shop', name: 'added', kind: 'folder' })).toEqual([gap]);
});
