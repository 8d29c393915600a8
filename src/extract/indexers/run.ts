import fs from 'node:fs';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { digest } from '../../core/graph/ids.ts';
import { type TaskControl, withLock } from '../../core/host/lock.ts';
import { liesInAny, nearest } from '../../core/paths.ts';
import { UNREADABLE } from '../../workspace/files/changes.ts';
import { installsOf, type SourceSet } from '../../workspace/files/source-sets.ts';
import type { SourceTree } from '../../workspace/files/tree.ts';
import { gitFolderOf } from '../../workspace/git/worktree.ts';
import type { ScipDocument } from '../formats/scip.ts';
import { LANGUAGES } from '../languages/all.ts';
import type { Edits, Indexer, Module, Tool } from '../languages/indexer.ts';
import { differInBodies } from '../syntax/bodies.ts';
import type { SourceFile } from '../syntax/source.ts';
import { carriedOver } from './carried.ts';
import { leftOut, NOT_ALLOWED, noManifest, type Obstacle, pending, unresolvedFiles, whereLogIs } from './gaps.ts';
import { Indexes } from './indexes.ts';
import { type Inputs, presentHashes, readInputs } from './inputs.ts';
import { Machine } from './machine.ts';
import { syncMirror } from './mirror.ts';
import { ModuleRuns } from './module-runs.ts';
import { type PlannedModule, planModules } from './modules.ts';
import { isBuildAllowed } from './permission.ts';
import type { ModuleIndex, Warm } from './warm.ts';
import { openWorkFolder, workFolderOf } from './work-folder.ts';

/** Which modules to index again although they have not changed. */
export type Reindex = 'failed' | 'all';

export interface RunChoices {
  redo?: Reindex;
  /** Whether an indexer that builds may be put off after edits of bodies. The caller then sees to it that one follows. */
  mayDefer?: boolean;
}

/** Past this many, a whole run is no slower. */
const MAX_EDITED = 50;

/** One language's sources, with what its indexer says of them. */
export interface Indexed {
  /** What `IndexerRun.key` gives while none of that would differ. */
  key: string;
  files: SourceFile[];
  gaps: Gap[];
  packages: Record<string, string>;
  hasFailed: boolean;
}

/** Runs one language's indexer on those modules of a tree that have changed. Whatever goes wrong with it is a gap. */
export class IndexerRun {
  /** Finds the indexer, and installs it if need be. */
  static async open(
    tree: SourceTree,
    sourceSet: SourceSet,
    control: TaskControl,
    choices: RunChoices,
  ): Promise<IndexerRun> {
    const indexer = await LANGUAGES[sourceSet.language].indexer();
    const repositories = tree.checkouts.map((root) => gitFolderOf(root)?.root ?? root);
    const machine = new Machine(indexer, repositories, control, choices.redo !== undefined);
    const found = await toolFor(indexer, tree, sourceSet, machine);
    return new IndexerRun(tree, sourceSet, indexer, found, [...machine.programs], control, choices);
  }

  private readonly installs: Map<string, string>;

  private constructor(
    private readonly tree: SourceTree,
    private readonly sourceSet: SourceSet,
    private readonly indexer: Indexer,
    private readonly tool: Tool | Obstacle,
    readonly programs: string[],
    private readonly control: TaskControl,
    private readonly choices: RunChoices,
  ) {
    this.installs = installsOf(sourceSet, tree.checkouts);
  }

  /** Stands for all that the outcome rests on. */
  key(hashes = presentHashes(this.tree.root, this.sourceSet, this.installs)): string {
    return digest(JSON.stringify([this.tool, this.sourceSet.sources, [...hashes]]));
  }

  async index(warm: Warm): Promise<Indexed> {
    const { tree, sourceSet, tool, indexer, choices } = this;
    if (choices.redo === 'all' || warm.seen?.tool !== ('version' in tool && tool.version)) {
      warm.close();
      warm.seen = undefined;
    }
    if ('why' in tool) {
      const inputs = readInputs(tree.root, sourceSet, this.installs);
      const gaps = [unresolvedFiles(sourceSet.language, sourceSet.sources, tool)];
      return this.outcome(inputs, indexer.modules(inputs), new Map(), gaps, false);
    }
    const place = fs.realpathSync.native(await openWorkFolder(tree.root));
    const folder = path.join(place, indexer.name);
    const isPutOff = indexer.builds && choices.mayDefer && !choices.redo;
    return (
      (isPutOff && (await this.deferred(folder, tool, warm))) ||
      withLock(`${folder}.lock`, `Waiting for another run of ${indexer.name}`, this.control, () =>
        this.indexIn(folder, tool, warm),
      )
    );
  }

