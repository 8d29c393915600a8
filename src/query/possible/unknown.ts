import { groupBy, remembered } from '../../core/collections.ts';
import { defaultExportName } from '../../core/graph/ids.ts';
import { type GraphNode, isImport, type NodeId } from '../../core/graph/model.ts';
import type { GraphReader, UnresolvedUse } from '../../core/graph/reader.ts';
import { languageOf, outliningOf } from '../../extract/languages/all.ts';
import { byPlace, isMember } from '../symbols.ts';
import { mayReferTo } from '../view.ts';
import { isStaticMethod, StaticCalls } from './static-calls.ts';

/** An unresolved reference, and two of the nodes that it might mean. It may mean each of N namesakes, and no answer lists them. */
export interface UnknownUse extends UnresolvedUse {
  /** In the order in which they were asked about. */
  first: GraphNode;
  /** By place. */
  topmost: GraphNode;
}

/**
 * The unresolved references that might mean one of these nodes, of which the `filePrivate` are hidden from other files.
 * A constructor is called by its class's name.
 */
export async function unknownUses(
  reader: GraphReader,
  nodes: readonly GraphNode[],
  filePrivate: Promise<ReadonlySet<NodeId>>,
): Promise<UnknownUse[]> {
  const named = nodes.filter(
    ({ kind }) => kind !== 'File' && kind !== 'Argument' && kind !== 'Value' && kind !== 'Call',
  );
  const spellings = named.flatMap((node) => {
    const { name, fqn, detail, exported, file } = node;
    const own = detail === 'constructor' ? (fqn.split(/[.:]/).at(-2) ?? name) : name;
    const asDefault = exported && fqn === `${file}:${name}` ? [defaultExportName(file as string)] : [];
    return [own, ...asDefault].map((spelling) => ({ spelling, node }));
  });
  const byName = groupBy(spellings, ({ spelling }) => spelling);
  const [uses, hidden] = await Promise.all([reader.unresolvedNamed([...byName.keys()]), filePrivate]);
  const meant = new Map<string, (Pick<UnknownUse, 'first' | 'topmost'> & { statics: GraphNode[] }) | undefined>();
  const hiding = new Set(
    spellings.flatMap(({ spelling, node }) => (hidden.has(node.id) ? `${node.file} ${spelling}` : [])),
  );
  const found = uses.flatMap((use) => {
    const { file } = use.node;
    // What an outlined file may use of another language is narrowed by scope, in `outlined.ts`.
    if (outliningOf(file)?.partner && nodes.every((node) => node.file !== null)) return [];
    const isOnlyImport = use.sites.every(([, , role]) => isImport(role));
    // All files of a language see the same, unless one hides a namesake.
    const seenFrom = hiding.has(`${file} ${use.name}`) ? file : languageOf(file ?? '')?.name;
    const targets = remembered(meant, JSON.stringify([use.name, seenFrom, isOnlyImport]), () => {
      const all = (byName.get(use.name) ?? [])
        .map(({ node }) => node)
        .filter((node) => mayReferTo(file, node.file) && (!hidden.has(node.id) || node.file === file))
        .filter((node) => !(isOnlyImport && isMember(node) && node.detail !== 'constructor'));
      const statics = all.every(isStaticMethod) ? all : [];
      return all[0] && { first: all[0], topmost: all.reduce((a, b) => (byPlace(a, b) <= 0 ? a : b)), statics };
    });
    return targets ? { ...use, ...targets } : [];
  });
  const calls = new StaticCalls(reader);
  const narrowed = found.map(async ({ statics, ...use }) =>
    statics.length > 0 ? { ...use, sites: await calls.thatMayReach(statics, use) } : use,
  );
  return (await Promise.all(narrowed)).filter(({ sites }) => sites.length > 0);
}
