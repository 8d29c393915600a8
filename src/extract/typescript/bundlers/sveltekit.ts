import path from 'node:path';
import { exactAlias, prefixAlias, type Tool } from './tool.ts';
import { entriesOf, field, textAt, textsOf } from './values.ts';

export const svelteKit: Tool = {
  config: /\/svelte\.config\.[cm]?[jt]s$/,
  aliases({ folder, value }) {
    const place = (target: string): string => path.posix.resolve(folder, target);
    const lib = textAt(value, 'kit.files.lib') ?? `${textAt(value, 'kit.files.src') ?? 'src'}/lib`;
    return [
      ...entriesOf(field(value, 'kit.alias')).map(([name, to]) =>
        (name.endsWith('/*') ? exactAlias : prefixAlias)(name, textsOf(to).map(place)),
      ),
      prefixAlias('$lib', [place(lib)]),
    ];
  },
};
