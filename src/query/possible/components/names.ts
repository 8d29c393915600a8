import { type GraphNode, isImport } from '../../../core/graph/model.ts';
import type { GraphReader } from '../../../core/graph/reader.ts';
import type { Memo } from '../../memo.ts';
import { idsOf, type Place, placesAt, type Subject, sitesOf } from '../subject.ts';
import { componentOf } from './exposed.ts';
import { capitalized, escaped, hyphenated, placeOf, plain, type Spot, type Texts, textsOf } from './texts.ts';

const SIDE = /(\.(client|server))?\.vue$/;
const RESOLVED = /(?<=\bresolve(?:Dynamic)?Component\(\s*['"`])[\w-]+/g;
const REGISTERED = /\.component\(\s*['"`]([\w-]+)['"`]\s*,[^;,]*$/;
const NUXT_FILE =
  /(?:^|\/)(?:layouts\/(?<layout>.+)\.vue|(?<!server\/)middleware\/(?<middleware>[^/.]+)(?:\/index)?\.[jt]s)$/;
const BEFORE_LAYOUT = String.raw`\blayout\s*[:=][^,;\n]*|\bsetPageLayout\([^)]*|<(?:NuxtLayout|nuxt-layout)\b[^>]*`;
const BEFORE_MIDDLEWARE = String.raw`\b(?:appM|m)iddleware\s*:\s*(?:\[[^\]]*)?`;

/** The places that reach a Vue component by another name than that of its declaration. */
export async function renamedPlaces(memo: Memo, { node, uses }: Subject): Promise<Place[]> {
  if (node.detail !== 'component' || !node.file?.endsWith('.vue')) return [];
  const [{ reader }, texts] = [memo, textsOf(memo)];
  const registered = uses.flatMap((use) =>
    sitesOf(use, 'read').map(async ([line, column]) => {
      const lines = await texts.of(use.node.file as string);
      const at = lines.offset(line, column);
      return REGISTERED.exec(lines.text.slice(Math.max(0, at - 200), at))?.[1] ?? [];
    }),
  );
  const aliases = (await Promise.all(registered)).flat().map(capitalized);
  const [tags, strings, ofTwins] = await Promise.all([
    reader.unresolvedNamed(aliases.filter((alias) => alias !== node.name)),
    memo.get(resolvedNames, texts),
    twinsOf(memo, node).then((twins) => reader.links(idsOf(twins), ['uses'], 'in')),
  ]);
  // Nuxt puts `Lazy` and the names of folders before a component's own.
  const own = [node.name.replace(/(?<=.)(Client|Server|Global)$/, ''), node.name, ...aliases].map(hyphenated);
  const isMeant = (name: string): boolean =>
    own.some((each) => plain(name) === plain(each) || hyphenated(name).endsWith(`-${each}`));
  return [
    ...tags.flatMap((use) => placesAt(node, use.node, use.sites, 'template')),
    ...strings
      .filter(({ lines, start, end }) => isMeant(lines.text.slice(start, end)))
      .map((spot) => placeOf(node, spot, 'string')),
    ...ofTwins.flatMap((use) =>
      placesAt(
        node,
        use.node,
        (use.sites ?? []).filter(([, , role]) => !isImport(role)),
        'twin',
      ),
    ),
  ];
}

/** The strings that `resolveComponent` is given. */
async function resolvedNames(_: GraphReader, texts: Texts): Promise<Spot[]> {
  return texts.matches(await texts.containing('resolveComponent(', 'resolveDynamicComponent('), RESOLVED);
}

/** Nuxt renders `Hi.server.vue` and `Hi.client.vue` for one tag, which the graph ties to only one of them. */
export async function twinsOf(memo: Memo, { file }: GraphNode): Promise<GraphNode[]> {
  if (!file?.endsWith('.vue') || !file.includes('components/')) return [];
  const files = ['.vue', '.client.vue', '.server.vue'].map((ending) => file.replace(SIDE, ending));
  const twins = await Promise.all(files.filter((each) => each !== file).map((each) => componentOf(memo, each)));
  return twins.flatMap((twin) => twin ?? []);
}

/** A Nuxt page names its layout and its middleware in strings. */
export async function nuxtPlaces(memo: Memo, { node }: Subject): Promise<Place[]> {
  const { layout, middleware } = NUXT_FILE.exec(node.file as string)?.groups ?? {};
  const written = layout ?? middleware;
  if (!written || !(node.kind === 'File' || node.detail === 'component' || node.name === 'default')) return [];
  const words = hyphenated(written.replace(/\/index$/, '')).split(/[-/_]/);
  // `desktop/DesktopBase.vue` is `desktop-base`.
  const name = words.filter((word, at) => word !== words[at - 1]).join('-');
  const before = layout ? BEFORE_LAYOUT : BEFORE_MIDDLEWARE;
  const pattern = new RegExp(`(?<=['"\`])(?=${escaped(name)}['"\`])(?<=(?:${before}).)${escaped(name)}`, 'g');
  const texts = textsOf(memo);
  return (await texts.matches(await texts.containing(name), pattern)).map((spot) => placeOf(node, spot, 'string'));
}
