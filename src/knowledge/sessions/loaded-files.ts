import path from 'node:path';
import type { GraphReader } from '../../core/graph/reader.ts';
import { folderOf } from '../../core/paths.ts';
import { Source } from '../../query/unused/sources.ts';
import { isCode } from '../../workspace/files/kinds.ts';

/** An import, or a call that loads a file. With the group `beside`, any path starts at the folder of its file. */
const LOAD =
  /(?:\b(?:from|import)\s*|\b(?:import|require(?:\.resolve)?|(?:Shared)?Worker|importScripts|fork)\(\s*|\b(?<beside>include(?:_str|_bytes)?!\(\s*|new URL\(\s*(?=[^,()]*,\s*import\.meta\.url)))["'`](?<written>[^"'`\n?]+)["'`?]|^\/\/go:embed (?<embedded>\S+)/gm;

export interface Load {
  from: string;
  to: string;
  line: number;
}

/** What some source files load by a path. The graph has no edge to data, a style sheet or the script of a worker. */
export async function loadsIn(reader: GraphReader, files: readonly string[]): Promise<Load[]> {
  if (files.length === 0) return [];
  const [code, stored, texts] = await Promise.all([
    reader.files(),
    reader.filesContaining(''),
    Promise.all(files.map((file) => reader.text(file))),
  ]);
  const [sources, data] = [new Set(code), stored.filter((file) => !isCode(file))];
  const byStem = new Map(code.map((file) => [stemOf(file), file]));
  const targetOf = (from: string, written: string, isBeside: boolean): string | undefined => {
    if (!isBeside && !written.startsWith('.')) {
      // Of a path that starts with an alias, only the end is known.
      const end = /^[@~#$]\w*(\/.+\.\w+)$/.exec(written)?.[1];
      const fitting = end ? data.filter((file) => `/${file}`.endsWith(end)) : [];
      return fitting.length === 1 ? fitting[0] : undefined;
    }
    const target = path.posix.join(folderOf(from), written);
    if (isCode(target)) return sources.has(target) ? target : byStem.get(stemOf(target));
    // `./user.model` is a module, which the graph has.
    const isModule = byStem.has(target) || byStem.has(`${target}/index`) || byStem.has(`${target}.d`);
    return isModule || !path.posix.extname(target) || target.startsWith('../') ? undefined : target;
  };
  return files.flatMap((from, at) => {
    const source = new Source(from, texts[at] ?? '');
    return [...source.uncommented.matchAll(LOAD)].flatMap(({ index, groups = {} }) => {
      const { beside, embedded, written = embedded } = groups;
      const isQuoted = !embedded && source.isInString(index);
      const to =
        written && !isQuoted && !written.includes('${')
          ? targetOf(from, written, Boolean(beside ?? embedded))
          : undefined;
      return to ? { from, to, line: source.lines.at(index)[0] } : [];
    });
  });
}

function stemOf(file: string): string {
  return file.replace(/\.\w+$/, '');
}
