import path from 'node:path';
import { attempt } from '../../../core/errors.ts';
import { type Alias, literal, prefixAlias, relativeTo, rootAlias, type Tool } from './tool.ts';
import { entriesOf, Foreign, field, itemsOf, textsOf, type Value } from './values.ts';

/** Babel itself resolves nothing. Its plugin module-resolver does. */
export const babel: Tool = {
  config: /\/(babel\.config\.([cm]?[jt]s|json)|\.babelrc(\.([cm]?js|json))?|package\.json)$/,
  aliases({ file, folder, value }) {
    const options = file.endsWith('/package.json') ? field(value, 'babel') : value;
    const variants = [...entriesOf(field(options, 'env')).map(([, each]) => each), field(options, 'overrides')];
    return [options, ...variants].flatMap((each) =>
      itemsOf(field(each, 'plugins'))
        .map(itemsOf)
        .filter(([plugin]) => String(plugin instanceof Foreign ? plugin.name : plugin).endsWith('module-resolver'))
        .flatMap(([, settings]) => aliasesOf(settings, folder))
        .map((alias) => ({ ...alias, isFallback: each !== options })),
    );
  },
};

function aliasesOf(settings: Value, folder: string): Alias[] {
  const named = entriesOf(field(settings, 'alias')).flatMap(([name, value]) => {
    const targets = textsOf(value).map(relativeTo(folder));
    if (!/^\^|\$$/.test(name)) return prefixAlias(name, targets);
    const find = attempt(() => new RegExp(`^.*?(?:${name}).*$`));
    return find ? { find, to: targets.map((target) => literal(target).replace(/\\(\d)/g, '$$$1')) } : [];
  });
  return [...named, ...textsOf(field(settings, 'root')).map((root) => rootAlias(path.posix.resolve(folder, root)))];
}
