import { dialectOf } from '../languages/all.ts';
import { Node } from '../languages/tree.ts';
import { isAnonymous, pathOf } from '../scip/descriptors.ts';
import { isCallable, isClassLike, kindOf } from '../scip/kinds.ts';
import { parseSymbol } from '../scip/symbol.ts';
import type { RawDeclaration } from './raw-declarations.ts';
import type { Source } from './source.ts';

/**
 * What the index defines and the language's table does not, such as the target of a loop at the top of a module, or what
 * a macro makes. Other files can refer to it, so it is declared too.
 */
export function undeclared(
  source: Source,
  known: readonly RawDeclaration[],
): { rawDeclarations: RawDeclaration[]; modules: string[] } {
  const { mentions, tree } = source;
  const pieces = known
    .flatMap((raw) => raw.pieces.map((piece) => ({ raw, ...piece })))
    .sort((a, b) => a.node.start - b.node.start);
  const taken = new Set(
    pieces
      .flatMap(({ declared }) => mentions.of(declared.name).filter((each) => each.isDefinition))
      .map(({ symbol }) => symbol),
  );
  const informations = source.informations();
  const found = { rawDeclarations: [] as RawDeclaration[], modules: [] as string[] };
  let [around, next] = [pieces.slice(0, 0), 0];
  for (const { symbol: text, isDefinition, start, end } of mentions.all) {
    const symbol = isDefinition && !taken.has(text) ? parseSymbol(text) : undefined;
    if (!symbol) continue;
    taken.add(text);
    const { path } = pathOf(symbol);
    const last = path.at(-1);
    if (!last || isAnonymous(last, dialectOf(symbol.scheme))) found.modules.push(text);
    const name = new Node(tree, 'identifier', start, end);
    const isInner = path.slice(0, -1).some(({ suffix }) => suffix !== 'type');
    if (!last || isInner || last.name !== name.text || !['type', 'term', 'method', 'macro'].includes(last.suffix))
      continue;
    // Both lists are in order, so each piece is taken up and dropped once.
    const first = next;
    while ((pieces[next]?.node.start ?? end) <= start && next < pieces.length) next++;
    around = [...around, ...pieces.slice(first, next)].filter(({ node }) => end <= node.end);
    const owner = path.length > 1 ? around.findLast(({ declared }) => isClassLike(declared.kind)) : undefined;
    const isLocal = !owner && around.some(({ declared }) => isCallable(declared.kind));
    // An indexer may define a type again where a block of its members opens.
    if (isLocal || (last.suffix === 'type' && symbol.descriptors.at(-1)?.suffix !== 'type')) continue;
    const [kind, detail] = kindOf(last, owner?.declared.kind, informations.get(text), '');
    found.rawDeclarations.push({
      parent: owner?.raw,
      pieces: [{ node: name, declared: { kind, detail, name, whole: null, doc: '', exported: false } }],
    });
  }
  return found;
}
