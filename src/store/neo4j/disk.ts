import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { diskFull, freeBytes, MB } from '../../core/host/disk.ts';

/** With less, even a lease or a batch of deletes could fail to commit. */
const FLOOR = 8 * MB;
const SPARE_MB = 16;

/**
 * The disk under a home's private Neo4j. One failed commit stops Neo4j from answering at all, so writes are refused
 * early: new facts below the reserve, and everything below the floor. A spare file is given up in between, so that
 * Neo4j can still start and delete after another program has filled the disk.
 */
export class Disk {
  private readonly folder: string;

  constructor(
    private readonly home: string,
    private readonly reserve: number,
  ) {
    this.folder = path.join(home, 'neo4j');
  }

  checkReserve(): void {
    const free = freeBytes(this.folder);
    if (free >= this.reserve) return;
    throw new LodeError(
      'REFUSED',
      `The disk that holds ${this.folder} has ${megabytes(free)} free, and indexing leaves ${megabytes(this.reserve)} ` +
        '(LODE_DISK_RESERVE). The last snapshot is intact. Free some space there, and try again.\n' +
        '`lode snapshots prune` and `lode remove` make room for later snapshots.',
    );
  }

  checkFloor(): void {
    makeRoom(this.home, this.folder);
  }

  /** What to say when Neo4j has failed to write all the same. */
  writeFailure(): LodeError {
    return new LodeError(
      'UNAVAILABLE',
      `Neo4j could not write to ${this.folder}, where ${megabytes(freeBytes(this.folder))} are free, and restarts if need be. ` +
        'The last snapshot is intact. Free some space if the disk is full, and try again.',
    );
  }

  /** Writes the spare file, if it is missing and there is room for it. */
  setSpareAside(): void {
    const file = spareFile(this.home);
    if (fs.existsSync(file) || freeBytes(this.folder) < this.reserve + SPARE_MB * MB) return;
    // Zeros would take no room on a file system that compresses.
    const block = randomBytes(MB);
    try {
      for (let written = 0; written < SPARE_MB; written++) fs.appendFileSync(file, block);
    } catch {
      fs.rmSync(file, { force: true });
    }
  }
}

/** Gives up a home's spare file if the disk under `folder` is all but full, and throws if that does not help. */
export function makeRoom(home: string, folder = home): void {
  if (freeBytes(folder) >= FLOOR) return;
  fs.rmSync(spareFile(home), { force: true });
  if (freeBytes(folder) < FLOOR) throw diskFull(folder);
}

function spareFile(home: string): string {
  return path.join(home, 'neo4j', 'spare');
}

export function megabytes(bytes: number): string {
  return `${Math.floor(bytes / MB).toLocaleString('en-US')} MB`;
}
