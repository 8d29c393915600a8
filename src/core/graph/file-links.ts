import { groupBy } from '../collections.ts';
import { isBodyId } from './ids.ts';
import { type FileGraph, isTypeOnly, type NodeKind, type Role, strongestRole } from './model.ts';
import type { Dependent, FileLink } from './reader.ts';

/** A use of one of the project's own Files or declarations. */
export type FileUse = [file: string, kind: NodeKind, role: Role];

/** One link for each other file that a file uses. */
export function linksOfFile(from: string, uses: readonly FileUse[]): FileLink[] {
  const forTypes = new Set(uses.flatMap(([to, kind, role]) => (kind === 'File' && isTypeOnly(role) ? to : [])));
  const links = new Map<string, FileLink>();
  for (const [to, kind, role] of uses) {
    // To use a member of an object that was handed in loads nothing. Any other name has been imported, if only through a barrel.
    const isHandedIn =
      kind === 'Method' || kind === 'Property' || (kind !== 'File' && role !== 'import' && forTypes.has(to));
    const loads = !isTypeOnly(role) && !isHandedIn;
    if (to !== from && (loads || !links.has(to))) links.set(to, { from, to, typeOnly: !loads });
  }
  return [...links.values()];
}

export function linksOfGraph({ path, nodes, edges, targets }: FileGraph): FileLink[] {
  const own = nodes.slice(0, 1).map(({ id, kind }) => ({ id, kind, file: path }));
  const places = new Map([...own, ...targets].map((node) => [node.id, node]));
  const uses: FileUse[] = [];
  for (const { source, target, sites } of edges) {
    const used = sites && !isBodyId(source) && !isBodyId(target) ? places.get(target) : undefined;
    if (sites && used?.file) uses.push([used.file, used.kind, strongestRole(sites)]);
  }
  return linksOfFile(path, uses);
}

export function linksOfDependents(dependents: readonly Dependent[]): FileLink[] {
  const nodes = new Map(dependents.map((node) => [node.id, node]));
  const described = ({ target, role }: Dependent['uses'][number]): FileUse[] => {
    const used = nodes.get(target);
    return used ? [[used.file, used.kind, role]] : [];
  };
  return [...groupBy(dependents, ({ file }) => file)].flatMap(([file, users]) =>
    linksOfFile(file, users.flatMap(({ uses }) => uses).flatMap(described)),
  );
}
