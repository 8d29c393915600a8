import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { writePrivateFile } from '../../core/host/files.ts';

export const USERNAME = 'neo4j';

/** Makes Neo4j's data folder ready for a start, with a generated password if it is new. Returns the password. */
export function prepareStore(folder: string): string {
  const data = path.join(folder, 'data');
  const passwordFile = path.join(folder, 'password');
  // A first start that was cut short holds no data yet, and may have left a store that Neo4j cannot open.
  if (!fs.existsSync(data) || fs.existsSync(unfinishedMarker(folder))) {
    fs.writeFileSync(unfinishedMarker(folder), '');
    fs.rmSync(data, { recursive: true, force: true });
    fs.mkdirSync(path.join(data, 'dbms'), { recursive: true });
    const password = randomBytes(24).toString('hex');
    writePrivateFile(passwordFile, `${password}\n`);
    writePrivateFile(path.join(data, 'dbms', 'auth.ini'), initialUser(password));
  }
  if (!fs.existsSync(passwordFile)) {
    throw new LodeError(
      'UNAVAILABLE',
      `The database's password file is missing: ${passwordFile}. Restore it, or delete ${data} and index again.`,
    );
  }
  return fs.readFileSync(passwordFile, 'utf8').trim();
}

/** Records that the store has started once, and so must be kept from now on. */
export function keepStore(folder: string): void {
  fs.rmSync(unfinishedMarker(folder), { force: true });
}

function unfinishedMarker(folder: string): string {
  return path.join(folder, 'first-start');
}

/**
 * What `neo4j-admin dbms set-initial-password` writes. That command costs a JVM start and takes the password as an
 * argument, where other users could read it.
 */
function initialUser(password: string): string {
  const rounds = 1024;
  const salt = randomBytes(32);
  let hash = Buffer.concat([salt, Buffer.from(password)]);
  for (let round = 0; round < rounds; round++) hash = createHash('sha256').update(hash).digest();
  return `${USERNAME}:SHA-256,${hash.toString('hex')},${salt.toString('hex')},${rounds}:\n`;
}
