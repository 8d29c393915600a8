import path from 'node:path';
import { boundedName } from '../../../core/graph/ids.ts';
import { Lines } from '../../../core/graph/lines.ts';
import type { StoredMention } from '../../../core/graph/mentions.ts';
import { blanked } from '../import-text.ts';

const VIEW = /\.(cshtml|razor|a?xaml)$/i;
/** Comments, styles, and text that is only shown. Razor fills in an HTML comment too. */
const PROSE =
  /@\*[\s\S]*?(?:\*@|$)|<!--[^@]*?(?:-->|(?=@)|$)|<style\b[^@]*?(?:<\/style|(?=@)|$)|(?<=["\w/]>)[^<>@{};()=]+(?=<\/)/g;

/**
 * The names in a Razor or XAML file, which a build turns into C#. Code and markup mix freely there, so every name with a
 * capital counts. A component is a part of the class of its name, so for that class the others count too.
 */
export function namesInView(file: string, text: string): StoredMention[] {
  if (!VIEW.test(file)) return [];
  const [lines, seen] = [new Lines(text), new Set<string>()];
  const own = file.endsWith('.cshtml') ? undefined : path.posix.parse(file).name;
  return [...blanked(text, PROSE).matchAll(/[\p{L}_][\p{L}\p{N}_]*/gu)].flatMap(
    ({ 0: word, index }): StoredMention[] => {
      const name = boundedName(word);
      if (/^\p{Lu}/u.test(name)) return [[name, ...lines.at(index), 'reflected']];
      return own && seen.size < seen.add(name).size ? [[name, ...lines.at(index), 'member', own]] : [];
    },
  );
}
