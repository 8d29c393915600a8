import { remembered } from '../../../core/collections.ts';
import type { GraphNode } from '../../../core/graph/model.ts';
import type { Link } from '../../../core/graph/reader.ts';
import type { Memo } from '../../memo.ts';
import { isMember } from '../../symbols.ts';
import { idsOf, type Place, type Subject, sitesOf } from '../subject.ts';
import { componentOf, exportedAs } from './exposed.ts';
import { twinsOf } from './names.ts';
import { type Attribute, type Tag, tagsIn } from './tags.ts';
import { COMPONENT_FILE, capitalized, escaped, hyphenated, isAmong, placeOf, plain, textsOf } from './texts.ts';

const ROOT_TAG = /<template[^>]*>(?:\s|<!--[\s\S]*?-->)*</;

/**
 * The attributes and listeners that may set a prop or hear an event, and were tied to no declaration: those of its name
 * and the spreads on its component's tags, and those of its name on a tag that may be its component's.
 */
export async function attributePlaces(memo: Memo, subject: Subject): Promise<Place[]> {
  const { node, uses } = subject;
  const { names, files } = await asProp(memo, subject);
  const components = (await Promise.all(files.map((file) => componentOf(memo, file)))).flatMap((each) => each ?? []);
  if (names.length === 0 || components.length === 0) return [];
  const [{ reader }, texts] = [memo, textsOf(memo)];
  const twins = (await Promise.all(components.map((each) => twinsOf(memo, each)))).flat();
  const stems = names.map((name) => name.replace(/^update:|^on(?=\p{Lu})/u, ''));
  const [rendered, spelling, named] = await Promise.all([
    renderingsOf(memo, [...components, ...twins]),
    texts.containing(
      ...stems.flatMap((stem) => (stem === 'modelValue' ? [stem, 'model-value', 'v-model'] : [stem, hyphenated(stem)])),
    ),
    memo.named(names),
  ]);
  const parents = [...new Set([...rendered.map(({ node }) => node.file as string), ...spelling])];
  const tags = await Promise.all(parents.filter((file) => COMPONENT_FILE.test(file)).map((file) => tagsOf(memo, file)));

  const [isEvent, wanted] = [node.detail === 'event', new Set(names.map(plain))];
  const isNamed = ({ prop, event }: Attribute): boolean =>
    (prop !== undefined && !isEvent && wanted.has(plain(prop))) ||
    (event !== undefined && (wanted.has(plain(event)) || wanted.has(plain(`on${event}`))));
  const isSpread = ({ prop, event }: Attribute): boolean => (isEvent ? event : prop) === '*';
  const isRendered = isAmong(rendered);
  const isOwn = (tag: Tag): boolean => isRendered(tag) || (tag.name === 'svelte:self' && files.includes(tag.file));
  const candidates = tags.flat().filter(({ attributes }) => attributes.some((each) => isNamed(each) || isSpread(each)));
  // A component that is taken as a value, or that no known tag renders, may go by any name.
  const isLoose =
    rendered.some((use) => sitesOf(use, 'read').length > 0) || !rendered.some((use) => sitesOf(use, 'call').length > 0);
  const others = candidates.filter(
    (tag) => !isOwn(tag) && (isLoose || components.some(({ name }) => plain(name) === plain(tag.name))),
  );
  const [unresolved, tied] = await Promise.all([
    reader.unresolvedNamed([...new Set(others.flatMap(({ name }) => [name, capitalized(name)]))]),
    reader.links(
      idsOf([...named.values()].flat().filter(({ file }) => !twins.some((twin) => twin.file === file))),
      ['uses'],
      'in',
    ),
  ]);
  const writes = tied.map((use) => ({ ...use, sites: sitesOf(use, 'write') }));
  const [isUnresolved, isTied] = [isAmong(unresolved), isAmong([...uses, ...writes])];
  return [
    ...candidates
      .filter(isOwn)
      .flatMap(({ attributes }) => attributes.filter((each) => isNamed(each) || isSpread(each))),
    ...others
      .filter((tag) => isUnresolved(tag) || isDynamic(tag))
      .flatMap(({ attributes }) => attributes.filter(isNamed)),
  ]
    .filter((attribute) => !isTied(attribute))
    .map((attribute) => placeOf(node, attribute, 'template'));
}

