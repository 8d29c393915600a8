import path from 'node:path';
import type { AutoImports } from './tool.ts';
import { entriesOf, Foreign, field, itemsOf, textAt, textsOf, type Value } from './values.ts';

/** What unplugin-auto-import gives the scripts, if it is among a bundler's plugins. */
export function unpluginImports(plugins: Value, root: string, folder: string): AutoImports[] {
  if (Array.isArray(plugins)) return plugins.flatMap((plugin) => unpluginImports(plugin, root, folder));
  if (!(plugins instanceof Foreign) || !/^(unplugin-auto-import|unimport)\b/.test(plugins.name)) return [];
  return [{ folders: [folder], scanned: scannedBy(plugins, root), listed: listedBy(field(plugins, 'imports')) }];
}

/** The option `dirs` of unimport, which Nuxt and Nitro use too. */
export function scannedBy(options: Value, root: string): string[] {
  return itemsOf(field(options, 'dirs'))
    .flatMap((entry) => textsOf(typeof entry === 'string' ? entry : field(entry, 'glob')))
    .map((glob) =>
      glob.startsWith('!') ? `!${path.posix.resolve(root, glob.slice(1))}` : path.posix.resolve(root, glob),
    );
}

/** Its option `imports`: `{ from, name, as }`, `{ from, imports }` or `{ [from]: imports }`. */
export function listedBy(imports: Value): AutoImports['listed'] {
  return itemsOf(imports).flatMap((entry) => {
    const from = textAt(entry, 'from');
    const modules: [string, Value][] = from ? [[from, field(entry, 'imports') ?? [entry]]] : entriesOf(entry);
    return modules.flatMap(([from, names]) =>
      itemsOf(names).flatMap((each) => {
        const [name, as = name] = textsOf(each instanceof Map ? [field(each, 'name'), field(each, 'as')] : each);
        return name && as ? { name, as, from } : [];
      }),
    );
  });
}
