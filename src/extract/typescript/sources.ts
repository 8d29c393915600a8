import path from 'node:path';
import type { SourceTree } from '../../source/tree.ts';

/** A source tree in the compiler's spelling of paths: absolute, with `/`. */
export class Sources {
  readonly root: string;
  readonly scripts: string[];
  readonly settings: string[];
  private readonly prefix: string;
  private readonly indexed: Set<string>;

  constructor(tree: SourceTree) {
    this.root = tree.root.split(path.sep).join('/');
    this.prefix = this.root.replace(/\/?$/, '/');
    this.scripts = tree.scripts.map((file) => this.prefix + file);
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
    return file.slice(this.prefix.length);
  }

  /** Takes the root out of a message, since a graph is the same in any folder. */
  scrub(message: string): string {
    return message.replaceAll(this.prefix, '');
  }
}
