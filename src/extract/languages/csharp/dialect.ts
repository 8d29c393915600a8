import type { NodeKind } from '../../../core/graph/model.ts';
import { DEFAULT_DIALECT, type Dialect } from '../dialect.ts';

/** By the letter that `indexers/csharp/Symbols.cs` puts after a name. */
const KINDS: Record<string, [NodeKind, string]> = {
  I: ['Interface', 'interface'],
  E: ['Enum', 'enum'],
  M: ['EnumCase', 'member'],
  K: ['Const', 'const'],
};

const scipDotnet: Dialect = { ...DEFAULT_DIALECT, scheme: 'scip-dotnet', language: 'c#' };

const roslyn: Dialect = {
  ...scipDotnet,
  scheme: 'lode-roslyn',
  constructorNames: ['constructor'],
  hasOverloads: true,
  // SCIP lets only methods have a tag, so the others have theirs in their names.
  ownersAndName: (path) =>
    path.map((descriptor) => {
      const [name = '', tag = descriptor.tag] = descriptor.name.split('-');
      return { ...descriptor, name, tag };
    }),
  kindOf: ({ tag = '' }) => KINDS[tag.charAt(0)],
};

export const csharpDialects: Dialect[] = [scipDotnet, roslyn];
