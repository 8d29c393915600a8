import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { attempt, errorCode } from '../errors.ts';
import { diskFull } from './disk.ts';

/** Fills a draft and puts it in the file's place, so that no reader or crash ever meets half a file. */
export function writeThroughDraft(file: string, fill: (draft: Draft) => void, move?: Move): void {
  const draft = new Draft(file);
  try {
    fill(draft);
    draft.publish(move);
  } finally {
    draft.discard();
  }
}

type Move = (from: string, to: string) => void;

/** A file's next content, beside it on the same disk. Whoever makes one calls `discard` in the end, in any case. */
export class Draft {
  readonly path: string;

  constructor(readonly file: string) {
    this.path = path.join(path.dirname(file), `.lodegraph-${randomUUID()}.part`);
  }

  write(content: string | Uint8Array, mode?: number): void {
    try {
      fs.writeFileSync(this.path, content, { mode, flag: 'wx' });
    } catch (error) {
      throw ['ENOSPC', 'EDQUOT'].includes(errorCode(error) ?? '') ? diskFull(path.dirname(this.file)) : error;
    }
  }

  publish(move: Move = rename): void {
    move(this.path, this.file);
  }

  discard(): void {
    attempt(() => fs.unlinkSync(this.path));
  }
}

const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1600];

/** `renameSync`, which Windows refuses for as long as a reader or a virus scanner has either name open. */
export function rename(from: string, to: string): void {
  for (const pause of process.platform === 'win32' ? PAUSES_MS : []) {
    try {
      fs.renameSync(from, to);
      return;
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  fs.renameSync(from, to);
}
