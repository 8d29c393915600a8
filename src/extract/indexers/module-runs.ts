import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { append } from '../../core/collections.ts';
import type { TaskControl } from '../../core/host/lock.ts';
import { joined } from '../../core/paths.ts';
import { hashOf } from '../../workspace/files/changes.ts';
import { fileBytes } from '../formats/bytes.ts';
import { readProtobuf } from '../formats/protobuf.ts';
import type { ScipDocument } from '../formats/scip.ts';
import type { Edits, Job, Tool } from '../languages/indexer.ts';
import { reasonOf } from './gaps.ts';
import type { Indexes, IndexResult } from './indexes.ts';
import type { Inputs } from './inputs.ts';
import type { PlannedModule } from './modules.ts';
import type { ModuleIndex, Warm } from './warm.ts';

/** Where and on what one language's tool runs. */
export interface Workplace {
  tool: Tool;
  /** Holds the mirror. */
  folder: string;
  inputs: Inputs;
  installs: ReadonlyMap<string, string>;
  indexes: Indexes;
  warm: Warm;
  control: TaskControl;
}

/** Gets the index of one module after another. */
export class ModuleRuns {
  constructor(private readonly place: Workplace) {}

  /** The indexes, by folder, that the tool can bring up to some edits without a whole run. */
  async updated(planned: readonly PlannedModule[], edits: Omit<Edits, 'documents'>): Promise<Map<string, ModuleIndex>> {
    const { tool, warm, indexes, control } = this.place;
    const all = new Set(edits.edited);
    const found = new Map<string, ModuleIndex>();
    /** The modules whose change may show in those that need them. */
    const spreading = new Set<string>();
    // Each comes after all that it needs, unless they need each other.
    const open = new Set(
      planned.filter(({ sources }) => sources.some((file) => all.has(file))).map(({ module }) => module),
    );
    for (const each of planned.toSorted((a, b) => a.needed.length - b.needed.length)) {
      const { module, needed, sources, key } = each;
      const last = warm.seen?.indexes.get(module.folder);
      const edited = sources.filter((file) => all.has(file));
      open.delete(module);
      const isReached = needed.some((other) => open.has(other) || spreading.has(other.folder));
      const isUsable = last !== undefined && last.failure === undefined && !isReached;
      const update =
        isUsable && edited.length > 0
          ? await tool
              .update?.(this.jobOf(each, indexes.fileOf('update')), { ...edits, edited, documents: last.documents })
              .catch(() => control.signal.throwIfAborted())
          : undefined;
      if (edited.length > 0 && !update?.isContained) spreading.add(module.folder);
      if (!isUsable || (edited.length > 0 && !update)) continue;
      const documents = new Map([
        ...[...last.documents].filter(([file]) => !edited.includes(file)),
        ...byPath(update?.documents ?? [], module.folder),
      ]);
      found.set(module.folder, { ...last, key, documents, gaps: update?.gaps ?? last.gaps });
    }
    return found;
  }

  /** From disk, or else from a run of the tool, which `onRun` is told of first. */
  async whole(planned: PlannedModule, retries: boolean, onRun: () => void): Promise<ModuleIndex> {
    const { indexes } = this.place;
    const { key, module } = planned;
    const kept = indexes.resultOf(key);
    let { documents, ...result }: IndexResult & { documents?: ScipDocument[] } = kept ?? { rewritten: [] };
    if (!kept || (retries && kept.failure !== undefined)) {
      onRun();
      indexes.drop((other) => other === key);
      ({ documents, ...result } = await this.run(planned, indexes.fileOf(key)));
      indexes.save(key, result);
    }
    try {
      documents ??= result.failure === undefined ? await documentsIn(indexes.fileOf(key), result) : [];
      return { ...result, key, documents: byPath(documents, module.folder) };
    } catch (error) {
      const failure = `its index cannot be read: ${reasonOf(error)}`;
      return { ...indexes.save(key, { failure, rewritten: [] }), key, documents: new Map() };
    }
  }

  private async run(planned: PlannedModule, output: string): Promise<IndexResult & { documents?: ScipDocument[] }> {
    const { tool, inputs, control } = this.place;
    const job = this.jobOf(planned, output);
    try {
      const found = await tool.index(job);
      if (found) {
        await fs.promises.writeFile(
          output,
          found.documents.map((document) => `${JSON.stringify(document)}\n`),
        );
        return { ...found, isJson: true, rewritten: [] };
      }
    } catch (error) {
      control.signal.throwIfAborted();
      return { failure: reasonOf(error), rewritten: [] };
    }
    if (!fs.existsSync(output)) return { failure: 'it wrote no index', rewritten: [] };
    return { rewritten: job.sources.filter((file) => hashOf(path.join(job.mirror, file)) !== inputs.hashes.get(file)) };
  }

  private jobOf({ module, needed, sources }: PlannedModule, output: string): Job {
    const { folder, inputs: files, installs, warm } = this.place;
    const [mirror, scratch] = [path.join(folder, 'mirror'), path.join(folder, 'scratch')];
    fs.mkdirSync(scratch, { recursive: true });
    const cwd = path.join(mirror, module.folder);
    return { module, needed, sources, files, installs, mirror, cwd, scratch, output, keep: warm.keep.bind(warm) };
  }
}

async function documentsIn(index: string, { isJson }: IndexResult): Promise<ScipDocument[]> {
  if (!isJson) return (await fileBytes(index).use(readProtobuf)).documents;
  const documents: ScipDocument[] = [];
  for await (const line of readline.createInterface({ input: fs.createReadStream(index) }))
    documents.push(JSON.parse(line));
  return documents;
}

/** By their paths from the root. */
function byPath(documents: readonly ScipDocument[], folder: string): Map<string, ScipDocument[]> {
  const found = new Map<string, ScipDocument[]>();
  for (const document of documents) append(found, joined(folder, document.path.replaceAll('\\', '/')), document);
  return found;
}
