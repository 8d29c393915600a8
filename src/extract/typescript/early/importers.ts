import path from 'node:path';
import { append } from '../../../core/collections.ts';
import type { Spellings } from '../../texts/spellings.ts';
import { importedByPattern, PATTERN_IMPORT } from '../bundlers/patterns.ts';
import { isDeclarationFile } from '../configs.ts';
import type { Programs } from '../programs.ts';
import { isModule, workerIn } from '../syntax.ts';

const GAP = String.raw`(?:\s|/\*[^]{0,300}?\*/|//.*)*`;
/** It may also match in a comment or a string, which only adds an importer. */
const IMPORT = new RegExp(
  String.raw`(?:(\*)\s*(?:as\s+([^\s'"]+)\s*)?from|\bfrom|\b(?:import|require)\s*(\()|\bimport)${GAP}(['"\x60])(.+?)\4`,
  'g',
);
/** Only a module has one, which spares fetching its syntax. */
const STATIC_IMPORT = /^import\s[^;'"=(]*\bfrom\s*['"]/m;
const REFERENCE = /^\/\/\/\s*<reference\s+path\s*=\s*['"](.+?)['"]/gm;
const HAS_GLOBALS = /\bdeclare\s+(global|module)\b|\bexport\s+as\s+namespace\b|\b(globalThis|window)\.\w+\s*=[^=]/;

/** One import of a script by another. Paths are from the root. */
export interface Import {
  file: string;
  specifier: string;
  /** `star` is `export * from`, and `load` is `import()` or `require()`. */
  form: 'names' | 'star' | 'namespace' | 'load';
  /** The name of a `namespace`. */
  name?: string;
}

/** Which scripts import which, found in their texts, as fetching every file's syntax takes seconds. */
export class Importers {
  private readonly imports = new Map<string, Import[]>();
  private readonly importedUnseen = new Set<string>();

  constructor(
    private readonly programs: Programs,
    private readonly spellings: Spellings,
  ) {
    const { sources, layout } = programs;
    for (const name of layout.workspace.bundlers.autoImported.keys()) this.importedUnseen.add(sources.relative(name));
    // With the files that the compiler reads and git ignores, which the loop adds to.
    const readers = new Map(layout.groups.flatMap((group) => group.roots.map((name) => [name, group] as const)));
    for (const name of sources.scripts) readers.set(name, layout.groupOf(name));
    for (const [name, group] of readers) {
      if (!sources.isInside(name)) continue;
      const file = sources.relative(name);
      for (const [, specifier = ''] of sources.has(name) ? spellings.text(file).matchAll(REFERENCE) : [])
        append(this.imports, path.posix.join(path.posix.dirname(file), specifier), { file, specifier, form: 'names' });
      const hasPatterns = sources.has(name) && PATTERN_IMPORT.test(spellings.text(file));
      for (const target of hasPatterns ? importedByPattern(programs.source(name), programs) : [])
        append(this.imports, sources.relative(target), { file, specifier: '', form: 'load' });
      for (const [, star, namespace, load, , written = ''] of spellings.text(file).matchAll(IMPORT)) {
        const specifier = workerIn(written) ?? written;
        const form = namespace ? 'namespace' : star ? 'star' : load ? 'load' : 'names';
        for (const mode of programs.modesOf(specifier, name)) {
          const found = group.resolve(specifier, path.posix.dirname(name), mode)?.resolvedFileName;
          if (found === undefined) continue;
          if (!readers.has(found)) readers.set(found, group);
          if (!sources.has(found)) continue;
          const target = sources.relative(found);
          if (!sources.has(name)) this.importedUnseen.add(target);
          else
            for (const each of [target, sources.scriptBehind(target)])
              if (each) append(this.imports, each, { file, specifier, form, name: namespace });
        }
      }
    }
  }

  of(file: string): readonly Import[] {
    return this.imports.get(file) ?? [];
  }

  /** Whether something that is not indexed imports it, and so could pass its exports on under any name. */
  isExposed(file: string): boolean {
    const { sources, exposed } = this.programs;
    return this.importedUnseen.has(file) || exposed.has(sources.absolute(file));
  }

  /** The scripts that can have a type from one of these, themselves included. Undefined means all. */
  seeing(files: Iterable<string>): Set<string> | undefined {
    const { sources, layout } = this.programs;
    const unreached = new Set(layout.groups);
    // A Set's loop also visits what is added during it.
    const found = new Set(files);
    for (const file of found) {
      const text = this.spellings.text(file);
      const name = sources.absolute(file);
      if (this.isExposed(file) || !(STATIC_IMPORT.test(text) || isModule(this.programs.source(name)))) return undefined;
      for (const importer of this.of(file)) found.add(importer.file);
      if (unreached.size === 0 || !HAS_GLOBALS.test(text)) continue;

      // Its globals are in each program that reads it. A tsconfig may name a declaration file among its `types`.
      const readers = new Set([file]);
      for (const each of readers) for (const importer of this.of(each)) readers.add(importer.file);
      if ([...readers].some((each) => isDeclarationFile(each) || this.isExposed(each))) return undefined;
      for (const group of unreached) {
        if (!group.roots.some((root) => readers.has(sources.relative(root)))) continue;
        unreached.delete(group);
        for (const each of group.files) found.add(sources.relative(each));
      }
    }
    return found;
  }
}
