import fs from 'node:fs';
import path from 'node:path';
import { append, remembered } from '../../../../core/collections.ts';
import { attempt } from '../../../../core/errors.ts';
import { isInside } from '../../../../core/paths.ts';
import { withoutMark } from '../../../text.ts';
import { asObject, leaves } from '../../../typescript/manifest.ts';
import type { Tree } from '../../tree.ts';
import { manifestIn, prefixesOf } from '../composer.ts';
import { keyOf, type NameKind } from '../namespaces.ts';
import { declarationsIn } from './declarations.ts';
import type { ClassInfo, FileDeclarations, Member } from './model.ts';

const MAX_FILE_BYTES = 2 ** 22;
const MAX_LIST_BYTES = 2 ** 27;
const MAPPED = /^\s*'([^']+)' => \$vendorDir \. '\/([^']+)'/gm;

interface Place {
  library: string;
  path: string;
}

/** The packages that Composer has installed in one folder. Its lists are read as text, and a file only when a name leads to it. */
export class Vendor {
  /** With those that an installed one replaces or provides. */
  readonly packages = new Set<string>();
  private readonly folders = new Map<string, string>();
  /** By the start of the fqns in them. With `isWhole`, a file's path has that start too. */
  private readonly roots = new Map<string, (Place & { isWhole: boolean })[]>();
  /** Those that are always loaded, as no autoloader finds a function. */
  private readonly loaded: Place[] = [];
  private readonly mapped = new Map<string, string>();
  private readonly files = new Map<string, FileDeclarations['named']>();
  private readonly found = new Map<string, ClassInfo | Member | undefined>();

  constructor(
    private readonly folder: string,
    private readonly parse: (text: string) => Tree,
  ) {
    const list = (name: string): string => this.textOf(path.join(folder, 'composer', name), MAX_LIST_BYTES);
    const installed = manifestIn(list('installed.json'));
    // Composer 1 writes the list alone.
    for (const each of Object.values(asObject(installed.packages ?? installed))) this.add(asObject(each));
    for (const [, name = '', file = ''] of list('autoload_classmap.php').matchAll(MAPPED))
      this.mapped.set(name.replaceAll('\\\\', '\\').toLowerCase(), file);
  }

  /** What it gives does not depend on what was asked before. */
  named(kind: NameKind, fqn: string): ClassInfo | Member | undefined {
    return remembered(this.found, `${kind} ${fqn}`, () => {
      for (const place of [...(kind === 'class' ? this.placesOf(fqn) : []), ...this.loaded]) {
        const declaration = this.declaredIn(place).get(keyOf(kind, fqn));
        if (declaration) return declaration;
      }
      return undefined;
    });
  }

  private add(manifest: Record<string, unknown>): void {
    const [library] = leaves([manifest.name]);
    if (library === undefined) return;
    for (const name of [library, ...Object.keys({ ...asObject(manifest.replace), ...asObject(manifest.provide) })])
      this.packages.add(name.toLowerCase());
    const home = path.resolve(this.folder, 'composer', leaves([manifest['install-path']])[0] ?? `../${library}`);
    this.folders.set(home, library);
    for (const standard of ['psr-4', 'psr-0'] as const)
      for (const [prefix, folders] of prefixesOf(manifest, standard))
        for (const each of folders)
          append(this.roots, prefix.replace(/[\\_]$/, ''), {
            library,
            path: path.join(home, each),
            isWhole: standard === 'psr-0',
          });
    for (const file of leaves(asObject(manifest.autoload).files))
      this.loaded.push({ library, path: path.join(home, file) });
  }

  /** Where the autoloader would look for a class, in its order. */
  private placesOf(fqn: string): Place[] {
    const mapped = this.mapped.get(fqn.toLowerCase());
    const ends = [fqn.length, ...[...fqn.matchAll(/[\\_]/g)].map(({ index }) => index).reverse(), 0];
    const rooted = ends.flatMap((end) =>
      (this.roots.get(fqn.slice(0, end)) ?? []).map(({ library, path: root, isWhole }) => {
        const rest = isWhole ? fqn.replace(/_(?!.*\\)/g, '\\') : fqn.slice(end);
        return { library, path: `${path.join(root, ...rest.split('\\'))}.php` };
      }),
    );
    return mapped === undefined ? rooted : [this.placeOf(path.join(this.folder, mapped)), ...rooted];
  }

  private placeOf(file: string): Place {
    let home = file;
    while (!this.folders.has(home) && home !== path.dirname(home)) home = path.dirname(home);
    return { library: this.folders.get(home) ?? 'composer', path: file };
  }

  private declaredIn({ library, path: file }: Place): FileDeclarations['named'] {
    return remembered(this.files, `${library} ${file}`, () => {
      const text = withoutMark(this.textOf(file, MAX_FILE_BYTES));
      return text === '' ? new Map() : declarationsIn(this.parse(text), path.basename(file), library).named;
    });
  }

  /** A list is the repository's to write, so it leads to nothing outside the package that has this folder. */
  private textOf(file: string, limit: number): string {
    const stats = isInside(file, path.dirname(this.folder)) ? attempt(() => fs.statSync(file)) : undefined;
    return (stats?.isFile() && stats.size <= limit && attempt(() => fs.readFileSync(file, 'utf8'))) || '';
  }
}
