import { patchOf } from '../../core/edits.ts';
import { attempt } from '../../core/errors.ts';
import { editedFiles } from '../shared/edited-files.ts';
import { RenameDocument } from '../shared/generated/operations.ts';
import { type Rename, refuseRemote, renameSummary, writeRename } from '../shared/rename.ts';
import { ask, type QueryOptions } from './ask.ts';
import { currentScope, openApi } from './client.ts';
import { print, programName, quoted, safe } from './output.ts';
import { possibleAndFooter } from './possible.ts';

export async function rename(symbol: string, name: string, options: QueryOptions & { write?: boolean }): Promise<void> {
  const { kind, path, at, sot, write = false } = options;
  if (write) await refuseRemote(await openApi());
  // Edits for an older text would not apply.
  const fresh = options.fresh || (at === undefined && sot === undefined);
  const answer = await ask(RenameDocument, { symbol, name, kind, path }, { ...options, fresh });
  const root = sot === undefined ? currentScope(options).root : process.cwd();
  if (write) writeRename(root, answer);
  const patch = write ? undefined : patchFor(root, answer);
  if (options.json) {
    print(options, { ...answer, patch: patch?.toString() ?? answer.patch, written: write }, () => []);
    return;
  }
  const steps = [
    ...(write || at !== undefined || sot !== undefined ? [] : ['add --write to make the edits']),
    ...(answer.mentions > 0 ? [`${programName()} grep -w ${quoted(answer.target.name)} lists the old name`] : []),
  ];
  const report = [
    ...renameSummary(answer, name, write).map(safe),
    ...(steps.length > 0 ? [safe(`Next: ${steps.join(', and ')}`)] : []),
    ...possibleAndFooter(answer.possible, answer.meta),
  ];
  if (patch) process.stdout.write(process.stdout.isTTY ? patch.toString().split(/\r?\n/).map(shown).join('\n') : patch);
  (write ? process.stdout : process.stderr).write(`${report.join('\n')}\n`);
}

/** A snapshot keeps text without its byte order mark and encoding, so the patch is made from the files if they are at hand. */
function patchFor(root: string, { files, edits, patch }: Rename): Buffer {
  const edited = attempt(() => editedFiles(root, files, edits));
  if (!edited) return Buffer.from(patch);
  // In Latin-1 a character is a byte. A path that is not ASCII is escaped anyway.
  const changes = edited.map((each) => ({
    ...each,
    before: each.before.toString('latin1'),
    after: each.after.toString('latin1'),
  }));
  return Buffer.from(patchOf(changes), 'latin1');
}

/** A terminal must not obey what a source file holds. */
function shown(line: string): string {
  return line.split('\t').map(safe).join('\t');
}
