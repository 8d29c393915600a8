import { isDistinctive } from '../../../core/graph/mentions.ts';
import type { GraphNode } from '../../../core/graph/model.ts';
import { componentNameOf } from '../../../workspace/files/kinds.ts';
import type { Memo } from '../../memo.ts';
import { isMember } from '../../symbols.ts';
import type { Place, Subject } from '../subject.ts';
import { escaped, isAmong, placeOf, textsOf } from './texts.ts';

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;

/** The names under which Vue's `defineExpose` or Svelte's `export` makes a declaration a member of its component. */
export async function exposedNames(memo: Memo, node: GraphNode): Promise<string[]> {
  const { file, name, fqn, kind, detail, range } = node;
  if (!file || !/\.(vue|svelte)$/.test(file) || kind === 'File' || detail === 'component' || !range) return [];
  const isAtTop = fqn === `${file}:${name}`;
  if (!isAtTop && !isMember(node)) return [];
  const lines = await textsOf(memo).of(file);
  const [{ text }, own] = [lines, escaped(name)];
  if (file.endsWith('.svelte')) return isAtTop ? exportedAs(text, name, 'function|const|class') : [];
  const macro = /\bdefineExpose\s*(?:<[^;]{0,1000}?>)?(?=\()/.exec(text);
  if (!macro) return [];
  const start = macro.index + macro[0].length;
  const [end, at] = [closingOf(text, start), lines.offset(range[0], range[1])];
  if (!isAtTop) return start < at && at < end ? [name] : [];
  const argument = text.slice(start, end);
  // An object that is made elsewhere may be any in the file.
  const code = (/^\(\s*\{/.test(argument) && !argument.includes('...') ? argument : text).replace(COMMENT, '');
  const keys = code.matchAll(new RegExp(String.raw`(?<=[{,]\s*)(?:([\w$]+)\s*:\s*)?${own}(?=\s*[,}])`, 'g'));
  return [...new Set([...keys].map(([, key]) => key ?? name))];
}

/** The names that a Svelte component exports a declaration by, if it is listed or starts with one of some `keywords`. */
export function exportedAs(text: string, name: string, keywords: string): string[] {
  const own = String.raw`${escaped(name)}(?![\w$])`;
  const declared = String.raw`(?:async\s+)?(?:${keywords})[\s*]+(?:[^;\n({]*,\s*)?${own}`;
  const listed = String.raw`\{(?:[^}]*,)?\s*${own}(?:\s+as\s+([\w$]+))?`;
  return [...text.matchAll(new RegExp(String.raw`\bexport\s*(?:${declared}|${listed})`, 'g'))].map(
    ([, alias]) => alias ?? name,
  );
}

/** A parent often gives its reference to a component a type of its own, or none, so that a member of it leads elsewhere. */
export async function exposedPlaces(memo: Memo, { node, uses, exposedAs }: Subject): Promise<Place[]> {
  const [{ reader }, texts] = [memo, textsOf(memo)];
  const places = exposedAs.map(async (name) => {
    const [files, named, unresolved] = await Promise.all([
      texts.containing(`.${name}`),
      memo.named([name]),
      reader.unresolvedNamed([name]),
    ]);
    const spots = await texts.matches(
      files.filter((file) => file !== node.file),
      new RegExp(String.raw`(?<=[\w$)\]?!\s]\.)${escaped(name)}(?![\w$])`, 'g'),
    );
    if (spots.length === 0) return [];
    // The member of a type says nothing of what is behind it.
    const namesakes = named.get(name) ?? [];
    const holders = await reader.nodes([...new Set(namesakes.flatMap(({ parent }) => parent ?? []))]);
    const types = new Set(holders.filter(({ kind, file }) => kind === 'Interface' && file).map(({ id }) => id));
    const others = namesakes.filter(({ parent }) => !parent || !types.has(parent)).map(({ id }) => id);
    // Those that are unresolved under its own name are listed as such.
    const isTied = isAmong([
      ...uses,
      ...(await reader.links(others, ['uses'], 'in')),
      ...(name === node.name ? unresolved : []),
    ]);
    const isUnresolved = isAmong(unresolved);
    const parents = new Set(isDistinctive(name) ? files : await usersOfFile(memo, node.file as string));
    return spots
      .filter((spot) => !isTied(spot) && (parents.has(spot.file) || isUnresolved(spot)))
      .map((spot) => placeOf(node, spot, 'held'));
  });
  return (await Promise.all(places)).flat();
}

/** The component that a file declares. */
export async function componentOf(memo: Memo, file: string): Promise<GraphNode | undefined> {
  const name = componentNameOf(file);
  return (await memo.named([name])).get(name)?.find((each) => each.file === file && each.detail === 'component');
}

async function usersOfFile(memo: Memo, file: string): Promise<(string | null)[]> {
  const component = await componentOf(memo, file);
  return component ? (await memo.reader.links([component.id], ['uses'], 'in')).map(({ node }) => node.file) : [];
}

function closingOf(text: string, opening: number): number {
  let depth = 0;
  for (const { 0: sign, index } of text.slice(opening).matchAll(/\/\/.*|[()]/g)) {
    if (sign === '(') depth++;
    else if (sign === ')' && --depth === 0) return opening + index;
  }
  return text.length;
}
