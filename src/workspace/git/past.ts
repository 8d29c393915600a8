import { mkdir, realpath, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { commitOf, gitOrRefuse, submodulesAt } from './git.ts';
import { failWithFetch } from './partial.ts';

export interface PastCommit {
  id: string;
  /** When it was committed, in milliseconds. */
  time: number;
}

/** The last commits on the checked-out line, oldest first. */
export async function lastCommits(root: string, count: number): Promise<PastCommit[]> {
  const tip = await commitOf(root, 'HEAD');
  if (!tip) throw new LodeError('BAD_INPUT', `${root} is not in a git repository with commits, so it has no history.`);
  const lines = await gitOrRefuse(root, 'rev-list', '--first-parent', '--timestamp', `--max-count=${count}`, tip, '--');
  return lines
    .trim()
    .split('\n')
    .map((line) => line.split(' '))
    .map(([seconds, id]) => ({ id: id as string, time: Number(seconds) * 1000 }))
    .reverse();
}

/** A scratch checkout that reads a repository's objects, so that its past is seen without a change to any of its files. */
export class PastCheckout {
  static async open(root: string, place: string): Promise<PastCheckout> {
    const asked = ['--path-format=absolute', '--git-path', 'objects', '--show-object-format', '--show-prefix'];
    const [objects, format, prefix = ''] = (await gitOrRefuse(root, 'rev-parse', ...asked)).split('\n');
    await rm(place, { recursive: true, force: true });
    await mkdir(place, { recursive: true, mode: 0o700 });
    const top = await realpath(place);
    await gitOrRefuse(top, 'init', '-q', '--template=', `--object-format=${format}`);
    await mkdir(path.join(top, '.git/objects/info'), { recursive: true });
    await writeFile(path.join(top, '.git/objects/info/alternates'), `${objects}\n`);
    return new PastCheckout(top, path.resolve(top, prefix), root);
  }

  private readonly submodules: PastCheckout[] = [];

  private constructor(
    private readonly top: string,
    /** What stands for the folder that it was opened on. */
    readonly root: string,
    private readonly origin: string,
  ) {}

  /** Rewrites only the files that differ from the commit shown before. */
  async show({ id }: PastCommit): Promise<void> {
    for (const submodule of this.submodules.splice(0)) await submodule.close();
    await gitOrRefuse(this.top, 'read-tree', '--reset', '-u', id).catch((error) => failWithFetch(this.origin, error));
    await mkdir(this.root, { recursive: true });
    // A folder that was once a link could lead anywhere.
    if ((await realpath(this.root)) !== this.root)
      throw new LodeError('BAD_INPUT', `The folder was a link at commit ${id.slice(0, 12)}. Ask for fewer commits.`);
    for (const [folder, recorded] of await submodulesAt(this.origin, id)) {
      const origin = path.join(this.origin, folder);
      // Without that commit it counts as not checked out, which is a gap.
      if (!(await commitOf(origin, recorded))) continue;
      const submodule = await PastCheckout.open(origin, path.join(this.root, folder));
      this.submodules.push(submodule);
      await submodule.show({ id: recorded, time: 0 });
    }
  }

  close(): Promise<void> {
    return rm(this.top, { recursive: true, force: true });
  }
}
