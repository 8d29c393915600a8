import { groupBy } from '../../../core/collections.ts';
import { folderOf, liesIn } from '../../../core/paths.ts';
import type { Occurrence, ScipDocument } from '../../formats/scip.ts';
import { DEFINITION } from '../../scip/documents.ts';
import { isLocal } from '../../scip/symbol.ts';
import type { Edits, Files } from '../indexer.ts';

const WORD = /[\p{L}\p{N}_]+/gu;

/*
 * A body can matter to other files, as the type of a result or of an attribute is inferred from it. The index spells each
 * such type, so it shows whether one has changed.
 */

/** Whether a file offers other files what it did, given that only its bodies were edited. */
export function offersAsBefore(file: string, now: readonly ScipDocument[], text: string, edits: Edits): boolean {
  const [old, types] = [typesIn(edits.documents.get(file) ?? []), typesIn(now)];
  if (JSON.stringify([...old]) !== JSON.stringify([...types])) return false;
  const edited = editedFunctions(now, edits.before.text(file), text);
  // The type of a class that is made in a body does not show its parents or members.
  if (edited.some(({ code }) => /^\s+class\s/m.test(code))) return false;
  // A result is spelled without its module.
  const results = edited.flatMap(({ symbol, code }) => {
    const [head = ''] = /^[\s\S]*?:[ \t]*(#.*)?$/m.exec(code) ?? [];
    const type = head.includes('->') ? '' : (types.get(symbol) ?? '');
    return type.slice(type.indexOf('->') + 1).match(WORD) ?? [];
  });
  const names = new Set(results.filter((name) => name !== 'None' && name !== 'Unknown'));
  const symbols = [...(names.size > 0 ? edits.documents.values() : []), now]
    .flat()
    .flatMap(({ occurrences }) => occurrences.flatMap(({ symbol }) => (symbol.endsWith('#') ? symbol : [])));
  const classes = groupBy([...new Set(symbols)], (symbol) => /([^/#.]*)#$/.exec(symbol)?.[1]);
  return [...names].every((name) => (classes.get(name)?.length ?? 0) < 2);
}

/** The edited files, and all that may import one of them, directly or not. */
export function withImporters({ edited, documents }: Edits, sources: readonly string[], files: Files): string[] {
  const modulesIn = (file: string): Occurrence[] =>
    (documents.get(file) ?? []).flatMap(({ occurrences }) =>
      occurrences.filter(({ symbol }) => symbol.endsWith('__init__:')),
    );
  // After `import a`, code can name `a.b` with no import of its own. Only the index tells that.
  const namesIn = (file: string): string[] => [
    ...namesImportedIn(files.text(file)),
    ...modulesIn(file).map(({ symbol }) => /([^/ .`]*)`?\/__init__:$/.exec(symbol)?.[1] ?? ''),
  ];
  const importers = groupBy(
    sources.flatMap((file) => [...new Set(namesIn(file))].map((name) => ({ name, file }))),
    ({ name }) => name,
  );
  const reached = new Set(edited);
  for (const file of reached) {
    const [, name = '', isPackage] = /([^/]*?)(\/__init__)?\.pyi?$/.exec(`/${file}`) ?? [];
    for (const each of importers.get(name) ?? []) reached.add(each.file);
    // A relative import need not name its package.
    for (const each of isPackage ? (importers.get('.') ?? []) : [])
      if (liesIn(each.file, folderOf(file))) reached.add(each.file);
  }
  return [...reached];
}

/** Every word of its imports, and a dot if one is relative. */
function namesImportedIn(text: string): string[] {
  const statements =
    text.replace(/\\\r?\n/g, ' ').match(/(?:\bfrom[ \t.][^\n#;]*?)?\bimport\b[ \t]*(?:\((?:[^)#]|#.*)*|.*)/g) ?? [];
  return statements.flatMap((each) => [...(/^from\s*\./.test(each) ? ['.'] : []), ...(each.match(WORD) ?? [])]);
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

/** Those that a difference may lie in, each with the code from there to the next. */
function editedFunctions(
  documents: readonly ScipDocument[],
  before: string,
  after: string,
): { symbol: string; code: string }[] {
  const [old, lines] = [before, after].map((text) => text.split(/\r\n?|\n/)) as [string[], string[]];
  const first = lines.findIndex((line, at) => line !== old[at]);
  const last = lines.findLastIndex((line, at) => line !== old[at + old.length - lines.length]);
  const functions = documents
    .flatMap(({ occurrences }) => occurrences)
    .filter(({ symbol, roles }) => roles & DEFINITION && symbol.endsWith('().') && isOffered(symbol))
    .sort((a, b) => a.range[0] - b.range[0]);
  const start = first < 0 ? lines.length : first;
  return functions.flatMap(({ symbol, range: [line] }, at) => {
    const end = functions[at + 1]?.range[0] ?? lines.length;
    return line <= Math.max(start, last) && end >= start ? { symbol, code: lines.slice(line, end).join('\n') } : [];
  });
}
