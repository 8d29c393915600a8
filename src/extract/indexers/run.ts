import fs from 'node:fs';
import path from 'node:path';
import { append } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { digest } from '../../core/graph/ids.ts';
import { type TaskControl, withLock } from '../../core/host/lock.ts';
import { joined, liesInAny, nearest } from '../../core/paths.ts';
import { hashOf, UNREADABLE } from '../../workspace/files/changes.ts';
import { installsOf, type SourceSet } from '../../workspace/files/source-sets.ts';
import type { SourceTree } from '../../workspace/files/tree.ts';
import { gitFolderOf } from '../../workspace/git/worktree.ts';
import { fileBytes } from '../formats/bytes.ts';
import { readProtobuf } from '../formats/protobuf.ts';
import type { ScipDocument } from '../formats/scip.ts';
import { LANGUAGES } from '../languages/all.ts';
import type { Indexer, Module, Tool } from '../languages/indexer.ts';
import type { SourceFile } from '../syntax/source.ts';
import { leftOut, NOT_ALLOWED, noManifest, type Obstacle, reasonOf, unresolvedFiles, whereLogIs } from './gaps.ts';
import { Indexes, type IndexResult } from './indexes.ts';
import { type Inputs, presentHashes, readInputs } from './inputs.ts';
import { Machine } from './machine.ts';
import { syncMirror } from './mirror.ts';
import { type PlannedModule, planModules } from './modules.ts';
import { isBuildAllowed } from './permission.ts';
import { openWorkFolder, workFolderOf } from './work-folder.ts';