  /** After edits of bodies, what the last index still says. A build takes too long to wait for at every save. */
  private async deferred(folder: string, tool: Tool, warm: Warm): Promise<Indexed | undefined> {
    const { tree, sourceSet, indexer } = this;
    const inputs = readInputs(tree.root, sourceSet, this.installs);
    const modules = indexer.modules(inputs);
    const [edits, { seen }] = [await this.editsIn(inputs, modules, tool, warm), warm];
    if (!seen || !edits?.areInBodies) return undefined;
    const planned = planModules(modules, sourceSet, inputs.hashes, tool.version);
    const indexes = new Indexes(path.join(folder, 'modules'), []);
    const isKnown = ({ key, module }: PlannedModule): boolean =>
      seen.indexes.get(module.folder)?.key === key || indexes.resultOf(key) !== undefined;
    if (planned.every(isKnown)) return undefined;
    const { documents, gaps, hasFailed } = this.gathered(planned, modules, seen.indexes, seen.inputs);
    for (const file of edits.edited) {
      const carried = carriedOver(documents.get(file) ?? [], seen.inputs.text(file), inputs.text(file));
      if (!carried || hasFailed) return undefined;
      documents.set(file, carried);
      gaps.push(pending(file, indexer));
    }
    return { ...this.outcome(inputs, modules, documents, gaps, false), key: '' };
  }

  private async editsIn(
    inputs: Inputs,
    modules: Module[],
    tool: Tool,
    warm: Warm,
  ): Promise<Omit<Edits, 'documents'> | undefined> {
    const [edited, before] = [warm.editedIn(inputs, modules, tool.version), warm.seen?.inputs];
    if (!before || !edited?.length || edited.length > MAX_EDITED) return undefined;
    const texts = edited.map((file): [string, string] => [before.text(file), inputs.text(file)]);
    return { edited, before, areInBodies: await differInBodies(LANGUAGES[this.sourceSet.language], texts) };
  }

  private async indexIn(folder: string, tool: Tool, warm: Warm): Promise<Indexed> {
    const { tree, sourceSet, indexer, installs, control } = this;
    const { redo } = this.choices;
    const mirror = path.join(folder, 'mirror');
    const isOutput = liesInAny(tree.sourceSets.flatMap(({ outputs }) => outputs));
    const others = indexer.readsAll ? tree.listed.filter((file) => !isOutput(file)) : [];
    syncMirror(
      tree.root,
      [...new Set([...sourceSet.sources, ...sourceSet.settings, ...sourceSet.supporting, ...others])],
      mirror,
    );
    const inputs = readInputs(mirror, sourceSet, installs);
    const modules = indexer.modules(inputs);
    const planned = planModules(modules, sourceSet, inputs.hashes, tool.version);

    const lenders = redo === 'all' ? [] : tree.checkouts.slice(1);
    const indexes = new Indexes(
      path.join(folder, 'modules'),
      lenders.map((root) => path.join(workFolderOf(root), indexer.name, 'modules')),
    );
    const keys = new Set(planned.map(({ key }) => key));
    indexes.drop((key) => redo === 'all' || !keys.has(key));

    const runs = new ModuleRuns({ tool, folder, inputs, installs, indexes, warm, control });
    const edits = tool.update && (await this.editsIn(inputs, modules, tool, warm));
    const found = edits ? await runs.updated(planned, edits) : new Map<string, ModuleIndex>();
    for (const [at, each] of planned.entries()) {
      const { folder: own } = each.module;
      const last = found.get(own) ?? warm.seen?.indexes.get(own);
      const count = planned.length > 1 ? ` (${at + 1} of ${planned.length})` : '';
      const onRun = (): void => control.onStep(`Running ${indexer.name} on ${own || path.basename(tree.root)}${count}`);
      const isCurrent = last?.key === each.key && last.failure === undefined;
      found.set(own, isCurrent ? last : await runs.whole(each, redo !== undefined, onRun));
    }
    warm.seen = { tool: tool.version, inputs, modules, indexes: found };
    const { documents, gaps, hasFailed } = this.gathered(planned, modules, found, inputs);
    return this.outcome(inputs, modules, documents, gaps, hasFailed);
  }

