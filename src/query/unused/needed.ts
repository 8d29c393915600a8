import { groupBy } from '../../core/collections.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { componentKindOf, isScript } from '../../workspace/files/kinds.ts';
import { directlyOverriddenBy } from '../dispatch.ts';
import { Memo } from '../memo.ts';
import { idsOf } from '../possible/subject.ts';
import { libraryBasesOf, UNKNOWN_BASE } from '../possible/unnamed.ts';
import { isMember, isType } from '../symbols.ts';
import { isOfTests } from '../test-files.ts';
import { conventionsOf } from './conventions.ts';
import type { Source } from './sources.ts';
import { expose, isPrivate, type Survey } from './survey.ts';

/** A class that hears of each class that extends it. */
const REGISTERS = /\bmetaclass\s*=\s*(?!(abc\.)?ABCMeta\b)/;

/** Marks the declarations that need no reference: parts of what holds them, and those that do something by being there. */
export async function markNeeded(survey: Survey): Promise<void> {
  const { graph, sources } = survey;
  const visit = (node: GraphNode, parent: GraphNode, isInner: boolean): void => {
    const [source, children] = [sources.get(node.file), graph.childrenOf(node)];
    const isNeeded = conventionsOf(node.file).isNeeded?.(node) === true;
    if (isNeeded || (source && parent.kind === 'File' && actsWhenLoaded(survey, source, node))) graph.keep(node);
    else if (isInner || isPartOf(node, parent, source) || source?.isInExpression(node)) graph.want(node);
    // An indexer gives no symbol to what it did not read, and so no references either.
    else if (!isScript(node.file as string) && node.symbol === undefined) graph.keep(node);
    else if (isVariable(node) && !source?.isInert(node, children)) graph.keep(node);
    for (const child of children)
      visit(child, node, isInner || !isType(node) || (isNeeded && isScript(node.file as string)));
  };
  for (const file of graph.files) {
    const own = graph.childrenOf(file);
    const reflects = conventionsOf(file.fqn).reflects?.test(sources.get(file.fqn)?.code ?? '') === true;
    for (const node of own) visit(node, file, reflects);
    // One import gives both the type and the value of a name.
    for (const [first, ...others] of groupBy(own, ({ fqn }) => fqn).values())
      for (const other of others) graph.relate((first as GraphNode).id, other.id);
  }
  await markHeirs(survey);
}

/** A class with static code, or an interface outside a module, which may add to a global one. */
function actsWhenLoaded({ graph }: Survey, source: Source, node: GraphNode): boolean {
  if (!isScript(source.file)) return false;
  if (node.kind === 'Interface') return node.detail === 'interface' && !source.isModule;
  const acts = (member: GraphNode): boolean =>
    member.kind === 'Property' &&
    /\bstatic\b/.test(member.signature ?? '') &&
    !source.isInert(member, graph.childrenOf(member));
  return node.kind === 'Class' && (/\bstatic\s*\{/.test(source.codeOf(node)) || graph.childrenOf(node).some(acts));
}

/** Data can be read whole, as by a serialiser, and a type's members are its shape. So only these few stand by themselves. */
function isPartOf(node: GraphNode, parent: GraphNode, source: Source | undefined): boolean {
  if (parent.kind === 'File')
    return componentKindOf(parent.fqn)
      ? node.detail !== 'component'
      : isScript(parent.fqn) && !source?.isStatement(node);
  if (parent.kind !== 'Class' || isOfTests(parent) || parent.detail === 'component') return true;
  if (node.kind === 'Method') return node.detail === 'constructor' || !/^[\p{L}_$#][\p{L}\p{N}_$]*$/u.test(node.name);
  if (node.kind === 'Property')
    return !rulesOf(node.file).indirection.hasObjectLiterals || !isPrivate(node) || node.detail === 'parameter';
  // Python's libraries look for a class inside another by its name.
  return node.name.startsWith('(') || conventionsOf(node.file).isUntyped === true;
}

/** A function that a call makes is one too. */
function isVariable({ kind, signature = '', name, detail }: GraphNode): boolean {
  if (detail === 'component') return false;
  if (kind === 'Const' || kind === 'Property') return true;
  return kind === 'Function' && !/\b(function|def|func|fn|macro_rules)\b/.test(signature.split(name, 1)[0] as string);
}

async function markHeirs(survey: Survey): Promise<void> {
  const { graph, view, sources } = survey;
  const [types, members] = [graph.declarations.filter(isType), graph.declarations.filter(isMember)];
  const methods = members.filter((node) => node.kind === 'Method' || graph.isOpenToDoubt(node));
  const [above, bases, parents] = await Promise.all([
    directlyOverriddenBy(new Memo(view.reader), methods),
    libraryBasesOf(view.reader, types),
    view.reader.links(idsOf(types), ['extends', 'implements', 'uses_trait'], 'out'),
  ]);
  for (const member of methods)
    for (const other of above.get(member.id) ?? [])
      if (other.file === null) graph.keep(member);
      else graph.relate(member.id, other.id);

  const registering = new Set(
    types.filter(
      (type) =>
        REGISTERS.test(type.signature ?? '') || graph.childrenOf(type).some(({ name }) => name === '__init_subclass__'),
    ),
  );
  const hooked = new Set<GraphNode>();
  for (const type of types) {
    const { inertBases } = conventionsOf(type.file);
    const { plainBases } = rulesOf(type.file).indirection;
    const names = [...(bases.get(type.id) ?? [])];
    if (names.some((name) => name === UNKNOWN_BASE || !plainBases?.test(name))) hooked.add(type);
    if (inertBases && names.some((name) => !inertBases.test(name))) graph.mark(type);
    // A runner finds a class of tests by its name, also if it inherits them all.
    if (isOfTests(type) && /Test|Spec|Suite|IT$/.test(type.name)) graph.mark(type);
  }
  const pairs = parents.flatMap(({ source, target }) => {
    const [heir, parent] = [graph.nodes.get(source), graph.nodes.get(target)];
    return heir && parent ? { heir, parent } : [];
  });
  const [heirsOf, parentsOf] = [groupBy(pairs, ({ parent }) => parent), groupBy(pairs, ({ heir }) => heir)];
  // It is not known of which class the heirs are asked.
  if ([...sources.texts.values()].some((text) => text.includes('.__subclasses__(')))
    for (const type of heirsOf.keys()) if (conventionsOf(type.file).isUntyped) registering.add(type);
  for (const type of registering) for (const { heir } of heirsOf.get(type) ?? []) registering.add(heir);
  for (const type of registering) graph.mark(type);
  // A library may call what such a class has from a mixin too.
  for (const type of hooked) for (const { parent } of parentsOf.get(type) ?? []) hooked.add(parent);
  for (const type of hooked) expose(graph, type);
}
