import path from 'node:path';
import { attempt } from '../../../core/errors.ts';
import { type Alias, asFallback, literal, type Tool } from './tool.ts';
import { entriesOf, field, itemsOf, textAt, textsOf, type Value } from './values.ts';
import { rootsOf } from './webpack.ts';

export const jest: Tool = {
  config: /\/(jest(\.[\w-]+)*\.config(\.[\w-]+)*\.([cm]?[jt]s|json)|package\.json)$/,
  aliases({ file, folder, value }) {
    const options = file.endsWith('/package.json') ? field(value, 'jest') : value;
    return [options, ...itemsOf(field(options, 'projects'))].flatMap((each) => aliasesOf(each, folder)).map(asFallback);
  },
};

function aliasesOf(options: Value, folder: string): Alias[] {
  const root = path.posix.resolve(folder, textAt(options, 'rootDir') ?? '.');
  const mapped = entriesOf(field(options, 'moduleNameMapper')).flatMap(([pattern, targets]) => {
    // A target stands for the whole specifier, wherever in it the pattern matches.
    const find = attempt(() => new RegExp(`^.*?(?:${pattern}).*$`));
    return find ? { find, to: textsOf(targets).map((to) => to.replace('<rootDir>', () => literal(root))) } : [];
  });
  const folders = ['modulePaths', 'moduleDirectories'].flatMap((key) => textsOf(field(options, key)));
  return [
    ...mapped,
    ...rootsOf(
      folders.map((each) => each.replace('<rootDir>', '.')),
      root,
    ),
  ];
}
