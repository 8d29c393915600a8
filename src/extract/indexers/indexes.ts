import fs from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { readState, writePrivateFile } from '../../core/host/files.ts';

/** How a run of an indexer ended. */
export interface IndexResult {
  /** Why there is no index. */
  failure?: string;
  /** The sources that the build changed, so that the index is not of their text. */
  rewritten: string[];
  gaps?: Gap[];
  /** Whether the index has a line of JSON for each document, and no SCIP file. */
  isJson?: boolean;
}

/** The indexes of one language's modules, by key. A result is written last, so an index without one does not count. */
export class Indexes {
  /** `lenders` are the same folder of other checkouts. */
  constructor(
    private readonly folder: string,
    private readonly lenders: readonly string[],
  ) {
    fs.mkdirSync(folder, { recursive: true });
  }

  fileOf(key: string): string {
    return path.join(this.folder, `${key}.scip`);
  }

  resultOf(key: string): IndexResult | undefined {
    const own = readState<IndexResult>(path.join(this.folder, `${key}.json`));
    if (own && (own.failure !== undefined || fs.existsSync(this.fileOf(key)))) return own;
    for (const lender of this.lenders) {
      const lent = readState<IndexResult>(path.join(lender, `${key}.json`));
      if (!lent || lent.failure !== undefined) continue;
      // The lender may be replacing it just now.
      const copied = attempt(() => {
        fs.copyFileSync(path.join(lender, `${key}.scip`), this.fileOf(key));
        return this.save(key, lent);
      });
      if (copied) return copied;
    }
    return undefined;
  }

  save(key: string, result: IndexResult): IndexResult {
    writePrivateFile(path.join(this.folder, `${key}.json`), JSON.stringify(result));
    return result;
  }

  drop(isDropped: (key: string) => boolean): void {
    for (const name of fs.readdirSync(this.folder))
      if (isDropped(name.split('.')[0] as string)) fs.rmSync(path.join(this.folder, name), { force: true });
  }
}
