import path from 'node:path';
import { Minimatch } from 'minimatch';
import { folderOf } from '../../../core/paths.ts';
import type { Sources } from '../sources.ts';
import type { ConfigFiles } from './files.ts';
import type { ComponentFolder } from './tool.ts';

const COMPONENT = /(\.(client|server|global|island))*\.(vue|[jt]sx)$/;

/** The scripts of the components that templates use without an import, by the names of their tags. The first of a name wins. */
export function componentsIn(written: readonly ComponentFolder[], files: ConfigFiles): Map<string, string> {
  const { sources } = files;
  const found = new Map<string, string>();
  const taken = new Set<string>();
  const folders = written.flatMap((each) => foldersLike(each.folder, sources).map((folder) => ({ ...each, folder })));
  // A folder inside another has its own rules.
  const isInner = (one: ComponentFolder): number =>
    Number(folders.some(({ folder }) => one.folder.startsWith(`${folder}/`)));
  const ordered = folders.toSorted((a, b) => isInner(b) - isInner(a));
  for (const { folder, prefix = '', hasPathInName, hasLazyTwins } of ordered) {
    for (const script of files.scriptsIn(folder)) {
      const file = sources.onDisk(script).slice(folder.length + 1);
      if (!COMPONENT.test(file) || /\.(test|spec|stories)\./.test(file) || taken.size === taken.add(script).size)
        continue;
      const stem = file.replace(COMPONENT, '').replace(/\/index$/i, hasPathInName ? '/' : '');
      const above = hasPathInName ? stem.replace(/[^/]*$/, '').replace(/\(.*?\)/g, '') : '';
      const name = tagOf(wordsOf(`${prefix}/${above}`), wordsOf(stem.endsWith('/') ? '' : path.posix.basename(stem)));
      for (const each of hasLazyTwins ? [name, `Lazy${name}`] : [name]) if (!found.has(each)) found.set(each, script);
    }
  }
  return found;
}

function foldersLike(glob: string, sources: Sources): string[] {
  if (!sources.relative(glob).includes('*')) return [glob];
  const matcher = new Minimatch(sources.relative(glob));
  const all = new Set(sources.scripts.map((script) => folderOf(sources.relative(script))));
  for (const folder of all) all.add(folderOf(folder));
  return [...all].filter((folder) => matcher.match(folder)).map((folder) => sources.absolute(folder));
}

/** `base/Button.vue` and `base/BaseButton.vue` are both `BaseButton`. */
function tagOf(above: readonly string[], own: readonly string[]): string {
  const repeated = above.findIndex((_, start) =>
    above.slice(start).every((word, at) => word.toLowerCase() === own[at]?.toLowerCase()),
  );
  const words = [...(repeated < 0 ? above : above.slice(0, repeated)), ...own];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}

function wordsOf(text: string): string[] {
  return text.split(/[-_./]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u).filter(Boolean);
}
