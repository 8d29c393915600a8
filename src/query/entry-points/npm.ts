import { parse } from 'jsonc-parser';
import { once, remembered } from '../../core/collections.ts';
import { joined } from '../../core/paths.ts';
import { asObject, BUILD_FOLDER, leaves, mainFilesOf, mapped, subpathsOf } from '../../extract/typescript/manifest.ts';
import { stemOf } from '../../extract/typescript/sources.ts';
import { type Ecosystem, type Package, type Texts, within } from './ecosystem.ts';

const ASSIGNED = String.raw`\b(?:module\.exports|exports(?=\.))(?:\.[\w$]+)?\s*=\s*(?:\{[^{};]*)?`;
const IN_EXPORT_LIST = /\bexport\s+(type\s+)?\{[^{}]*$/;
const IS_ASSIGNED = new RegExp(String.raw`${ASSIGNED}(require\([^()]*\)\.|[\w$]+\.)?$`);
const IS_REQUIRED = new RegExp(String.raw`${ASSIGNED}require\(\s*['"]$`);
const IS_SCRIPT = /(\.([cm]?[jt]sx?|vue|svelte|astro)|(^|\/)[^./]*)$/;

export const npm: Ecosystem = {
  async packageOf(file, texts) {
    const found = await texts.nearest(file, ['package.json'], (text, folder) => {
      const manifest = asObject(parse(text));
      const { name } = manifest;
      if (typeof name !== 'string') return undefined;
      const offers = manifest.private !== true || manifest.bin !== undefined;
      return { open: once(async () => (offers ? packageAt(folder, name, manifest, texts) : undefined)) };
    });
    return found?.open();
  },
  passing: {
    barrel: /(^|\/)index\.[^/]+$/,
    ofName(before, after) {
      if (/\bexport\s+default\s+$/.test(before)) return 'default';
      if (IN_EXPORT_LIST.test(before)) return /^([\w$]+\s+as\s+)?default\s*[,}]/.test(after) ? 'default' : 'named';
      return /\bexport\s*=\s*$/.test(before) || IS_ASSIGNED.test(before) ? 'named' : undefined;
    },
    ofModule(before, after) {
      if (/\bexport\s*(type\s*)?\*\s*from\s*['"]$/.test(before)) return 'names';
      if (/\bexport\s*(type\s*)?\*\s*as\s+[\w$]+\s+from\s*['"]$/.test(before)) return 'whole';
      if (IS_REQUIRED.test(before)) return /^[^()]*\)\s*[.(]/.test(after) ? undefined : 'whole';
      const name = /\bimport\s*\*\s*as\s+(\w+)\s+from\s*['"]$/.exec(before)?.[1];
      const isExported =
        name && new RegExp(String.raw`\bexport\s+(default\s+|\{([^{}]*,)?\s*)${name}\b(?!\.)`).test(after);
      return isExported ? 'whole' : undefined;
    },
  },
};

async function packageAt(
  folder: string,
  name: string,
  manifest: Record<string, unknown>,
  texts: Texts,
): Promise<Package> {
  const options = asObject(asObject(parse((await texts.of(joined(folder, 'tsconfig.json'))) ?? '{}')).compilerOptions);
  const [outDirs, rootDirs] = [
    [options.outDir, options.declarationDir],
    [options.rootDir, 'src'],
  ].map((dirs) => leaves(dirs).map((dir) => joined(dir))) as [string[], string[]];

  /** The paths without endings that a published file may be built from. */
  function sourcesOf(target: string): string[] {
    const stem = stemOf(joined(target));
    const parts = stem.split('/');
    const depth = parts.findIndex((part, at) => at === parts.length - 1 || !BUILD_FOLDER.test(part));
    const rests = [
      ...outDirs.flatMap((dir) => (stem.startsWith(`${dir}/`) ? within(dir, stem) : [])),
      ...parts.slice(0, depth).map((_, at) => parts.slice(at + 1).join('/')),
    ];
    const built = rests.flatMap((rest) => [...rootDirs, 'source', 'lib', ''].map((dir) => joined(dir, rest)));
    // A bundle has its format in its name, as in `index.esm.js`.
    const stems = [stem, ...built, ...built.map((each) => each.replace(/\.(esm?|cjs|umd|min|modern|module)$/, ''))];
    return IS_SCRIPT.test(target) ? stems.flatMap((each) => [each, `${each}/index`]) : [];
  }

  // `publishConfig` replaces fields when the package is packed.
  const published = { ...manifest, ...asObject(manifest.publishConfig) };
  const subpaths = published.exports === undefined ? { '.': mainFilesOf(published) } : subpathsOf(published);
  const { bin } = published;
  const commands = typeof bin === 'string' ? { [name.replace(/^@.*\//, '')]: bin } : asObject(bin);
  const patterns = Object.entries(subpaths).flatMap(([subpath, targets]) =>
    [...new Set(leaves(targets))].map((target) => ({ subpath, target, sources: sourcesOf(target) })),
  );

  async function subpathsTo(file: string): Promise<string[]> {
    const stem = stemOf(within(folder, file));
    const found = patterns.flatMap(({ subpath, target, sources }) => {
      const star = sources.map((source) => starIn(source, stem)).find((each) => each !== undefined);
      const ending = target.endsWith('*') ? file.slice(stemOf(file).length).replace(/tsx?$/, 'js') : '';
      return star === undefined ? [] : subpath.replace('*', () => star + ending);
    });
    // A bundler's output may have any name, and is most often made from this.
    if (found.length === 0 && stem === 'src/index') {
      const main = patterns.filter(({ subpath, target }) => subpath === '.' && target !== 'index');
      const stems = new Set(main.length > 0 ? (await texts.reader.files()).map(stemOf) : []);
      const hasSource = main.some(({ sources }) => sources.some((each) => stems.has(joined(folder, each))));
      if (main.length > 0 && !hasSource) found.push('.');
    }
    // `null` closes a part of what a pattern opens.
    const closed = Object.keys(subpaths).filter((key) => subpaths[key] === null);
    return found.filter((subpath) => !closed.some((key) => mapped({ [key]: key }, subpath).length > 0));
  }

  const known = new Map<string, Promise<string[]>>();
  return {
    folder,
    async importsOf(file) {
      const found = manifest.private === true ? [] : await remembered(known, file, () => subpathsTo(file));
      return found.map((subpath) => name + subpath.slice(1));
    },
    commandsOf: ({ kind, fqn }) =>
      Object.keys(commands).filter(
        (command) =>
          kind === 'File' &&
          leaves(commands[command])
            .flatMap(sourcesOf)
            .includes(stemOf(within(folder, fqn))),
      ),
  };
}

/** What the `*` of a pattern stands for in a path that fits it. */
function starIn(pattern: string, stem: string): string | undefined {
  if (!pattern.includes('*')) return pattern === stem ? '' : undefined;
  const [before = '', after = ''] = pattern.split('*');
  // With no folder before it, it would take in every file of the package.
  const fits = before !== '' && stem.startsWith(before) && stem.endsWith(after);
  return fits ? stem.slice(before.length, stem.length - after.length) : undefined;
}
