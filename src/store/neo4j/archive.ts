import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { LodeError, messageOf } from '../../core/errors.ts';
import { MB } from '../../core/host/disk.ts';
import { causeOf, withDeadline } from '../../core/host/network.ts';
import type { DatabaseOptions } from './open.ts';

const STALL_SECONDS = 60;

/** A program as its makers publish it. */
export interface Archive {
  title: string;
  /** The variable that names a mirror, and the makers' own address. */
  mirror: { variable: string; fallback: string };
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
  const base = mirrorOf(archive, context.env);
  if (context.env.LODE_DOWNLOAD !== 'on')
    throw needsConsent(`Set LODE_DOWNLOAD=on to have Lodegraph download ${title} from ${base}.`);
  const file = path.join(draft, 'archive');
  const failure = (what: string): LodeError =>
    new LodeError(
      'UNAVAILABLE',
      `${title} from ${base} ${what}, and nothing was kept. Try again, or set ${mirror.variable} to a mirror.`,
    );
  const explain = (what: string, describe: (error: unknown) => string) => (error: NodeJS.ErrnoException) => {
    context.signal.throwIfAborted();
    // The disk's faults are not the mirror's.
    throw error.syscall ? error : failure(`${what} (${describe(error)})`);
  };

  const { expected, actual } = await download(archive, base, file, context).catch(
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

/** Without a closing slash. */
export function mirrorOf({ mirror: { variable, fallback } }: Archive, env: NodeJS.ProcessEnv): string {
  const base = env[variable]?.trim() || fallback;
  // It is shown in messages, so it must hold no password.
  if (/^https?:\/\/[^@?#]+$/i.test(base) && URL.canParse(base)) return base.replace(/\/+$/, '');
  throw new LodeError('BAD_INPUT', `${variable} must be an http:// or https:// address, with no login or query.`);
}

function download(
  archive: Archive,
  base: string,
  file: string,
  { signal, onProgress }: Required<DatabaseOptions>,
): Promise<{ expected: string; actual: string }> {
  const step = `Downloading ${archive.title}, once`;
  onProgress(step);
  return withDeadline(STALL_SECONDS, signal, async (signal, extend) => {
    const get = async (url: string): Promise<Response> => {
      // Undoing a server's own compression would change the bytes that the checksum is of.
      const response = await fetch(url, { signal, headers: { 'accept-encoding': 'identity' } });
      if (!response.ok) throw new Error(`HTTP ${response.status} for ${path.posix.basename(url)}`);
      return response;
    };
    const { url, checksumUrl } = await archive.locate(base, signal);
    // The digest stands alone, or as `sha256sum` prints it.
    const expected = /^\s*([0-9a-f]{64})\b/i.exec(await (await get(checksumUrl)).text())?.[1]?.toLowerCase();
    if (!expected) throw new Error(`${path.posix.basename(checksumUrl)} holds no checksum`);

    const { body } = await get(url);
    const hash = createHash('sha256');
    async function* chunks(): AsyncIterable<Uint8Array> {
      let [bytes, told] = [0, 0];
      for await (const chunk of body ?? []) {
        extend();
        hash.update(chunk);
        bytes += chunk.length;
        if (bytes >= (told + 10) * MB) {
          told += 10;
          onProgress(`${step}: ${told} MB so far`);
        }
        yield chunk;
      }
    }
    await fs.promises.writeFile(file, chunks());
    return { expected, actual: hash.digest('hex') };
  });
}
