import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { attempt, messageOf } from '../../core/errors.ts';
import type { Gap, GapCode } from '../../core/graph/gaps.ts';
import { lodeCache, lodeHome } from '../../core/host/home.ts';
import type { Indexer } from '../languages/indexer.ts';

/** Why an indexer did not run, or gave no index. */
export interface Obstacle {
  code: GapCode;
  /** Whole sentences, without the command that indexes again, which `ingest/advice.ts` adds by the code. */
  why: string;
}

export const NOT_ALLOWED: Obstacle = {
  code: 'build_not_allowed',
  why: "The indexer has to run the project's build, and with it the project's code.",
};

/** One gap for all the files, which has the first as its `file`, so that it bears on answers about their language. */
export function unresolvedFiles(language: string, files: readonly string[], { code, why }: Obstacle): Gap {
  const which = files.length === 1 ? files[0] : `${files.length} ${language} files`;
  return { code, file: files[0], message: `The references in ${which} are not resolved. ${why}` };
}

export function leftOut(file: string, why: string): Gap {
  return { code: 'file_left_out', file, message: `The references in ${file} are not resolved. ${why}` };
}

export function pending(file: string, { name }: Indexer): Gap {
  const message = `The names on the edited lines of ${file} are not resolved yet. ${name} is running in the background.`;
  return { code: 'indexer_pending', file, message };
}

export function noManifest({ manifest }: Indexer): string {
  return `The code is part of no module. ${manifest?.fix}, or list it in .lodeignore.`;
}

export function whereLogIs({ name }: Indexer): string {
  return `The log is logs/${name}.log in LODE_HOME.`;
}

/** An error's message, fit to be stored as part of a sentence. */
export function reasonOf(error: unknown): string {
  return withoutPlaces(messageOf(error)).replace(/[.:\s]+$/, '');
}

/** A stored message is the same on every machine, and tells nothing of this one. */
export function withoutPlaces(text: string): string {
  const spellings = (folder: string): string[] => [attempt(() => fs.realpathSync.native(folder)) ?? folder, folder];
  const names = [
    [lodeHome(), 'LODE_HOME'],
    [lodeCache(), 'LODE_CACHE'],
    [os.homedir(), '~'],
  ] as const;
  let rewritten = text;
  for (const [folder, name] of names)
    for (const each of spellings(folder)) rewritten = rewritten.replaceAll(`${each}${path.sep}`, `${name}/`);
  return rewritten.replace(
    /(file:\/\/)?LODE_HOME\/indexes[\\/][^\\/]+[\\/][^\\/]+[\\/](mirror([\\/]|(?!\w)))?/g,
    (all) => (all.endsWith('mirror') ? '.' : ''),
  );
}
