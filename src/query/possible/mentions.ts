import path from 'node:path';
import { groupBy } from '../../core/collections.ts';
import { isDistinctive, type Mention, moduleNameOf, type PossibleReason } from '../../core/graph/mentions.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { folderOf } from '../../core/paths.ts';
import { canCallIndexedCode, outliningOf } from '../../extract/languages/all.ts';
import { isCode } from '../../workspace/files/kinds.ts';
import { isShellScript, textKindOf } from '../../workspace/files/texts.ts';
import { isCallable, isMember, isType } from '../symbols.ts';
import { mayReferTo } from '../view.ts';
import { isImportable, isInside, type Place, type Subject, sitesOf } from './subject.ts';

/** The names under which a subject may be mentioned: its own, and that of its module. */
export function mentionedNames(subject: Subject): string[] {
  const { node } = subject;
  const module = moduleNameOf(node.file as string);
  return node.kind === 'File'
    ? [module]
    : isImportable(subject) || isMember(node)
      ? [...namesOf(subject), module]
      : namesOf(subject);
}

/** Those of some mentions that could reach one of the subjects. */
export function mentionedPlaces(subjects: readonly Subject[], mentions: readonly Mention[]): Place[] {
  const byName = groupBy(mentions, ({ name }) => name);
  return subjects.flatMap((subject) => {
    const { node, uses } = subject;
    const named = [...new Set(mentionedNames(subject))].flatMap((name) => byName.get(name) ?? []);
    if (named.length === 0) return [];
    const known = new Set(
      uses.flatMap((use) => use.sites?.map(([line, column]) => `${use.node.file}:${line}:${column}`) ?? []),
    );
    return named
      .filter((mention) => !known.has(`${mention.file}:${mention.line}:${mention.column}`) && reaches(mention, subject))
      .map(({ file, line, column }) => ({ target: node, file, line, column, reason: reasonFor(file) }));
  });
}

/** A constructor is called by its class's name. */
function namesOf({ node, parent, language }: Subject): string[] {
  if (node.detail === 'constructor' && parent) return [parent.name];
  // The scanner's names have no marks, as `@total` and `empty?` do.
  if (outliningOf(node.file)) return [node.name.replace(/^@+|(?<=\w)[?!=]$/, '')];
  return language.spellings?.(node) ?? [node.name];
}

function reasonFor(file: string): PossibleReason {
  const kind = textKindOf(file);
  if (kind === 'source') return 'string';
  if (kind === 'template') return 'template';
  const isProgram =
    kind === 'other_code' ? !isShellScript(file) : !path.extname(file) && !/file$|(^|\/)\.[^/]*$/i.test(file);
  return isProgram || canCallIndexedCode(file) ? 'unread_code' : 'configuration';
}

function reaches(mention: Mention, subject: Subject): boolean {
  const { node, parent, language } = subject;
  const { file, form } = mention;
  const isOwnFile = file === node.file;
  if (form === 'path' || form === 'default_import') return reachesByPath(mention, subject);
  if (parent && isCallable(parent)) return false;
  if (!(node.kind === 'File' ? [moduleNameOf(node.fqn)] : namesOf(subject)).includes(mention.name))
    // Whoever loads a module by its name may take any of its exports.
    return form === 'qualified' && !subject.isUsed && isImportable(subject) && endsInModule(mention, node);
  // A name that is only derived from the symbol's, as `total` is from `getTotal`, is a template's way to it.
  if (
    language.spellings &&
    isCallable(node) &&
    node.detail !== 'constructor' &&
    mention.name !== node.name &&
    (form !== 'member' || isCode(file))
  )
    return false;
  const isQualified = form === 'qualified' || form === 'within';
  if (node.kind === 'File') return isQualified && endsInModule(mention, node);
  if (isQualified)
    return qualifiersOf(subject).has(mention.qualifier?.replaceAll('-', '_') ?? '') && !isInside(mention, node);
  // An extension asks the language that it extends for a name, as with `PyObject_CallMethod`.
  const isBinding = form === 'reflected' && outliningOf(file)?.callsOthers === true;
  if (isCode(file) && !mayReferTo(file, node.file) && !isBinding) return false;
  const isHeld = (isMember(node) && node.detail !== 'constructor') || node.kind === 'EnumCase';
  switch (form) {
    case 'reflected':
      return isHeld || isOwnFile || isImportable(subject) || mayShareScope(file, node);
    case 'key':
      return node.kind === 'Property';
    case 'word':
    case 'string':
      // What a declaration says of itself, as in a tag or a message, uses nothing.
      if (isInside(mention, node.detail === 'constructor' && parent ? parent : node)) return false;
      // The name of a class in quotes is most often a type.
      if (subject.isUsed && (form === 'word' || (node.detail === 'constructor' && isCode(file)))) return false;
      if (form === 'word' && !isCallable(node) && node.kind !== 'Class' && node.kind !== 'Property') return false;
      if (!isCode(file)) return isHeld || (node.exported === true && node.kind !== 'Interface');
      return (
        isHeld || (language.findsByString === true && (isOwnFile || isType(node) || node.detail === 'constructor'))
      );
    default:
      return reachesFromCode(mention, subject, isHeld);
  }
}

