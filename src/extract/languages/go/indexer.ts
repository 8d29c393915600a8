import { foldersWith, joined, liesIn } from '../../../core/paths.ts';
import type { Indexer, Module } from '../indexer.ts';
import { NAME } from './program.ts';
import { GoTool } from './tool.ts';
import { workspaceOf } from './workspace.ts';

const MANIFEST = /(^|\/)go\.mod$/;

export const indexer: Indexer = {
  name: NAME,
  builds: false,
  // Vendored libraries are compiled, with the files that they embed and the headers that cgo reads.
  readsAll: true,
  manifest: { pattern: MANIFEST, fix: 'Index the folder that has its go.mod, make one with `go mod init`' },
  leavesOut: 'Go passes over `testdata`, names that start with `_` or `.`, and files for another system or build tag.',
  errors: /^go: (?!downloading|finding)|\berr(or)?\b|^panic:|\.(go|mod|work):\d+/i,

  modules(files) {
    const all = foldersWith(files.settings, MANIFEST).map((folder) => {
      const text = files.text(joined(folder, 'go.mod'));
      return { folder, name: /^\s*module\s+\(?\s*"?([^\s"]+)/m.exec(text)?.[1] ?? '', text };
    });
    return all.map(({ folder, name, text }): Module => {
      const workspace = workspaceOf(files, folder);
      const replaced = [...text.matchAll(/=>\s*"?(\.[^\s"]*)/g)].map(([, to]) => joined(folder, to as string));
      // In a workspace, one module imports another without requiring it.
      const own = workspace ? files.sources.filter((file) => liesIn(file, folder)) : [];
      const imported = all.filter(
        (other) => other.folder !== folder && own.some((file) => files.text(file).includes(`"${other.name}`)),
      );
      return { folder, name, needs: [...replaced, ...imported.map((other) => other.folder)] };
    });
  },

  find: GoTool.find,
};
