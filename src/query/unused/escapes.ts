import { groupBy } from '../../core/collections.ts';
import { type GraphNode, isImport } from '../../core/graph/model.ts';
import type { Link } from '../../core/graph/reader.ts';
import { idsOf } from '../possible/subject.ts';
import { isCallable, isType } from '../symbols.ts';
import { conventionsOf } from './conventions.ts';
import type { Source } from './sources.ts';
import type { Survey } from './survey.ts';

/*
 * Where a type is only a shape, a library can call any method of an object that it is given, and nothing in the project
 * names that method. So a class's objects are followed through the names that hold them.
 */

const CONTEXT = 300;
const NAMES = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
/** What precedes the value that a statement binds to a name. */
const BOUND = /(?<name>[\p{L}\p{N}_$]+)[!?]?(?:\s*:\s*(?<type>[\w$.]+)[^=\n]*?)?\s*(?:\?\?|\|\|)?=\s*$/u;
/** What precedes the type of a variable, a parameter or a property. */
const ANNOTATED = /(?<name>[\p{L}\p{N}_$]+)[!?]?\s*:\s*(?:[\w$.]+\s*\|\s*|Optional\[)*"?[\w$.]*$/u;
/** What follows a name of which a member is taken, or that is declared, set or compared. */
const STAYS_BY_NEXT = /^(?:!?\s*\??\.|[!?]?\s*:|\s*(?:[!?|]*=|&&|is\b|instanceof\b))/;
const STAYS_BY_LAST =
  /(?:\.bind\(|\bdef \w+\(\s*|\bif\s*\(?|!|\b(?:not|typeof)\s+|\}\s*=\s*|\b(?:import|export)\s*\{[\w$\s,]*|\bimport [\w, ]*)$/;

/** Those of some classes of which an object may reach code that takes it for another type. `uses` are their own. */
export async function escapingAmong(
  survey: Survey,
  types: readonly GraphNode[],
  uses: readonly Link[],
): Promise<GraphNode[]> {
  const { graph, view, sources } = survey;
  const usesOf = groupBy(uses, ({ target }) => target);
  const variables = uses.flatMap(({ node }) => (node.kind === 'Const' || node.kind === 'Property' ? node : []));
  const readersOf = groupBy(await view.reader.links(idsOf(variables), ['uses'], 'in'), ({ target }) => target);
  const named = groupBy(
    graph.declarations.filter((node) => isType(node) || isCallable(node)),
    ({ name }) => name,
  );
  const parametersOf = (node: GraphNode): string =>
    (isType(node) ? graph.childrenOf(node).find(({ detail }) => detail === 'constructor') : node)?.signature ?? '';

  function escapes(type: GraphNode): boolean {
    const own = usesOf.get(type.id) ?? [];
    const holders = new Set<string>();
    /** Whether the object that stands between two offsets is followed no further. */
    const isLost = ({ code }: Source, start: number, end: number): boolean => {
      const before = code.slice(Math.max(0, start - CONTEXT), start).replace(/(\bnew\s+)?([\w$]+\??\.)*#?$/, '');
      if (STAYS_BY_NEXT.test(code.slice(end, end + CONTEXT)) || STAYS_BY_LAST.test(before)) return false;
      const [bracket, callee = ''] = innermostBracket(before);
      if (bracket === '(')
        return !named.get(callee)?.some((each) => parametersOf(each).match(NAMES)?.includes(type.name));
      const { name, type: declared } = BOUND.exec(before)?.groups ?? {};
      // A name before a dot may be that of a library's property.
      const isOwn =
        name !== undefined &&
        !new RegExp(String.raw`(?<!\bthis|\bself)\.${name.replaceAll('$', '\\$')}\W*$`).test(before);
      if (!isOwn || (declared && !named.has(declared))) return true;
      holders.add(name);
      return false;
    };

    for (const { node, sites = [] } of own)
      for (const [line, column, role] of sites) {
        const source = sources.get(node.file);
        if (!source || isImport(role)) continue;
        const start = source.lines.offset(line, column);
        const name =
          role === 'type'
            ? ANNOTATED.exec(source.code.slice(Math.max(0, start - CONTEXT), start))?.groups?.name
            : undefined;
        if (name) holders.add(name);
        if (
          role === 'call' &&
          !source.code.startsWith('super', start) &&
          isLost(source, start, endOfCall(source.code, start))
        )
          return true;
      }

    const home = sources.get(type.file);
    const [start = 0] = home?.extentOf(type) ?? [];
    for (const { 0: word, index } of home?.codeOf(type).matchAll(/\b(?:this|self)\b/g) ?? [])
      if (home && isLost(home, start + index, start + index + word.length)) return true;

    const users = own.flatMap((use) => [use, ...(readersOf.get(use.source) ?? [])]);
    const texts = [...new Set(users.map(({ node }) => node.file))].flatMap((file) => sources.get(file) ?? []);
    for (const name of holders)
      for (const source of texts)
        for (const at of source.offsetsOf(name)) if (isLost(source, at, at + name.length)) return true;
    return false;
  }

  return types.filter((type) => type.kind === 'Class' && conventionsOf(type.file).isStructural && escapes(type));
}

/** The bracket that is open at the end of some code, with the name before it. */
function innermostBracket(code: string): [bracket?: string, name?: string] {
  for (let at = code.length - 1, depth = 0; at >= 0; at--) {
    const each = code[at] as string;
    if (')]}'.includes(each)) depth++;
    else if ('([{'.includes(each) && depth-- === 0) return [each, /[\w$]*$/.exec(code.slice(0, at))?.[0]];
  }
  return [];
}

function endOfCall(code: string, start: number): number {
  let depth = 0;
  for (let at = start; at < code.length; at++) {
    if (code[at] === '(') depth++;
    else if (code[at] === ')' && --depth <= 0) return at + 1;
    else if (depth === 0 && /[;\n]/.test(code[at] as string)) return at;
  }
  return code.length;
}
