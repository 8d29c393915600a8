import { isBuiltin } from 'node:module';
import path from 'node:path';
import type { API } from 'typescript/sync';
import { append } from '../../core/collections.ts';
import type { Bundlers } from './bundlers/bundlers.ts';
import { type Config, nearest } from './configs.ts';
import { asObject, BUILD_FOLDER, mainFilesOf, mapped, subpathsOf } from './manifest.ts';
import { type Sources, stemOf } from './sources.ts';

interface Package {
  folder: string;
  manifest: Record<string, unknown>;
}

const SOURCE_ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'];

/** The packages of a repository, and the way from what they publish back to its source. */
export class Workspace {
  private readonly byName = new Map<string, Package[]>();
  private readonly byFolder = new Map<string, Package>();
  private readonly dependencies = new Set<string>();

  constructor(
    api: API,
    private readonly sources: Sources,
    private readonly configs: readonly Config[],
    readonly bundlers: Bundlers,
  ) {
    const aliases: [name: string, folderOrName: string][] = [];
    for (const file of sources.settings.filter((name) => name.endsWith('/package.json'))) {
      const manifest = asObject(api.readConfigFile(file).config);
      const found = { folder: path.posix.dirname(file), manifest };
      this.byFolder.set(found.folder, found);
      if (typeof manifest.name === 'string') append(this.byName, manifest.name, found);
      for (const field of ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies']) {
        for (const [name, version] of Object.entries(asObject(manifest[field]))) {
          this.dependencies.add(name);
          const [, target] = /^(?:workspace|file|link|portal):(\..*|@?[^@*^~\d][^@]*(?=@))/.exec(String(version)) ?? [];
          if (target)
            aliases.push([
              name,
              target.startsWith('.') ? path.posix.join(found.folder, target).replace(/\/$/, '') : target,
            ]);
        }
      }
    }
    // `"utils": "workspace:@acme/utils@*"` and `"utils": "file:../utils"` give a package another name.
    for (const [name, target] of aliases) {
      const found = this.byFolder.get(target) ?? this.byName.get(target)?.[0];
      if (found && !this.byName.has(name)) this.byName.set(name, [found]);
    }
  }

  /** The folder of each named package, relative to the root. */
  folders(): Record<string, string> {
    const folderOf = (packages: Package[]): string =>
      this.sources.relative(closest(packages, this.sources.root)?.folder ?? '');
    return Object.fromEntries([...this.byName].map(([name, packages]) => [name, folderOf(packages)]));
  }

  /** The package that a specifier names, if it is known to come from outside the repository. */
  libraryOf(specifier: string): string | undefined {
    const name = packageName(specifier);
    if (this.dependencies.has(name)) return this.byName.has(name) ? undefined : name;
    return isBuiltin(specifier) || specifier.startsWith('node:') ? 'node' : undefined;
  }

  /** That of the package that holds a file. */
  folderOf(file: string): string | undefined {
    return nearest(this.byFolder, file)?.folder;
  }

  /** Whether the package that holds a file says `"type": "module"`. */
  isModule(file: string): boolean {
    return nearest(this.byFolder, file)?.manifest.type === 'module';
  }

  /** The source behind `sibling/path` or `#private`, whether or not it is built, linked or installed. */
  resolve(specifier: string, folder: string): string | undefined {
    const name = packageName(specifier);
    const found = specifier.startsWith('#')
      ? nearest(this.byFolder, `${folder}/.`)
      : closest(this.byName.get(name), folder);
    if (!found) return undefined;
    const { manifest } = found;
    const subpath = `.${specifier.slice(name.length)}`;
    const entries = specifier.startsWith('#')
      ? mapped(manifest.imports, specifier)
      : [...mapped(subpathsOf(manifest), subpath), ...(subpath === '.' ? mainFilesOf(manifest) : [subpath])];
    for (const entry of entries) {
      const source = this.sourceOf(path.posix.join(found.folder, entry));
      if (source) return source;
    }
    return subpath === '.' ? this.script(`${found.folder}/src/index`) : undefined;
  }

  /** The paths that a script may mean by the start of a glob or of a computed specifier, the likeliest first. */
  pathsFor(start: string, script: string): string[] {
    const folder = path.posix.dirname(script);
    if (start.startsWith('.')) return [path.posix.join(folder, start)];
    if (start.startsWith('/')) return [(this.folderOf(script) ?? this.sources.root) + start];
    const paths = this.configs.find(({ files }) => files.includes(script))?.options.paths;
    const redirects = this.bundlers.redirectsOf(start, folder).map(({ specifier }) => specifier);
    return [...mapped(paths, start), ...redirects].filter(path.posix.isAbsolute).map(path.posix.normalize);
  }

  /** The indexed script that a path stands for: the one it is built from, else itself. */
  private sourceOf(file: string): string | undefined {
    return this.builtFrom(file) ?? this.script(stemOf(file));
  }

  /** The script that `file` is built from, if it lies in a build folder. */
  builtFrom(file: string): string | undefined {
    const stem = stemOf(file);
    const candidates: string[] = [];
    for (const { outDirs, rootDir, folder } of this.configs) {
      for (const outDir of outDirs.filter((dir) => dir !== folder && stem.startsWith(`${dir}/`))) {
        for (const from of rootDir ? [rootDir] : [`${folder}/src`, folder])
          candidates.push(from + stem.slice(outDir.length));
      }
    }
    // A bundler's output has no tsconfig to describe it. Checked-in `lib/` is often source, so it is never second-guessed.
    const folder = nearest(this.byFolder, stem)?.folder;
    if (folder !== undefined && (!this.sources.has(file) || stem.startsWith(`${folder}/dist/`))) {
      const parts = stem.slice(folder.length + 1).split('/');
      for (let depth = 0; depth === 0 || BUILD_FOLDER.test(parts[depth - 1] ?? ''); depth++) {
        const rest = parts.slice(depth).join('/') || 'index';
        if (depth > 0 || !this.script(stem)) candidates.push(`${folder}/src/${rest}`);
        if (depth > 0 && !this.script(`${folder}/${parts[0]}`) && !this.script(stem))
          candidates.push(`${folder}/${rest}`);
      }
    }
    return candidates.map((candidate) => this.script(candidate)).find((script) => script !== undefined);
  }

  private script(stem: string): string | undefined {
    return [stem, `${stem}/index`]
      .flatMap((name) => SOURCE_ENDINGS.map((ending) => name + ending))
      .find((file) => this.sources.has(file));
  }
}

export function packageName(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

/** Examples and fixtures reuse package names, so the one nearest to the importer wins. */
function closest(packages: Package[] | undefined, folder: string): Package | undefined {
  const distance = (found: Package): number => path.posix.relative(folder, found.folder).split('/').length;
  return packages?.toSorted((a, b) => distance(a) - distance(b))[0];
}
