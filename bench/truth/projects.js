import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { LANGUAGES } from '../languages/index.js';
import { fetchFromPyPI } from '../languages/python.js';
import { unpackFromNpm } from '../setup/corpora.js';
import { npmInstall, output } from '../support/programs.js';
import { traceWithPytest, traceWithVitest } from './trace.js';

const PYTEST = 'pytest==8.4.2';

/** Projects whose packages hold their tests. `trace(root)` runs those, and gives the functions that ran. */
export const PROJECTS = [
  {
    language: 'Python',
    name: 'jinja2',
    version: '3.1.6',
    fetch(folder) {
      fetchFromPyPI(folder, this, [PYTEST, 'markupsafe==3.0.3', 'trio==0.31.0']);
    },
    trace: (root) => traceWithPytest(root, 'src'),
  },
  {
    language: 'Python',
    name: 'mkdocs',
    version: '1.6.1',
    fetch(folder) {
      const libraries = ['click==8.1.8', 'jinja2==3.1.6', 'markdown==3.7', 'babel==2.17.0', 'watchdog==6.0.0'];
      const own = ['ghp-import==2.1.0', 'pyyaml_env_tag==1.1', 'pathspec==0.12.1', 'mkdocs-get-deps==0.2.0'];
      fetchFromPyPI(folder, this, [PYTEST, ...libraries, ...own]);
      // It finds its themes and plugins among the entry points of what is installed.
      output(folder, '.venv/bin/python', '-m', 'pip', 'install', '--no-deps', '.');
      rmSync(path.join(output(folder, 'sh', '-c', 'echo "$PWD"/.venv/lib/*/site-packages'), 'mkdocs'), {
        recursive: true,
      });
    },
    trace: (root) => traceWithPytest(root, '.', '-o', 'python_files=*tests.py', 'mkdocs/tests'),
  },
  {
    language: 'TypeScript',
    name: 'zod-with-tests',
    version: '4.6.7',
    fetch(folder) {
      unpackFromNpm(folder, `zod@${this.version}`, 'package/src', 'package/package.json');
      const { zshy } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
      const write = (file, value) => writeFileSync(path.join(folder, file), JSON.stringify(value, null, 2));
      write('package.json', { name: 'zod', type: 'module', exports: zshy.exports });
      write('tsconfig.json', { compilerOptions: { module: 'nodenext', target: 'es2022', strict: true } });
      npmInstall(folder, ['vitest@3.2.4', '@types/node@22.10.2', '@standard-schema/spec@1.0.0']);
    },
    trace: traceWithVitest,
  },
  {
    language: 'JavaScript',
    name: 'fastify',
    version: '5.12.10',
    fetch(folder) {
      unpackFromNpm(folder, `${this.name}@${this.version}`);
      npmInstall(folder, ['--omit=dev']);
    },
  },
  { language: 'Go', ...LANGUAGES.go },
  { language: 'Java', ...LANGUAGES.java },
  { language: 'Rust', ...LANGUAGES.rust },
];
