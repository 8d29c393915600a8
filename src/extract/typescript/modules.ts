import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import {
  type API,
  type APIRequestGenerator,
  ModuleKind,
  ModuleResolutionKind,
  type ModuleResolver,
  type ResolveModuleNameCallback,
} from 'typescript/sync';
import { remembered, slices } from '../../core/collections.ts';
import { type Config, nearest } from './configs.ts';
import { BATCH_SIZE } from './program.ts';
import { type Sources, withSlashes } from './sources.ts';
import { isAsset } from './syntax.ts';
import type { Workspace } from './workspace.ts';

type Resolution = { resolvedFileName: string } | undefined;
export type Mode = Parameters<ResolveModuleNameCallback>[2];
export type Request = [specifier: string, folder: string, mode?: Mode];
export type Resolve = (...request: Request) => Resolution;

export interface Resolvers {
  resolve: Resolve;
  /** The same for many, in one trip. */
  resolveAll(requests: readonly Request[]): Resolution[];
}

/**
 * Resolves each import by the config of the file that holds it, whichever program reads that file.
 * A sibling package's `paths` therefore keep their meaning when its source is read from outside.
 */
export class Modules {
  private readonly configByFolder = new Map<string, Config>();
  private readonly owners = new Map<string, Config | undefined>();
  private readonly resolvers = new Map<Config, ModuleResolver>();
  private readonly resolved = new Map<string, Resolution>();
  private readonly lenient: ModuleResolver;

  /**
   * `lookups` must be another process than the one whose programs are resolved: that one reads files in parallel,
   * and can deadlock when it is asked something from inside one of its own callbacks.
   */
  constructor(
    private readonly lookups: API,
    private readonly sources: Sources,
    private readonly workspace: Workspace,
    configs: readonly Config[],
  ) {
    // The compiler names only the importer's folder. Where configs share one, the first to own a file there speaks for it.
    for (const config of configs.toReversed()) {
      for (const file of config.files) this.configByFolder.set(path.posix.dirname(file), config);
    }
    // What `moduleResolution: node` allowed: no endings needed, and `exports` hides nothing.
    this.lenient = lookups.createModuleResolver({
      module: ModuleKind.Preserve,
      moduleResolution: ModuleResolutionKind.Bundler,
      resolvePackageJsonExports: false,
      allowJs: true,
    });
  }

  resolversFor(program: readonly Config[]): Resolvers {
    const ownFolders = new Map(
      program.flatMap((config) => config.files.map((file) => [path.posix.dirname(file), config] as const)),
    );
    const inLibraries = new Map<string, Resolution>();
    const resolveAll = (requests: readonly Request[]): Resolution[] => {
      const found: Resolution[] = [];
      const lookups: APIRequestGenerator<void>[] = [];
      for (const [at, request] of requests.entries()) {
        const [specifier, folder, mode] = request;
        const owner = this.ownerOf(folder);
        const config = ownFolders.get(folder) ?? owner ?? (program[0] as Config);
        const cache = config === owner ? this.resolved : inLibraries;
        const key = `${mode}\0${folder}\0${specifier}`;
        const keep = (resolution: Resolution): void => {
          cache.set(key, resolution);
          found[at] = resolution;
        };
        if (cache.has(key)) found[at] = cache.get(key);
        else lookups.push(this.lookUp(request, config, owner !== undefined, keep));
      }
      for (const some of slices(lookups, BATCH_SIZE)) this.lookups.batch(...some);
      return found;
    };
    return { resolveAll, resolve: (...request) => resolveAll([request])[0] };
  }

  dispose(): void {
    for (const resolver of [this.lenient, ...this.resolvers.values()]) resolver.dispose();
  }

  private ownerOf(folder: string): Config | undefined {
    return remembered(this.owners, folder, () =>
      this.sources.isInside(folder) ? nearest(this.configByFolder, `${folder}/.`) : undefined,
    );
  }

  private *lookUp(
    request: Request,
    config: Config,
    isOwn: boolean,
    keep: (found: Resolution) => void,
  ): APIRequestGenerator<void> {
    const [specifier, folder, mode] = request;
    const { sources, workspace } = this;
    const found = yield* this.asCompiler(request, config, isOwn);
    const isOfProject = found !== undefined && sources.isInside(found.resolvedFileName);
    for (const redirect of isOwn && !isOfProject ? workspace.bundlers.redirectsOf(specifier, folder) : []) {
      if (redirect.isFallback && (found || isAsset(specifier) || workspace.libraryOf(specifier))) continue;
      if (workspace.bundlers.generated.has(redirect.specifier)) return keep({ resolvedFileName: redirect.specifier });
      const other = yield* this.asCompiler([redirect.specifier, folder, mode], config, true);
      // One library in place of another changes nothing in the project.
      if (other && sources.isInside(other.resolvedFileName)) return keep({ resolvedFileName: other.resolvedFileName });
    }
    keep(found);
  }

  /** By the tsconfig and the manifests alone. */
  private *asCompiler(request: Request, config: Config, isOwn: boolean): APIRequestGenerator<Resolution> {
    const [specifier, folder] = request;
    let found = (yield* this.resolverOf(config).resolveModuleName.gen(...request)).resolvedModule;
    if (isOwn) found ??= (yield* this.lenient.resolveModuleName.gen(...request)).resolvedModule;
    const real = found && this.throughLinks(found.resolvedFileName);
    const source = isOwn && (this.sourceFor(specifier, folder, real) ?? (real !== found?.resolvedFileName && real));
    return source ? { resolvedFileName: source } : found;
  }

  /** The compiler follows links for packages only, and a file is indexed under its own name. */
  private throughLinks(file: string): string {
    return this.sources.has(file) || !this.sources.isInside(file) || !existsSync(file)
      ? file
      : withSlashes(realpathSync.native(file));
  }

  /** The source to read in place of build output, or of nothing. */
  private sourceFor(specifier: string, folder: string, found: string | undefined): string | undefined {
    if (found !== undefined && !(this.sources.isInside(found) && /\.(d\.[cm]?ts|[cm]?js)$/.test(found)))
      return undefined;
    const built = found === undefined ? undefined : this.workspace.builtFrom(found);
    if (built || (found !== undefined && this.sources.has(found))) return built;
    if (!specifier.startsWith('.')) return this.workspace.resolve(specifier, folder);
    const target = path.posix.join(folder, specifier);
    return /\/(dist|lib|build|out)(\/|$)/.test(specifier) ? this.workspace.builtFrom(target) : undefined;
  }

  private resolverOf(config: Config): ModuleResolver {
    return remembered(this.resolvers, config, () => this.lookups.createModuleResolver(config.options));
  }
}
