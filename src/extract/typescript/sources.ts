import path from 'node:path';
import { componentKindOf } from '../../workspace/files/kinds.ts';
import type { SourceTree } from '../../workspace/files/tree.ts';
import { textAt } from '../texts/spellings.ts';
import { endingOf } from './components/endings.ts';

const ENDINGS = ['.ts', '.tsx', '.js', '.jsx'];

/** A source tree in the compiler's spelling of paths: absolute, with `/`. There, `App.vue` is a script such as `App.vue.ts`. */
export class Sources {
  readonly root: string;
  readonly scripts: string[];
  readonly settings: string[];
  /** The path from the root of each component, by the name of its script. */
  readonly components = new Map<string, string>();
  /** The components whose scripts have longer names, because a real one is called `menu.svelte.ts`. */
  readonly displaced: string[] = [];
  private readonly names = new Map<string, string>();
  private readonly prefix: string;
  private readonly indexed: Set<string>;

  constructor(tree: SourceTree) {
    this.root = withSlashes(tree.root);
    this.prefix = this.root.replace(/\/?$/, '/');
    const listed = new Set(tree.scripts);
    for (const file of tree.scripts.filter(componentKindOf)) {
      const isTaken = ENDINGS.some((ending) => listed.has(file + ending));
      const name = `${this.prefix}${file}${isTaken ? '.(script)' : ''}${endingOf(file, () => textAt(this.prefix + file))}`;
      if (isTaken) this.displaced.push(file);
      this.components.set(name, file);
      this.names.set(file, name);
    }
    this.scripts = tree.scripts.map((file) => this.absolute(file));
    this.settings = tree.settings.map((file) => this.prefix + file);
    this.indexed = new Set(this.scripts);
  }

  has(file: string): boolean {
    return this.indexed.has(file);
  }

  isInside(file: string): boolean {
    return `${file}/`.startsWith(this.prefix) && !`/${this.relative(file)}/`.includes('/node_modules/');
  }

  relative(file: string): string {
    return this.components.get(file) ?? file.slice(this.prefix.length);
  }

  absolute(file: string): string {
    return this.names.get(file) ?? this.prefix + file;
  }

  /** Where the text of a script is. */
  onDisk(name: string): string {
    return this.components.has(name) ? this.prefix + this.relative(name) : name;
  }

  /** The script of the component at an absolute path, if one is there. */
  scriptOf(component: string): string | undefined {
    return this.isInside(component) ? this.names.get(component.slice(this.prefix.length)) : undefined;
  }

  /** The indexed `lib.js` beside a `lib.d.ts`. Both are paths from the root. */
  scriptBehind(file: string): string | undefined {
    if (!file.includes('.d.')) return undefined;
    const script = file.replace(/\.d\.([cm]?)ts$/, '.$1js');
    return script !== file && this.has(this.absolute(script)) ? script : undefined;
  }

  /** Whether the compiler reads a file that is neither indexed nor a library's: one that is ignored, outside, or JSON. */
  isUnlistedInput(file: string): boolean {
    return !this.has(file) && !this.isLibrary(file);
  }

  /** A name for any file that is the same in every checkout. Only an indexed file's is its path. */
  portable(file: string): string {
    if (this.has(file)) return this.relative(file);
    if (!this.isLibrary(file)) return `\0${path.posix.relative(this.root, file)}`;
    const installed = file.indexOf('/node_modules/');
    return installed < 0 || this.isStandardLibrary(file) ? `/${path.posix.basename(file)}` : file.slice(installed);
  }

  isStandardLibrary(file: string): boolean {
    return /\/lib\.[\w.]+\.d\.ts$/.test(file) && !this.isInside(file);
  }

  private isLibrary(file: string): boolean {
    return !this.isInside(file) && (file.includes('/node_modules/') || this.isStandardLibrary(file));
  }

  /** Takes the root out of a message, since a graph is the same in any folder. */
  scrub(message: string): string {
    return message.replaceAll(this.prefix, '');
  }
}

/** A path of the system, as the compiler spells it. */
export function withSlashes(file: string): string {
  return file.replaceAll(path.sep, '/');
}

/** The path of a script or declaration file without its ending. */
export function stemOf(file: string): string {
  return file.replace(/(\.d)?\.[cm]?[jt]sx?$/, '');
}
