import { groupBy } from '../../core/collections.ts';
import type { Identity } from '../../core/graph/model.ts';
import type { Syntax } from '../languages/syntax.ts';
import { isLocal } from '../scip/symbol.ts';
import type { Declaration, Outline } from './outline.ts';
import { overriddenBy } from './overrides.ts';
import type { Project } from './project.ts';

/** The same files at one moment, by path. */
export interface Joined {
  project: Project;
  outlines: ReadonlyMap<string, Outline>;
}

/** What a change of some outlines means to the files that are as they were. */
export interface Reach {
  /** A file is affected if it is one of these, or points into one. */
  files: Set<string>;
  /** Or if it spells one of these. */
  names: string[];
}

/** Nothing, if any file may be affected. */
export function reachOf(before: Joined, after: Joined, syntax: Syntax): Reach | undefined {
  const pairs = [...after.outlines].map(([path, now]) => ({ path, now, old: before.outlines.get(path) as Outline }));
  const renewed = pairs.filter(({ old, now }) => old !== now);
  if (renewed.some(({ old, now }) => placeOf(old) !== placeOf(now))) return undefined;
  const differing = renewed.flatMap(({ old, now }) => {
    const [was, is] = [shapesOf(old), shapesOf(now)];
    return [...only(was, is), ...only(is, was)];
  });
  const hasOtherImpls = renewed.some(({ old, now }) => JSON.stringify(old.impls) !== JSON.stringify(now.impls));
  if (differing.length === 0 && !hasOtherImpls) return { files: new Set(), names: [] };
  if (before.project.contracts() !== after.project.contracts()) return undefined;

  const files = new Set([
    ...differing.map(({ outline }) => outline.file.fqn),
    ...pairs.flatMap(({ path, old, now }) => (tiesOf(before, old, syntax) === tiesOf(after, now, syntax) ? [] : path)),
  ]);
  // There an import is of a whole folder.
  const prefixes = new Set(syntax.importedPackages ? differing.map(({ outline }) => outline.prefix) : []);
  const inherits = ({ project }: Joined, { declarations }: Outline): boolean =>
    declarations.some((type) => project.ancestryOf(type).some(({ outline }) => files.has(outline.file.fqn)));
  const further = pairs.filter(
    ({ old, now }) => prefixes.has(now.prefix) || inherits(before, old) || inherits(after, now),
  );
  return {
    files: new Set([...files, ...further.map(({ path }) => path)]),
    names: [
      ...new Set(
        differing.flatMap(({ node, parent }) => [
          node.name,
          ...(node.detail === 'constructor' ? [parent?.node.name ?? ''] : []),
        ]),
      ),
    ],
  };
}

function placeOf({ prefix, modules, bySymbol }: Outline): string {
  return JSON.stringify([prefix, modules, bySymbol.size > 0]);
}

/** Each declaration by all that another file can tell of it, which leaves out its place, its comment and its body. */
function shapesOf({ declarations, bySymbol }: Outline): Map<string, Declaration> {
  const symbols = groupBy(
    [...bySymbol.keys()].filter((symbol) => !isLocal(symbol)),
    (symbol) => bySymbol.get(symbol),
  );
  const hidden = new Set(['outline', 'parent', 'places', 'range', 'span', 'hash', 'doc']);
  const shapeOf = (each: Declaration): string =>
    JSON.stringify([each, each.node.parent, symbols.get(each)], (key, value) => (hidden.has(key) ? undefined : value));
  // An operand is written to the field of its place.
  const fields = groupBy(
    declarations.filter(({ parent }) => parent?.takesFields),
    ({ parent }) => parent,
  );
  return new Map(declarations.map((each) => [`${shapeOf(each)}${fields.get(each)?.map(({ node }) => node.id)}`, each]));
}

function only(some: Map<string, Declaration>, others: Map<string, Declaration>): Declaration[] {
  return [...some].flatMap(([shape, declaration]) => (others.has(shape) ? [] : declaration));
}

/** What a file's declarations have from other files. */
function tiesOf({ project }: Joined, { declarations }: Outline, syntax: Syntax): string {
  const ids = (nodes: readonly Identity[]): string => nodes.map(({ id }) => id).join();
  return JSON.stringify(
    declarations.map((each) => [
      project.parentsOf(each).map(({ link, node }) => link + node.id),
      ids(overriddenBy(project, syntax, each)),
      ids(project.typesOf(each)),
      ids(project.membersOf(each).map(({ node }) => node)),
      ids(project.besides(each.node)),
      project.isDefinedTwice(each.node),
    ]),
  );
}
