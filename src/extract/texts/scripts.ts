import { componentKindOf } from '../../workspace/files/kinds.ts';

/** A stretch of a component that is all JavaScript or TypeScript. */
export interface Script {
  start: number;
  end: number;
  /** As its `lang` attribute says. */
  language?: string;
}

const ELEMENT =
  /<!--[\s\S]*?(?:-->|$)|<script(?=[\s>])((?:[^>"']|"[^"]{0,2000}"|'[^']{0,2000}'){0,2000})(?<!\/)>([\s\S]*?)(?:<\/script|$)/dg;
const LANGUAGE = /(?:^|\s)lang\s*=\s*["']?(\w+)/;
const FRONTMATTER = /^\s*---([\s\S]*?)\n[ \t]*---/d;
/** In MDX, a paragraph that starts with `import` or `export`, outside a fenced example. */
const MODULE_CODE =
  /^[ \t]*(`{3,}|~{3,})[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))|(?<=(?<![\s\S])|^[ \t]*\r?\n|^(?:---|#.*)\r?\n)^((?:import|export)[ {*][\s\S]*?)(?=\r?\n[ \t]*\r?\n(?![ \t}])|$(?![\s\S]))/dgm;

export function scriptsIn(file: string, text: string): Script[] {
  const kind = componentKindOf(file);
  if (kind === 'mdx') return [...text.matchAll(MODULE_CODE)].flatMap(({ indices }) => stretchOf(indices?.[2]));
  const frontmatter = kind === 'astro' ? stretchOf(FRONTMATTER.exec(text)?.indices?.[1]) : [];
  const elements = new RegExp(ELEMENT);
  elements.lastIndex = frontmatter[0]?.end ?? 0;
  return [
    ...frontmatter,
    ...[...(kind === 'angular' ? [] : text.matchAll(elements))].flatMap(({ 1: attributes = '', indices }) =>
      stretchOf(indices?.[2], LANGUAGE.exec(attributes)?.[1]),
    ),
  ];
}

/** A component's text with spaces in place of all but its scripts. */
export function onlyScripts(text: string, scripts: readonly Script[]): string {
  return scripts
    .reduce((before, { start, end }) => before.padEnd(start) + text.slice(start, end), '')
    .padEnd(text.length);
}

function stretchOf(place: [number, number] | undefined, language?: string): Script[] {
  return place ? [{ start: place[0], end: place[1], language }] : [];
}
