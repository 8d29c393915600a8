import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { remembered } from '../../core/collections.ts';
import { LodeError, messageOf, reasonOf } from '../../core/errors.ts';
import { writeDurably } from '../../core/host/files.ts';
import { dropJournal } from '../journal.ts';
import type { Store } from '../store.ts';
import { linesOfNotebook, linesToAppend, peek, readCopy } from './file.ts';
import { isEmpty, type Mark, mergeNotebook, readNotebook } from './notebook.ts';
import { notebookFile } from './places.ts';
import { keepRemoved } from './removed.ts';
import { copyTokens, reconcileTokens, type TokenCopy } from './token-copy.ts';

const TOKENS = 'tokens.json';

interface Survey {
  tokens: TokenCopy;
  marks: [project: string, Mark][];
}

/**
 * Keeps a copy of each project's notebook in a file, and brings it back into a database that has lost it. A copy is
 * always made from what the database has committed, so whatever a kill came between is made up for at the next start.
 */
export class Copies {
  private readonly turns = new Map<string, PQueue>();

  /** Other services may share a database that is not `isPrivate`, so only the projects written from here are copied. */
  constructor(
    private readonly store: Store,
    private readonly folder: string,
    private readonly isPrivate: boolean,
    private readonly log: (message: string, level?: 'info') => void,
  ) {}

  /** Resolves once all that is committed of a project's notebook is on the disk. */
  update(project: string): Promise<void> {
    return this.inTurn(project, () => this.copy(project));
  }

  /** Lets `work` drop a project's journal and make another. What the notebook had before is then added to that one. */
  keptAcross<T>(project: string, work: () => Promise<T>): Promise<T> {
    return this.inTurn(project, async () => {
      await this.copy(project);
      const before = (await peek(this.fileOf(project)))?.mark;
      try {
        return await work();
      } finally {
        await this.copy(project);
        const after = (await peek(this.fileOf(project)))?.mark;
        if (before && before.journal !== after?.journal) await this.markRemoved(before);
      }
    });
  }

  /** Writes a project's notebook to a file that `lode restore` reads, lets `removeRest` delete all else, and deletes the journal. */
  async remove(project: string, removeRest: () => Promise<void>): Promise<void> {
    let kept: string[] = [];
    const keep = async (): Promise<Mark | undefined> => {
      if (existsSync(this.fileOf(project))) await this.copy(project);
      const read = await readNotebook(this.store, project);
      if (isEmpty(read)) return undefined;
      const lines = linesOfNotebook(project, read);
      // The last line is the mark.
      if (!isDeepStrictEqual(lines.slice(0, -1), kept.slice(0, -1))) await keepRemoved(project, lines);
      kept = lines;
      return read.mark;
    };
    await this.inTurn(project, keep);
    // Not in its turn, as this waits for leases, and a restore holds those while it waits for its turn.
    await removeRest();
    await this.inTurn(project, async () => {
      const mark = await keep();
      if (mark) await this.markRemoved(mark);
      await dropJournal(this.store, project);
      await fs.rm(this.fileOf(project), { force: true });
    });
  }

  /** Brings the database and all copies level. A copy that cannot be read or written is no reason not to serve. */
  async reconcile(): Promise<void> {
    const [survey] = await this.store.read<Survey>('store/notebook/survey', {}, { fromLeader: true });
    if (!survey) return;
    const failed = (error: unknown): undefined => void this.log(messageOf(error));
    const stored = new Map(survey.marks);
    const due = new Set(this.isPrivate ? stored.keys() : []);
    const names = (existsSync(this.folder) && (await fs.readdir(this.folder).catch(failed))) || [];
    for (const file of names.filter((name) => name.endsWith('.jsonl')).map((name) => path.join(this.folder, name))) {
      const { project, mark } = (await peek(file).catch(failed)) ?? {};
      if (project === undefined) this.log(`${file} does not say whose observations and sessions it holds.`);
      else if (mark && isDeepStrictEqual(mark, stored.get(project))) due.delete(project);
      else due.add(project);
    }
    // Another database may have been put back to an earlier state and have gone on from there, which its counters do not show.
    for (const project of due)
      await this.inTurn(project, () => this.copy(project, { isWhole: !this.isPrivate })).catch(failed);
    if (this.isPrivate) await reconcileTokens(this.store, path.join(this.folder, TOKENS), survey.tokens).catch(failed);
  }

  /** In a shared database another service may revoke a token, and a copy here could bring it back. */
  async updateTokens(): Promise<void> {
    if (this.isPrivate) await this.inTurn(TOKENS, () => copyTokens(this.store, path.join(this.folder, TOKENS)));
  }

  /** Appends what is new. If the file does not lead to the database's state, the database first gets what it lacks of the file. */
  private async copy(project: string, { isWhole = false } = {}): Promise<void> {
    const file = this.fileOf(project);
    const found = await peek(file);
    let read = await readNotebook(this.store, project, isWhole ? undefined : found?.mark);
    if (read.follows) {
      if (isDeepStrictEqual(read.mark, found?.mark)) return;
      return fs.appendFile(file, linesToAppend(read).join(''), { flush: true });
    }
    if (found) {
      const { notebook, mark, isDamaged } = await readCopy(file);
      if (isDamaged) await this.setAside(file);
      if (!(mark && (await this.wasRemoved(mark)))) {
        await mergeNotebook(this.store, project, notebook, { lastEvent: mark?.events, keepsErasures: true });
        read = await readNotebook(this.store, project);
      }
    }
    if (isEmpty(read) && read.erased.length === 0) await fs.rm(file, { force: true });
    else await writeDurably(file, linesOfNotebook(project, read));
  }

  private async markRemoved({ journal }: Mark): Promise<void> {
    await this.store.write((run) => run('store/notebook/mark-removed', { journal }));
  }

  private async wasRemoved({ journal }: Mark): Promise<boolean> {
    return (await this.store.read('store/notebook/was-removed', { journal }, { fromLeader: true })).length > 0;
  }

  private async setAside(file: string): Promise<void> {
    const kept = `${file}.damaged-${Date.now()}`;
    await fs.copyFile(file, kept);
    this.log(`Some lines of ${file} could not be read. The rest came back, and the file is kept as ${kept}.`);
  }

  private inTurn<T>(name: string, work: () => Promise<T>): Promise<T> {
    return remembered(this.turns, name, () => new PQueue({ concurrency: 1 })).add(() =>
      work().catch((error) => {
        if (!(error instanceof Error && 'syscall' in error)) throw error;
        const message = `Observations and sessions cannot be copied to ${this.folder}: ${reasonOf(error)}. The database has them, but they would be lost with it.`;
        throw new LodeError('UNAVAILABLE', message);
      }),
    );
  }

  private fileOf(project: string): string {
    return notebookFile(this.folder, project);
  }
}
