import path from 'node:path';
import { minimatch } from 'minimatch';
import { type Alias, exactAlias, relativeTo, type Tool, type ToolConfig } from './tool.ts';
import { entriesOf, field, textAt, textsOf, type Value } from './values.ts';

const CONFIG = /\/(deno\.jsonc?|import[_-]?map\.json)$/;

export const deno: Tool = {
  config: CONFIG,
  aliases(config) {
    const { folder, value, files } = config;
    const named = textsOf(field(value, 'importMap')).map((file) => path.posix.join(folder, file));
    return [
      ...importsIn(value, folder),
      ...named.flatMap((file) => importsIn(files.json(file), path.posix.dirname(file))),
      ...membersOf(config),
    ];
  },
};

/** The longest name wins, and one that ends in `/` stands for all under it. */
function importsIn(map: Value, folder: string): Alias[] {
  return entriesOf(field(map, 'imports'))
    .sort(([a], [b]) => b.length - a.length)
    .map(([name, value]) => {
      const rest = name.endsWith('/') ? '*' : '';
      return exactAlias(
        name + rest,
        textsOf(value).map((target) => relativeTo(folder)(target) + rest),
      );
    });
}

/** The packages of a workspace import each other by name. */
function membersOf({ folder, value, files }: ToolConfig): Alias[] {
  const members = textsOf(field(value, 'workspace.members') ?? field(value, 'workspace'));
  const isMember = (file: string): boolean =>
    members.some((member) =>
      minimatch(path.posix.relative(folder, path.posix.dirname(file)), path.posix.join(member, '.')),
    );
  return files.sources.settings
    .filter((file) => CONFIG.test(file) && isMember(file))
    .flatMap((file) => {
      const member = files.json(file);
      const [name, exports] = [textAt(member, 'name'), field(member, 'exports')];
      const entries: [string, Value][] = typeof exports === 'string' ? [['.', exports]] : entriesOf(exports);
      const place = relativeTo(path.posix.dirname(file));
      return name ? entries.map(([subpath, to]) => exactAlias(name + subpath.slice(1), textsOf(to).map(place))) : [];
    });
}
