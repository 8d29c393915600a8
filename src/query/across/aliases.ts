import type { DeclaredPackage, Packaging, Path } from '../../extract/languages/packaging.ts';
import type { Library } from '../libraries/libraries.ts';

/** The names under which a project's manifests install other packages, as npm and Cargo allow. */
export class Aliases {
  private readonly packages = new Map<string, string>();

  constructor(
    private readonly packaging: Packaging,
    required: readonly Library[],
  ) {
    for (const { name, package: real } of required) if (real) this.packages.set(packaging.importNameOf(name), real);
  }

  /** Those that stand for one of some packages. */
  of(packages: readonly DeclaredPackage[]): string[] {
    return [...this.packages].flatMap(([alias, real]) => (packages.some(({ name }) => name === real) ? alias : []));
  }

  /** A path as a project without them would write it. A crate among `known` may be imported by another name than its own. */
  realPath([start = '', ...rest]: Path, known: readonly DeclaredPackage[] = []): Path {
    const real = start.replace(this.packaging.build?.packageName ?? /.+/, (written) => {
      const name = this.packages.get(written) ?? written;
      return known.find((each) => each.name === name)?.importName ?? name;
    });
    return [real, ...rest];
  }
}
