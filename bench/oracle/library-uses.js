import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { interpreterIn } from '../languages/python.js';
import { madeOnce } from '../support/paths.js';
import { output } from '../support/programs.js';

const ts = createRequire(import.meta.url)('typescript-6');

const JEDI = '0.19.2';
const BY_JEDI = `
import jedi, json, os, sys
library, *files = sys.argv[1:]
project = jedi.Project(".", environment_path=".venv", sys_path=[library + "/src", library, *jedi.create_environment(".venv").get_sys_path()])
found = []
for file in files:
    script = jedi.Script(path=file, project=project)
    for name in script.get_names(all_scopes=True, references=True):
        for to in script.goto(name.line, name.column, follow_imports=True):
            if str(to.module_path).startswith(library + "/") and to.type not in ("module", "param"):
                found.append(dict(site=f"{file}:{name.line}", name=to.name, file=os.path.relpath(to.module_path, library), line=to.line))
print(json.dumps(found))`;

/**
 * Each name in an application that stands for a declaration of a library, as `{ site, name, file, line }`. The checker
 * is given the library's source in place of the installed copy, so it knows nothing of how we join the two.
 */
export function libraryUses(library, application) {
  const commits = [library, application].map((root) => output(root, 'git', 'rev-parse', '--short', 'HEAD'));
  const folder = madeOnce(`library-uses-${commits.join('-')}`, (draft) =>
    writeFileSync(path.join(draft, 'uses.json'), JSON.stringify(askChecker(library, application))),
  );
  return JSON.parse(readFileSync(path.join(folder, 'uses.json'), 'utf8'));
}

function askChecker(library, application) {
  const files = output(application, 'git', 'ls-files', '*.ts', '*.tsx', '*.py').split('\n');
  const modules = files.filter((file) => file.endsWith('.py'));
  return modules.length > files.length / 2
    ? byJedi(library, application, modules)
    : byTypeScript(
        library,
        application,
        files.filter((file) => !modules.includes(file)),
      );
}

function byJedi(library, application, files) {
  const tool = madeOnce(`jedi-${JEDI}`, (folder) => {
    output(folder, 'python3', '-m', 'venv', '.venv');
    output(folder, interpreterIn(folder), '-m', 'pip', 'install', `jedi==${JEDI}`);
  });
  return JSON.parse(output(application, interpreterIn(tool), '-I', '-c', BY_JEDI, library, ...files));
}

function byTypeScript(library, application, files) {
  const { config } = ts.readConfigFile(path.join(application, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, application);
  const roots = files.map((file) => path.join(application, file));
  const program = ts.createProgram(roots, {
    ...options,
    pathsBasePath: application,
    paths: { ...options.paths, ...sourcesOf(library) },
  });
  const checker = program.getTypeChecker();
  const found = [];
  const visit = (node) => {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    const { declarations = [] } =
      (symbol?.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol) || {};
    const name = declarations[0]?.name;
    const to = name && placeOf(name, library);
    if (to && !to.file.startsWith('..')) {
      const { file, line } = placeOf(node, application);
      found.push({ site: `${file}:${line}`, name: name.getText(), ...to });
    }
    ts.forEachChild(node, visit);
  };
  for (const root of roots) visit(program.getSourceFile(root));
  return found;
}

function placeOf(node, root) {
  const source = node.getSourceFile();
  const { line } = source.getLineAndCharacterOfPosition(node.getStart());
  return { file: path.relative(root, source.fileName), line: line + 1 };
}

/** For each of a package's specifiers, the source file whose path ends as that of its types does. */
function sourcesOf(library) {
  const {
    name,
    types,
    exports = { '.': types },
  } = JSON.parse(readFileSync(path.join(library, 'package.json'), 'utf8'));
  const files = new Set(output(library, 'git', 'ls-files', '*.ts').split('\n'));
  const entries = Object.entries(exports['.'] ? exports : { '.': exports }).flatMap(([specifier, target]) => {
    const parts = /([^"]+)\.d\.ts"/.exec(JSON.stringify(target))?.[1].split('/') ?? [];
    const file = parts
      .flatMap((_, at) => ['src', 'source'].map((folder) => `${folder}/${parts.slice(at).join('/')}.ts`))
      .find((each) => files.has(each));
    return file ? [[path.posix.join(name, specifier), [path.join(library, file)]]] : [];
  });
  return Object.fromEntries(entries);
}
