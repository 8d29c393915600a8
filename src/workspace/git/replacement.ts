import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { remembered, slices } from '../../core/collections.ts';
import { contentOf, permissionsOf, prefixesOf, removeFile, writeFile } from './checkout-files.ts';
import { blobId, prefixOf } from './git.ts';
import { listed, readBlobs, readSaved, type Saved, saveFiles, UNIGNORED } from './saved-files.ts';

const BLOBS_AT_ONCE = 100;

/** Puts saved files back into a folder: first `save`, and then `apply`. It touches only those that differ. */
export class Replacement {
  /** Everything that the folder has gained, lost or changed since a checkpoint, but for what git ignored then. */
  static async toCheckpoint(root: string, ref: string, isKept: RegExp): Promise<Replacement> {
    const wanted = await readSaved(root, ref);
    const present = await unignored(root, wanted);
    const files = new Set([...wanted.files.keys(), ...present]);
    return Replacement.of(root, wanted, files, (file) => !isKept.test(file));
  }

  /** The files that were replaced after a ref was saved. If it does not list them, they are the `fallback`. */
  static async back(root: string, ref: string, fallback: readonly string[]): Promise<Replacement> {
    const wanted = await readSaved(root, ref);
    return Replacement.of(root, wanted, new Set(wanted.manifest.replaced ?? fallback), () => true);
  }

  private static of(
    root: string,
    wanted: Saved,
    toSave: ReadonlySet<string>,
    mayChange: (file: string) => boolean,
  ): Replacement {
    const files = [...toSave].filter((file) => mayChange(file) && !hasContent(root, file, wanted));
    return new Replacement(root, wanted, toSave, files.sort());
  }

  private constructor(
    private readonly root: string,
    private readonly wanted: Saved,
    private readonly toSave: ReadonlySet<string>,
    /** Those that differ. */
    readonly files: readonly string[],
  ) {}

  /** Those of `files` that have changed since they were replaced. */
  async editedSince(): Promise<string[]> {
    const { replacedBy } = this.wanted.manifest;
    const left = replacedBy ? await readSaved(this.root, replacedBy).catch(() => undefined) : undefined;
    return left ? this.files.filter((file) => !hasContent(this.root, file, left)) : [];
  }

  save(ref: string, title: string): Promise<void> {
    return saveFiles(this.root, ref, title, this.toSave, { replaced: [...this.files], replacedBy: this.wanted.id });
  }

  /** A file that has been edited since it was saved under `ref` is skipped, as that edit is nowhere else. */
  async apply(ref: string): Promise<{ restored: string[]; skipped: string[] }> {
    const { root, wanted, files } = this;
    const saved = await readSaved(root, ref);
    const result = { restored: [] as string[], skipped: [] as string[] };
    const replace = (file: string, change: () => void): void => {
      const isSaved = !contentOf(root, file) || hasContent(root, file, saved);
      if (isSaved) change();
      result[isSaved ? 'restored' : 'skipped'].push(file);
    };
    // First, as one may stand where a folder is to be.
    for (const file of files) if (!wanted.files.has(file)) replace(file, () => removeFile(root, file));
    const written = files.flatMap((file) => {
      const entry = wanted.files.get(file);
      return entry ? { file, ...entry } : [];
    });
    for (const batch of slices(written, BLOBS_AT_ONCE)) {
      const blobs = await readBlobs(
        root,
        batch.map(({ blob }) => blob),
      );
      for (const [at, { file, mode }] of batch.entries())
        replace(file, () => writeFile(root, file, [mode, blobs[at] as Buffer], wanted.permissions));
    }
    return { restored: result.restored.sort(), skipped: result.skipped.sort() };
  }
}

/** Whether a file is as it was saved, or is absent from both. */
function hasContent(root: string, file: string, { id, files, permissions }: Saved): boolean {
  const [mode, bytes] = contentOf(root, file) ?? [];
  const saved = files.get(file);
  const hasPermissions = !saved || !permissions || permissionsOf(root, [file]).get(file) === permissions.get(file);
  return hasPermissions && mode === saved?.mode && (bytes && blobId(bytes, id)) === saved?.blob;
}

/**
 * The files that git does not ignore now, and did not or would not have at the checkpoint. The work may have changed the
 * rules or added a file by force, and `.env` must then be neither deleted nor copied into the repository.
 */
async function unignored(root: string, { files, manifest }: Saved): Promise<string[]> {
  const ruleFiles = [...files].filter(([file]) => path.posix.basename(file) === '.gitignore');
  const texts = await readBlobs(
    root,
    ruleFiles.map(([, { blob }]) => blob),
  );
  const prefix = prefixOf(root);
  const rules = new Map<string, Ignore>();
  const add = (folder: string, text: string): unknown =>
    remembered(rules, folder, () => ignore({ ignorecase: false })).add(text);
  for (const [folder, text] of manifest.rules ?? []) add(folder, text);
  for (const [at, [file]] of ruleFiles.entries()) add(prefix + file.slice(0, -'.gitignore'.length), `${texts[at]}`);
  /** The nearest file of rules that says anything of it decides. */
  const isRuledOut = (file: string): boolean =>
    prefixesOf(file)
      .map((folder) => rules.get(folder)?.test(file.slice(folder.length)))
      .findLast((found) => found?.ignored || found?.unignored)?.ignored ?? false;
  const ignored = new Set(manifest.ignored);
  return (await listed(root, UNIGNORED)).filter(
    (file) =>
      !file.endsWith('/') &&
      ![file, ...prefixesOf(file)].some((each) => ignored.has(each)) &&
      !isRuledOut(prefix + file),
  );
}
