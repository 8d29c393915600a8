import type { Node, Tree } from '../../tree.ts';
import { type Tag, taggedMembersIn, tagsIn } from '../docblock.ts';
import { namespaceAt } from '../namespaces.ts';
import type { Codebase } from './codebase.ts';
import type { Members } from './members.ts';
import { type ClassInfo, methodKey } from './model.ts';
import type { Occurrences } from './occurrences.ts';
import { TypeReader } from './type-reader.ts';
import { UNKNOWN } from './types.ts';

const TYPED = /^(var|param(-out)?|return|throws|extends|implements|use|mixin|require-\w+|assert[\w-]*|property[\w-]*)$/;
/** These have a name of their own before their type. */
const DECLARING = /^(template[\w-]*|type|import-type)$/;
/** In an annotation's arguments: another annotation, or a class before `::`. */
const IN_ANNOTATION = /"[^"]*"|@([A-Z\\][\w\\]*)|([A-Z\\][\w\\]*)(?=::)/g;

/** Records the classes that docblocks name, in types and as annotations. */
export function referInComments(tree: Tree, codebase: Codebase, occurrences: Occurrences): void {
  const tags = tree.comments.flatMap((comment) => (tree.text.startsWith('/*', comment.start) ? tagsIn(comment) : []));
  const named = new Map(
    tags.flatMap(({ name, text }) => (DECLARING.test(name) ? [[/\w*/.exec(text.trim())?.[0] ?? '', UNKNOWN]] : [])),
  );
  const refer = (fqn: string, end: number): void => {
    const info = codebase.classNamed(fqn);
    let start = end;
    while (/[\p{L}\p{N}_]/u.test(tree.text[start - 1] ?? '')) start--;
    if (info) occurrences.refer({ start, end }, [info.symbol]);
  };
  for (const tag of tags) {
    const { name, text, start } = tag;
    const namespace = namespaceAt({ tree, start });
    const readerAt = (from: number): TypeReader =>
      new TypeReader(text.slice(from), { namespace, named }, (fqn, end) => refer(fqn, start + from + end));
    if (/^[A-Z\\]/.test(name)) {
      refer(namespace.classNamed(name), start);
      for (const { 0: whole, 1: inner, 2: written = inner, index } of text.startsWith('(')
        ? text.matchAll(IN_ANNOTATION)
        : [])
        if (written) refer(namespace.classNamed(written), start + index + whole.length);
    }
    for (const from of typesIn(tag)) readerAt(from).type();
  }
}

/** Records the methods that PHPUnit's `@dataProvider` and `@depends` name. */
export function referInDocblock(
  comment: Node | undefined,
  info: ClassInfo,
  members: Members,
  occurrences: Occurrences,
): void {
  for (const { name, text, start } of tagsIn(comment)) {
    const [whole = '', method] = (/^(dataProvider|depends)$/.test(name) && /^\s+(\w+)(?![\w\\:])/.exec(text)) || [];
    const found = method && members.of(info, methodKey(method));
    if (found)
      occurrences.refer({ start: start + whole.length - method.length, end: start + whole.length }, [
        found.member.symbol,
      ]);
  }
}

/** Where in a tag's text a type starts. */
function typesIn(tag: Tag): number[] {
  const { name, text, start } = tag;
  const after = (pattern: RegExp): number[] =>
    [...text.matchAll(pattern)].map(({ 0: found, index }) => index + found.length);
  if (TYPED.test(name)) return /^\s*\$(?!this\b)/.test(text) ? after(/^\s*\$\w+(?=[ \t]+\S+$)/g) : after(/^\s*[!=]*/g);
  if (DECLARING.test(name)) return after(name === 'type' ? /^\s*\w+\s*=?/g : /^\s*\w+ +(of|as|from)\s/g);
  const [method] = name === 'method' ? taggedMembersIn([tag]) : [];
  if (!method) return [];
  const parameters = after(/[(,](?=[^$(),]*\$)/g).filter((at) => start + at > method.at);
  return [...(method.type.trim() === '' ? [] : [method.typeAt - start]), ...parameters];
}
