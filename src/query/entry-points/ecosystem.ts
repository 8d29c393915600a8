import { remembered } from '../../core/collections.ts';
import type { EntryPoint } from '../../core/generated/answers.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { joined } from '../../core/paths.ts';
import type { Loaders } from '../loaders.ts';

/** How the packages of one language offer their code to other projects. */
export interface Ecosystem {
  /** The package that holds a file, if it offers anything. */
  packageOf(file: string, texts: Texts): Promise<Package | undefined>;
  /** How its modules pass on what they import, if they can. */
  passing?: Passing;
  /** How a module is run as a program, given its text. `calls` are the lines at its top that call the node. */
  main?(node: GraphNode, text: string, calls: readonly number[]): EntryPoint | undefined;
}

export interface Passing {
  /** The files that most often do. */
  barrel: RegExp;
  /** Whether a reference to a declaration exports it, given the text around that. */
  ofName(before: string, after: string): Exported | undefined;
  /** Whether a reference to a module exports the module's names, or the module as one value. */
  ofModule(before: string, after: string): 'names' | 'whole' | undefined;
  /** Whether a name is among a module's names, if the module's text can leave it out. */
  isAmongNames?(name: string, text: string): boolean;
  /** Where no edge leads to a module: the files that may pass it on. */
  namersOf?(file: string): string[];
}

/** A default export is not among the names that `export *` passes on. */
export type Exported = 'named' | 'default';

export interface Package {
  folder: string;
  /** What users write to import a file, or its export of that name. `inner` are the modules inside the file that hold it. */
  importsOf(file: string, name: string | undefined, inner: readonly string[]): Promise<string[]>;
  /** The commands that run a node. `name` is its name in its file, and `modules` are the files that export it. */
  commandsOf?(node: GraphNode, name: string, modules: readonly string[]): string[];
}

/** The stored texts, as one question reads them. */
export class Texts {
  private readonly made = new Map<string, unknown>();

  constructor(
    readonly reader: GraphReader,
    readonly loaders: Loaders,
  ) {}

  async of(file: string): Promise<string | undefined> {
    return (await this.loaders.lines(file))?.text;
  }

  /** What `read` makes of the nearest manifest above a file of which it makes anything. It reads each once. */
  async nearest<Found>(
    file: string,
    names: readonly string[],
    read: (text: string, folder: string, name: string) => Found | undefined,
  ): Promise<Found | undefined> {
    const parts = file.split('/');
    const found = parts.flatMap((_, at) =>
      names.map((name) => {
        const folder = parts.slice(0, parts.length - 1 - at).join('/');
        return remembered(this.made, joined(folder, name), async () => {
          const text = await this.of(joined(folder, name));
          return text === undefined ? undefined : read(text, folder, name);
        }) as Promise<Found | undefined>;
      }),
    );
    return (await Promise.all(found)).find((each) => each !== undefined);
  }
}

/** A path from a folder that holds it. */
export function within(folder: string, file: string): string {
  return folder === '' ? file : file.slice(folder.length + 1);
}
