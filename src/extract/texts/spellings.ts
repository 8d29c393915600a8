import path from 'node:path';
import { remembered } from '../../core/collections.ts';
import { decodeText } from '../../core/text.ts';
import { readDocument } from '../../workspace/files/document.ts';

/** Finds the files of a folder that spell a name, from their texts on the disk. */
export class Spellings {
  private readonly texts = new Map<string, string>();

  constructor(private readonly root: string) {}

  /** Empty if it cannot be read. */
  text(file: string): string {
    return remembered(this.texts, file, () => {
      const { bytes } = readDocument(path.join(this.root, file));
      return (bytes && decodeText(bytes)) ?? '';
    });
  }

  /** Those of the files that have it as a whole word. Of a name like `[Symbol.iterator]` or `'a-b'`, the longest word counts. */
  among(files: readonly string[], name: string): string[] {
    const [word] = (name.match(/[\p{ID_Continue}$]+/gu) ?? []).sort((a, b) => b.length - a.length);
    if (word === undefined) return files.filter((file) => this.text(file).includes(name));
    const whole = new RegExp(`(?<![\\w$])${word.replaceAll('$', '\\$')}(?![\\w$])`);
    return files.filter((file) => this.text(file).includes(word) && whole.test(this.text(file)));
  }
}
