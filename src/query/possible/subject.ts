import { groupBy } from '../../core/collections.ts';
import type { PossibleReason } from '../../core/graph/mentions.ts';
import type { GraphNode, NodeId, Role, Site } from '../../core/graph/model.ts';
import type { Link } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import type { Indirection } from '../../extract/languages/indirection.ts';
import { usedThroughDispatch } from '../dispatch.ts';
import type { Memo } from '../memo.ts';
import { isCallable } from '../symbols.ts';
import { isOfTests } from '../test-files.ts';
import { exposedNames } from './components/exposed.ts';

/** A symbol whose users are wanted, with what is known of them. */
export interface Subject {
  node: GraphNode;
  /** A File has none. */
  parent?: GraphNode;
  uses: Link[];
  /**
   * Whether something explains it: it is an entry point, or other code uses it, if only through what it overrides. Weak
   * reasons count only for a symbol that nothing explains.
   */
  isUsed: boolean;
  language: Indirection;
  /** The names by which a parent reaches it on an instance of its component. */
  exposedAs: string[];
}

/** A place that may use a symbol. */
export interface Place {
  target: GraphNode;
  file: string;
  line: number;
  column: number;
  reason: PossibleReason;
  /** The declaration or File that would then use it. A file that is not code has none. */
  user?: GraphNode;
  /** Whether it is an import that could load any file at all. */
  isOpen?: boolean;
}

/** `known` are the uses of the nodes, if they have been read already. */
export async function subjectsOf(
  memo: Memo,
  all: readonly GraphNode[],
  known?: Promise<readonly Link[]> | readonly Link[],
): Promise<Subject[]> {
  const { reader } = memo;
  const nodes = all.filter(
    ({ kind, file }) => file !== null && kind !== 'Argument' && kind !== 'Value' && kind !== 'Call',
  );
  const [uses, parents, exposed] = await Promise.all([
    known ?? reader.links(idsOf(nodes), ['uses'], 'in'),
    reader.nodes([...new Set(nodes.flatMap(({ parent }) => parent ?? []))]),
    Promise.all(nodes.map((node) => exposedNames(memo, node))),
  ]);
  const [usesOf, parentOf] = [groupBy(uses, ({ target }) => target), new Map(parents.map((each) => [each.id, each]))];
  const subjects = nodes.map((node, at): Subject => {
    const language = rulesOf(node.file).indirection;
    const own = (usesOf.get(node.id) ?? []).filter(({ type }) => type === 'uses');
    const roles: Role[] =
      node.kind === 'File'
        ? ['import']
        : isCallable(node)
          ? ['call', 'read']
          : ['call', 'read', 'write', 'type', 'qualifier'];
    return {
      node,
      parent: node.parent && parentOf.get(node.parent),
      uses: own,
      isUsed:
        own.some((use) => use.source !== node.id && sitesOf(use, ...roles).length > 0) ||
        language.entryPoint?.(node, [], isOfTests(node)) !== undefined,
      language,
      exposedAs: exposed[at] ?? [],
    };
  });
  const reached = await usedThroughDispatch(
    memo,
    subjects.flatMap(({ node, isUsed }) => (isUsed ? [] : node)),
  );
  return subjects.map((subject) => (reached.has(subject.node.id) ? { ...subject, isUsed: true } : subject));
}

export function sitesOf({ sites = [] }: Pick<Link, 'sites'>, ...roles: Role[]): Site[] {
  return sites.filter(([, , role]) => roles.includes(role));
}

/** Tells whether a user's site is not yet among the known uses of a subject. */
export function isNewSiteOf({ uses }: Subject): (user: NodeId, site: Site) => boolean {
  const keyOf = (user: NodeId, [line, column]: Site): string => `${user} ${line} ${column}`;
  const known = new Set(uses.flatMap(({ source, sites = [] }) => sites.map((site) => keyOf(source, site))));
  return (user, site) => !known.has(keyOf(user, site));
}

/** The places of some sites in a user's code. */
export function placesAt(target: GraphNode, user: GraphNode, sites: readonly Site[], reason: PossibleReason): Place[] {
  return sites.map(([line, column]) => ({ target, file: user.file as string, line, column, reason, user }));
}

/** A symbol's own name, for a use that has no place in the code. */
export function ownPlace({ node, parent }: Subject, reason: PossibleReason): Place {
  const [line = 1, column = 1] = node.range ?? [];
  return { target: node, file: node.file as string, line, column, reason, user: parent };
}

/** Whether other files can import it by its name. */
export function isImportable({ node, parent, language }: Subject): boolean {
  return parent?.kind === 'File' && node.kind !== 'Method' && (node.exported === true || language.isDuckTyped === true);
}

export function isInside({ file, line }: { file: string; line: number }, { file: own, span }: GraphNode): boolean {
  return file === own && span !== undefined && span[0] <= line && line <= span[2];
}

export function idsOf(nodes: readonly GraphNode[]): NodeId[] {
  return [...new Set(nodes.map(({ id }) => id))];
}
