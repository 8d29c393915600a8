import type { Lines } from '../../../core/graph/lines.ts';
import { type Spot, spotAt } from './texts.ts';

const OPENING = /(?<=<)[A-Za-z][\w.:$-]*/g;
const PREFIX = /^(?:(?<listens>@|v-on:|on:)|[:.]|v-bind:|bind:)/;

export interface Tag extends Spot {
  name: string;
  attributes: Attribute[];
}

/** Its spot is that of its name. */
export interface Attribute extends Spot {
  /** The prop that it sets and the event that it listens to. They are `*` for a spread or a computed name. */
  prop?: string;
  event?: string;
}

/** The opening tags of a Vue, Svelte or Astro file. */
export function tagsIn(file: string, lines: Lines): Tag[] {
  return [...lines.text.matchAll(OPENING)].map(({ 0: name, index }) => ({
    ...spotAt(file, lines, index, name),
    name,
    attributes: attributesAt(file, lines, index + name.length),
  }));
}

function attributesAt(file: string, lines: Lines, start: number): Attribute[] {
  const { text } = lines;
  const attributes: Attribute[] = [];
  const next = /\s*(\{|[^\s<>/="'{]+)(\s*=\s*(?:"[^"]*"|'[^']*'|\{|[^\s>]*))?/y;
  next.lastIndex = start;
  for (let found = next.exec(text); found; found = next.exec(text)) {
    const [whole, written = ''] = found;
    const at = found.index + whole.indexOf(written);
    if (whole.endsWith('{')) next.lastIndex = afterBraces(text, next.lastIndex);
    const name = written === '{' ? text.slice(at, next.lastIndex) : written;
    attributes.push({ ...spotAt(file, lines, at, name), ...meaningOf(name) });
  }
  return attributes;
}

function meaningOf(written: string): Pick<Attribute, 'prop' | 'event'> {
  if (written.startsWith('{')) return { prop: /^\{\s*\.\.\./.test(written) ? '*' : written.slice(1, -1).trim() };
  const bare = written.replace(/(?<=.)[.|].*/, '');
  if (bare === 'v-bind' || bare === ':') return { prop: '*', event: '*' };
  if (bare === 'v-on') return { event: '*' };
  if (/^v-model(:|$)/.test(bare)) {
    const prop = bare.slice('v-model:'.length) || 'modelValue';
    return prop.startsWith('[') ? { prop: '*', event: '*' } : { prop, event: `update:${prop}` };
  }
  const name = bare.replace(PREFIX, '').replace(/^\[.*/, '*');
  return PREFIX.exec(bare)?.groups?.listens ? { event: name } : { prop: name };
}

function afterBraces(text: string, start: number): number {
  let [at, depth] = [start, 1];
  for (; at < text.length && depth > 0; at++) depth += text[at] === '{' ? 1 : text[at] === '}' ? -1 : 0;
  return at;
}
