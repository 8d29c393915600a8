import path from 'node:path';
import { remembered } from '../../core/collections.ts';
import { decodeText } from '../../core/text.ts';
import { readDocument } from '../../workspace/files/document.ts';

/** Undefined if it cannot be read. */
export function textAt(file: string): string | undefined {
  const { bytes } = readDocument(file);
  return bytes && decodeText(bytes);
}

/** Finds the files of a folder that spell a name, from their texts on the disk. */
export class Spellings {
  private readonly texts = new Map<string, string>();

  constructor(
    private readonly root: string,
    /** Gives a text to search in place of a file's own. */
    private readonly standIn?: (file: string) => string | undefined,
  ) {}

  /** Empty if it cannot be read. */
  text(file: string): string {
    return remembered(this.texts, file, () => this.standIn?.(file) ?? textAt(path.join(this.root, file)) ?? '');
  }

  /** Those of the files that have it as a whole word. Of a name like `[Symbol.iterator]` or `'a-b'`, the longest word counts. */
  among(files: readonly string[], name: string): string[] {
    const [word] = (name.match(/[\p{ID_Continue}$]+/gu) ?? []).sort((a, b) => b.length - a.length);
    if (word === undefined) return files.filter((file) => this.text(file).includes(name));
    const whole = new RegExp(`(?<![\\w$])${word.replaceAll('$', '\\$')}(?![\\w$])`);
    // Vue's templates also write `UserCard` as `user-card`.
    const asTag = new RegExp(
      `(?<![\\w$])${word.replace(/(?<=.)\p{Lu}/gu, '-?$&').replaceAll('$', '\\$')}(?![\\w$])`,
      'i',
    );
    return files.filter((file) =>
      file.endsWith('.vue')
        ? asTag.test(this.text(file))
        : this.text(file).includes(word) && whole.test(this.text(file)),
    );
  }
}
