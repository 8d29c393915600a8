import type { GraphQLInputField, GraphQLInputFieldMap } from 'graphql';
import { once } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import { isImport, type NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';

/*
 * Whether a symbol is exported or used differs between snapshots, so its node does not say. The library is given the ids
 * that the reader finds in place of such a filter, and scope and time are then the reader's.
 */

const STATES = {
  exported: { description: 'Whether its file exports it.', idsOf: exportedIds },
  used: {
    description:
      'Whether other code refers to it. An import is a use only of a File. `unused` also weighs entry points and possible uses.',
    idsOf: usedIds,
  },
};

export function addStateFilters(filters: GraphQLInputFieldMap): void {
  for (const [name, { description }] of Object.entries(STATES))
    filters[name] = { ...(filters.external as GraphQLInputField), name, description };
}

export function withStatesAsIds(where: object, reader: GraphReader): Promise<object> {
  const reads = new Map(Object.entries(STATES).map(([name, { idsOf }]) => [name, once(() => idsOf(reader))]));
  async function rewritten(filter: object): Promise<object> {
    const [kept, all] = [{} as Record<string, unknown>, [] as object[]];
    for (const [name, value] of Object.entries(filter)) {
      const read = reads.get(name);
      if (read && typeof value?.eq === 'boolean') {
        const among = { id: { in: await read() } };
        all.push(value.eq ? among : { NOT: among });
      } else if (name === 'AND') all.push(...(await Promise.all((value ?? []).map(rewritten))));
      else if (name === 'OR' && value) kept.OR = await Promise.all(value.map(rewritten));
      else if (name === 'NOT' && value) kept.NOT = await rewritten(value);
      else if (!read) kept[name] = value;
    }
    return all.length > 0 ? { ...kept, AND: all } : kept;
  }
  return rewritten(where);
}

async function exportedIds(reader: GraphReader): Promise<NodeId[]> {
  const files = await reader.nodes((await reader.files()).map((file) => fileIdentity(file).id));
  return (await reader.declarationsIn(files.map(({ id }) => id))).flatMap(({ id, exported }) => (exported ? id : []));
}

async function usedIds(reader: GraphReader): Promise<NodeId[]> {
  const dependents = await reader.dependencies();
  const files = new Set(dependents.flatMap(({ id, kind }) => (kind === 'File' ? id : [])));
  const [used, imported] = [new Set<NodeId>(), new Set<NodeId>()];
  for (const { id, uses } of dependents)
    for (const { target, role } of uses)
      if (target !== id) (isImport(role) && !files.has(target) ? imported : used).add(target);
  // Of one user's references only the strongest role is given, and an import's is stronger than a type's.
  for (const { source, target, sites = [] } of await reader.links(
    [...imported].filter((id) => !used.has(id)),
    ['uses'],
    'in',
  ))
    if (source !== target && sites.some(([, , role]) => role === 'type')) used.add(target);
  return [...used];
}
