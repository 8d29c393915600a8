// How a package.json names its files.

export const BUILD_FOLDER = /^(dist|lib|build|out|output|es|esm|cjs|umd|types|typings|dts|commonjs)([-_.]\w+)?$/;

/** Its `exports`, by subpath, in whichever of its forms that is written. */
export function subpathsOf({ exports }: Record<string, unknown>): Record<string, unknown> {
  return Object.keys(asObject(exports))[0]?.startsWith('.') ? asObject(exports) : { '.': exports };
}

/** The files that the fields from before `exports` name for the package itself. */
export function mainFilesOf({ source, types, typings, module, main }: Record<string, unknown>): string[] {
  return leaves([source, types, typings, module, main, 'index']);
}

/** The targets, under every condition, of a subpath in `exports` or `imports`. */
export function mapped(map: unknown, subpath: string): string[] {
  const entries = asObject(map);
  if (Object.hasOwn(entries, subpath)) return leaves(entries[subpath]);
  return Object.keys(entries)
    .sort((a, b) => b.indexOf('*') - a.indexOf('*'))
    .flatMap((pattern) => {
      const [before = '', after] = pattern.split('*');
      if (after === undefined || !subpath.startsWith(before) || !subpath.endsWith(after)) return [];
      const match = subpath.slice(before.length, subpath.length - after.length);
      return leaves(entries[pattern]).map((target) => target.split('*').join(match));
    });
}

export function leaves(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(asObject(value)).flatMap(leaves);
}

export function asObject(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
}
