import { dedent } from './repository.ts';
import { scipDocument, symbolInformation } from './scip.ts';

const UNITS = {
  utf8: (text) => Buffer.byteLength(text),
  utf16: (text) => text.length,
  utf32: (text) => [...text].length,
};

/**
 * A SCIP document from marked-up source. `«name→Symbol»` refers to a symbol, `«name=Symbol»` defines it, and `⟦ ⟧`
 * enclose the first definition inside them. `symbols` gives signatures, or a signature with relationships.
 */
export function marked(
  path,
  source,
  { prefix = 'scip-php composer a/shop 1.0 ', encoding = 'utf8', symbols = {} } = {},
) {
  const whole = (symbol) => (symbol.includes(' ') ? symbol : prefix + symbol);
  let text = '';
  const here = () => [text.split('\n').length - 1, UNITS[encoding](text.slice(text.lastIndexOf('\n') + 1))];
  const occurrences = [];
  const open = [];
  for (const [piece, name, mark, symbol] of dedent(source).matchAll(/«(.*?)([→=])(.*?)»|[⟦⟧]|[^«⟦⟧]+/gs)) {
    const start = here();
    if (piece === '⟦') open.push({ start, first: occurrences.length });
    else if (piece === '⟧') {
      const { start: from, first } = open.pop();
      occurrences.slice(first).find(({ roles }) => roles === 1).enclosing = [...from, ...start];
    } else text += name ?? piece;
    if (mark) occurrences.push({ symbol: whole(symbol), roles: mark === '=' ? 1 : 0, range: [...start, ...here()] });
  }
  const flags = {
    extends: [true, false, false],
    implements: [false, true, false],
    both: [true, true, false],
    type: [false, false, true],
  };
  const described = Object.entries(symbols).map(([symbol, said]) => {
    const [signature, ...related] = [said].flat() as string[];
    const relationships = related.map((entry) => {
      const [isReference, isImplementation, isTypeDefinition] = flags[entry.split(' ', 1)[0]];
      return { symbol: whole(entry.slice(entry.indexOf(' ') + 1)), isReference, isImplementation, isTypeDefinition };
    });
    return symbolInformation(whole(symbol), { documentation: [`\`\`\`\n${signature}\n\`\`\``], relationships });
  });
  return scipDocument(path, { text, encoding, occurrences, symbols: described } as object);
}
