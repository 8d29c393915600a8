import fs from 'node:fs';
import { LodeError, messageOf } from '../base/errors.ts';
import { makeRoom } from '../database/disk.ts';
import { makePrivateFolder } from '../database/host/files.ts';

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
