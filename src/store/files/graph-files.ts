import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { deflate, inflateSync } from 'node:zlib';
import { attempt } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { digest } from '../../core/graph/ids.ts';
import { writeThroughDraft } from '../../core/host/draft.ts';
import { makePrivateFolder, readState, writePrivateFile } from '../../core/host/files.ts';
import type { Dataset } from '../catalog.ts';

/** Raise it with any change to what the files hold. Those of another format are made again. */
const FORMAT = 1;
const OUTDATED = '.outdated';

const compress = promisify(deflate);

/** The newest snapshot of a dataset, as a list of files in the home. */
export interface Manifest {
  dataset: Omit<Dataset, 'head'>;
  snapshot: number;
  gaps: Gap[];
  packages: Record<string, string>;
  /** The hash of each file that it was made from. */
  inputs: [name: string, hash: string][];
  /** The key of each file's graph. */
  graphs: [file: string, key: string][];
  /** The key of the mentions and texts of all text files. */
  texts: string;
}

export type Names = Pick<Dataset, 'project' | 'name'>;

/**
 * The graphs that a home keeps outside Neo4j: what a first index has extracted, and each dataset's newest snapshot for
 * while Neo4j starts. Any of it can be deleted, at the cost of a wait. A key stands for its content, so datasets share files.
 */
export class GraphFiles {
  private readonly objects: string;
  private readonly manifests: string;

  constructor(home: string) {
    this.objects = path.join(home, 'graphs', 'objects');
    this.manifests = path.join(home, 'graphs', 'snapshots');
  }

  has(key: string): boolean {
    return fs.existsSync(this.objectFile(key));
  }

  /** Each part is compressed by itself, so that it can be read by itself. */
  async save<Part extends string>(key: string, parts: Record<Part, string>): Promise<void> {
    const entries = Object.entries<string>(parts).map(async ([name, json]) => [
      name,
      await compress(json, { level: 1, chunkSize: Math.max(64, json.length >> 2) }),
    ]);
    const bytes = serialize(Object.fromEntries(await Promise.all(entries)));
    makePrivateFolder(this.objects);
    writeThroughDraft(this.objectFile(key), (draft) => draft.write(bytes, 0o600));
  }

  /** Some parts of what was saved. A damaged file is deleted, so that it is made again. */
  read<Part extends string>(key: string, ...parts: Part[]): Record<Part, string> {
    try {
      const all = deserialize(fs.readFileSync(this.objectFile(key)));
      return Object.fromEntries(
        parts.map((name) => [
          name,
          inflateSync(all[name], { chunkSize: Math.max(64, 8 * all[name].length) }).toString(),
        ]),
      ) as Record<Part, string>;
    } catch (error) {
      fs.rmSync(this.objectFile(key), { force: true });
      throw error;
    }
  }

  manifest(names: Names): Manifest | undefined {
    const found = readState<Manifest & { format: number }>(this.manifestFile(names));
    return found?.format === FORMAT ? found : undefined;
  }

  /** Those that are outdated too. */
  allManifests(): Manifest[] {
    return this.listed(this.manifests).flatMap((name) => {
      const found = readState<Manifest & { format: number }>(path.join(this.manifests, name));
      return found?.format === FORMAT ? found : [];
    });
  }

  writeManifest(manifest: Manifest): void {
    const file = this.manifestFile(manifest.dataset);
    makePrivateFolder(this.manifests);
    writePrivateFile(file, JSON.stringify({ format: FORMAT, ...manifest }));
    fs.rmSync(file + OUTDATED, { force: true });
  }

  /** It answers no more, but keeps its files for the next one. */
  outdateManifest(names: Names): void {
    const file = this.manifestFile(names);
    if (fs.existsSync(file)) fs.renameSync(file, file + OUTDATED);
  }

  deleteManifest(names: Names): void {
    for (const ending of ['', OUTDATED]) fs.rmSync(this.manifestFile(names) + ending, { force: true });
  }

  /** Deletes the files that no manifest lists. */
  sweep(): void {
    const keys = this.allManifests().flatMap(({ graphs, texts }) => [texts, ...graphs.map(([, key]) => key)]);
    const kept = new Set(keys.map((key) => path.basename(this.objectFile(key))));
    for (const name of this.listed(this.objects))
      if (!kept.has(name)) fs.rmSync(path.join(this.objects, name), { force: true });
  }

  private listed(folder: string): string[] {
    return attempt(() => fs.readdirSync(folder)) ?? [];
  }

  private objectFile(key: string): string {
    return path.join(this.objects, digest(`${FORMAT} ${key}`));
  }

  private manifestFile({ project, name }: Names): string {
    return path.join(this.manifests, `${digest(JSON.stringify([project, name]))}.json`);
  }
}
