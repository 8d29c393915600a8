import type { Lines } from '../../core/graph/lines.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { ALL, type Binding, type Path } from '../../extract/languages/packaging.ts';
import type { Names } from './names.ts';
import type { Outward } from './references.ts';

const WORD = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
/** A name with the members that are taken from it. */
const CHAIN = new RegExp(String.raw`(?<![\p{L}\p{N}_$]|(?<!\.\.)\.)${WORD}(?:\s*[?!]?\.\s*${WORD})*`, 'gu');
const AROUND = 80;
/** As in `patch.object(views, "save")`. */
const ONE_MEMBER = /^,\s*["']\w+["']\s*[,)]/;

/** The places in a file that take something which is imported as a value, so that any of its members may be used unseen. */
export async function passedIn(
  names: Names,
  user: GraphNode,
  lines: Lines,
  bindings: readonly Binding[],
): Promise<Outward[]> {
  const { moduleValues } = names.packaging;
  if (!moduleValues) return [];
  const { text } = lines;
  const placeOf = (name: string, at: number, paths: Outward['paths']): Outward[] =>
    paths.length > 0 ? [{ user, site: [...lines.at(at), 'read'], name, paths }] : [];
  const contentsAt = async (modules: readonly GraphNode[], name: string, at: number): Promise<Outward[]> =>
    placeOf(name, at, (await names.contentsOf(modules)).outside).map((each) => ({ ...each, isInModule: true }));
  const read = async (path: Path, name: string, at: number, after = ''): Promise<Outward[]> => {
    const end = path.findIndex((part) => moduleValues.table?.test(part));
    const { nodes, outside } = await names.of(end < 0 ? path : path.slice(0, end));
    return [...placeOf(name, at, outside), ...(ONE_MEMBER.test(after) ? [] : await contentsAt(nodes, name, at))];
  };
  const statements = bindings.filter(({ module }) => module);
  const found = statements.flatMap(({ path, module, isPassed }) =>
    isPassed && module ? read(path, '', module.at) : [],
  );
  const named = statements.filter(({ name }) => name !== '' && name !== ALL);
  const firsts = new Set(named.map(({ name }) => name.split('.')[0]));
  const tokens = [...text.matchAll(rulesOf(user.file).indirection.tokens)];
  for (const { index } of moduleValues.own ? text.matchAll(moduleValues.own) : [])
    if (!tokens.some((token) => token.index <= index && index < endOf(token)))
      found.push(contentsAt([user], '', index));
  let next = 0;
  for (const { 0: chain, index } of firsts.size > 0 ? text.matchAll(CHAIN) : []) {
    const parts = chain.split(/\s*[?!]?\.\s*/);
    if (!firsts.has(parts[0]) || statements.some(({ span }) => span[0] <= index && index < span[1])) continue;
    while (next < tokens.length && endOf(tokens[next] as RegExpExecArray) <= index) next++;
    const token = (tokens[next]?.index ?? text.length) <= index ? tokens[next] : undefined;
    const before = text.slice(Math.max(0, index - AROUND), index);
    const after = text.slice(index + chain.length, index + chain.length + AROUND);
    const isValue = token
      ? token.groups?.quote !== undefined && isCodeInString(before, after)
      : isTaken(before, after) || parts.some((part) => moduleValues.table?.test(part));
    for (const { name, path } of isValue ? named : [])
      if (`${parts.join('.')}.`.startsWith(`${name}.`))
        found.push(read([...path, ...parts.slice(name.split('.').length)], name, index, after));
  }
  return (await Promise.all(found)).flat();
}

/** Every mention is, but for a call, an assignment, a key, a parameter with its type, and a question for its type. */
function isTaken(before: string, after: string): boolean {
  const isKey = /[{(,]\s*$/.test(before) && /^\??:/.test(after);
  return !isKey && !/^[ \t]*(\(|=(?!=))/.test(after) && !/\btypeof\s+$/.test(before);
}

/** A string may have code in it, as a template does. */
function isCodeInString(before: string, after: string): boolean {
  return /^\[/.test(after) || (/[({,]\s*$/.test(before) && /^\s*[,)}]/.test(after));
}

function endOf({ 0: text, index }: RegExpExecArray): number {
  return index + text.length;
}
