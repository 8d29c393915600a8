import { expect, test } from 'vitest';
import { declarationId, fileIdentity } from '../../src/core/graph/ids.ts';
import { context } from '../../src/query/context/context.ts';
import { dependencyTree } from '../../src/query/dependencies.ts';
import { findSymbols } from '../../src/query/lookup.ts';
import { viewOf } from '../support/view.ts';

const PAGE = { depth: 1, limit: 10, offset: 0 };
/** Many times what each of these takes, and a fraction of what it would if it grew with the square of its input. */
const TIME = { timeout: 15_000 };

/** A file with the interface `Table`, which has a property on each line from the second on. */
function table(path, properties) {
  const file = fileIdentity(path);
  const declared = (parent, kind, name, line) => ({
    id: declarationId(parent.id, kind, name),
    kind,
    name,
    fqn: `${parent.fqn}:${name}`,
    parent: parent.id,
    range: [line, 1, line, 2],
  });
  const type = declared(file, 'Interface', 'Table', 1);
  const members = Array.from({ length: properties }, (_, at) => declared(type, 'Property', `p${at}`, at + 2));
  return { path, nodes: [file, type, ...members], edges: [], targets: [], unresolved: [], gaps: [] };
}
const viewOfFiles = (files) => viewOf({ files, gaps: [], packages: {} });

test('the users of a type with more members than a call takes arguments', async () => {
  const view = viewOfFiles([table('a.ts', 150_000)]);
  expect(await dependencyTree(view, 'in', { symbol: 'Table', ...PAGE })).toMatchObject({ total: 0 });
});

test('the definition of a type with many properties', TIME, async () => {
  const { declared } = await context(viewOfFiles([table('a.ts', 20_000)]), { symbol: 'Table', ...PAGE });
  expect(declared.members).toHaveLength(20_000);
});

test('a line of a name that many files have', TIME, async () => {
  const files = Array.from({ length: 10_000 }, (_, at) => table(`p${at}/index.ts`, 2));
  expect(await findSymbols(viewOfFiles(files), { symbol: 'index.ts:2' })).toHaveLength(10_000);
});
