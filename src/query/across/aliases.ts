import type { Path } from '../libraries/imports.ts';
import type { DeclaredPackage, Library } from '../libraries/libraries.ts';

/** The package's name at the start of a specifier. */
export const NPM_NAME = /^(@[^/]+\/)?[^/]+/;

/** The names under which a project's manifests install other packages, as npm and Cargo allow. */
export class Aliases {
  private readonly packages = new Map<string, string>();

  constructor(required: readonly Library[]) {
    for (const { name, package: real, language } of required)
      if (real) this.packages.set(language === 'Rust' ? name.replaceAll('-', '_') : name, real);
  }

  /** Those that stand for one of some packages. */
  of(packages: readonly DeclaredPackage[]): string[] {
    return [...this.packages].flatMap(([alias, real]) => (packages.some(({ name }) => name === real) ? alias : []));
  }

  /** A path as a project without them would write it. A crate among `known` may be imported by another name than its own. */
  realPath([start = '', ...rest]: Path, known: readonly DeclaredPackage[] = []): Path {
    const real = start.replace(NPM_NAME, (written) => {
      const name = this.packages.get(written) ?? written;
      return known.find((each) => each.name === name)?.importName ?? name;
    });
    return [real, ...rest];
  }
}
