import { groupBy } from '../../../core/collections.ts';
import type { Role } from '../../../core/graph/model.ts';
import type { WrittenName } from '../outlined/outlining.ts';
import { words } from '../syntax.ts';
import type { Node, Tree } from '../tree.ts';
import { headerOf } from './header.ts';
import { impliedNames } from './implied.ts';
import { afterTypes, isAnnotation, isName, type Token, tokensIn } from './tokens.ts';
import { Variables } from './variables.ts';

const KEYWORDS = words(
  'as break class continue do else false for fun if in interface is null object package return super this throw true try typealias val var when while',
);
/** These are names too, but not before another word. */
const MODIFIERS = words(
  'abstract actual annotation companion const crossinline data enum expect external final inline inner internal lateinit noinline open operator override private protected public reified sealed suspend tailrec value vararg',
);

/** The names come from the tokens, so that none depends on the parse. That only tells variables, types and operators. */
export function namesIn(tree: Tree): WrittenName[] {
  const { imports, start, end } = headerOf(tree.text);
  const tokens = [...tokensIn(tree.text)].filter((token) => token.start < start || token.start >= end);
  const variables = new Variables(tree);
  const written: WrittenName[] = [];
  let typesEnd = 0;
  for (const [at, token] of tokens.entries()) {
    if (!isName(token) || isSyntax(tokens, at) || variables.declares(token.start)) continue;
    const leaf = tree.root.leafAt(token.start);
    const after = afterTypes(tokens, at + 1);
    const isCalled = isCalledAt(tokens, after) || isInfix(leaf);
    if (isCalled) typesEnd = Math.max(typesEnd, after);
    const role = roleOf(tokens, at, leaf, isCalled, at < typesEnd);
    const isMember = /^(\.|\?\.|::)$/.test(tokens[at - 1]?.text ?? '');
    const isLabel = /^[(,]$/.test(tokens[at - 1]?.text ?? '') && tokens[at + 1]?.text === '=';
    // A variable hides no function from a call.
    const isVariable = !isMember && !isLabel && role !== 'call' && role !== 'type' && variables.has(token.text, leaf);
    if (!isVariable) written.push({ name: token.text, start: token.start, role });
  }

  const aliased = groupBy(imports, ({ alias }) => alias);
  const used = [...written, ...impliedNames(tree)].flatMap((each) => [
    each,
    ...(aliased.get(each.name) ?? []).map(({ path }) => ({ ...each, name: path.at(-1)?.text ?? '' })),
  ]);
  // The rest of a path is its package.
  const imported = imports.flatMap(({ path, isWildcard }) =>
    path.filter(({ text }, at) => /^\p{Lu}/u.test(text) || (!isWildcard && at === path.length - 1)),
  );
  return [...imported.map(({ text, start }): WrittenName => ({ name: text, start, role: 'import' })), ...used];
}

/** Whether a word is a keyword, a modifier or a label. */
function isSyntax(tokens: readonly Token[], at: number): boolean {
  const [{ kind, text, end }, next] = [tokens[at] as Token, tokens[at + 1]];
  if (kind !== 'word') return false;
  if (KEYWORDS.has(text) || (next?.text === '@' && next.start === end)) return true;
  if (tokens[at - 1]?.text === '@' && !isAnnotation(tokens, at - 1))
    return /^(return|break|continue)$/.test(tokens[at - 2]?.text ?? '');
  const goesOn = next?.kind === 'word' && !next.startsLine;
  return MODIFIERS.has(text) && goesOn && /^(class|interface|object|fun|va[lr]|constructor)$/.test(next.text);
}

/** Whether arguments or a lambda start at a place. */
function isCalledAt(tokens: readonly Token[], at: number): boolean {
  const [first, second] = [tokens[at], tokens[at + 1]];
  const isLabelled = second?.text === '@' && second.start === first?.end && tokens[at + 2]?.text === '{';
  const isAnnotated = first?.text === '@' && tokens[at + 2]?.text === '{';
  return (first?.text === '(' && !first.startsLine) || first?.text === '{' || isLabelled || isAnnotated;
}

function isInfix(leaf: Node): boolean {
  return leaf.parent?.type === 'infix_expression' && leaf.parent.children[1] === leaf;
}

function roleOf(tokens: readonly Token[], at: number, leaf: Node, isCalled: boolean, isInTypes: boolean): Role {
  const { parent, tree } = leaf;
  const [before, next] = [tokens[at - 1]?.text, tokens[at + 1]?.text ?? ''];
  if (before === '@' && isAnnotation(tokens, at - 1)) return 'call';
  const isType = parent?.type === 'user_type' && tree.errorAt === undefined;
  if (isType && next !== '::' && next !== '(' && parent.parent?.type !== 'constructor_invocation') return 'type';
  if (isCalled) return 'call';
  if (isInTypes) return 'type';
  // The grammar may tie the `++` of `++a.b` to `a`.
  let first = at;
  while (first > at - 20 && /^\??\.$/.test(tokens[first - 1]?.text ?? '')) first -= 2;
  const isStepped = [tokens[first - 1]?.text, next].some((mark) => mark === '++' || mark === '--');
  return isStepped || /^[-+*/%]?=$/.test(next) ? 'write' : 'read';
}
