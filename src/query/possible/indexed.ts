import { groupBy } from '../../core/collections.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import type { Loaders } from '../loaders.ts';
import { isMember } from '../symbols.ts';
import { idsOf, type Place, type Subject, sitesOf } from './subject.ts';

/** A name, any cast of it, and the bracket before a key that is no literal. An enum may have a method for the same. */
const PICKED =
  /^[\p{L}\p{N}_$]+!?(?:\s+as\s[^()\n]{1,150}\))?(?:(?:\?\.)?\[|\.valueOf\()\s*(?![\s\])]|(?:\d+|"[^"]*"|'[^']*')\s*\])/u;
/** The start of a declaration whose value is an object, and no list of them. */
const OBJECT = /^[^=]*?(?:[=:]|\bdefault)\s*(?:Object\.freeze\()?\{/;

/** The places that name the very object or enum that holds a subject, and pick from it by a key that could be any. */
export async function indexedPlaces(reader: GraphReader, loaders: Loaders, all: readonly Subject[]): Promise<Place[]> {
  const subjects = all.filter(isKeyed);
  if (subjects.length === 0) return [];
  const holders = idsOf(subjects.map(({ parent }) => parent as GraphNode));
  const found = (await reader.links(holders, ['uses'], 'in')).map(async (use) => {
    const sites = sitesOf(use, 'read', 'qualifier');
    const lines = sites.length > 0 ? await loaders.lines(use.node.file) : undefined;
    return sites.flatMap((site) => {
      const start = lines?.offset(site[0], site[1]) ?? 0;
      const picked = PICKED.exec(lines?.text.slice(start, start + 300) ?? '');
      if (!lines || !picked) return [];
      const [line, column] = lines.at(start + picked[0].length);
      return { holder: use.target, file: use.node.file as string, line, column, user: use.node };
    });
  });
  const picks = groupBy((await Promise.all(found)).flat(), ({ holder }) => holder);
  if (picks.size === 0) return [];
  const members = new Map((await reader.declarationsIn([...picks.keys()])).map((node) => [node.id, node]));
  const reached = groupBy(
    (await reader.links([...members.keys()], ['uses'], 'in')).flatMap(({ target, node, sites = [] }) =>
      sites.map(([line, column]) => ({
        member: members.get(target) as GraphNode,
        at: `${node.file}:${line}:${column}`,
      })),
    ),
    ({ at }) => at,
  );
  const places = subjects.map(async ({ node, parent }) => {
    const own = picks.get(node.parent as NodeId) ?? [];
    if (own.length === 0 || !(await isDirectlyIn(loaders, node, parent as GraphNode))) return [];
    return own.flatMap(({ holder, ...place }): Place | [] => {
      // The compiler ties any key to the functions, and to the other members only if the key's type names them.
      const isKnown = reached
        .get(`${place.file}:${place.line}:${place.column}`)
        ?.some(({ member }) => member.id === node.id || (member.kind !== 'Method' && member.parent === holder));
      return isKnown ? [] : { ...place, target: node, reason: 'computed_name' };
    });
  });
  return (await Promise.all(places)).flat();
}

function isKeyed({ node, parent, language }: Subject): boolean {
  if (!parent || node.kind === 'EnumCase') return parent !== undefined;
  if (!language.hasObjectLiterals || !isMember(node)) return false;
  return parent.kind === 'Class' ? /^(\w+ )*static /.test(node.signature ?? '') : isVariable(parent);
}

async function isDirectlyIn(loaders: Loaders, { range }: GraphNode, holder: GraphNode): Promise<boolean> {
  if (!isVariable(holder) || !holder.span || !range) return true;
  const lines = await loaders.lines(holder.file);
  return OBJECT.test(lines?.slice([holder.span[0], holder.span[1], range[0], range[1]]) ?? '');
}

function isVariable({ kind }: GraphNode): boolean {
  return kind === 'Const' || kind === 'Property';
}
