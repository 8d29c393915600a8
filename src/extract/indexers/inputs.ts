import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { attempt } from '../../core/errors.ts';
import { digest } from '../../core/graph/ids.ts';
import { hashOfPackages, stampOf, UNREADABLE } from '../../workspace/files/changes.ts';
import { isCode } from '../../workspace/files/kinds.ts';
import type { SourceSet } from '../../workspace/files/source-sets.ts';
import type { Files } from '../languages/indexer.ts';
import { recoded, textAsIndexed } from '../text.ts';
import { MAX_MIRRORED_BYTES } from './mirror.ts';

/** A source set's files, read at one moment. */
export interface Inputs extends Files {
  /** Of each file and each folder of installed packages. */
  hashes: Map<string, string>;
}

const known = new LRUCache<string, { stamp: string; hash: string }>({ maxSize: 500_000, sizeCalculation: () => 1 });

export function readInputs(folder: string, sourceSet: SourceSet, installs: ReadonlyMap<string, string>): Inputs {
  const own = new Set([...sourceSet.sources, ...sourceSet.settings]);
  const texts = new Map<string, string>();
  const hashes = hashesBy(sourceSet, installs, (file) => {
    const bytes = bytesOf(path.join(folder, file));
    if (bytes && own.has(file)) texts.set(file, textAsIndexed(bytes));
    return hashOf(bytes);
  });
  return { sources: sourceSet.sources, settings: sourceSet.settings, hashes, text: (file) => texts.get(file) ?? '' };
}

/** What `readInputs` would give as hashes, for a `stat` of each file that is as it was. */
export function presentHashes(
  root: string,
  sourceSet: SourceSet,
  installs: ReadonlyMap<string, string>,
): Map<string, string> {
  return hashesBy(sourceSet, installs, (name) => {
    const file = path.join(root, name);
    const [stamp, last] = [stampOf(file), known.get(file)];
    const hash = stamp !== '' && last?.stamp === stamp ? last.hash : hashOf(bytesOf(file));
    known.set(file, { stamp, hash });
    return hash;
  });
}

/** What a mirror leaves out is not read from the root either, so that both give the same hashes. */
function bytesOf(file: string): Buffer | undefined {
  const bytes = attempt(() => (statSync(file).size <= MAX_MIRRORED_BYTES ? readFileSync(file) : undefined));
  return bytes && isCode(file) ? recoded(bytes) : bytes;
}

function hashOf(bytes: Buffer | undefined): string {
  return bytes ? digest(bytes) : UNREADABLE;
}

function hashesBy(
  { sources, settings, supporting }: SourceSet,
  installs: ReadonlyMap<string, string>,
  hash: (file: string) => string,
): Map<string, string> {
  return new Map([
    ...[...new Set([...sources, ...settings, ...supporting])].map((file) => [file, hash(file)] as const),
    ...[...installs].map(([name, folder]) => [name, hashOfPackages(folder)] as const),
  ]);
}
