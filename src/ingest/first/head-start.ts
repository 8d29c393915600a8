import type { GraphFiles } from '../../store/files/graph-files.ts';
import { changedFiles } from '../../workspace/files/changes.ts';
import { CompilerPool } from '../compiler-pool.ts';
import { SourceChecker } from '../source-check.ts';
import { FirstExtraction } from './first-extraction.ts';

/** The dataset that a folder is about to become. */
export interface FirstIndex {
  root: string;
  project: string;
  dataset: string;
  extraction: FirstExtraction;
}

/** What a service does about folders before its database is open, and hands to the ingester after that. */
export class HeadStart {
  readonly checker = new SourceChecker();
  readonly compilers = new CompilerPool();
  /** By root. */
  private readonly firsts = new Map<string, FirstIndex>();

  constructor(readonly files: GraphFiles) {}

  get isExtracting(): boolean {
    return this.firsts.size > 0;
  }

  find(project: string, dataset: string): FirstIndex | undefined {
    return [...this.firsts.values()].find((first) => first.project === project && first.dataset === dataset);
  }

  /** Begins to extract a folder, unless that is under way. */
  begin({ root, project, dataset }: Omit<FirstIndex, 'extraction'>): FirstIndex {
    const extraction =
      this.firsts.get(root)?.extraction ?? new FirstExtraction(this.checker.of(root), this.compilers, this.files);
    const first = { root, project, dataset, extraction };
    this.firsts.set(root, first);
    return first;
  }

  /** The same for an index run, which must not publish a folder as it was before the run was asked for. */
  async beginAfresh(wanted: Omit<FirstIndex, 'extraction'>): Promise<FirstExtraction> {
    const { root } = wanted;
    const earlier = await this.firsts.get(root)?.extraction.reading.catch(() => undefined);
    if (!earlier || changedFiles(earlier.inputs, (await this.checker.of(root).read()).inputs).length > 0)
      this.end(root);
    return Object.assign(this.begin(wanted).extraction, { isTaken: true });
  }

  /** Ends an extraction unless an index run has taken it up. */
  endUnused(extraction: FirstExtraction): void {
    for (const [root, first] of this.firsts) if (first.extraction === extraction && !extraction.isTaken) this.end(root);
  }

  /** Once the folder has a snapshot, or is not to get one. */
  end(root: string): void {
    this.firsts.get(root)?.extraction.cancel();
    this.firsts.delete(root);
  }
}
