/** How a name is written where no compiler reads it. */
export const MENTION_FORMS = [
  /** In a template or in code that is not indexed: alone, as `save(`, or as `.save`. In `Disk::save` it has a qualifier. */
  'name',
  'call',
  'member',
  /** A whole string or value, such as `"save_all"`. */
  'string',
  /** A string of one plain word, or `save(` inside a longer one. Only a file's first is kept. */
  'word',
  /** A string that is looked up as a name, as in `getattr(x, "save")`. */
  'reflected',
  /** The end of `app.store.save`. Its qualifier is the part before it. */
  'qualified',
  /** An earlier part of such a name. */
  'within',
  /** A key in a file of settings. */
  'key',
  /** The path of a source file, which is its qualifier. Its name is that of the module. */
  'path',
  /** The same, where the file's default export is imported. */
  'default_import',
  /** A member that is picked by a computed name: read or called, on the object itself or on another. The qualifier is how that name starts. */
  'own_read',
  'own_call',
  'other_read',
  'other_call',
  /** A module that is picked by a computed name. The qualifier is how its path starts. */
  'computed_import',
  /** A package that the file imports, under the name that `importMention` gives. */
  'package',
  /** In a language that is only outlined: an include, whose qualifier is its path as it is written. */
  'included',
  /** There too: a name that is put together. Its qualifier has `*` for the parts that are not known. */
  'composed',
] as const;
export type MentionForm = (typeof MENTION_FORMS)[number];

/** No symbol has such a name. */
export function importMention(name: string): string {
  return `import ${name}`;
}

/** In place of a name that is only known at run time. */
export const ANY_NAME = '*';

export type StoredMention = [name: string, line: number, column: number, form: MentionForm, qualifier?: string];

/** What a snapshot keeps of one file's text, apart from its graph. */
export interface TextFile {
  file: string;
  mentions: StoredMention[];
  /** Without its secrets. A source file's text is with its graph instead. */
  text?: string;
}

/** A place that spells a name, and that no front end has tied to a symbol. */
export interface Mention {
  file: string;
  name: string;
  line: number;
  column: number;
  form: MentionForm;
  qualifier?: string;
}

export function mentionsIn({ file, mentions }: TextFile, names: ReadonlySet<string>): Mention[] {
  return mentions.flatMap(([name, line, column, form, qualifier]) =>
    names.has(name) ? { file, name, line, column, form, qualifier } : [],
  );
}

/** Whether a name is made of several words, so that prose or another name is unlikely to match it by chance. */
export function isDistinctive(name: string): boolean {
  return /[\p{Ll}\d]\p{Lu}|\p{Lu}{2}\p{Ll}{2}|[\p{L}\d]_+[\p{L}\d]|^_\p{L}/u.test(name);
}

/** The name that a source file is imported by. */
export function moduleNameOf(file: string): string {
  return file.replace(/(\/(index|__init__|mod))?(\.\w+)?$/, '').replace(/^.*\//, '');
}

/** Why a place may use a symbol, in words that follow the place. */
export const POSSIBLE_REASONS = {
  unresolved: 'uses its name, and the compiler cannot tell for what',
  in_scope: 'names it where it may be in scope',
  template: 'names it in a template',
  unread_code: 'names it in code that is not indexed',
  configuration: 'names it in configuration',
  string: 'names it in a string',
  computed_name: 'picks a member by a computed name',
  computed_import: 'loads a module by a computed name',
  module_passed: 'passes its whole module on',
  object_passed: 'passes on the object that holds it',
  class_passed: 'passes its class on',
  twin: 'uses its twin: a stub, or a version for another platform',
  lookalike: 'calls a method of the same name, on a value that may be of its class',
  same_shape: 'declares a member of the same name, in a type that may stand in for its own',
  held: 'calls a variable or property of the same name, which may hold it',
  macro: 'expands a macro into declarations that are not indexed',
  decorator: 'hands it to a decorator',
  convention: 'declares it where a framework or the language looks for it',
  runtime: 'may have the language call it',
  library: 'may have a library use it',
  request: 'makes a request whose address may be its route',
  event: 'emits an event that it may listen to',
} as const;
export type PossibleReason = keyof typeof POSSIBLE_REASONS;
