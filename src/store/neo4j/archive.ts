import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { LodeError, messageOf } from '../../core/errors.ts';
import { download } from '../../core/host/cache.ts';
import { MB } from '../../core/host/disk.ts';
import { causeOf, withDeadline } from '../../core/host/network.ts';
import { viaProxy } from '../../core/host/proxy.ts';
import { setting } from '../../core/settings.ts';
import type { DatabaseOptions } from './database.ts';

const LOCATE_SECONDS = 60;

/** A program as its makers publish it. */
export interface Archive {
  title: string;
  /** The variable that says where it comes from. */
  mirror: 'LODE_NEO4J_MIRROR' | 'LODE_TEMURIN_MIRROR';
  /** Finds the archive and the file that has its SHA-256. */
  locate(base: string, signal: AbortSignal): Promise<{ url: string; checksumUrl: string }>;
}

/** Downloads an archive into `draft`, checks it, and gives the folder that it unpacked to. */
export async function fetchArchive(
  archive: Archive,
  draft: string,
  context: Required<DatabaseOptions>,
): Promise<string> {
  const { title, mirror } = archive;
  const base = setting(mirror, context.env);
  if (!setting('LODE_DOWNLOAD', context.env))
    throw needsConsent(`Set LODE_DOWNLOAD=on to have Lodegraph download ${title} from ${base}.`);
  const file = path.join(draft, 'archive');
  const failure = (what: string): LodeError =>
    new LodeError(
      'UNAVAILABLE',
      `${title} from ${base}${viaProxy(base)} ${what}, and nothing was kept. Try again, or set ${mirror} to a mirror.`,
    );
  const explain = (what: string, describe: (error: unknown) => string) => (error: NodeJS.ErrnoException) => {
    context.signal.throwIfAborted();
    // The disk's faults are not the mirror's.
    throw error.syscall ? error : failure(`${what} (${describe(error)})`);
  };

  const { expected, actual } = await downloadWithChecksum(archive, base, file, context).catch(
    explain('could not be downloaded', causeOf),
  );
  if (actual !== expected) throw failure(`has the SHA-256 ${actual} in place of the published ${expected}`);
  context.onProgress(`Unpacking ${title}`);
  const { unpack } = await import('./unpack.ts');
  const folder = await unpack(file, path.join(draft, 'unpacked')).catch(explain('could not be unpacked', messageOf));
  context.signal.throwIfAborted();
  return folder;
}

/** A failure that a download would mend. By `canDownload`, the command line knows to offer one. */
export function needsConsent(message: string): LodeError {
  return new LodeError('UNAVAILABLE', message, { canDownload: true });
}

async function downloadWithChecksum(
  archive: Archive,
  base: string,
  file: string,
  { signal, onProgress }: Required<DatabaseOptions>,
): Promise<{ expected: string; actual: string }> {
  const step = `Downloading ${archive.title}, once`;
  onProgress(step);
  const { url, checksumUrl } = await withDeadline(LOCATE_SECONDS, signal, (signal) => archive.locate(base, signal));
  // Undoing a server's own compression would change the bytes that the checksum is of.
  const headers = { 'accept-encoding': 'identity' };
  await download(checksumUrl, `${file}.sha256`, { signal, headers });
  // The digest stands alone, or as `sha256sum` prints it.
  const expected = /^\s*([0-9a-f]{64})\b/i.exec(fs.readFileSync(`${file}.sha256`, 'utf8'))?.[1]?.toLowerCase();
  if (!expected) throw new Error(`${path.posix.basename(checksumUrl)} holds no checksum`);

  const hash = createHash('sha256');
  let [bytes, told] = [0, 0];
  const onChunk = (chunk: Uint8Array): void => {
    hash.update(chunk);
    bytes += chunk.length;
    if (bytes < (told + 10) * MB) return;
    told += 10;
    onProgress(`${step}: ${told} MB so far`);
  };
  await download(url, file, { signal, headers, onChunk });
  return { expected, actual: hash.digest('hex') };
}
