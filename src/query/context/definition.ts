import type { ContextDefinition, ContextMember } from '../../core/generated/answers.ts';
import type { EdgeType, GraphNode } from '../../core/graph/model.ts';
import { rulesOfNode } from '../../extract/languages/all.ts';
import { isCallable } from '../symbols.ts';
import { isPromotedBy } from './arguments.ts';
import type { Explorer } from './explorer.ts';
import { modifiersOf, signatureOf } from './spelling.ts';

const VISIBILITIES = ['public', 'protected', 'private'];

/** What a node is. */
export async function definitionOf(graph: Explorer, node: GraphNode): Promise<ContextDefinition> {
  const isValue = node.kind === 'Value';
  const holdsMembers = !isValue && !isCallable(node) && node.kind !== 'Property';
  const [declaredIn, inside, parents, [type], [assigned]] = await Promise.all([
    graph.parentOf(node),
    holdsMembers ? graph.membersOf(node) : graph.argumentsOf(node),
    graph.links(node, 'out', 'extends', 'implements', 'uses_trait'),
    graph.from(node, isValue ? 'type_of' : 'type_hint'),
    graph.from(node, 'assigned_from'),
  ]);
  const siblings = node.kind === 'Property' && declaredIn ? await graph.membersOf(declaredIn) : inside;
  const builder = siblings.find(({ detail }) => detail === 'constructor');
  const [self, members, source] = await Promise.all([
    describe(graph, node, builder),
    Promise.all(inside.filter((member) => member !== builder).map((member) => describe(graph, member, builder))),
    isValue ? graph.producerOf(node.detail === 'result' ? node : assigned) : undefined,
  ]);
  // A readonly class makes its properties so.
  if (node.kind === 'Property' && declaredIn && modifiersOf(declaredIn).includes('readonly'))
    self.modifiers = [...new Set([...self.modifiers, 'readonly'])];
  const named = (wanted: EdgeType): GraphNode[] => parents.flatMap((link) => (link.type === wanted ? link.node : []));
  return {
    self,
    declaredIn,
    members,
    extends: named('extends'),
    implements: named('implements'),
    traits: named('uses_trait'),
    type,
    sourceCall: source?.node,
    sourceCallee: source?.callees[0],
  };
}

/** `builder` is the constructor of the node's class, which may declare a property among its parameters. */
async function describe(graph: Explorer, symbol: GraphNode, builder: GraphNode | undefined): Promise<ContextMember> {
  const { kind, name } = symbol;
  const [hints, overridden, parameters] = await Promise.all([
    kind === 'Property' || kind === 'Argument' ? graph.from(symbol, 'type_hint') : [],
    kind === 'Method' ? graph.from(symbol, 'overrides') : [],
    kind === 'Property' && builder ? graph.argumentsOf(builder) : [],
  ]);
  const rules = rulesOfNode(symbol);
  const words = modifiersOf(symbol);
  const named = hints.map((hint) => hint.name).join('|') || undefined;
  const isPromoted = builder && parameters.some((parameter) => isPromotedBy(symbol, builder, parameter));
  const modifiers = [
    rules.privateName?.test(name) ? 'private' : words.find((word) => VISIBILITIES.includes(word)),
    overridden.length > 0 && 'override',
    ...['abstract', 'static', 'readonly'].filter((word) => words.includes(word)),
    isPromoted && 'promoted',
  ];
  return {
    symbol,
    signature: signatureOf(symbol),
    type: kind === 'Property' ? rules.propertyType(symbol, named) : named,
    modifiers: modifiers.filter((word) => typeof word === 'string'),
  };
}
