import { setImmediate as nextTurn } from 'node:timers/promises';
import { compareText } from '../../core/collections.ts';
import type { Lines } from '../../core/graph/lines.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import type { Mix, Naming } from '../../extract/languages/naming.ts';
import { namingOf } from '../../extract/languages/namings.ts';
import { Loaders } from '../loaders.ts';
import { type Occurrence, occurrencesIn, parsed, wordOf, wordPattern } from './occurrences.ts';

/** Finds names in the stored source files of one language. */
export class NameFinder {
  readonly loaders: Loaders;

  constructor(
    readonly reader: GraphReader,
    readonly naming: Naming,
    /** Whether the names that it looks for are the same in any case. */
    readonly inAnyCase = false,
  ) {
    this.loaders = new Loaders(reader);
  }

  lines(file: string): Promise<Lines | undefined> {
    return this.loaders.lines(file);
  }

  /** It may give more. */
  async filesWith(text: string): Promise<string[]> {
    return (await this.reader.filesContaining(wordOf(text, this.naming)))
      .filter((file) => namingOf(file) === this.naming)
      .sort(compareText);
  }

  /** The ways in which the sources write a name. */
  async spellingsOf(name: string): Promise<string[]> {
    const files = this.inAnyCase ? await this.filesWith(name) : [];
    const texts = await Promise.all(files.map(async (file) => (await this.lines(file))?.text ?? ''));
    const pattern = new RegExp(wordPattern(name), 'giu');
    return [...new Set([name, ...texts.flatMap((text) => text.match(pattern) ?? [])])];
  }

  async occurrences(file: string, name: string): Promise<Occurrence[]> {
    const lines = await this.lines(file);
    // Files are parsed on the service's thread, which has other questions to answer too.
    await nextTurn();
    return lines ? occurrencesIn(file, lines, name, this.naming, this.inAnyCase) : [];
  }

  async mixes(file: string): Promise<Mix[]> {
    const lines = await this.lines(file);
    if (!lines) return [];
    await nextTurn();
    const found: Mix[] = [];
    (await parsed(file, lines.text, this.naming)).tree.root.each((node) => {
      const mix = this.naming.mixOf?.(node);
      if (mix) found.push(mix);
      return true;
    });
    return found;
  }
}