/** Which modules to index again although they have not changed. */
export type Reindex = 'failed' | 'all';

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
  static async open(tree: SourceTree, sourceSet: SourceSet, control: TaskControl, redo?: Reindex): Promise<IndexerRun> {
    const indexer = await LANGUAGES[sourceSet.language].indexer();
    const repositories = tree.checkouts.map((root) => gitFolderOf(root)?.root ?? root);
    const machine = new Machine(indexer, repositories, control, redo !== undefined);
    const found = await toolFor(indexer, tree, sourceSet, machine);
    return new IndexerRun(tree, sourceSet, indexer, found, [...machine.programs], control, redo);
  }

  private readonly installs: Map<string, string>;

  private constructor(
    private readonly tree: SourceTree,
    private readonly sourceSet: SourceSet,
    private readonly indexer: Indexer,
    private readonly tool: Tool | Obstacle,
    readonly programs: string[],
    private readonly control: TaskControl,
    private readonly redo: Reindex | undefined,
  ) {
    this.installs = installsOf(sourceSet, tree.checkouts);
  }

  /** Stands for all that the outcome rests on. */
  key(hashes = presentHashes(this.tree.root, this.sourceSet, this.installs)): string {
    return digest(JSON.stringify([this.tool, this.sourceSet.sources, [...hashes]]));
  }

  async index(): Promise<Indexed> {
    const { tree, sourceSet, tool, indexer } = this;
    if ('why' in tool) {
      const inputs = readInputs(tree.root, sourceSet, this.installs);
      const gaps = [unresolvedFiles(sourceSet.language, sourceSet.sources, tool)];
      return this.outcome(inputs, indexer.modules(inputs), new Map(), gaps, false);
    }
    const place = fs.realpathSync.native(await openWorkFolder(tree.root));
    const folder = path.join(place, indexer.name);
    return withLock(`${folder}.lock`, `Waiting for another run of ${indexer.name}`, this.control, () =>
      this.indexIn(folder, tool),
    );
  }

  private async indexIn(folder: string, tool: Tool): Promise<Indexed> {
    const { tree, sourceSet, indexer, redo } = this;
    const mirror = path.join(folder, 'mirror');
    const isOutput = liesInAny(tree.sourceSets.flatMap(({ outputs }) => outputs));
    const others = indexer.readsAll ? tree.listed.filter((file) => !isOutput(file)) : [];
    syncMirror(
      tree.root,
      [...new Set([...sourceSet.sources, ...sourceSet.settings, ...sourceSet.supporting, ...others])],
      mirror,
    );
    const inputs = readInputs(mirror, sourceSet, this.installs);
    const modules = indexer.modules(inputs);
    const planned = planModules(modules, sourceSet, inputs.hashes, tool.version);

    const lenders = redo === 'all' ? [] : tree.checkouts.slice(1);
    const indexes = new Indexes(
      path.join(folder, 'modules'),
      lenders.map((root) => path.join(workFolderOf(root), indexer.name, 'modules')),
    );
    const keys = new Set(planned.map(({ key }) => key));
    indexes.drop((key) => redo === 'all' || !keys.has(key));

    const documents = new Map<string, ScipDocument[]>();
    const gaps: Gap[] = [];
    let hasFailed = false;
    for (const [at, each] of planned.entries()) {
      const { module, sources, key } = each;
      const where = module.folder === '' ? 'the root' : module.folder;
      let result = indexes.resultOf(key);
      if (!result || (redo && result.failure !== undefined)) {
        const count = planned.length > 1 ? ` (${at + 1} of ${planned.length})` : '';
        this.control.onStep(`Running ${indexer.name} on ${module.folder || path.basename(tree.root)}${count}`);
        indexes.drop((other) => other === key);
        result = indexes.save(key, await this.indexModule(each, tool, inputs, folder, indexes.fileOf(key)));
      }
      const read = result.failure ?? (await documentsIn(indexes.fileOf(key), module.folder));
      if (typeof read === 'string') {
        indexes.save(key, { failure: read, rewritten: [] });
        const why = `${indexer.name} failed in ${where}: ${read}. ${whereLogIs(indexer)}`;
        gaps.push(unresolvedFiles(sourceSet.language, sources, { code: 'indexer_failed', why }));
        hasFailed = true;
        continue;
      }
      const rewritten = new Set(result.rewritten);
      for (const file of sources) {
        const found = read.get(file);
        if (rewritten.has(file)) gaps.push(leftOut(file, 'The build rewrites it. Run the build yourself first.'));
        else if (found && !isUnread(found, inputs.text(file))) documents.set(file, found);
        else if (inputs.text(file).trim() !== '')
          gaps.push(leftOut(file, `${indexer.name} left it out. ${indexer.leavesOut}`));
      }
    }
    const ownerOf = nearest(modules);
    for (const file of sourceSet.sources)
      if (!ownerOf(file) && inputs.text(file).trim() !== '') gaps.push(leftOut(file, noManifest(indexer)));
    return this.outcome(inputs, modules, documents, gaps, hasFailed);
  }

  private async indexModule(
    { module, needed, sources }: PlannedModule,
    tool: Tool,
    files: Inputs,
    folder: string,
    output: string,
  ): Promise<IndexResult> {
    const [mirror, scratch] = [path.join(folder, 'mirror'), path.join(folder, 'scratch')];
    fs.mkdirSync(scratch, { recursive: true });
    const cwd = path.join(mirror, module.folder);
    try {
      await tool.index({ module, needed, sources, files, installs: this.installs, mirror, cwd, scratch, output });
    } catch (error) {
      this.control.signal.throwIfAborted();
      return { failure: reasonOf(error), rewritten: [] };
    }
    if (!fs.existsSync(output)) return { failure: 'it wrote no index', rewritten: [] };
    return { rewritten: sources.filter((file) => hashOf(path.join(mirror, file)) !== files.hashes.get(file)) };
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

/** A module's documents by their paths from the root, or else what is wrong with its index. */
async function documentsIn(index: string, folder: string): Promise<Map<string, ScipDocument[]> | string> {
  try {
    const found = new Map<string, ScipDocument[]>();
    for (const document of (await fileBytes(index).use(readProtobuf)).documents)
      append(found, joined(folder, document.path.replaceAll('\\', '/')), document);
    return found;
  } catch (error) {
    return `its index cannot be read: ${reasonOf(error)}`;
  }
}
