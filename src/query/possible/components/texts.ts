import { groupBy, remembered } from '../../../core/collections.ts';
import { Lines } from '../../../core/graph/lines.ts';
import type { PossibleReason } from '../../../core/graph/mentions.ts';
import type { GraphNode } from '../../../core/graph/model.ts';
import type { GraphReader } from '../../../core/graph/reader.ts';
import type { Memo } from '../../memo.ts';
import type { Place } from '../subject.ts';

export const COMPONENT_FILE = /\.(vue|svelte|astro)$/;
const SCRIPT_FILE = /\.(vue|svelte|astro|mdx|[cm]?[jt]sx?)$/;

/** A stretch of a file's text. */
export interface Spot {
  file: string;
  lines: Lines;
  start: number;
  end: number;
}

/** The texts that one question reads, each once. */
export class Texts {
  private readonly read = new Map<string, Promise<Lines>>();
  private readonly searched = new Map<string, Promise<string[]>>();

  constructor(private readonly reader: GraphReader) {}

  of(file: string): Promise<Lines> {
    return remembered(this.read, file, async () => new Lines((await this.reader.text(file)) ?? ''));
  }

  /** The scripts and components that have any of some texts. */
  async containing(...texts: string[]): Promise<string[]> {
    const found = texts.map((text) => remembered(this.searched, text, () => this.reader.filesContaining(text)));
    return [...new Set((await Promise.all(found)).flat())].filter((file) => SCRIPT_FILE.test(file));
  }

  async matches(files: readonly string[], pattern: RegExp): Promise<Spot[]> {
    const found = files.map(async (file) => {
      const lines = await this.of(file);
      return [...lines.text.matchAll(pattern)].map(({ 0: text, index }) => spotAt(file, lines, index, text));
    });
    return (await Promise.all(found)).flat();
  }
}

export function textsOf(memo: Memo): Texts {
  return memo.get(newTexts);
}

function newTexts(reader: GraphReader): Texts {
  return new Texts(reader);
}

export function spotAt(file: string, lines: Lines, start: number, text: string): Spot {
  return { file, lines, start, end: start + text.length };
}

export function placeOf(target: GraphNode, { file, lines, start }: Spot, reason: PossibleReason): Place {
  const [line, column] = lines.at(start);
  return { target, file, line, column, reason };
}

/** Tells whether a site of any of some uses lies in a spot. */
export function isAmong(
  uses: readonly { node: GraphNode; sites?: readonly (readonly [number, number, ...unknown[]])[] }[],
): (spot: Spot) => boolean {
  const byFile = groupBy(uses, ({ node }) => node.file);
  return ({ file, lines, start, end }) =>
    (byFile.get(file) ?? []).some(({ sites = [] }) =>
      sites.some(([line, column]) => start <= lines.offset(line, column) && lines.offset(line, column) < end),
    );
}

export function escaped(name: string): string {
  return name.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

/** `user-card` and `UserCard` are one name. */
export function plain(name: string): string {
  return name.replaceAll('-', '').toLowerCase();
}

export function hyphenated(name: string): string {
  return name.replace(/(?<=[\p{L}\d])\p{Lu}/gu, '-$&').toLowerCase();
}

/** As the graph names a tag that it cannot resolve. */
export function capitalized(tag: string): string {
  return tag.replace(/(?:^|-+)(\w)/g, (_, first: string) => first.toUpperCase());
}
