import path from 'node:path';
import { type Alias, exactAlias, prefixAlias, relativeTo, rootAlias, type Tool, type ToolConfig } from './tool.ts';
import { unpluginImports } from './unplugin.ts';
import { entriesOf, field, merged, textAt, textsOf, type Value } from './values.ts';

/** Where Next.js, Vue CLI and CRACO keep webpack's options. */
const WRAPPERS = ['webpack', 'configureWebpack', 'chainWebpack'];

export const webpack: Tool = {
  config:
    /(\/(configs?|build|scripts|tools))?(\/webpack)?\/(webpack|rspack)(\.[\w-]+)*\.[cm]?[jt]s$|\/(next|vue|craco|rsbuild)\.config\.[cm]?[jt]s$/,
  aliases(config) {
    const options = optionsOf(config);
    const tables = [field(options, 'resolve.alias'), field(config.value, 'webpack.alias')];
    const isVue = /\/vue\.config\.\w+$/.test(config.file);
    return [
      ...tables.flatMap(pairsOf).map(([name, to]) => aliasOf(name, textsOf(to).map(relativeTo(config.folder)))),
      ...(isVue ? [prefixAlias('@', [`${config.folder}/src`])] : []),
      ...rootsOf(textsOf(field(options, 'resolve.modules')), config.folder),
    ];
  },
  autoImports: (config) => unpluginImports(field(optionsOf(config), 'plugins'), config.folder, config.folder),
};

function optionsOf({ value }: ToolConfig): Value {
  return [value, merged(WRAPPERS.map((key) => field(value, key)))];
}

function pairsOf(table: Value): [string, Value][] {
  if (!Array.isArray(table)) return entriesOf(table);
  return table.map((entry) => [
    `${textAt(entry, 'name')}${field(entry, 'onlyModule') === true ? '$' : ''}`,
    field(entry, 'alias'),
  ]);
}

function aliasOf(name: string, targets: string[]): Alias {
  return /\$$|\*/.test(name) ? exactAlias(name.replace(/\$$/, ''), targets) : prefixAlias(name, targets);
}

/** A folder that is listed before `node_modules` hides the packages there. */
export function rootsOf(folders: readonly string[], base: string): Alias[] {
  const installed = folders.findIndex((folder) => folder.endsWith('node_modules'));
  return folders.flatMap((folder, at) =>
    folder.endsWith('node_modules')
      ? []
      : { ...rootAlias(path.posix.resolve(base, folder)), isFallback: installed >= 0 && installed < at },
  );
}
