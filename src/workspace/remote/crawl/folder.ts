import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { rename } from '../../../core/host/draft.ts';
import { standAlone } from '../../git/git.ts';

/** The pages of a crawl. They gather beside the root, and take its place only when the crawl has ended well. */
export class PageFolder {
  private readonly draft: string;
  private readonly old: string;

  constructor(private readonly root: string) {
    this.draft = `${root}.new`;
    this.old = `${root}.old`;
    // The last crawl may have been killed between its two renames.
    if (!existsSync(root) && existsSync(this.old)) rename(this.old, root);
    this.discard();
    mkdirSync(this.draft, { recursive: true });
  }

  /** False if the name is taken, as it can be where the disk ignores case. */
  add(file: string, markdown: string): boolean {
    const target = this.vacancy(file);
    if (target) writeFileSync(target, markdown);
    return target !== undefined;
  }

  /** Takes over those of the last crawl's pages that are `wanted` and have no successor, and counts them. */
  keepEarlier(wanted: (file: string) => boolean): number {
    let kept = 0;
    for (const entry of existsSync(this.root) ? readdirSync(this.root, { recursive: true, encoding: 'utf8' }) : []) {
      const [source, file] = [path.join(this.root, entry), entry.replaceAll(path.sep, '/')];
      const target = file.endsWith('.md') && statSync(source).isFile() && wanted(file) && this.vacancy(file);
      if (!target) continue;
      copyFileSync(source, target);
      kept++;
    }
    return kept;
  }

  async publish(): Promise<void> {
    await standAlone(this.draft);
    if (existsSync(this.root)) rename(this.root, this.old);
    rename(this.draft, this.root);
  }

  discard(): void {
    for (const folder of [this.draft, this.old]) rmSync(folder, { recursive: true, force: true });
  }

  private vacancy(file: string): string | undefined {
    const target = path.join(this.draft, file);
    if (existsSync(target)) return undefined;
    mkdirSync(path.dirname(target), { recursive: true });
    return target;
  }
}
