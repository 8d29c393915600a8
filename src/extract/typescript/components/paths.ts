import type { Draft } from './draft.ts';

/** A name in an expression, with what follows it: `cart.items().length` has four steps. */
export interface Path {
  name: string;
  steps: { start: number; end: number; kind: 'name' | 'call' | 'index' | 'write' }[];
  /** It starts after a dot, on a value that is no path. */
  isMember: boolean;
}

const NAME = /^[\p{L}_$]/u;
const TOKEN =
  /'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|\/\*[\s\S]*?\*\/|\/\/.*|\d[\w.]*|[\p{L}_$][\p{L}\p{N}_$]*|\.\.\.|[?!]*\.|[=!<>]=+|=>|\|\||\S/gu;
const TEMPLATE_LITERAL = /`(?:[^`\\]|\\.)*`/g;
const KEYWORDS = new Set(
  'as async await const else false function if in instanceof let new null of return true typeof undefined void'.split(
    ' ',
  ),
);

/** The paths in a stretch of a template's expression language. It needs no parser, so it never fails. */
export function pathsIn(text: string, start: number, end: number): Path[] {
  const code = text
    .slice(start, end)
    .replace(TEMPLATE_LITERAL, (literal) =>
      literal.replace(/\$\{([^}]*)\}|./gs, (_, inner?: string) => (inner === undefined ? ';' : `;;${inner};`)),
    );
  const tokens = [...code.matchAll(TOKEN)];
  const paths: Path[] = [];
  /** The paths that go on after each open bracket. */
  const outer: (Path | undefined)[] = [];
  let path: Path | undefined;
  for (const [at, { 0: token, index }] of tokens.entries()) {
    const place = { start: start + index, end: start + index + token.length };
    const [before = '', after = ''] = [tokens[at - 1]?.[0], tokens[at + 1]?.[0]];
    const isMember = /^[?!]*\.$/.test(before);
    if (NAME.test(token)) {
      const isKey = after === ':' && (before === '{' || before === ',');
      if (isMember && path) path.steps.push({ ...place, kind: 'name' });
      else if (!isMember && (isKey || KEYWORDS.has(token))) path = undefined;
      else {
        path = { name: token, steps: [{ ...place, kind: 'name' }], isMember };
        paths.push(path);
      }
    } else if (token === '(' || token === '[') {
      outer.push(path);
      path = undefined;
    } else if (token === ')' || token === ']') {
      path = outer.pop();
      path?.steps.push({ ...place, kind: token === ')' ? 'call' : 'index' });
    } else if (!/^[?!]*\.$/.test(token)) {
      if (token === '=') path?.steps.push({ ...place, kind: 'write' });
      path = undefined;
    }
  }
  return paths;
}

/** Adds a path as a statement, less its arguments. `holder` is the scaffolding whose member it starts with. */
export function addPath(draft: Draft, steps: Path['steps'], holder?: string): void {
  draft.add(`\n;${holder ?? ''}`);
  for (const [at, { start, end, kind }] of steps.entries()) {
    if (kind === 'name') draft.add(at > 0 || holder ? '.' : '').copy(start, end);
    else if (kind === 'write') draft.copy(start, end).add('0');
    else draft.add(kind === 'call' ? '(' : '[0').copy(start, end);
  }
}

/** Scaffolding whose members the checker cannot know, so that they are kept by name as possible uses. */
export const UNKNOWN = '__unknown';

/** Adds every word of a stretch in a language that nothing here reads. */
export function addNamesIn(draft: Draft, text: string, start: number, end: number): void {
  for (const { 0: word, index } of text.slice(start, end).matchAll(/[\p{L}_$][\p{L}\p{N}_$]*/gu))
    addPath(draft, [{ start: start + index, end: start + index + word.length, kind: 'name' }], UNKNOWN);
}
