import type * as ts from 'typescript/ast';
import { append } from '../../../core/collections.ts';
import type { Options } from '../configs.ts';
import { type Alias, aliasesOf } from './aliases.ts';
import { covers, type Name, overlaps, renamed, rootOf } from './names.ts';
import { type Definition, definitionOf, isOnlyAliases, JSX_FACTORY } from './statements.ts';

/** How a change of meaning travels through one file. It holds no syntax, so it outlives programs. */
export class NameDependencies {
  private readonly definitions: Definition[] = [];
  /** Each by the root of a name. */
  private readonly aliases = new Map<Name, Alias[]>();
  private readonly needs = new Map<Name, [Name, Definition][]>();
  private readonly mentions = new Map<Name, Set<Name>>();

  constructor(source: ts.SourceFile, { jsxFactory, reactNamespace }: Options) {
    const pragmas = [...source.text.matchAll(/@jsx(?:frag)?\s+([\w$]+)/gi)].map(([, name]) => name);
    for (const from of [jsxFactory?.split('.')[0], reactNamespace, ...pragmas])
      if (from) append(this.aliases, from, { from, to: JSX_FACTORY });
    const mention = (name: Name): void => {
      const root = rootOf(name);
      this.mentions.set(root, (this.mentions.get(root) ?? new Set<Name>()).add(name));
    };
    for (const statement of source.statements) {
      for (const alias of aliasesOf(statement)) append(this.aliases, rootOf(alias.from), alias);
      if (isOnlyAliases(statement)) continue;
      const definition = definitionOf(statement, mention);
      this.definitions.push(definition);
      for (const name of definition.needs) append(this.needs, rootOf(name), [name, definition]);
    }
  }

  /** Whether the file's own graph can depend on what a name means. */
  reads(name: Name): boolean {
    const root = rootOf(name);
    const aliases = this.aliases.get(root) ?? [];
    // `export *` names nothing, and only a change of the module itself shows at it.
    if (aliases.some(({ from }) => covers(name, from)) || (root === name && name.startsWith('"'))) return true;
    return [...(this.mentions.get(root) ?? [])].some((mention) => overlaps(mention, name));
  }

  /** What else a name is called here. */
  otherNames(name: Name): Name[] {
    return (this.aliases.get(rootOf(name)) ?? []).flatMap(({ from, to }) => renamed(name, from, to) ?? []);
  }

  /** The definitions that rest on a name. */
  dependents(name: Name): Definition[] {
    const direct = (this.needs.get(rootOf(name)) ?? [])
      .filter(([need]) => overlaps(need, name))
      .map(([, found]) => found);
    const running = direct.find(({ runs }) => runs);
    return running ? [...direct, ...this.definitions.slice(this.definitions.indexOf(running))] : direct;
  }
}