/** From a template, from code that is not indexed, or from code in a string or a doc comment. */
function reachesFromCode(
  { file, form, name, qualifier = 'Self' }: Mention,
  subject: Subject,
  isHeld: boolean,
): boolean {
  const { node, parent, language } = subject;
  // A type has the methods of its traits too.
  if (qualifier !== 'Self' && parent?.kind !== 'Trait' && !partsOf(node).has(qualifier)) return false;
  if (isCode(file)) {
    if (!isHeld) return language.examples !== undefined && (node.exported === true || file === node.file);
    return form === 'member' || (file === node.file && !language.examples);
  }
  const [kind, outlining] = [textKindOf(file), outliningOf(node.file)];
  if (outlining && (language.callers?.test(file) || outlining.templates?.test(file))) return true;
  const isProgram = kind !== 'template' || canCallIndexedCode(file);
  // A script without an extension may be in any language.
  const isInAny = kind === 'configuration' && !canCallIndexedCode(file);
  if (isProgram && !isInAny && !language.callers?.test(file)) return false;
  if (isProgram)
    return isHeld
      ? form === 'member' || (form === 'call' && language.hasImplicitThis === true)
      : node.exported === true || isImportable(subject);
  // A template sees the members of its own component, and whatever it is handed.
  if (isHeld) return form === 'member' || isDistinctive(name) || stemOf(file) === stemOf(node.file as string);
  return (
    form === 'call' ||
    ((isDistinctive(name) || (!subject.isUsed && isCallable(node))) &&
      node.kind !== 'Interface' &&
      node.exported === true)
  );
}

function reachesByPath(mention: Mention, subject: Subject): boolean {
  const { node, uses, isUsed } = subject;
  if (mention.file === node.file || !leadsTo(mention, node.file as string)) return false;
  if (node.kind === 'File') return textKindOf(mention.file) !== 'configuration' || !isUsed;
  if (!isImportable(subject)) return false;
  const isDefault =
    node.name === 'default' ||
    /^export default\b/.test(node.signature ?? '') ||
    uses.some((use) => use.source === node.parent && sitesOf(use, 'import').length > 0);
  return mention.form === 'default_import' ? isDefault : isCode(mention.file) && !isUsed;
}

/** Whether a written path can mean a file. An alias or an unknown base leaves only its end to go by. */
export function leadsTo({ file: from, qualifier: written = '' }: Mention, file: string): boolean {
  const bare = (name: string): string => name.replace(/(\/index)?(\.[a-z]+)?$/, '');
  if (bare(path.posix.join(folderOf(from), written)) === bare(file)) return true;
  const end = bare(written).replace(/^([.@~$#]\w*\/|\.\.\/|\/)+/, '');
  const hasUnknownBase = !written.startsWith('.') && bare(written).includes('/');
  return bare(file) === end || (hasUnknownBase && bare(file).endsWith(`/${end}`));
}

function endsInModule({ qualifier }: Mention, { file }: GraphNode): boolean {
  return (
    (file as string)
      .replace(/(\/(index|__init__))?\.\w+$/, '')
      .split('/')
      .at(-2) === qualifier
  );
}

/** A package may pass on what is deep inside it. Where that takes an import, the graph knows whether it does. */
function qualifiersOf({ node, parent, language: { barrel }, uses }: Subject): Set<string> {
  const file = node.file as string;
  const isPassedOn =
    node.kind === 'Class' || uses.some((use) => barrel?.test(use.node.fqn)) || /(^|\/)_[^/]*$/.test(file);
  return barrel && parent?.kind === 'File' && !isPassedOn
    ? new Set([moduleNameOf(file).replaceAll('-', '_')])
    : partsOf(node);
}

/** The words of a symbol's path and fqn. */
function partsOf({ file, fqn, name }: GraphNode): Set<string> {
  const words = `${(file as string).replace(/\.\w+$/, '')} ${fqn.slice(0, -name.length)}`.replaceAll('-', '_');
  return new Set(words.match(/[\p{L}\p{N}_$]+/gu));
}

/** What is not public may still be in scope in the files beside its own. */
function mayShareScope(file: string, node: GraphNode): boolean {
  return folderOf(file) === folderOf(node.file as string);
}

function stemOf(file: string): string {
  return file.replace(/\.\w+$/, '');
}
