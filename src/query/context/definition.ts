import type { GraphNode } from '../../core/graph/model.ts';
import { isCallable, isType, lineOf } from '../symbols.ts';
import { isPromotedBy } from './arguments.ts';
import { calleeFacts } from './describe.ts';
import { type Explorer, gather } from './explorer.ts';
import type { Definition, PropertyFacts } from './shapes.ts';
import { isPhp, labelOf, modifiersOf, signatureOf } from './spelling.ts';

const VISIBILITIES = ['public', 'protected', 'private'];

/** What a node is, in the keys of its kind. */
export async function definitionOf(graph: Explorer, node: GraphNode): Promise<Definition> {
  const [parent, details] = await Promise.all([graph.parentOf(node), detailsOf(graph, node)]);
  return {
    fqn: node.fqn,
    kind: node.kind,
    file: node.file,
    line: lineOf(node),
    signature: signatureOf(node),
    declaration: isCallable(node) ? undefined : node.signature,
    doc: node.doc,
    ...details,
    declaredIn:
      parent && !(isType(node) && parent.kind === 'File')
        ? { fqn: parent.fqn, file: parent.file, line: parent.kind === 'File' ? null : lineOf(parent) }
        : undefined,
  };
}

async function detailsOf(graph: Explorer, node: GraphNode): Promise<Partial<Definition>> {
  if (isCallable(node)) return callableDetails(graph, node);
  if (node.kind === 'Value') return valueDetails(graph, node);
  if (node.kind !== 'Property') return containerDetails(graph, node);
  const owner = await graph.parentOf(node);
  const facts = await propertyFacts(graph, node, owner && (await graph.membersOf(owner)).find(isConstructor));
  return { ...facts, readonly: facts.readonly ?? flag(owner !== undefined && modifiersOf(owner).includes('readonly')) };
}

async function callableDetails(graph: Explorer, node: GraphNode): Promise<Partial<Definition>> {
  const [parameters, [returned]] = await Promise.all([graph.argumentsOf(node), graph.from(node, 'type_hint')]);
  const described = await Promise.all(
    parameters.map(async (parameter) => ({
      name: parameter.name,
      position: parameter.position ?? null,
      type: await hintOf(graph, parameter),
    })),
  );
  return { arguments: some(described), returnType: returned && { fqn: returned.fqn, name: returned.name } };
}

async function valueDetails(graph: Explorer, node: GraphNode): Promise<Partial<Definition>> {
  const [[type], [from]] = await Promise.all([graph.from(node, 'type_of'), graph.from(node, 'assigned_from')]);
  const call = await graph.producerOf(node.detail === 'result' ? node : from);
  return {
    value_kind: node.detail,
    type: type && { fqn: type.fqn, name: type.name },
    source: call && {
      call_fqn: call.node.fqn,
      method_fqn: calleeFacts(call).fqn,
      method_name: labelOf(call.callees[0] ?? call.node),
      file: call.node.file,
      line: lineOf(call.node),
    },
  };
}

async function containerDetails(graph: Explorer, node: GraphNode): Promise<Partial<Definition>> {
  const [members, parents] = await Promise.all([
    graph.membersOf(node),
    graph.links(node, 'out', 'extends', 'implements', 'uses_trait'),
  ]);
  const builder = members.find(isConstructor);
  const [properties, methods] = await Promise.all([
    gather(members, async (member) =>
      member.kind === 'Property' ? [{ name: member.name, ...(await propertyFacts(graph, member, builder)) }] : [],
    ),
    gather(members, async (member) => {
      if (member.kind !== 'Method' || isConstructor(member)) return [];
      const tags = [
        ...((await graph.from(member, 'overrides')).length > 0 ? ['override'] : []),
        ...modifiersOf(member).filter((word) => word === 'abstract'),
      ];
      return [{ name: member.name, signature: signatureOf(member), tags: some(tags) }];
    }),
  ]);
  const others = members.filter(({ kind }) => kind !== 'Property' && kind !== 'Method');
  const named = (wanted: string): string[] =>
    parents.filter(({ type }) => type === wanted).map((link) => link.node.fqn);
  const extended = named('extends');
  return {
    properties: some(properties),
    methods: some(methods),
    members: some(others.map((member) => ({ name: member.name, kind: member.kind, line: lineOf(member) }))),
    extends: extended[0],
    extendsAll: extended.length > 1 ? extended : undefined,
    implements: some(named('implements')),
    uses_traits: some(named('uses_trait')),
    constructorDeps: some(properties.filter(({ promoted }) => promoted).map(({ name, type }) => ({ name, type }))),
  };
}

/** `builder` is the constructor of its class, which may declare it. */
async function propertyFacts(graph: Explorer, node: GraphNode, builder: GraphNode | undefined): Promise<PropertyFacts> {
  const [hint, parameters] = await Promise.all([hintOf(graph, node), builder ? graph.argumentsOf(builder) : []]);
  const words = modifiersOf(node);
  return {
    type: isPhp(node) ? (hint ?? phpType(words)) : (annotationOf(node) ?? hint),
    visibility: node.name.startsWith('#') ? 'private' : words.find((word) => VISIBILITIES.includes(word)),
    promoted: flag(builder !== undefined && parameters.some((parameter) => isPromotedBy(node, builder, parameter))),
    readonly: flag(words.includes('readonly')),
    static: flag(words.includes('static')),
  };
}

async function hintOf(graph: Explorer, node: GraphNode): Promise<string | undefined> {
  return (await graph.from(node, 'type_hint')).map(({ name }) => name).join('|') || undefined;
}

/** PHP puts the type last before the name. */
function phpType(words: readonly string[]): string | undefined {
  const last = words.at(-1);
  if (last === undefined || [...VISIBILITIES, 'static', 'readonly', 'var'].includes(last) || last.startsWith('@'))
    return undefined;
  return last.replace(/[\w\\]*\\/g, '');
}

function annotationOf({ signature = '' }: GraphNode): string | undefined {
  return /^[^:(=]*:\s*(.+)$/s.exec(signature)?.[1];
}

function isConstructor({ detail }: GraphNode): boolean {
  return detail === 'constructor';
}

function flag(isSet: boolean): true | undefined {
  return isSet || undefined;
}

function some<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
