import type { Gap } from '../../core/graph/gaps.ts';
import type { FileGraph, Summary } from '../../core/graph/model.ts';
import type { ScipIndex } from '../formats/scip.ts';
import { languageOf } from '../languages/all.ts';
import { documentsOf } from '../scip/documents.ts';
import { Outline } from '../scip/outline.ts';
import { parseSymbol } from '../scip/symbol.ts';
import { mapSources } from './map.ts';
import type { SourceFile } from './source.ts';

/**
 * Maps an index that a user has made as a folder's would be, if it is all of one language that has a syntax table, and all
 * its sources are at hand. Otherwise it gives nothing, and the index has to speak for itself.
 */
export function withSyntax(index: ScipIndex): AsyncGenerator<FileGraph, Summary> | undefined {
  if (index.calls || !index.documents.some(({ path, text }) => text !== undefined && languageOf(path)))
    return undefined;
  const gaps: Gap[] = [];
  const documents = documentsOf(index, gaps);
  const language = languageOf(documents[0]?.document.path ?? '');
  if (
    !language ||
    documents.some(({ document }) => document.dialect.ignoresSources) ||
    documents.some(({ document }) => document.text === undefined || languageOf(document.path) !== language)
  )
    return undefined;
  const files = documents.map(({ document, parts }): SourceFile => {
    const { bySymbol, declarations } = new Outline(document, parts, parseSymbol);
    return {
      path: document.path,
      text: parts.find(({ text }) => text !== undefined)?.text as string,
      module: { folder: '', name: declarations[0]?.symbol?.package ?? '' },
      documents: parts,
      identities: new Map([...bySymbol].map(([symbol, { node }]) => [symbol, node])),
    };
  });
  return (async function* () {
    yield* mapSources(language, files);
    return { gaps, packages: {} };
  })();
}
