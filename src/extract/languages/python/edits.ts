import { groupBy } from '../../../core/collections.ts';
import { folderOf, liesIn } from '../../../core/paths.ts';
import type { ScipDocument } from '../../formats/scip.ts';
import { DEFINITION } from '../../scip/documents.ts';
import { isLocal } from '../../scip/symbol.ts';
import type { Edits, Files } from '../indexer.ts';

/*
 * A body can matter to other files, as the type of a result or of an attribute is inferred from it. The index spells each
 * such type, so it shows whether one has changed.
 */

/** Whether a file offers other files what it did, given that only its bodies were edited. */
export function offersAsBefore(file: string, now: readonly ScipDocument[], text: string, edits: Edits): boolean {
  const [old, types] = [typesIn(edits.documents.get(file) ?? []), typesIn(now)];
  if (JSON.stringify([...old]) !== JSON.stringify([...types])) return false;
  // A result is spelled without its module.
  const results = editedFunctions(now, edits.before.text(file), text).flatMap(({ symbol, head }) =>
    head.includes('->')
      ? []
      : (types
          .get(symbol)
          ?.split('->')
          .at(-1)
          ?.match(/[\p{L}\p{N}_]+/gu) ?? []),
  );
  const names = new Set(results.filter((name) => name !== 'None' && name !== 'Unknown'));
  const symbols = [...(names.size > 0 ? edits.documents.values() : []), now]
    .flat()
    .flatMap(({ occurrences }) => occurrences.flatMap(({ symbol }) => (symbol.endsWith('#') ? symbol : [])));
  const classes = groupBy([...new Set(symbols)], (symbol) => /([^/#.]*)#$/.exec(symbol)?.[1]);
  return [...names].every((name) => (classes.get(name)?.length ?? 0) < 2);
}

/** The edited files, and all that may import one of them, directly or not. */
export function withImporters(edited: readonly string[], sources: readonly string[], files: Files): string[] {
  const reached = new Set(edited);
  const importers = groupBy(
    sources.flatMap((file) => namesImportedIn(files.text(file)).map((name) => ({ name, file }))),
    ({ name }) => name,
  );
  for (const file of reached) {
    const [, name = '', isPackage] = /([^/]*?)(\/__init__)?\.pyi?$/.exec(`/${file}`) ?? [];
    for (const each of importers.get(name) ?? []) reached.add(each.file);
    // A relative import need not name its package.
    for (const each of isPackage ? (importers.get('.') ?? []) : [])
      if (liesIn(each.file, folderOf(file))) reached.add(each.file);
  }
  return [...reached];
}

/** Every word of its imports, and a dot if one is relative. `a.b` may be reached from `import a`, which imports it in turn. */
function namesImportedIn(text: string): string[] {
  const statements = text.match(/\b(?:from[ \t]+[^\s]+[ \t]*)?\bimport\b[ \t]*(?:\([^)]*\)|(?:.*\\\r?\n)*.*)/g) ?? [];
  return [
    ...new Set(
      statements.flatMap((each) => [
        ...(/^from\s+\./.test(each) ? ['.'] : []),
        ...(each.match(/[\p{L}\p{N}_]+/gu) ?? []),
      ]),
    ),
  ];
}

/** By symbol, for what lies in no function. */
function typesIn(documents: readonly ScipDocument[]): Map<string, string> {
  return new Map(
    documents
      .flatMap(({ symbols }) => symbols)
      .filter(({ symbol }) => isOffered(symbol))
      .map(({ symbol, documentation: [first = ''] }) => [symbol, first.split('\n```', 1)[0] as string]),
  );
}

function isOffered(symbol: string): boolean {
  return !isLocal(symbol) && !/\(\)\../.test(symbol);
}

/** Those that a difference may lie in, each with its text up to the line that ends its head. */
function editedFunctions(
  documents: readonly ScipDocument[],
  before: string,
  after: string,
): { symbol: string; head: string }[] {
  const [old, lines] = [before, after].map((text) => text.split(/\r\n?|\n/)) as [string[], string[]];
  const first = lines.findIndex((line, at) => line !== old[at]);
  const last = lines.findLastIndex((line, at) => line !== old[at + old.length - lines.length]);
  const functions = documents
    .flatMap(({ occurrences }) => occurrences)
    .filter(({ symbol, roles }) => roles & DEFINITION && symbol.endsWith('().') && isOffered(symbol))
    .sort((a, b) => a.range[0] - b.range[0]);
  const start = first < 0 ? lines.length : first;
  return functions
    .filter(
      ({ range: [line] }, at) => line <= Math.max(start, last) && (functions[at + 1]?.range[0] ?? Infinity) >= start,
    )
    .map(({ symbol, range: [line] }) => ({
      symbol,
      head: /^[\s\S]*?:[ \t]*(#.*)?$/m.exec(lines.slice(line, line + 100).join('\n'))?.[0] ?? '',
    }));
}
