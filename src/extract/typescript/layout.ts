import type { API } from 'typescript/sync';
import type { Gap } from '../../core/graph/gaps.ts';
import { digest } from '../../core/graph/ids.ts';
import type { SourceTree } from '../../workspace/files/tree.ts';
import { Bundlers } from './bundlers/bundlers.ts';
import { helpersFor, withComponents } from './components/files.ts';
import { type Config, extendedConfigs, type Options, readConfigs } from './configs.ts';
import { Modules, type Resolvers } from './modules.ts';
import { planPrograms } from './plan.ts';
import type { Sources } from './sources.ts';
import { Workspace } from './workspace.ts';

/** The files that one program extracts. */
export interface Group extends Resolvers {
  /** Its place in the plan. */
  index: number;
  options: Options;
  roots: string[];
  files: string[];
}

/** What a tree's listing and settings say: which program checks each script, and where imports lead. */
export class Layout {
  readonly sources: Sources;
  readonly workspace: Workspace;
  readonly groups: Group[];
  readonly gaps: Gap[] = [];
  /** The files that tsconfigs extend. */
  readonly extended: string[];
  /** Equal for trees that are checked in the same way, whichever scripts they have and wherever they lie. */
  readonly key: string;
  private readonly modules: Modules;
  private readonly owners = new Map<string, Group>();
  private readonly configs = new Map<string, number>();

  constructor(api: API, lookups: API, tree: SourceTree, sources: Sources) {
    const bundlers = new Bundlers(api, sources);
    const configs = readConfigs(api, sources, this.gaps).flatMap((config) => bundlers.withAutoImports(config));
    const plan = planPrograms(configs, tree.borrowed);
    this.sources = sources;
    this.workspace = new Workspace(api, sources, configs, bundlers);
    this.modules = new Modules(lookups, sources, this.workspace, configs);
    this.extended = extendedConfigs(api, sources);
    const helpers = helpersFor(sources);
    this.groups = plan.map((together, index) => {
      const files = together.flatMap((config) => config.files);
      return {
        index,
        options: (together[0] as Config).options,
        roots: [...new Set(together.flatMap(({ roots }) => roots)), ...helpers],
        files,
        ...withComponents(this.modules.resolversFor(together), sources, files),
      };
    });
    for (const group of this.groups) for (const file of group.files) this.owners.set(file, group);
    for (const [index, { files }] of configs.entries()) for (const file of files) this.configs.set(file, index);
    const settings = plan.map((together) =>
      together.map(({ options, roots }) => [options, roots.filter((root) => !sources.has(root))]),
    );
    const besides = [...helpers.map((name) => sources.portable(name)), ...sources.displaced, bundlers.key];
    this.key = digest(JSON.stringify([...settings, ...besides]).replaceAll(sources.root, ''));
  }

  /** Whether an edit of a script, by its path from the root, can change where imports lead. */
  restsOn(file: string): boolean {
    return this.workspace.bundlers.restsOn(this.sources.absolute(file));
  }

  groupOf(script: string): Group {
    return this.owners.get(script) as Group;
  }

  /** Equal for scripts of one config and one package, from which an import that is not relative leads to the same file. */
  placeOf(script: string): string {
    return `${this.configs.get(script)} ${this.workspace.folderOf(script)}`;
  }

  dispose(): void {
    this.modules.dispose();
  }
}
