import { groupBy } from '../../core/collections.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { isUntyped } from '../libraries/references.ts';
import type { View } from '../view.ts';
import type { Tie } from './package-uses.ts';

/** What a project does with some symbols of libraries that no project declares, which another knows as `externals`. */
export async function externalUses({ reader }: View, externals: readonly GraphNode[]): Promise<Tie[]> {
  if (externals.length === 0) return [];
  const byName = groupBy(externals, ({ name }) => name);
  const [named, unresolved] = await Promise.all([
    reader.named([...byName.keys()]),
    reader.unresolvedNamed([...byName.keys()]),
  ]);
  const alike = new Map(named.flatMap((node) => (node.file === null ? [[node.id, node]] : [])));
  const known = (await reader.links([...alike.keys()], ['uses'], 'in')).flatMap(
    ({ node: user, target: id, sites = [] }) => {
      const own = alike.get(id) as GraphNode;
      return (byName.get(own.name) ?? []).flatMap((target) => {
        const isSame = own.fqn === target.fqn;
        // Another version may keep it in another file, and its types may be installed in only one of the projects.
        const mayBeSame =
          packageOf(own) === packageOf(target) &&
          (isUntyped(own) || isUntyped(target) || innerName(own) === innerName(target));
        return isSame || mayBeSame
          ? sites.map((site): Tie => ({ user, target, type: 'uses', site, isGuess: !isSame }))
          : [];
      });
    },
  );
  const unknown = unresolved.flatMap(({ node: user, name, sites }) =>
    (byName.get(name) ?? []).flatMap((target) =>
      sites.map((site): Tie => ({ user, target, type: 'uses', site, isGuess: true })),
    ),
  );
  return [...known, ...unknown];
}

function packageOf({ package: name = '' }: GraphNode): string {
  return name.replace(/^@types\/(?:(.*)__)?/, (_, scope) => (scope ? `@${scope}/` : ''));
}

function innerName({ fqn }: GraphNode): string {
  return fqn.replace(/^.*(?<!:):(?!:)/, '');
}
