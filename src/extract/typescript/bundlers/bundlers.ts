import path from 'node:path';
import type { API } from 'typescript/sync';
import { append, groupBy } from '../../../core/collections.ts';
import { attempt } from '../../../core/errors.ts';
import { digest } from '../../../core/graph/ids.ts';
import { type Config, isDeclarationFile, nearest } from '../configs.ts';
import type { Sources } from '../sources.ts';
import { AUTO_IMPORTS_FILE, autoImportsOf, declarationsOf } from './auto-imports.ts';
import { babel } from './babel.ts';
import { componentsIn } from './components.ts';
import { deno } from './deno.ts';
import { ConfigFiles } from './files.ts';
import { jest } from './jest.ts';
import { nuxt } from './nuxt.ts';
import { ConfigReader } from './reader.ts';
import { svelteKit } from './sveltekit.ts';
import { type Alias, type AutoImports, asFallback, literal, type Tool, type ToolConfig } from './tool.ts';
import { field, type Value } from './values.ts';
import { astro, vite, vitest } from './vite.ts';
import { webpack } from './webpack.ts';

const { posix } = path;

/** Where two in one folder have an alias for a specifier, the first wins. */
const TOOLS: Tool[] = [deno, babel, nuxt, vite, astro, svelteKit, webpack, vitest, jest];

/** Where a specifier may lead, in the order to try. */
export interface Redirect {
  specifier: string;
  isFallback: boolean;
}

/** What the configs of a folder's bundlers, test runners and runtimes say about its imports. */
export class Bundlers {
  /** The texts of the declaration files that stand for auto-imports, by their names. */
  readonly generated = new Map<string, string>();
  /** For each script, the exports that are used without an import, and under which names. */
  readonly autoImported = new Map<string, { name: string; as: string }[]>();
  /** Equal for trees in which all of this is the same. */
  readonly key: string;
  private readonly inputs: Set<string>;
  private readonly packages: Map<string, string>;
  private readonly aliases = new Map<string, Alias[]>();
  /** For each folder, the generated file whose globals its scripts have. Empty where they have none. */
  private readonly scopes = new Map<string, string>();

  constructor(
    api: API,
    private readonly sources: Sources,
  ) {
    const files = new ConfigFiles(api, sources);
    const packages = sources.settings.filter((file) => file.endsWith('/package.json')).map(posix.dirname);
    const autoImports: AutoImports[] = [];
    this.packages = new Map(packages.map((folder) => [folder, folder]));
    for (const [tool, config] of configsIn(files, packages)) {
      // A config that defeats the reader costs its own aliases, and no more.
      for (const alias of attempt(() => tool.aliases?.(config)) ?? []) append(this.aliases, config.folder, alias);
      autoImports.push(...(attempt(() => tool.autoImports?.(config)) ?? []));
    }
    for (const folder of packages) this.scopes.set(folder, '');
    for (const each of autoImports) this.addAutoImports(each, files);
    this.inputs = new Set(files.scripts.keys());
    const aliases = [...this.aliases].map(([folder, all]) => [
      folder,
      all.map((each) => ({ ...each, find: `${each.find}` })),
    ]);
    const facts = [aliases, [...this.generated], [...this.scopes], [...this.inputs]];
    this.key = digest(JSON.stringify(facts).replaceAll(sources.root, ''));
  }

  /** Whether an edit of a script can change any of this. */
  restsOn(script: string): boolean {
    return this.inputs.has(script);
  }

  /** Whether a file that is not indexed imports a script only to offer what `autoImported` lists for it. */
  offersAutoImports(file: string, script: string): boolean {
    return this.autoImported.has(script) && /\/([\w.-]*imports|components)\.d\.ts$/.test(file);
  }

