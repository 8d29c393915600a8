import type { GraphNode } from '../../../core/graph/model.ts';
import { COMPOSED, INCLUDED, type Outlining, ownerOf } from '../outlined/outlining.ts';
import { macroOf, partsOfDirective, type Token, tokensIn } from './tokens.ts';

/** The macros that paste their operands are called so, as in `CONCAT(handle_, name)`. */
const PASTED_OPERANDS = /\b\w*(?:CAT|GLUE|PASTE|JOIN)\w*\(\s*(?:(\w+_)\s*,|\w+\s*,\s*(_\w+)\s*\))/g;

export const cppOutlining: Outlining = {
  indexer: { name: 'scip-clang', scheme: 'cxx' },
  callsOthers: true,
  mentionsIn: (text) => [
    ...tokensIn(text).flatMap((token) => (token.kind === 'directive' ? mentionsInDirective(token) : [])),
    ...[...text.matchAll(PASTED_OPERANDS)].map(({ 1: start, 2: end, index }) =>
      composed(index, start ? `${start}*` : `*${end}`),
    ),
  ],
  spellingsOf: (node) => [isMadeOrEnded(node) ? ownerOf(node) : node.name],
  isSame,
  meant(matches) {
    const isStandIn = (node: GraphNode, at: number): boolean =>
      isForward(node) && matches.some((other, place) => isSame(node, other) && (!isForward(other) || place < at));
    return matches.filter((node, at) => !isStandIn(node, at));
  },
  scopes: async (lookups) => new (await import('./scopes.ts')).CppScopes(lookups),
};

/** Whether it only announces what is defined elsewhere. */
export function isForward({ detail }: Pick<GraphNode, 'detail'>): boolean {
  return detail === 'prototype' || detail === 'declaration';
}

/** Whether it is a constructor or a destructor, which runs where its class is named. */
export function isMadeOrEnded({ name, kind }: GraphNode): boolean {
  return kind === 'Method' && (name === 'constructor' || name.startsWith('~'));
}

function isSame(node: GraphNode, other: GraphNode): boolean {
  const [short, long] = node.fqn.length < other.fqn.length ? [node, other] : [other, node];
  // After `using namespace`, a member is defined without the namespace of its class.
  const isAlike = short.fqn === long.fqn || (short.fqn.includes('::') && long.fqn.endsWith(`::${short.fqn}`));
  const isLinked = ({ exported, file }: GraphNode): boolean => exported === true || file === null;
  const areOneSort = (node.detail === 'macro') === (other.detail === 'macro') && isType(node) === isType(other);
  return isAlike && areOneSort && (node.file === other.file || (isLinked(node) && isLinked(other)));
}

export function isType({ kind }: GraphNode): boolean {
  return kind === 'Class' || kind === 'Enum' || kind === 'Interface';
}

type Found = ReturnType<Outlining['mentionsIn']>[number];

function mentionsInDirective(directive: Token): Found[] {
  const { command, operands } = partsOfDirective(directive);
  const [first] = operands;
  if (first && /^(include|include_next|import)$/.test(command)) {
    const [written = first.text] = /^(<[^>]*>|"[^"]*")/.exec(directive.text.slice(first.start - directive.start)) ?? [];
    return [[first.start, INCLUDED, 'included', written]];
  }
  if (command !== 'define') return [];
  const { parameters, body } = macroOf(operands);
  return body.flatMap(({ kind, start }, first): Found[] => {
    if (kind !== 'word' || body[first - 1]?.text === '##' || body[first + 1]?.text !== '##') return [];
    let pattern = '';
    for (let at = first; at === first || body[at - 1]?.text === '##'; at += 2) {
      const { text = '' } = body[at] ?? {};
      pattern += parameters.has(text) ? '*' : text;
    }
    return [composed(start, pattern)];
  });
}

function composed(offset: number, pattern: string): Found {
  return [offset, COMPOSED, 'composed', pattern];
}
