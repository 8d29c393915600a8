import type { TextFile } from './mentions.ts';

/** A text file, as a snapshot holds it. Only Markdown has sections. */
export interface Document extends TextFile {
  sections: Section[];
}

/** A heading with the text under it, or one part of that if it is long. */
export interface Section {
  /** Unique in its file. It is empty for the text before the first heading, and later parts end in `~2`, `~3`. */
  anchor: string;
  /** The headings that lead to it, joined by ` > `. */
  title: string;
  text: string;
  /** Where the text starts, from 1. */
  line: number;
}
