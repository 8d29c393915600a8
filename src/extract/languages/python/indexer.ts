import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { folderOf } from '../../../core/paths.ts';
import { hashOfPackages } from '../../../workspace/files/changes.ts';
import { packagesIn } from '../../../workspace/files/installed.ts';
import { environmentName } from '../../../workspace/files/python-environments.ts';
import type { Host, Indexer, Job } from '../indexer.ts';
import { executable, missing } from '../indexer.ts';
import { impliedRoots, importRoots, projectsOf, topOf, unnamedRoots } from './projects.ts';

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
    return {
      version: [version, python?.version, python?.packages.map(hashOfPackages)].join(' '),
      async index(job) {
        const { module, cwd, output } = job;
        // Its documents' paths start at the folder of its settings.
        const config = path.join(cwd, 'pyrefly.toml');
        writeFileSync(config, stringify(configOf(job, python)));
        const names = [`--report-scip-project-name=${module.name || '.'}`, '--report-scip-project-version=0'];
        const args = ['check', '--config', config, '--preset', 'off', '--summary=none', ...names];
        // With no PATH it can start no interpreter or package manager. Status 1 is for faults in the code.
        await host.run(program, [...args, '--report-scip', output], { cwd, env: { PATH: '' }, statuses: [0, 1] });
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
    'project-includes': sources.map((file) =>
      path.posix.relative(`/${module.folder}`, `/${file}`).replace(/[[\]*?]/g, '[$&]'),
    ),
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
