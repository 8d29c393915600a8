import type { GraphNode } from '../../core/graph/model.ts';
import { csharpPackaging } from './csharp/packaging.ts';
import { goPackaging } from './go/packaging.ts';
import { javaPackaging } from './java/packaging.ts';
import { DEFAULT_PACKAGING, type Packaging, type Path, type Starts } from './packaging.ts';
import { phpPackaging } from './php/packaging.ts';
import { pythonPackaging } from './python/packaging.ts';
import { rustPackaging } from './rust/packaging.ts';
import { typescriptPackaging } from './typescript/packaging.ts';

/** By the name that `languageNameOf` gives. */
export const PACKAGINGS: Record<string, Packaging> = {
  TypeScript: typescriptPackaging,
  Python: pythonPackaging,
  Go: goPackaging,
  Rust: rustPackaging,
  Java: javaPackaging,
  PHP: phpPackaging,
  'C#': csharpPackaging,
};

/** A language that is not listed has no manifests and no imports. */
export function packagingOf(language: string | undefined): Packaging {
  return PACKAGINGS[language ?? ''] ?? DEFAULT_PACKAGING;
}

export function isSamePackage(language: string, a: string, b: string): boolean {
  const { normalName } = packagingOf(language);
  return normalName(a) === normalName(b);
}

export function isOfPackage(language: string, { package: installed = '' }: GraphNode, name: string): boolean {
  return packagingOf(language).isInstalledAs?.(installed, name) ?? isSamePackage(language, installed, name);
}

/** The path of an external whose fqn holds no file. */
export function pathOfExternal(packaging: Packaging, external: GraphNode, known: Starts): Path {
  return packaging.pathOfExternal?.(external, known) ?? dotted(packaging, external.fqn).split('.');
}

/** An fqn with a dot for each separator. */
export function dotted({ separators }: Packaging, fqn: string): string {
  return separators.reduce(
    (name, separator) => (separator.includes('.') ? name : name.replaceAll(separator, '.')),
    fqn.replace(/\(\)$/, ''),
  );
}
