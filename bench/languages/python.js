import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { madeOnce, temporaryFolder } from '../support/paths.js';
import { errorsOf, output } from '../support/programs.js';

const MYPY = '2.5.0';
const DEPENDENCIES = ['markdown-it-py==4.4.0', 'mdurl==0.1.2', 'pygments==2.21.1'];

/** Overloads, and a property's getter and setter, are one declaration. */
const DECLARATIONS = `
import ast, json, sys
found = {}
def visit(file, node, owner):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            first = dict(kind="method" if owner else "function", name=child.name, file=file, line=child.lineno, lines=[])
            own = [each for each in child.decorator_list if ast.unparse(each).startswith(child.name + ".")]
            found.setdefault((file, owner, child.name), first)["lines"] += [each.lineno for each in [*own, child]]
        else:
            visit(file, child, child if isinstance(child, ast.ClassDef) else owner)
for file in sys.argv[1:]:
    with open(file, "rb") as source:
        visit(file, ast.parse(source.read()), None)
print(json.dumps(list(found.values())))`;

export const python = {
  name: 'rich',
  version: '15.0.0',
  extension: '.py',
  statement: 'print("edit")',
  flags: [],

  fetch(folder) {
    fetchFromPyPI(folder, this, DEPENDENCIES);
  },

  declarations: (root, files) => JSON.parse(output(root, 'python3', '-I', '-c', DECLARATIONS, ...files)),

  checker(root) {
    const tool = madeOnce(`mypy-${MYPY}`, (folder) => environmentIn(folder, [`mypy==${MYPY}`]));
    // rich's own settings are strict, which adds errors that only follow from others.
    const settings = ['--config-file=', '--check-untyped-defs', '--ignore-missing-imports', '--output=json'];
    const places = [`--cache-dir=${temporaryFolder()}`, `--python-executable=${interpreterIn(root)}`];
    return () => {
      const started = Date.now();
      const errors = errorsOf(root, interpreterIn(tool), ['-m', 'mypy', ...settings, ...places, this.name], (text) =>
        text
          .split('\n')
          .filter((line) => line.startsWith('{'))
          .map((line) => JSON.parse(line))
          .filter(({ severity }) => severity === 'error')
          .map(({ file, line, message }) => ({ file, line, message })),
      );
      // mypy takes a file as unchanged if it has the same size and was written in the same second.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, started + 1000 - Date.now());
      return errors;
    };
  },

  versions: () => `${output('.', 'python3', '--version')}, mypy ${MYPY}`,
};

/** Unpacks a package's source, beside a virtual environment with its dependencies. */
export function fetchFromPyPI(folder, { name, version }, dependencies) {
  const pip = environmentIn(folder, dependencies);
  pip('download', '--no-deps', `--no-binary=${name}`, `${name}==${version}`);
  const archive = path.join(folder, `${name}-${version}.tar.gz`);
  output(folder, 'tar', 'xzf', archive, '--strip-components=1');
  rmSync(archive);
  writeFileSync(path.join(folder, '.gitignore'), '.venv\n__pycache__\n');
}

export const interpreterIn = (folder) => path.join(folder, '.venv', 'bin', 'python');

/** Makes a virtual environment with these packages, and gives its pip. */
function environmentIn(folder, packages) {
  output(folder, 'python3', '-m', 'venv', '.venv');
  const pip = (...args) => output(folder, interpreterIn(folder), '-m', 'pip', '--disable-pip-version-check', ...args);
  pip('install', '--only-binary=:all:', ...packages);
  return pip;
}
