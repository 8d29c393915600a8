import { encodeScip, scipDocument, scipIndex } from './scip.ts';

/** Makes sources and their index from texts in which `«name|symbol»` is a reference, and `«name=symbol»` a definition. */
export function indexed(head: string, marked: Record<string, string[]>) {
  const sources = {};
  const documents = Object.entries(marked).map(([file, lines]) => {
    const occurrences = [];
    const plain = lines.map((text, line) => {
      let removed = 0;
      return text.replace(/«(.*?)([|=])(.*?)»/g, (whole, name, mark, symbol, at) => {
        const column = at - removed;
        removed += whole.length - name.length;
        const full = symbol.startsWith('local') ? symbol : head + symbol;
        occurrences.push({
          symbol: full,
          roles: Number(mark === '='),
          range: [line, column, line, column + name.length],
        });
        return name;
      });
    });
    sources[file] = plain.join('\n');
    return scipDocument(file, { occurrences });
  });
  return { sources, documents, index: encodeScip(scipIndex(documents)) };
}
