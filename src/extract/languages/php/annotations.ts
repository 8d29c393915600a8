import { type CallSyntax, type Expression, type Operand, UNKNOWN } from '../../sketch/expression.ts';
import type { Node } from '../tree.ts';
import { tagsIn } from './docblock.ts';
import { namespaceAt } from './namespaces.ts';
import { docOf } from './nodes.ts';

const TOKEN = /"(?:[^"]|"")*"|[\w\\:.]+(?<!:)|\S/g;
const MAX_DEPTH = 10;

/** Doctrine's annotations in a declaration's docblock, such as `@Route("/a", methods={"GET"})`, as calls. */
export function annotationsOf(node: Node): CallSyntax[] {
  return tagsIn(docOf(node)).flatMap(({ name, at, text }): CallSyntax | [] => {
    if (!/^[A-Z\\]/.test(name)) return [];
    const path = namespaceAt(node).classNamed(name).replaceAll('\\', '.');
    const tokens = text.startsWith('(') ? (text.slice(1).match(TOKEN) ?? []).reverse() : [];
    return { is: 'call', callee: { is: 'import', path, at }, operands: listIn(tokens, 0), at };
  });
}

/** Takes tokens from the end of the list, up to a closing bracket. */
function listIn(tokens: string[], depth: number): Operand[] {
  const operands: Operand[] = [];
  for (let token = tokens.pop(); token !== undefined && token !== ')' && token !== '}'; token = tokens.pop()) {
    if (token === ',') continue;
    const name = /^[=:]$/.test(tokens.at(-1) ?? '') && tokens.pop() ? token.replace(/^"|"$/g, '') : undefined;
    operands.push({ name, value: valueIn(name === undefined ? token : (tokens.pop() ?? ''), tokens, depth) });
  }
  return operands;
}

function valueIn(token: string, tokens: string[], depth: number): Expression {
  if (token.startsWith('"')) return { is: 'text', text: token.slice(1, -1).replaceAll('""', '"') };
  const items = /^[{(]$/.test(token) && depth < MAX_DEPTH ? listIn(tokens, depth + 1) : undefined;
  return items ? { is: 'list', items: items.map(({ value }) => ({ value })) } : UNKNOWN;
}
