import path from 'node:path';
import { type Alias, asFallback, literal, prefixAlias, prefixAliases, type Tool, type ToolConfig } from './tool.ts';
import { unpluginImports } from './unplugin.ts';
import { field, itemsOf, textAt, textsOf, type Value } from './values.ts';

export const vite: Tool = {
  config: /\/vite\.([\w-]+\.)*config(\.[\w-]+)*\.[cm]?[jt]s$/,
  aliases: (config) => [...viteAliases(config.value, config), ...testAliases(config.value, config)],
  autoImports: (config) => unpluginImports(field(config.value, 'plugins'), rootOf(config.value, config), config.folder),
};

export const vitest: Tool = {
  config: /\/vitest\.([\w-]+\.)*(config|workspace)(\.[\w-]+)*\.[cm]?[jt]s$/,
  aliases: (config) => [...viteAliases(config.value, config).map(asFallback), ...testAliases(config.value, config)],
};

export const astro: Tool = {
  config: /\/astro\.config\.[cm]?[jt]s$/,
  aliases: (config) => viteAliases(field(config.value, 'vite'), config),
};

/** Those of Vite's options, which other tools' configs hold too. */
export function viteAliases(options: Value, config: ToolConfig): Alias[] {
  return aliasesIn(field(options, 'resolve.alias'), rootOf(options, config), config);
}

function testAliases(options: Value, config: ToolConfig): Alias[] {
  const root = rootOf(options, config);
  const projects = itemsOf(field(options, 'test.projects'));
  const tables = [
    field(options, 'test.alias'),
    ...projects.flatMap((project) => [field(project, 'test.alias'), field(project, 'resolve.alias')]),
  ];
  return tables.flatMap((table) => aliasesIn(table, root, config)).map(asFallback);
}

function aliasesIn(table: Value, root: string, { files }: ToolConfig): Alias[] {
  // `/src` starts at Vite's root.
  const place = (target: string): string =>
    /^[./]/.test(target) && !files.sources.isInside(target) ? path.posix.join(root, target) : target;
  if (!Array.isArray(table)) return prefixAliases(table, place);
  return table.flatMap((entry) => {
    const [find, to] = [field(entry, 'find'), textsOf(field(entry, 'replacement')).map(place)];
    if (typeof find === 'string') return prefixAlias(find, to);
    return find instanceof RegExp ? { find, to: to.map((each) => each.replace(root, () => literal(root))) } : [];
  });
}

function rootOf(options: Value, { folder }: ToolConfig): string {
  return path.posix.resolve(folder, textAt(options, 'root') ?? '.');
}