  /** The documents of the sources, and a gap for each that has none. */
  private gathered(
    planned: readonly PlannedModule[],
    modules: Module[],
    indexes: ReadonlyMap<string, ModuleIndex>,
    inputs: Inputs,
  ): { documents: Map<string, ScipDocument[]>; gaps: Gap[]; hasFailed: boolean } {
    const { sourceSet, indexer } = this;
    const documents = new Map<string, ScipDocument[]>();
    const gaps: Gap[] = [];
    let hasFailed = false;
    for (const { module, sources } of planned) {
      const index = indexes.get(module.folder) as ModuleIndex;
      if (index.failure !== undefined) {
        const why = `${indexer.name} failed in ${module.folder || 'the root'}: ${index.failure}. ${whereLogIs(indexer)}`;
        gaps.push(unresolvedFiles(sourceSet.language, sources, { code: 'indexer_failed', why }));
        hasFailed = true;
        continue;
      }
      gaps.push(...(index.gaps ?? []));
      const rewritten = new Set(index.rewritten);
      for (const file of sources) {
        const found = index.documents.get(file);
        if (rewritten.has(file)) gaps.push(leftOut(file, 'The build rewrites it. Run the build yourself first.'));
        else if (found && !isUnread(found, inputs.text(file))) documents.set(file, found);
        else if (inputs.text(file).trim() !== '')
          gaps.push(leftOut(file, `${indexer.name} left it out. ${indexer.leavesOut}`));
      }
    }
    const ownerOf = nearest(modules);
    for (const file of sourceSet.sources)
      if (!ownerOf(file) && inputs.text(file).trim() !== '') gaps.push(leftOut(file, noManifest(indexer)));
    return { documents, gaps, hasFailed };
  }

  private outcome(
    inputs: Inputs,
    modules: Module[],
    documents: Map<string, ScipDocument[]>,
    gaps: Gap[],
    hasFailed: boolean,
  ): Indexed {
    const named = modules.flatMap(({ folder, name, packages = [] }) => [{ folder, name }, ...packages]);
    const packageOf = nearest(named);
    const unread = this.sourceSet.sources.filter((file) => inputs.hashes.get(file) === UNREADABLE);
    return {
      key: this.key(inputs.hashes),
      files: this.sourceSet.sources.map((file) => ({
        path: file,
        text: inputs.text(file),
        module: packageOf(file) ?? { folder: '', name: '' },
        documents: documents.get(file) ?? [],
      })),
      gaps: [
        ...gaps,
        ...unread.map((file): Gap => ({ code: 'extraction_failed', file, message: `${file} cannot be read.` })),
      ],
      // `--path` would take a root's name for the whole, where a folder of that name is meant.
      packages: Object.fromEntries(
        named.filter(({ folder, name }) => folder && name).map((each) => [each.name, each.folder]),
      ),
      hasFailed,
    };
  }
}

async function toolFor(
  indexer: Indexer,
  { origin }: SourceTree,
  { settings }: SourceSet,
  machine: Machine,
): Promise<Tool | Obstacle> {
  const { manifest, builds } = indexer;
  if (manifest && !settings.some((file) => manifest.pattern.test(file)))
    return { code: 'indexer_failed', why: noManifest(indexer) };
  if (builds && !isBuildAllowed(origin)) return NOT_ALLOWED;
  try {
    return await indexer.find(machine);
  } catch (error) {
    if (!(error instanceof LodeError)) throw error;
    return { code: 'indexer_missing', why: error.message };
  }
}

/** For a file that is not UTF-8, an indexer may write a document with nothing but the file's own symbol. */
function isUnread(documents: ScipDocument[], text: string): boolean {
  return text.includes('\uFFFD') && documents.every(({ occurrences }) => occurrences.length <= 1);
}
