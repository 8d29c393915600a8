import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { temporaryFolder } from '../support/paths.js';
import { output } from '../support/programs.js';
import { seeded } from '../support/random.js';
import { TOOLS } from './tools.js';

/** A tree of its own to edit. */
export function copyOf(original) {
  const root = temporaryFolder();
  cpSync(original, root, { recursive: true, verbatimSymlinks: true });
  return root;
}

/** Makes seeded edits to a corpus. Each function is as likely as any other, so large files get most of them. */
export class Editor {
  #ts = createRequire(path.join(TOOLS, 'package.json'))('typescript');
  #roots;
  #random = seeded();
  #count = 0;
  /** A file's path once for each function in it. */
  #weighted;
  #undo = [];

  /** Every edit is made to each of `roots`, which start alike. */
  constructor(roots) {
    this.#roots = roots;
    this.#weighted = output(roots[0], 'git', 'ls-files', '*.ts', '*.tsx')
      .split('\n')
      .filter((file) => !file.includes('node_modules/'))
      .flatMap((file) => this.#functionsIn(file).map(() => file));
  }

  /** Adds a line with a call at the top of a function. */
  body() {
    return this.#inFunction((node) => [node.body.getStart() + 1, `\n  console.debug('edit ${++this.#count}');`]);
  }

  /** Gives a function one more parameter. */
  signature() {
    const added = (node) =>
      `${node.parameters.length > 0 && !node.parameters.hasTrailingComma ? ', ' : ''}added${++this.#count}?: number`;
    const fits = (node) =>
      !this.#ts.isAccessor(node) &&
      node.getText().includes('(') &&
      !node.parameters.at(-1)?.dotDotDotToken &&
      node.parameters.pos > node.getStart();
    return this.#inFunction((node) => [node.parameters.end, added(node)], fits);
  }

  /** One of every kind of edit, or the undoing of an earlier one. */
  any() {
    const ts = this.#ts;
    const isExported = (node) => ts.isFunctionDeclaration(node) && node.name && node.modifiers;
    const kinds = {
      body: () => this.body(),
      signature: () => this.signature(),
      'inferred type': () =>
        this.#inFunction(
          (node) => [node.body.getStart() + 1, '\n  if (Math.random() > 1) return new Map<string, Date>();'],
          (node) => !node.type && !ts.isConstructorDeclaration(node),
        ),
      rename: () => this.#inFunction((node) => [node.name.end, 'Renamed'], isExported),
      're-export': () => {
        const [to, from] = [this.#file(), this.#file()];
        return this.#write(
          to,
          `${this.#read(to)}\nexport * ${this.#pick(['', `as ns${++this.#count} `])}from '${specifier(to, from)}';\n`,
        );
      },
      'new file': () => {
        const file = `src/added${++this.#count}.ts`;
        return this.#write(
          file,
          `import * as all from '${specifier(file, this.#file())}';\nexport const keys = () => Object.keys(all);\n`,
        );
      },
      'deleted file': () => this.#write(this.#file(), null),
      tsconfig: () => {
        const config = JSON.parse(this.#read('tsconfig.json'));
        config.compilerOptions.strict = !config.compilerOptions.strict;
        return this.#write('tsconfig.json', JSON.stringify(config));
      },
      undo: () =>
        this.#undo.length > 0
          ? this.#write(...this.#undo.splice(this.#below(this.#undo.length), 1)[0], false)
          : this.body(),
    };
    const kind = this.#pick([...Object.keys(kinds), 'body', 'inferred type', 'undo', 'undo']);
    return { kind, file: kinds[kind]() };
  }

  #inFunction(insertion, fits = () => true) {
    for (;;) {
      const file = this.#file();
      const functions = this.#functionsIn(file).filter(fits);
      if (functions.length === 0) continue;
      const [at, added] = insertion(this.#pick(functions));
      const text = this.#read(file);
      return this.#write(file, text.slice(0, at) + added + text.slice(at));
    }
  }

  #functionsIn(file) {
    const ts = this.#ts;
    const found = [];
    const visit = (node) => {
      if (ts.isFunctionLike(node) && node.body && ts.isBlock(node.body)) found.push(node);
      ts.forEachChild(node, visit);
    };
    visit(ts.createSourceFile(file, this.#read(file), ts.ScriptTarget.Latest, true));
    return found;
  }

  #file() {
    const file = this.#pick(this.#weighted);
    return this.#read(file) === null ? this.#file() : file;
  }

  #read(file) {
    try {
      return readFileSync(path.join(this.#roots[0], file), 'utf8');
    } catch {
      return null;
    }
  }

  #write(file, text, canUndo = true) {
    if (canUndo) this.#undo.push([file, this.#read(file)]);
    for (const root of this.#roots) {
      if (text === null) rmSync(path.join(root, file), { force: true });
      else writeFileSync(path.join(root, file), text);
    }
    return file;
  }

  #below(limit) {
    return Math.floor(this.#random() * limit);
  }

  #pick(items) {
    return items[this.#below(items.length)];
  }
}

function specifier(from, to) {
  return `./${path.posix.relative(path.posix.dirname(from), to).replace(/\.ts$/, '.js')}`;
}
