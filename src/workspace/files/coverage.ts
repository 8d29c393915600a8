import { readdirSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../core/collections.ts';
import { errorCode } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { counted } from '../../core/wording.ts';
import { git, isInRepository } from '../git/git.ts';
import { isCode, languageNameOf } from './kinds.ts';
import { exists, type Standing } from './listing.ts';

/** The folders that hold the listed files or may come to, and by their paths from the root, those that are closed to us. */
export function foldersOf(root: string, listed: readonly string[]): { folders: string[]; closed: string[] } {
  const folders = new Set([root]);
  for (const file of listed) {
    for (let folder = path.dirname(path.join(root, file)); !folders.has(folder); folder = path.dirname(folder))
      folders.add(folder);
  }
  // git lists no empty folder, and a file may yet appear in one. One with files that git does not list is ignored.
  const withFiles = new Set(folders);
  const closed: string[] = [];
  for (const folder of folders) {
    try {
      const entries = readdirSync(folder, { withFileTypes: true });
      if (!withFiles.has(folder) && entries.some((entry) => !entry.isDirectory())) continue;
      for (const entry of entries)
        if (entry.isDirectory() && entry.name !== '.git' && entry.name !== 'node_modules')
          folders.add(path.join(folder, entry.name));
    } catch (error) {
      if (errorCode(error) === 'EACCES') closed.push(path.relative(root, folder).replaceAll(path.sep, '/'));
    }
  }
  return { folders: [...folders], closed: closed.sort() };
}

/** The gaps for code that belongs to the project and cannot be read here. */
export async function missingGaps(
  root: string,
  listed: readonly string[],
  standings: ReadonlyMap<string, Standing>,
  closed: readonly string[],
): Promise<Gap[]> {
  const gaps: Gap[] = [];
  const sparse = listed.filter(
    (file) => standings.get(file) === 'sparse' && isCode(file) && !exists(path.join(root, file)),
  );
  for (const [language, files] of groupBy(sparse, languageNameOf)) {
    const message = `The sparse checkout leaves out ${counted(files.length, `${language} file`)}, such as ${files[0]}. Widen it with \`git sparse-checkout\`, or list them in .lodeignore.`;
    gaps.push({ code: 'not_checked_out', file: files[0], message });
  }
  for (const file of listed.filter((each) => standings.get(each) === 'submodule')) {
    const message = `The submodule ${file} is not checked out. Run \`git submodule update --init\`, or list it in .lodeignore.`;
    gaps.push({ code: 'not_checked_out', file, message });
  }
  for (const file of closed) {
    // It may lie in a submodule, or in no repository.
    const { dir, base } = path.parse(path.join(root, file));
    if (isInRepository(dir) && (await git(dir, 'check-ignore', '-q', '--', `./${base}/`)) !== undefined) continue;
    const message = `The folder ${file} cannot be read. Change its permissions, or list it in .lodeignore.`;
    gaps.push({ code: 'unreadable_folder', file, message });
  }
  return gaps;
}
