import path from 'node:path';
import type * as ts from 'typescript/ast';
import {
  type API,
  type APIRequestGenerator,
  type Checker,
  type NodeHandle,
  type Program,
  SignatureKind,
  type Symbol as TsSymbol,
  TypeFlags,
} from 'typescript/sync';
import { slices } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { Identity } from '../../core/graph/model.ts';
import type { Resolve } from './modules.ts';
import type { Outline } from './outline.ts';
import type { Sources } from './sources.ts';
import { packageName, type Workspace } from './workspace.ts';

export const BATCH_SIZE = 2000;

/** What all the programs of a folder share. It outlives each of them. */
export interface ProgramHost {
  api: API;
  sources: Sources;
  workspace: Workspace;
  /** The outline of an indexed file that `reader` has. */
  outline(name: string, reader: CheckedProgram): Outline;
  /** The program that extracts a script. */
  programOf(name: string): CheckedProgram;
}

/** One compiler program, seen as the graph needs it. */
export class CheckedProgram {
  readonly checker: Checker;
  /** In the compiler's order, by their canonical names. */
  readonly fileNames: ReadonlyMap<string, string>;

  constructor(
    readonly host: ProgramHost,
    readonly program: Program,
    private readonly resolve: Resolve,
  ) {
    this.checker = program.getProject().checker;
    // Handles carry a path that is lower case where the file system ignores case.
    this.fileNames = new Map(program.getSourceFileNames().map((name) => [host.api.getCanonicalFileName(name), name]));
  }

  has(name: string): boolean {
    return this.fileNames.has(this.host.api.getCanonicalFileName(name));
  }

  /** The outline of the file that holds a declaration, if that file is indexed. */
  outlineAt(handle: NodeHandle): Outline | undefined {
    const name = this.indexedName(handle);
    return name === undefined ? undefined : this.outline(name);
  }

  /** The File that holds a declaration, if it is indexed. This needs no outline, which can cost a program. */
  fileAt(handle: NodeHandle): Identity | undefined {
    const name = this.indexedName(handle);
    return name === undefined ? undefined : fileIdentity(this.host.sources.relative(name));
  }

  /** The file that a specifier names, whether or not the program has read it. */
  resolveModule(specifier: string, from: ts.SourceFile): string | undefined {
    return this.resolve(specifier, path.posix.dirname(from.fileName))?.resolvedFileName;
  }

  /** The module that a `require` loads. The checker names it only where the call initialises a variable. */
  moduleAt(specifier: ts.StringLiteral | ts.NoSubstitutionTemplateLiteral): TsSymbol | undefined {
    const file = this.resolveModule(specifier.text, specifier.getSourceFile());
    const isRead = file !== undefined && this.has(file);
    return (
      this.checker.getSymbolAtLocation(specifier) ?? (isRead ? this.checker.getSymbolOfSourceFile(file) : undefined)
    );
  }

  /** The package that a specifier names, if it is declared or installed as a dependency. */
  libraryOf(specifier: string, from: ts.SourceFile): string | undefined {
    const declared = this.host.workspace.libraryOf(specifier);
    if (declared !== undefined || specifier.startsWith('.')) return declared;
    return this.resolveModule(specifier, from)?.includes('/node_modules/') ? packageName(specifier) : undefined;
  }

  /** A program that has an indexed file, by its path from the root: this one, else the file's own. */
  readerOf(file: string): CheckedProgram {
    const name = this.host.sources.absolute(file);
    return this.has(name) ? this : this.host.programOf(name);
  }

  /** The module of a file that this program has, by its path from the root. A global script has none. */
  moduleOf(file: string): TsSymbol | undefined {
    return this.checker.getSymbolOfSourceFile(this.host.sources.absolute(file));
  }

  outline(name: string): Outline {
    return this.host.outline(name, this);
  }

  source(name: string): ts.SourceFile {
    const source = this.program.getSourceFile(name);
    if (!source) throw new Error('the compiler could not read it');
    return source;
  }

  /** Runs many questions in step, so that each round of them costs one trip to the checker. */
  batch<T>(questions: APIRequestGenerator<T>[]): T[] {
    return [...slices(questions, BATCH_SIZE)].flatMap((some) => this.host.api.batch(...some) as T[]);
  }

  /** Whether each of these constants holds a function. */
  areCallable(names: ts.Node[]): boolean[] {
    if (names.length === 0) return [];
    const { checker } = this;
    return this.batch(
      checker.getTypeAtLocation(names).map(function* (type) {
        if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) return false;
        return (yield* checker.getSignaturesOfType.gen(type, SignatureKind.Call)).length > 0;
      }),
    );
  }

  private indexedName({ path }: NodeHandle): string | undefined {
    const name = this.fileNames.get(path) ?? path;
    return this.host.sources.has(name) ? name : undefined;
  }
}
