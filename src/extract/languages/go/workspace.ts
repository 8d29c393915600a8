import { folderOf, foldersWith, joined, liesIn } from '../../../core/paths.ts';
import type { Files } from '../indexer.ts';

/** The nearest go.work, if it uses the module. `go` refuses to work in one that it does not. */
export function workspaceOf(files: Files, folder: string): string | undefined {
  const file = foldersWith(files.settings, /(^|\/)go\.work$/)
    .filter((each) => liesIn(folder, each))
    .map((each) => joined(each, 'go.work'))
    .at(-1);
  if (!file) return undefined;
  const used = [...files.text(file).matchAll(/^\s*(?:use\s+\(?\s*)?"?([^\s"()]+)"?\s*\)?\s*(?:\/\/.*)?$/gm)];
  return used.some(([, to]) => joined(folderOf(file), to as string) === folder) ? file : undefined;
}
