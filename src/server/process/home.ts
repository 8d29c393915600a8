import fs from 'node:fs';
import { LodeError, messageOf } from '../../core/errors.ts';
import { makePrivateFolder } from '../../core/host/files.ts';
import { makeRoom } from '../../store/neo4j/disk.ts';

/** Makes sure that the home exists, is private and can be written. */
export function prepareHome(home: string): void {
  try {
    makePrivateFolder(home);
    fs.accessSync(home, fs.constants.W_OK);
  } catch (error) {
    throw new LodeError('UNAVAILABLE', `Cannot use ${home} (${messageOf(error)}). Set LODE_HOME to a folder of yours.`);
  }
  makeRoom(home);
}
