import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'smol-toml';
import { groupBy } from '../../../core/collections.ts';
import { folderOf, joined } from '../../../core/paths.ts';
import { hashOfPackages } from '../../../workspace/files/changes.ts';
import { packagesIn } from '../../../workspace/files/installed.ts';
import { environmentName } from '../../../workspace/files/python-environments.ts';
import { fileBytes } from '../../formats/bytes.ts';
import { readProtobuf } from '../../formats/protobuf.ts';
import type { ScipDocument } from '../../formats/scip.ts';
import type { Host, Indexer, Job } from '../indexer.ts';
import { executable, missing } from '../indexer.ts';
import { offersAsBefore, withImporters } from './edits.ts';
import { impliedRoots, importRoots, importsOf, projectsOf, topOf, unnamedRoots } from './projects.ts';

const VERSION = '1.5.3';
const DESCRIBE = `import json, sys
print(json.dumps({
  "version": "%d.%d" % sys.version_info[:2],
  "packages": [each for each in sys.path if each.endswith("-packages")],
  "builtIn": sorted(getattr(sys, "stdlib_module_names", [])),
}))`;

interface Python {
  program: string;
  version: string;
  packages: string[];
  /** The standard library's modules, which Python lists from 3.10 on. */
  builtIn: string[];
}

export const indexer: Indexer = {
  name: 'pyrefly',
  builds: false,
  readsAll: false,
  leavesOut: 'It may not be UTF-8.',
  errors: /^\s*(ERROR|error:)|panicked at/,
  modules: projectsOf,

  async find(host) {
    const python = await findPython(host);
    const found = await host.onPath('pyrefly', ['check', '--help'], /--report-scip-project-name/);
    const program = found?.program ?? (await install(host, python));
    const version = found ? await host.ask(program, ['--version']) : VERSION;
    async function check({ module, cwd, output }: Job, config: object, sources: readonly string[]): Promise<undefined> {
      // Its documents' paths start at the folder of its settings.
      const file = path.join(cwd, 'pyrefly.toml');
      const included = sources.map((each) =>
        path.posix.relative(`/${module.folder}`, `/${each}`).replace(/[[\]*?]/g, '[$&]'),
      );
      writeFileSync(file, stringify({ 'project-includes': included, ...config }));
      const names = [`--report-scip-project-name=${module.name || '.'}`, '--report-scip-project-version=0'];
      const args = ['check', '--config', file, '--preset', 'off', '--summary=none', ...names];
      // With no PATH it can start no interpreter or package manager. Status 1 is for faults in the code.
      await host.run(program, [...args, '--report-scip', output], { cwd, env: { PATH: '' }, statuses: [0, 1] });
    }
    return {
      version: [version, python?.version, python?.packages.map(hashOfPackages)].join(' '),
      index: (job) => check(job, configOf(job, python), job.sources),
      async update(job, edits) {
        const { module, files, sources, output } = job;
        const { edited, areInBodies, before } = edits;
        const config = configOf(job, python);
        // An import can put another folder on the path.
        const hasOtherImports = !isDeepStrictEqual(importsOf(edited, before), importsOf(edited, files));
        if (hasOtherImports && !isDeepStrictEqual(config, configOf({ ...job, files: before }, python)))
          return undefined;
        const read = async (some: readonly string[]): Promise<ScipDocument[]> => {
          rmSync(output, { force: true });
          await check(job, config, some);
          return (await fileBytes(output).use(readProtobuf)).documents;
        };
        const own = areInBodies ? await read(edited) : [];
        const byFile = groupBy(own, (document) => joined(module.folder, document.path.replaceAll('\\', '/')));
        const isContained =
          areInBodies && edited.every((file) => offersAsBefore(file, byFile.get(file) ?? [], files.text(file), edits));
        const reached = isContained ? edited : withImporters(edits, sources, files);
        return { isContained, documents: areInBodies && reached.length === edited.length ? own : await read(reached) };
      },
    };
  },
};

/** Ours, as a project's own settings can name a program to run. */
function configOf({ module, needed, sources, files, installs, mirror }: Job, python: Python | undefined): object {
  let above = module.folder;
  while (above !== '' && !installs.has(environmentName(above))) above = folderOf(above);
  const environment = installs.get(environmentName(above));
  const version = /python(\d+\.\d+)[^\\/]*[\\/]site-packages$/.exec(environment ?? '')?.[1] ?? python?.version;
  const packages = environment ? [environment] : (python?.packages ?? []);
  const taken = new Set([...(python?.builtIn ?? []), ...packages.flatMap(packagesIn).map(topOf)]);
  // A file is named after the first of these that holds it.
  const roots = [
    ...(python?.builtIn.length ? impliedRoots(module, sources, files, taken).sort().reverse() : []),
    ...[module, ...needed].flatMap((each) => importRoots(each, files)),
    ...unnamedRoots(module, sources, taken),
  ];
  return {
    'project-excludes': [],
    'disable-project-excludes-heuristics': true,
    'use-ignore-files': false,
    'search-path': roots.map((root) => path.join(mirror, root)),
    'disable-search-path-heuristics': true,
    'site-package-path': packages,
    'skip-interpreter-query': true,
    ...(version && { 'python-version': version }),
  };
}

async function findPython(host: Host): Promise<Python | undefined> {
  // -I keeps the working directory and PYTHONPATH from supplying a module.
  const ask = (name: string) => host.onPath(name, ['-I', '-c', DESCRIBE], /^\{"version": "3.*\}$/m);
  const found = (await ask('python3')) ?? (await ask('python'));
  return found && { program: found.program, ...JSON.parse(/^\{"version.*/m.exec(found.output)?.[0] as string) };
}

async function install(host: Host, python: Python | undefined): Promise<string> {
  const folder = await host.installed('pyrefly', VERSION, async (draft) => {
    if (!python) throw missing('Python', 'python3');
    const quiet = ['--disable-pip-version-check', '--no-input'];
    const wanted = ['--only-binary=:all:', '--no-deps', '--target', draft, `pyrefly==${VERSION}`];
    await host.run(python.program, ['-I', '-m', 'pip', 'install', ...quiet, ...wanted], {
      env: { PIP_REQUIRE_VIRTUALENV: '0', PIP_USER: '0' },
    });
  });
  return path.join(folder, 'bin', executable('pyrefly'));
}
