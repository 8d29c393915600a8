import { languageNameOf } from '../../workspace/files/kinds.ts';
import { csharpNaming } from './csharp/naming.ts';
import { goNaming } from './go/naming.ts';
import { javaNaming } from './java/naming.ts';
import type { Naming } from './naming.ts';
import { phpNaming } from './php/naming.ts';
import { pythonNaming } from './python/naming.ts';
import { rustNaming } from './rust/naming.ts';
import { typescriptNaming } from './typescript/naming.ts';

const NAMINGS: Record<string, Naming> = {
  Go: goNaming,
  Java: javaNaming,
  PHP: phpNaming,
  'C#': csharpNaming,
  Python: pythonNaming,
  Rust: rustNaming,
  TypeScript: typescriptNaming,
};

/** Nothing, for a language in which nothing can be renamed. */
export function namingOf(file: string): Naming | undefined {
  return NAMINGS[languageNameOf(file) ?? ''];
}
