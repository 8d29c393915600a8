import { countLeading } from '../../core/collections.ts';
import type { Lines } from '../../core/graph/lines.ts';
import type { Binding, NameUse, Naming } from '../../extract/languages/naming.ts';
import { holding, parserFor, type Tree } from '../../extract/languages/tree.ts';
import { onlyScripts, type Script, scriptsIn } from '../../extract/texts/scripts.ts';
import { componentKindOf } from '../../workspace/files/kinds.ts';
import { escaped, hyphenated } from '../possible/components/texts.ts';

const PARAMETER_TAG = /@param +(\{.*\} *)?[[<]?$|@(\w+-)?(param|var|assert)\b[^$\n]*\$$/;

/** A place in a source file that spells a name, with what the syntax says of it. */
export interface Occurrence extends NameUse {
  file: string;
  lines: Lines;
  start: number;
  end: number;
  /** The variable that it declares or uses. */
  binding?: Binding;
  isInMarkup?: boolean;
  /** Whether it is the name with hyphens, as a template may write it. */
  isHyphenated?: boolean;
}

/** Finds a name as a whole word. A `$` before it is left to the syntax, since that may read a store. */
export function wordPattern(name: string): RegExp {
  return new RegExp(String.raw`(?<!\p{ID_Continue})${escaped(name)}(?![\p{ID_Continue}$])`, 'gu');
}

/** A declaration's name without its sigil. */
export function wordOf(name: string, { sigil }: Naming): string {
  return sigil && name.startsWith(sigil) ? name.slice(sigil.length) : name;
}

/** Every place of a name in a source file, in order. */
export async function occurrencesIn(
  file: string,
  lines: Lines,
  name: string,
  naming: Naming,
  inAnyCase = false,
): Promise<Occurrence[]> {
  const { text } = lines;
  if (naming.sigil) return withScopes(await besideSigils(file, lines, name, naming, inAnyCase));
  const isComponent = componentKindOf(file) !== undefined;
  const spellings = [...new Set(isComponent ? [name, hyphenated(name)] : [name])];
  const words = spellings.flatMap((spelling) => [...text.matchAll(wordPattern(spelling))]);
  if (words.length === 0) return [];
  const { tree, scripts } = await parsed(file, text, naming);
  const markup = isComponent ? naming.markupOf?.(file, text, scripts) : undefined;
  const all = words.flatMap(({ 0: word, index }): Occurrence | [] => {
    const place = { file, lines, start: index, end: index + word.length, isHyphenated: word !== name };
    if (text[index - 1] === '$' && /[\p{ID_Continue}$]/u.test(text[index - 2] ?? '')) return [];
    if (markup && !scripts.some(({ start, end }) => start <= index && index < end)) {
      const use = markup.useAt(place.start, place.end, word === name ? undefined : name);
      return use ? { ...place, ...use, isInMarkup: true } : [];
    }
    const use = word === name ? useAt(tree, index, name, naming, file) : undefined;
    if (!use) return [];
    const isEscaped = naming.escape !== undefined && text.endsWith(naming.escape, index);
    return { ...place, ...use, start: isEscaped ? index - (naming.escape as string).length : index };
  });
  return withScopes({ all, tree });
}

/** In a language with sigils, `$a` and `a` are two names, and each ends where the next starts. */
async function besideSigils(
  file: string,
  lines: Lines,
  declared: string,
  naming: Naming,
  inAnyCase: boolean,
): Promise<{ all: Occurrence[]; tree?: Tree }> {
  const name = wordOf(declared, naming);
  const pattern = new RegExp(
    String.raw`(?<!\p{ID_Continue})${escaped(name)}(?!\p{ID_Continue})`,
    inAnyCase ? 'giu' : 'gu',
  );
  const words = [...lines.text.matchAll(pattern)];
  if (words.length === 0) return { all: [] };
  const { tree } = await parsed(file, lines.text, naming);
  const all = words.flatMap(({ 0: word, index }): Occurrence | [] => {
    const node = holding(tree.comments, index) ? undefined : tree.root.leafAt(index);
    const isCode = node !== undefined && naming.nameTypes?.test(node.type) && node.children.length === 0;
    const use = isCode ? naming.useOf(node, file) : useAt(tree, index, word, naming, file);
    const isOther = isCode && (use?.hasSigil === true) === (name === declared);
    return use && !isOther ? { file, lines, start: index, end: index + word.length, ...use } : [];
  });
  return { all, tree };
}

function withScopes({ all, tree }: { all: Occurrence[]; tree?: Tree }): Occurrence[] {
  const scopes = new Scopes(all);
  for (const each of all) each.binding = each.binds ?? (each.form === 'variable' ? scopes.at(each)?.binds : undefined);
  all.sort((a, b) => a.start - b.start);
  for (const [at, each] of all.entries()) each.sameAs ??= tree && documentedBy(each, all, at, tree)?.start;
  return all;
}

/** Of a component, only the scripts are parsed. */
export async function parsed(file: string, text: string, naming: Naming): Promise<{ tree: Tree; scripts: Script[] }> {
  const isComponent = componentKindOf(file) !== undefined;
  const scripts = isComponent ? scriptsIn(file, text) : [];
  const parse = await parserFor(naming.grammar(file, scripts));
  return { tree: parse(isComponent ? onlyScripts(text, scripts) : text), scripts };
}

/** The parameter that a `@param` names, which a checker of JavaScript or Javadoc holds it to. */
function documentedBy(tag: Occurrence, all: readonly Occurrence[], index: number, tree: Tree): Occurrence | undefined {
  const comment = tag.form === 'prose' ? holding(tree.comments, tag.start) : undefined;
  if (!comment || !PARAMETER_TAG.test(tree.text.slice(Math.max(comment.start, tag.start - 200), tag.start)))
    return undefined;
  let next = index;
  while (all[next] && (all[next] as Occurrence).start < comment.end) next++;
  const first = all[next];
  return first?.binds && !/;|\/\*\*|\)[^(]*\{\s*\n/.test(tree.text.slice(comment.end, first.start)) ? first : undefined;
}

/** The declarations of some variables, by where they are in scope. */
export class Scopes {
  private readonly binders: Occurrence[];
  /** For each, the furthest that it or an earlier one reaches. */
  private readonly reaches: number[] = [];

  constructor(occurrences: readonly Occurrence[]) {
    this.binders = occurrences.filter(({ binds }) => binds);
    this.binders.sort(({ binds: a }, { binds: b }) => (a && b ? a.from - b.from || b.to - a.to : 0));
    for (const { binds } of this.binders) this.reaches.push(Math.max(this.reaches.at(-1) ?? 0, binds?.to ?? 0));
  }

  /** The innermost that a place sees. */
  at(use: Occurrence): Occurrence | undefined {
    const { start } = use;
    const count = countLeading(this.binders, ({ binds }) => (binds as Binding).from <= start);
    for (let at = count - 1; at >= 0 && start < (this.reaches[at] as number); at--) {
      const binder = this.binders[at] as Occurrence;
      const { to, holes = [] } = binder.binds as Binding;
      if (start < to && sharesSpace(binder, use) && !holes.some((hole) => hole.start <= start && start < hole.end))
        return binder;
    }
    return undefined;
  }
}

export function sharesSpace(a: NameUse, b: NameUse): boolean {
  return a.space === undefined || b.space === undefined || a.space === b.space;
}

export function placeOf({ file, lines, start }: Occurrence): { file: string; line: number; column: number } {
  const [line, column] = lines.at(start);
  return { file, line, column };
}

/** Nothing, if the word is only the end of a longer name. */
function useAt(tree: Tree, offset: number, name: string, naming: Naming, file: string): NameUse | undefined {
  if (holding(tree.comments, offset)) return { form: 'prose' };
  let node = tree.root.leafAt(offset);
  for (let inner = naming.parsedAround?.(node); inner; inner = naming.parsedAround?.(node)) node = inner.leafAt(offset);
  if (/identifier(_pattern)?$|^implicit_parameter$/.test(node.type) && node.children.length === 0) {
    const lead = tree.text.slice(node.start, offset);
    if (lead === '' || lead === naming.escape) return naming.useOf(node, file);
    return lead === '$' && naming.readsStores?.(file) ? { form: 'variable', space: 'value' } : undefined;
  }
  const string = /_(fragment|content)$/.test(node.type) ? node.parent : node;
  if (string && /^(\w*string(_literal)?)$/.test(string.type)) {
    // A part of a path.
    if (tree.text[offset - 1] === '/') return { form: 'other' };
    // Vue pairs a prop with the event `update:` and its name.
    const isWhole = /^\w*#*["'`]+(update:)?$/.test(tree.text.slice(string.start, offset));
    const isName = isWhole && /^["'`]+#*$/.test(tree.text.slice(offset + name.length, string.end));
    const isList = /^["'`][\w\s,]+["'`]\)?\s*\.split\(/.test(tree.text.slice(string.start, string.end + 20));
    return naming.useInString?.(string, offset, name) ?? { form: isName || isList ? 'string' : 'prose' };
  }
  if (node.type === 'ERROR') return { form: 'unsure' };
  return { form: node.type === 'jsx_text' ? 'prose' : 'other' };
}