/** The uses of some components, and of the Vue components whose root they are, from which attributes fall through. */
async function renderingsOf(memo: Memo, components: readonly GraphNode[], seen = new Set<string>()): Promise<Link[]> {
  const uses = components.length > 0 ? await memo.reader.links(idsOf(components), ['uses'], 'in') : [];
  const wrappers = uses.map(async ({ node: { file }, sites = [] }) => {
    if (!file?.endsWith('.vue') || seen.has(file)) return [];
    const lines = await textsOf(memo).of(file);
    const root = ROOT_TAG.exec(lines.text);
    const isRoot = root && sites.some(([line, column]) => lines.offset(line, column) === root.index + root[0].length);
    return isRoot && seen.add(file) ? ((await componentOf(memo, file)) ?? []) : [];
  });
  const outer = (await Promise.all(wrappers)).flat();
  return outer.length > 0 ? [...uses, ...(await renderingsOf(memo, outer, seen))] : uses;
}

/** The keys of the Options API's `watch`, which name a prop, a field or a computed value of their component. */
export async function watcherPlaces(memo: Memo, { node }: Subject): Promise<Place[]> {
  if (!isMember(node) || !node.file?.endsWith('.vue') || /\.watch\./.test(node.fqn)) return [];
  const named = (await memo.named([node.name])).get(node.name) ?? [];
  return named
    .filter(({ file, fqn }) => file === node.file && fqn.endsWith(`.watch.${node.name}`))
    .map(({ file, range: [line, column] = [1, 1] }) => ({
      target: node,
      file: file as string,
      line,
      column,
      reason: 'string',
    }));
}

/** The names that a subject has as a prop or an event, and the files of the components whose it is. */
async function asProp(memo: Memo, subject: Subject): Promise<{ names: string[]; files: string[] }> {
  const { node, parent, uses, exposedAs } = subject;
  const [file, texts] = [node.file as string, textsOf(memo)];
  if (parent?.kind === 'File' && node.kind !== 'Interface' && file.endsWith('.svelte')) {
    const { text } = await texts.of(file);
    return { names: [...exportedAs(text, node.name, 'let|var'), ...takenAs(text, node.name)], files: [file] };
  }
  if (!isMember(node) || !parent || exposedAs.length > 0) return { names: [], files: [] };
  const names = [node.name];
  if (parent.kind !== 'Interface')
    return { names, files: COMPONENT_FILE.test(file) && holdsProps(parent, (await texts.of(file)).text) ? [file] : [] };
  // A type of props may be in any file, and serve several components.
  const takes = new RegExp(
    String.raw`(?:define(?:Props|Emits)<[^()]*?|extends[^{]*?)\b${escaped(parent.name)}\b|:\s*${escaped(parent.name)}\b[^=;]*=\s*\$props\(|^(?:export )?(?:interface|type) (?=Props\b)${escaped(parent.name)}\b(?=[^]*Astro\.props)`,
    'gm',
  );
  const users = new Set([file, ...uses.map((use) => use.node.file as string)]);
  const found = await texts.matches(
    [...users].filter((each) => COMPONENT_FILE.test(each)),
    takes,
  );
  return { names, files: [...new Set(found.map((spot) => spot.file))] };
}

/** Whether the members of a declaration in a component's file are its props or events. */
function holdsProps({ name, detail }: GraphNode, text: string): boolean {
  const macro = new RegExp(String.raw`\b${escaped(name)}\s*=\s*(withDefaults\(\s*)?define(Props|Emits)\b`);
  return detail === 'component' || /^(props|emits)$/.test(name) || macro.test(text);
}

/** The prop that a variable takes in Svelte's `let { size } = $props()`. With a type, that type's member is the prop. */
function takenAs(text: string, name: string): string[] {
  const pattern = /\b(?:let|const)\s*(\{(?:(?!\b(?:let|const)\b)[^;])*\})\s*=\s*\$props\(/.exec(text)?.[1] ?? '';
  const taken = new RegExp(String.raw`[{,]\s*(?:['"]?([\w$-]+)['"]?\s*:\s*)?${escaped(name)}\s*[=,}]`).exec(pattern);
  return taken ? [taken[1] ?? name] : [];
}

/** `<component :is>` and its like, or a tag that names a variable. */
function isDynamic({ name, lines }: Tag): boolean {
  return (
    /^(svelte:)?component$/i.test(name) ||
    (/^\p{Lu}/u.test(name) && new RegExp(String.raw`\b(const|let)\s+${escaped(name)}\b`).test(lines.text))
  );
}

function tagsOf(memo: Memo, file: string): Promise<Tag[]> {
  return remembered(memo.get(newTags), file, async () => tagsIn(file, await textsOf(memo).of(file)));
}

function newTags(): Map<string, Promise<Tag[]>> {
  return new Map();
}