  /** What the nearest config with an alias for a specifier makes of it, and the folders in which it is looked for. */
  redirectsOf(specifier: string, from: string): Redirect[] {
    const redirects: Redirect[] = [];
    if (specifier.startsWith('.') || posix.isAbsolute(specifier)) return redirects;
    for (let folder = from; this.sources.isInside(folder); folder = posix.dirname(folder)) {
      for (const { find, to, isFallback = false, isRoot } of this.aliases.get(folder) ?? []) {
        if (!find.test(specifier)) continue;
        for (const target of to) redirects.push({ specifier: specifier.replace(find, target), isFallback });
        if (!isRoot) return redirects;
      }
      if (folder === this.sources.root) break;
    }
    // No package can be named `@`, and the tools that have this alias without being told mean `src`.
    const home = specifier.startsWith('@/') && nearest(this.packages, `${from}/.`);
    return home ? [...redirects, { specifier: `${home}/src${specifier.slice(1)}`, isFallback: true }] : redirects;
  }

  /** Splits a config where its scripts have different auto-imports, and gives each part the file that declares its own. */
  withAutoImports(config: Config): Config[] {
    if (this.generated.size === 0) return [config];
    const parts = groupBy(config.files, (file) => nearest(this.scopes, file) ?? '');
    const split = [...parts].flatMap(([generated, files]) => {
      if (generated === '') return [];
      const near = config.roots.filter((root) => isDeclarationFile(root) || nearest(this.scopes, root) === generated);
      // Last, so that a declaration file which the tool wrote itself comes first.
      return { ...config, files, roots: [...near, generated], hasAutoImports: true };
    });
    return [{ ...config, files: parts.get('') ?? [] }, ...split];
  }

  private addAutoImports(autoImports: AutoImports, files: ConfigFiles): void {
    const [home] = autoImports.folders as [string];
    const locate = (specifier: string): string | undefined =>
      [...this.redirectsOf(specifier, home).map((each) => each.specifier), specifier]
        .flatMap((each) => (/^[./]/.test(each) && files.find(posix.resolve(home, each))) || [])
        .find((file) => this.sources.has(file));
    const imports = autoImportsOf(autoImports, files, locate);
    const components = componentsIn(autoImports.components ?? [], files);
    const name = imports.size + components.size > 0 ? `${home}/${AUTO_IMPORTS_FILE}` : '';
    if (this.scopes.get(home) && (name === '' || this.generated.has(name))) return;
    for (const folder of autoImports.folders) this.scopes.set(folder, name);
    if (name === '') return;
    this.generated.set(name, declarationsOf(imports, components, home));
    for (const [as, each] of imports) append(this.autoImported, each.file, { name: each.name, as });
    for (const [as, file] of components) append(this.autoImported, file, { name: 'default', as });
    for (const folder of autoImports.folders)
      append(this.aliases, folder, asFallback({ find: /^#(imports|components)$/, to: [literal(name)] }));
  }
}

function* configsIn(files: ConfigFiles, packages: readonly string[]): Generator<[Tool, ToolConfig]> {
  const { sources } = files;
  const configOf = (file: string, folder: string): ToolConfig => {
    const reader = new ConfigReader(files, folder);
    const read = (name: string): Value => (files.find(name) === name ? attempt(() => reader.read(name)) : undefined);
    return { file, folder, value: read(file), files, read };
  };
  const listed = [...sources.scripts, ...sources.settings];
  for (const tool of TOOLS) {
    for (const file of listed) {
      const match = tool.config.exec(file.slice(sources.root.length));
      if (match) yield [tool, configOf(file, file.slice(0, -match[0].length))];
    }
  }
  // Nuxt needs no config. Without a manifest, as in a folder of sources that is indexed alone, its layout has to tell.
  const isNuxt = (folder: string): boolean =>
    packages.includes(folder)
      ? ['dependencies', 'devDependencies'].some((key) => field(files.json(`${folder}/package.json`), `${key}.nuxt`)) &&
        ['composables', 'app/composables', 'pages', 'app/pages'].some((name) => files.hasFolder(`${folder}/${name}`))
      : files.hasFolder(`${folder}/composables`);
  for (const folder of new Set([sources.root, ...packages]))
    if (isNuxt(folder) && !files.find(`${folder}/nuxt.config`))
      yield [nuxt, configOf(`${folder}/nuxt.config.ts`, folder)];
}
