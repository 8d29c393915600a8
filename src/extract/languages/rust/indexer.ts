import path from 'node:path';
import { parse } from 'smol-toml';
import { attempt, LodeError } from '../../../core/errors.ts';
import { foldersWith, joined, liesIn } from '../../../core/paths.ts';
import type { Host, Indexer } from '../indexer.ts';
import { missing } from '../indexer.ts';

const MANIFEST = /(^|\/)Cargo\.toml$/;

interface Manifest {
  package?: { name?: unknown };
  workspace?: { exclude?: unknown };
}

export const indexer: Indexer = {
  name: 'rust-analyzer',
  builds: true,
  readsAll: true,
  manifest: { pattern: MANIFEST, fix: 'Index the folder that has its Cargo.toml, make one with `cargo init`' },
  leavesOut: 'No `mod` may lead to it, or only one for another system or for a feature that is off by default.',
  errors: /^\s*error\b|panicked at|^\s+(failed|no matching|could not)/i,

  modules(files) {
    const crates = foldersWith(files.settings, MANIFEST).map((folder) => {
      const text = files.text(joined(folder, 'Cargo.toml'));
      const manifest: Manifest = attempt(() => parse(text)) ?? {};
      const name = manifest.package?.name;
      const paths = [...text.matchAll(/\bpath\s*=\s*["']([^"']+)/g)].map(([, to]) => joined(folder, to as string));
      return { folder, name: typeof name === 'string' ? name : '', manifest, paths };
    });
    // As for Cargo, a crate is in the nearest workspace above it that does not exclude it, or else by itself.
    const tops = crates.map(
      (crate) =>
        crates.findLast(({ folder, manifest: { workspace } }) => {
          const excluded = Array.isArray(workspace?.exclude) ? workspace.exclude : [];
          const isExcluded = excluded.some((each) => liesIn(crate.folder, joined(folder, String(each))));
          return workspace && liesIn(crate.folder, folder) && !isExcluded;
        }) ?? crate,
    );
    return [...new Set(tops)].map((top) => {
      const members = crates.filter((_, at) => tops[at] === top);
      return {
        folder: top.folder,
        name: top.name,
        needs: members.flatMap(({ paths }) => paths),
        packages: members.map(({ folder, name }) => ({ folder, name })),
      };
    });
  },

  async find(host) {
    const cargo = await host.onPath('cargo', ['--version']);
    if (!cargo) throw missing('Rust', 'cargo');
    const rustup = await host.onPath('rustup', ['--version']);
    const found = (await host.onPath('rust-analyzer', ['--version'])) ?? (await install(host, rustup?.program));
    // rustup's proxy would look for it in the toolchain that a project names, which need not have it.
    const isProxy = rustup && path.dirname(rustup.program) === path.dirname(found.program);
    const program = (isProxy && (await host.ask(rustup.program, ['which', 'rust-analyzer']))) || found.program;
    return {
      version: `${found.output} ${cargo.output}`,
      async index({ cwd, scratch, output }) {
        const env = { CARGO_TARGET_DIR: scratch };
        // Without its dependencies the indexer goes on, and says nothing of what it then cannot resolve.
        await host.run(cargo.program, ['tree', '--workspace', '--depth', '0'], { cwd, env });
        await host.run(program, ['scip', '.', '--output', output], { cwd, env });
      },
    };
  },
};

/** Its version is the toolchain's, whose procedural macros it has to load. */
async function install(host: Host, rustup: string | undefined): Promise<{ program: string; output: string }> {
  if (!rustup) throw missing("rust-analyzer and the standard library's sources", 'rust-analyzer');
  await host.installing('rust-analyzer', () => host.run(rustup, ['component', 'add', 'rust-analyzer', 'rust-src']));
  const program = await host.ask(rustup, ['which', 'rust-analyzer']);
  const output = program && (await host.ask(program, ['--version']));
  if (program && output) return { program, output };
  throw new LodeError('UNAVAILABLE', 'rustup has rust-analyzer, but it does not run. Try: rustup update');
}
