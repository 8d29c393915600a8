import { fileIdentity } from '../core/graph/ids.ts';
import type { GraphNode } from '../core/graph/model.ts';
import type { GraphReader } from '../core/graph/reader.ts';
import { folderOf } from '../core/paths.ts';
import { rulesOf } from '../extract/languages/all.ts';
import { isScript } from '../workspace/files/kinds.ts';

const TEST_NAME = /[._-](test|spec)\.\w+$|(^|\/)test_[^/]*$/i;
const TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?|e2e)\//i;
const DATA_FOLDER = /(^|\/)(__mocks__|fixtures|testdata)\//i;

/** Whether a symbol is in a file of tests, or is a test among the code that it tests. */
export function isOfTests({ file, detail }: Pick<GraphNode, 'file' | 'detail'>): boolean {
  return detail === 'test' || detail === 'suite' || isTestPath(file ?? '');
}

/** Whether it is a test or a suite that has a title in place of a name, so that no code can refer to it. */
export function isTitled({ file, detail }: GraphNode): boolean {
  return detail === 'suite' || (detail === 'test' && isScript(file ?? ''));
}

/** Whether a file is a test, or is there for tests. */
export function isTestPath(file: string): boolean {
  return isNamedAsTest(file) || TEST_FOLDER.test(file) || DATA_FOLDER.test(file);
}

/** The outermost folder of tests that holds a file, or for a test beside its code, its own folder. */
export function testFolderOf(file: string): string {
  const found = TEST_FOLDER.exec(file);
  return found ? file.slice(0, found.index + found[0].length - 1) : folderOf(file) || '.';
}

/** The files of those symbols that a test runner would be given. In a folder of tests, one that others import is a helper. */
export async function runnableTests(reader: GraphReader, symbols: readonly GraphNode[]): Promise<string[]> {
  const files = new Set(symbols.flatMap(({ file }) => file ?? []));
  const marked = symbols.filter((symbol) => symbol.detail === 'test' && !isTitled(symbol));
  const sure = new Set([...marked.flatMap(({ file }) => file ?? []), ...[...files].filter(isNamedAsTest)]);
  const elsewhere = new Set(symbols.flatMap(({ file }) => (file && !sure.has(file) && !isTestPath(file) ? file : [])));
  const others = [...files].filter((file) => !sure.has(file) && TEST_FOLDER.test(file) && !DATA_FOLDER.test(file));
  const isPickedUp = (file: string): boolean => rulesOf(file).runnableTest?.test(file) ?? true;
  const idOf = (file: string) => fileIdentity(file).id;
  const [uses, declarations] = await Promise.all([
    reader.links(others.filter(isPickedUp).map(idOf), ['uses'], 'in'),
    reader.declarationsIn([...others.filter((file) => !isPickedUp(file)), ...elsewhere].map(idOf)),
  ]);
  const imported = new Set(uses.map(({ target }) => target));
  // A runner can be told to pick up files of any name.
  const withCases = new Set(declarations.filter(isTestCase).map(({ file }) => file));
  return [
    ...sure,
    ...others.filter((file) => (isPickedUp(file) ? !imported.has(idOf(file)) : withCases.has(file))),
    ...[...elsewhere].filter((file) => withCases.has(file)),
  ];
}

/** One that a function declares runs only where that is called. */
function isTestCase(node: GraphNode): boolean {
  if (isTitled(node)) return node.parent === fileIdentity(node.file as string).id;
  return /^test/i.test(node.name) && rulesOf(node.file).indirection.entryPoint?.(node, [], true) === 'test';
}

function isNamedAsTest(file: string): boolean {
  return TEST_NAME.test(file) || rulesOf(file).testName?.test(file) === true;
}
