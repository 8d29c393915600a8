import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { rename } from '../../core/host/draft.ts';
import { makePrivateFolder, writePrivateFile } from '../../core/host/files.ts';

export const USERNAME = 'neo4j';

/** Makes Neo4j's data folder ready for a start, with a new password if it is new or that is lost. Returns the password. */
export function prepareStore(folder: string): string {
  const data = path.join(folder, 'data');
  // A compaction that was cut short has left its copy, and perhaps the store under another name.
  if (!fs.existsSync(data) && fs.existsSync(replacedStore(folder))) rename(replacedStore(folder), data);
  for (const left of [replacedStore(folder), compactingHome(folder)]) fs.rmSync(left, { recursive: true, force: true });
  // A first start that was cut short holds no data yet, and may have left a store that Neo4j cannot open.
  if (!hasStore(folder) || fs.existsSync(unfinishedMarker(folder))) {
    fs.writeFileSync(unfinishedMarker(folder), '');
    fs.rmSync(data, { recursive: true, force: true });
  }
  return knownPassword(folder) ?? resetPassword(folder);
}

export function hasStore(folder: string): boolean {
  return fs.existsSync(path.join(folder, 'data'));
}

/** Of a store that has been started. It goes by the one file that a running Neo4j would not write again. */
export function isDeleted(folder: string): boolean {
  return !fs.existsSync(path.join(folder, 'data', 'dbms', 'auth.ini'));
}

/** In bytes, with its transaction logs. */
export function storeSize(folder: string): number {
  const data = path.join(folder, 'data');
  const files = attempt(() => fs.readdirSync(data, { recursive: true, encoding: 'utf8' })) ?? [];
  return files.reduce((sum, file) => sum + (attempt(() => fs.statSync(path.join(data, file)).size) ?? 0), 0);
}

/** What the password file says, if that is the password which the store was given. */
export function knownPassword(folder: string): string | undefined {
  const read = (...file: string[]): string => attempt(() => fs.readFileSync(path.join(folder, ...file), 'utf8')) ?? '';
  const [password, user] = [read('password').trim(), read('data', 'dbms', 'auth.ini')];
  return user === initialUser(password, Buffer.from(user.split(',')[2] ?? '', 'hex')) ? password : undefined;
}

/**
 * Neo4j keeps its users in a database of their own, which holds nothing else of ours. Without that one it takes its first
 * user from `auth.ini` again. The password file comes last, so a reset that is cut short is made again.
 */
function resetPassword(folder: string): string {
  const data = path.join(folder, 'data');
  const password = randomBytes(24).toString('hex');
  fs.mkdirSync(path.join(data, 'dbms'), { recursive: true });
  writePrivateFile(path.join(data, 'dbms', 'auth.ini'), initialUser(password, randomBytes(32)));
  for (const part of ['databases', 'transactions'])
    fs.rmSync(path.join(data, part, 'system'), { recursive: true, force: true });
  writePrivateFile(path.join(folder, 'password'), `${password}\n`);
  return password;
}

/** Records that the store has started once, and so must be kept from now on. */
export function keepStore(folder: string): void {
  fs.rmSync(unfinishedMarker(folder), { force: true });
}

/** The home of the Neo4j that a store is copied into. */
export function compactingHome(folder: string): string {
  return path.join(folder, 'compacting');
}

/** Gives a store that has yet to be made the password of another. */
export function shareLogin(from: string, to: string): void {
  makePrivateFolder(path.join(to, 'data', 'dbms'));
  for (const file of ['password', path.join('data', 'dbms', 'auth.ini')])
    fs.copyFileSync(path.join(from, file), path.join(to, file));
}

/** Neither may be running. */
export function replaceStore(folder: string, by: string): void {
  rename(path.join(folder, 'data'), replacedStore(folder));
  rename(path.join(by, 'data'), path.join(folder, 'data'));
  // Half of it must never be taken for a store.
  rename(replacedStore(folder), path.join(by, 'data'));
}

function replacedStore(folder: string): string {
  return path.join(folder, 'data-replaced');
}

function unfinishedMarker(folder: string): string {
  return path.join(folder, 'first-start');
}

/**
 * What `neo4j-admin dbms set-initial-password` writes. That command costs a JVM start and takes the password as an
 * argument, where other users could read it.
 */
function initialUser(password: string, salt: Buffer): string {
  const rounds = 1024;
  let hash = Buffer.concat([salt, Buffer.from(password)]);
  for (let round = 0; round < rounds; round++) hash = createHash('sha256').update(hash).digest();
  return `${USERNAME}:SHA-256,${hash.toString('hex')},${salt.toString('hex')},${rounds}:\n`;
}
