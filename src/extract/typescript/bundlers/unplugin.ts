import path from 'node:path';
import type { AutoImports } from './tool.ts';
import { entriesOf, Foreign, field, fieldsOf, itemsOf, textAt, textsOf, type Value } from './values.ts';

/** What unplugin-auto-import and unplugin-vue-components give the scripts, if they are among a bundler's plugins. */
export function unpluginImports(plugins: Value, root: string, folder: string): AutoImports[] {
  const flat = (value: Value): Value[] => (Array.isArray(value) ? value.flatMap(flat) : [value]);
  const named = (name: RegExp): Value[] =>
    flat(plugins).filter((each) => each instanceof Foreign && name.test(each.name));
  const [imports, components] = [named(/^(unplugin-auto-import|unimport)\b/), named(/^unplugin-vue-components\b/)];
  if (imports.length + components.length === 0) return [];
  return [
    {
      folders: [folder],
      scanned: imports.flatMap((options) => scannedBy(options, root)),
      listed: imports.flatMap((options) => listedBy(field(options, 'imports'))),
      components: components.flatMap((options) =>
        textsOf(
          fieldsOf(options).has('dirs') || fieldsOf(options).has('globs') ? field(options, 'dirs') : 'src/components',
        ).map((dir) => ({
          folder: path.posix.resolve(root, dir),
          prefix: textAt(options, 'prefix'),
          hasPathInName: field(options, 'directoryAsNamespace') === true,
        })),
      ),
    },
  ];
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
