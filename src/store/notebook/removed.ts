import { readdirSync } from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { attempt, LodeError, reasonOf } from '../../core/errors.ts';
import { digest } from '../../core/graph/ids.ts';
import { makePrivateFolder, writeDurably } from '../../core/host/files.ts';
import { lodeHome } from '../../core/host/home.ts';
import { slug } from '../../workspace/scope/names.ts';

/** Saves the lines of a backup before what they hold is deleted, and gives the file. Nothing ever deletes that. */
export async function keepRemoved(project: string, lines: Iterable<string> | AsyncIterable<string>): Promise<string> {
  const file = removedFile(project, 'lode.gz');
  await writeDurably(file, Readable.from(lines).compose(createGzip({ level: 3 }))).catch((error) => {
    if (!('syscall' in error)) throw error;
    const message = `${project} is left in the database, as its copy cannot be written to ${file}: ${reasonOf(error)}.`;
    throw new LodeError('UNAVAILABLE', message);
  });
  return file;
}

/** The path for something that is kept of a project now. */
export function removedFile(project: string, extension: string): string {
  makePrivateFolder(removedFolder());
  const time = new Date().toISOString().replace(/[-:.]/g, '');
  return path.join(removedFolder(), `${fileNameOf(project)}-${time}.${extension}`);
}

/** The newest first. */
export function listRemoved(project: string): string[] {
  return (attempt(() => readdirSync(removedFolder())) ?? [])
    .filter((name) => name.startsWith(`${fileNameOf(project)}-`))
    .sort()
    .reverse()
    .map((name) => path.join(removedFolder(), name));
}

/** A project's id may hold any character, and two may differ only in case. */
export function fileNameOf(project: string): string {
  return `${slug(project, 40)}-${digest(project).slice(0, 10)}`;
}

function removedFolder(): string {
  return path.join(lodeHome(), 'removed');
}
