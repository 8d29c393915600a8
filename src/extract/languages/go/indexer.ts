import path from 'node:path';
import { folderOf, foldersWith, joined, liesIn } from '../../../core/paths.ts';
import type { Files, Host, Indexer, Module } from '../indexer.ts';
import { executable, missing } from '../indexer.ts';

const VERSION = '0.2.9';
const MANIFEST = /(^|\/)go\.mod$/;

export const indexer: Indexer = {
  name: 'scip-go',
  builds: false,
  // Packages embed files, and cgo reads headers.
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

  async find(host) {
    const go = await host.onPath('go', ['version']);
    if (!go) throw missing('Go', 'go');
    const found = await host.onPath('scip-go', ['--version'], /^v?(0\.([2-9]|\d\d)|[1-9])/m);
    const program = found?.program ?? (await install(host, go.program));
    return {
      version: `${found?.output ?? VERSION} ${go.output} ${host.env.GOFLAGS ?? ''}`,
      async index({ module, files, mirror, cwd, output }) {
        const workspace = workspaceOf(files, module.folder);
        const env = {
          GOFLAGS: `${host.env.GOFLAGS ?? ''} -buildvcs=false`.trim(),
          GOWORK: workspace ? path.join(mirror, workspace) : 'off',
        };
        // The indexer passes over a module that cannot be loaded, and says nothing.
        await host.run(go.program, ['list', '-m'], { cwd, env });
        const names = ['--module-version', 'v0.0.0', '--repository-remote', module.name];
        await host.run(program, ['index', ...names, '--output', output], { cwd, env });
      },
    };
  },
};

/** The nearest go.work, if it uses the module. `go` refuses to work in one that it does not. */
function workspaceOf(files: Files, folder: string): string | undefined {
  const file = foldersWith(files.settings, /(^|\/)go\.work$/)
    .filter((each) => liesIn(folder, each))
    .map((each) => joined(each, 'go.work'))
    .at(-1);
  if (!file) return undefined;
  const used = [...files.text(file).matchAll(/^\s*(?:use\s+\(?\s*)?"?([^\s"()]+)"?\s*\)?\s*(?:\/\/.*)?$/gm)];
  return used.some(([, to]) => joined(folderOf(file), to as string) === folder) ? file : undefined;
}

async function install(host: Host, go: string): Promise<string> {
  const folder = await host.installed('scip-go', VERSION, (draft) =>
    host.run(go, ['install', `github.com/scip-code/scip-go/cmd/scip-go@v${VERSION}`], {
      env: { GOBIN: draft, GOWORK: 'off', GOFLAGS: '', GOOS: '', GOARCH: '' },
    }),
  );
  return path.join(folder, executable('scip-go'));
}
