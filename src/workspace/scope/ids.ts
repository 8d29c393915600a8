import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import bs58 from 'bs58';
import { attempt } from '../../core/errors.ts';
import { slug } from './names.ts';

/**
 * `{prefix}-{folder}-{suffix}` for a real, absolute path. Attempts after the first change the suffix.
 * The path is hashed as the disk spells it: on Linux, a name's composed and decomposed forms are two folders.
 */
export function projectId(root: string, hashLength = DEFAULT_HASH_LENGTH, attempt = 1): string {
  const hash = (part: string) =>
    bs58.encode(createHash('sha256').update(`${root}:${part}`).digest()).slice(0, hashLength);
  const folder = slug(path.basename(root), 50) || 'root';
  return `${hash('prefix')}-${folder}-${hash(attempt === 1 ? 'suffix' : `suffix#${attempt}`)}`;
}

export const DEFAULT_HASH_LENGTH = 8;

/** Tells one root on one machine from every other, without revealing either. */
export function sourceKey(root: string): string {
  return sha256(`${machineIdentity()}\0${root}`);
}

/** Whether a dataset's root is a folder on this machine. Only then may it be read. */
export function isHere(dataset: { root: string; sourceKey: string }): boolean {
  return dataset.sourceKey === sourceKey(dataset.root);
}

/** What is stored in place of a key that a remote caller gives, so that it is no machine's. */
export function uploadedKey(key: string): string {
  return isUploaded({ sourceKey: key }) ? key : `upload:${key}`;
}

export function isUploaded({ sourceKey }: { sourceKey: string }): boolean {
  return sourceKey.startsWith('upload:');
}

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** Nothing under LODE_HOME can serve here, since two homes on one machine must agree. */
function machineIdentity(): string {
  if (process.platform === 'darwin') {
    macIdentity ??= hardwareId() ?? hostname();
    return macIdentity;
  }
  try {
    const id = readFileSync('/etc/machine-id', 'utf8').trim();
    // Container images often ship this file empty.
    if (/^[0-9a-f]{32}$/.test(id)) return id;
  } catch {
    // Only Linux has the file.
  }
  return hostname();
}

let macIdentity: string | undefined;

/** A Mac's host name changes with the network that it is on. */
function hardwareId(): string | undefined {
  const args = ['-rd1', '-c', 'IOPlatformExpertDevice'];
  const report = attempt(() => execFileSync('/usr/sbin/ioreg', args, { encoding: 'utf8', stdio: 'pipe' }));
  return /"IOPlatformUUID" = "([^"]+)"/.exec(report ?? '')?.[1];
}
