import { type Group, Heads, type Item } from './heads.ts';
import { PRIMITIVES, SPECIFIERS, TAGS, TRAILERS } from './keywords.ts';
import type { Overwrite } from './preprocessor.ts';
import { isLikeMacro, type Token } from './tokens.ts';

/** No declaration has anything before one of these, so a macro there stands alone. */
const OPENS = /^(namespace|template|typedef|using|public|private|protected|static_assert)$/;
/** What follows is no part of the declarator. */
const CUTS = /^([:,[]|->|requires)$/;
const MAX_OLD_PARAMETERS = 200;

/**
 * Blanks out the macros that decorate declarations, as in `class API Cart` and `API int count(void) NOEXCEPT`. The grammar
 * takes them for types and names. Bodies are left as they are, as a mistake there costs no declaration.
 */
export function blankDecorations(tokens: readonly Token[], overwrite: Overwrite): void {
  new Decorations(new Heads(tokens), overwrite).blankAll();
}

class Decorations {
  /** The name of each type that is open. A namespace has none. */
  private readonly scopes: (string | undefined)[] = [];

  constructor(
    private readonly heads: Heads,
    private readonly overwrite: Overwrite,
  ) {}

  blankAll(): void {
    const { heads, scopes } = this;
    for (let at = 0, followsType = false; at < heads.tokens.length; ) {
      const { items: all, end } = heads.from(at);
      const ending = heads.text(end);
      const items = this.withoutLoneMacros(all, ending);
      const opened = ending === '{' ? this.typeOrNamespace(items) : undefined;
      const oldBody = opened || ending !== ';' ? undefined : this.oldStyleBody(items, end);
      if (!opened && oldBody === undefined && items[0]?.text !== ',') this.declaration(items, followsType);
      followsType = opened?.keyword === 'enum' || (ending === '}' && scopes.pop() !== undefined);
      if (opened && opened.keyword !== 'enum') scopes.push(TAGS.has(opened.keyword) ? opened.name : undefined);
      at = opened && opened.keyword !== 'enum' ? end + 1 : heads.after(oldBody ?? end);
      if (ending === '=') while (!/^[;}]?$/.test(heads.text(at))) at = heads.after(at);
    }
  }

  private withoutLoneMacros(items: Item[], ending: string): Item[] {
    const first = items.findIndex(({ isMacro }) => !isMacro);
    const next = items[first];
    const isLinkage = next?.text === 'extern' && items[first + 1]?.text.startsWith('"');
    const count = next ? (OPENS.test(next.text) || isLinkage ? first : 0) : /^}?$/.test(ending) ? items.length : 0;
    // Qt's `public slots:`.
    const extra = ending === ':' && /^p/.test(next?.text ?? '') ? items.slice(first + 1) : [];
    this.blank([...items.slice(0, count), ...extra]);
    return ending === ':' ? [] : items.slice(count);
  }

  /** Leaves only the name between the keyword and the parents. */
  private typeOrNamespace(items: Item[]): { keyword: string; name: string } | undefined {
    if (items.at(-2)?.text === 'extern' && !items.at(-1)?.isWord) return { keyword: 'extern', name: '' };
    const at = items.findIndex(({ text }) => TAGS.has(text) || text === 'namespace');
    const colon = items.findIndex(({ text }) => text === ':');
    const named = items
      .slice(at + 1, colon < 0 ? undefined : colon)
      .filter(({ text }) => !TAGS.has(text) && text !== 'final');
    const isAttribute = ({ isMacro, text }: Item): boolean => isMacro || text === 'alignas';
    if (at < 0 || named.some((item) => !item.isWord || (item.groups.length > 0 && !isAttribute(item))))
      return undefined;
    const plain = named.filter(({ groups }) => groups.length === 0);
    const name = plain.findLast(({ isMacro }) => !isMacro) ?? plain.at(-1);
    const before = items.slice(0, at).filter(({ isWord, text }) => isWord && !SPECIFIERS.has(text));
    this.blank([...before, ...named.filter((item) => item !== name)]);
    return { keyword: (items[at] as Item).text, name: name?.text ?? '' };
  }

  /** In `int add(a, b) int a; int b; {`, blanks out the types, and gives the place of the brace. */
  private oldStyleBody(items: Item[], end: number): number | undefined {
    const { heads } = this;
    const at = items.findIndex(({ groups, isMacro }) => groups.length > 0 && !isMacro);
    const [group, next] = [items[at]?.groups[0], items[at + 1]];
    const inside = group ? heads.tokens.slice(group.open + 1, group.close) : [];
    const areNames = inside.every(({ kind, text }, place) => (place % 2 ? text === ',' : kind === 'word'));
    if (!next || !areNames || !items.slice(at + 1).some((item) => inside.some(({ text }) => text === item.text)))
      return undefined;
    let brace = end;
    while (brace < end + MAX_OLD_PARAMETERS && !/^[{}=]?$/.test(heads.text(brace))) brace++;
    if (heads.text(brace) !== '{' || heads.text(brace - 1) !== ';') return undefined;
    this.overwrite(next.start, (heads.tokens[brace] as Token).start);
    this.declaration(items.slice(0, at + 1), false);
    return brace;
  }

  /** Leaves one type before the name, and only keywords after it. */
  private declaration(all: Item[], hasType: boolean): void {
    const cut = all.findIndex(({ text }, at) => at > 0 && CUTS.test(text));
    const items = all.slice(0, cut < 0 ? undefined : cut);
    if (/^(using|namespace|static_assert)$/.test(items[0]?.text ?? '') || items.some(({ text }) => text === 'concept'))
      return;
    const named = items.filter(({ isWord, text }) => (isWord || text === '(') && !SPECIFIERS.has(text));
    const name = this.nameAmong(named, hasType);
    if (!name) return;
    this.insideGroup(name, named.length === 1);
    const [before, after] = [named.slice(0, named.indexOf(name)), named.slice(named.indexOf(name) + 1)];
    const isSpecial = name.text.startsWith('~') || name.text === (name.path.at(-2) ?? this.scopes.at(-1));
    const isTyped = hasType || this.isTypeOfGroup(name) || (isSpecial && name.groups.length > 0);
    const type = typeAmong(
      isTyped ? before.filter(({ text }) => PRIMITIVES.has(text) || TAGS.has(text)) : before,
      name,
    );
    this.blank(before.filter((item) => !type.includes(item)));
    for (const { isMacro, groups } of type) if (isMacro) for (const group of groups) this.blankBetween(group);
    for (const item of after.filter(({ isWord, text }) => isWord && !TRAILERS.has(text))) {
      const [group] = item.groups;
      // `int count OF((void))`
      if (group && name.groups.length === 0 && this.heads.text(group.open + 1) === '(' && !/^__att/.test(item.text)) {
        this.overwrite(item.start, (this.heads.tokens[group.open] as Token).end);
        this.blankBetween({ open: group.close, close: group.close });
      } else this.blank([item]);
    }
  }

  /** `int (WINAPI *handler)(void)`, and a macro around a whole head, as in `EXPORT(int count(void))`. */
  private insideGroup({ isMacro, text, start, groups: [group] }: Item, isAlone: boolean): void {
    if (!group || text === 'operator') return;
    const { heads } = this;
    const [first, second] = heads.tokens.slice(group.open + 1, group.open + 3);
    const isConvention =
      first && isLikeMacro(first.text) && second?.text === '*' && heads.text(group.close + 1) === '(';
    if (isConvention) this.overwrite(first.start, first.end);
    // `int (count)(void)` keeps a macro of that name from expanding, and reads as a cast.
    if (first?.kind === 'word' && group.close === group.open + 2 && heads.text(group.close + 1) === '(' && !isMacro)
      for (const at of [group.open, group.close]) this.blankBetween({ open: at, close: at });
    const inside = isMacro && isAlone ? heads.tokens.slice(group.open + 1, group.close) : [];
    const open = inside.findIndex(({ text }) => text === '(');
    const isHead = open > 1 && inside.slice(0, open).every(({ kind, text }) => kind === 'word' || text === '*');
    if (!isHead || heads.after(group.open + 1 + open) !== group.close) return;
    this.overwrite(start, (first as Token).start);
    this.blankBetween({ open: group.close, close: group.close });
  }

  private nameAmong(named: Item[], hasType: boolean): Item | undefined {
    const functions = named.filter(
      ({ groups, isMacro, text }) =>
        groups.length > 0 && !isMacro && !TRAILERS.has(text) && !/^(decltype|alignas)$/.test(text),
    );
    const variable = named.findLast(
      ({ isMacro, text }, at) =>
        !isMacro &&
        !PRIMITIVES.has(text) &&
        !TAGS.has(text) &&
        (at > 0 || hasType) &&
        !TAGS.has(named[at - 1]?.text ?? ''),
    );
    return functions.find((item) => item !== named[0]) ?? functions[0] ?? variable ?? named.at(-1);
  }

  /** As `Handler` is in `Handler (*next)(int)`, where the name is between the parentheses. */
  private isTypeOfGroup({ isWord, text, groups: [first, second] }: Item): boolean {
    if (!isWord || !first || text === 'operator') return false;
    return PRIMITIVES.has(text) || second !== undefined || /^[*&]$/.test(this.heads.text(first.open + 1));
  }

  private blank(items: readonly Item[]): void {
    for (const { start, end } of items) this.overwrite(start, end);
  }

  private blankBetween({ open, close }: Group): void {
    const { tokens } = this.heads;
    this.overwrite((tokens[open] as Token).start, (tokens[close] as Token).end);
  }
}

/** Those of the words before a name that are its type. A macro is one only if nothing else can be. */
function typeAmong(before: readonly Item[], name: Item): Item[] {
  const primitives = before.filter(({ text }) => PRIMITIVES.has(text));
  const tag = before.findIndex(({ text }) => TAGS.has(text));
  if (tag >= 0)
    return before
      .slice(tag)
      .filter(({ text }, at, all) => TAGS.has(text) || at === all.findIndex((each) => !TAGS.has(each.text)));
  if (primitives.length > 0) return primitives;
  const plain = before.filter(({ groups }) => groups.length === 0);
  const type = plain.findLast(({ isMacro }) => !isMacro) ?? plain.at(-1) ?? (name.isMacro ? undefined : before.at(-1));
  return type ? [type] : [];
}
