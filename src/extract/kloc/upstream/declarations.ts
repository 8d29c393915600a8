import { groupBy } from '../../../core/collections.ts';
import { bodyId, boundedName, declarationId, fileIdentity } from '../../../core/graph/ids.ts';
import type { GraphNode, NodeId, NodeKind } from '../../../core/graph/model.ts';
import { pathOf } from '../../scip/descriptors.ts';
import { isCallable } from '../../scip/kinds.ts';
import { keyOf, parseSymbol } from '../../scip/symbol.ts';
import { type Item, type ItemFile, isOwner, targetsOf } from './items.ts';

/** Makes the nodes of a file's declarations and Arguments, parents first, with the ids that its index would give. */
export function declare({ root, items }: ItemFile): GraphNode[] {
  root.node = { ...fileIdentity(root.path), detail: 'php' };
  const children = groupBy(items, ({ parent }) => parent);
  const promoted = promotedProperties(items);
  const nodes = [root.node];
  const owners = [root];
  for (const owner of owners) {
    const held = children.get(owner) ?? [];
    const ordinals = new Map<string, number>();
    for (const item of held.filter(isOwner)) {
      item.node = declarationOf(item, owner.node as GraphNode, ordinals);
      nodes.push(item.node);
      owners.push(item);
    }
    if (isCallable(owner.kind)) for (const node of argumentsOf(owner, held, promoted)) nodes.push(node);
  }
  return nodes;
}

function declarationOf(item: Item, parent: GraphNode, ordinals: Map<string, number>): GraphNode {
  const { range, span, signature, doc } = item;
  const kind = correctKind(item);
  const name = boundedName(item.name);
  const symbol = parseSymbol(item.symbol);
  const { namespaces, path } = symbol ? pathOf(symbol) : { namespaces: [], path: [] };
  const key =
    path.length === 0
      ? name
      : parent.kind === 'File'
        ? `${namespaces.join('/')}\0${keyOf(path)}`
        : keyOf(path.slice(-1));
  const ordinal = ordinals.get(kind + key) ?? 0;
  ordinals.set(kind + key, ordinal + 1);
  return {
    id: declarationId(parent.id, kind, `${key}${ordinal}`),
    kind,
    name,
    fqn: item.fqn.replace(/\(\)\.$/, '()'),
    file: parent.file,
    parent: parent.id,
    detail: kind === 'EnumCase' ? 'case' : name === '__construct' ? 'constructor' : kind.toLowerCase(),
    range,
    span: range && (span ?? range),
    signature,
    doc,
    symbol: symbol?.versionless,
  };
}

/** Upstream takes every constant of an enum for a case. */
function correctKind({ kind, signature }: Item): NodeKind {
  return kind === 'EnumCase' && signature !== undefined && !signature.startsWith('case ') ? 'Const' : kind;
}

/** The Property that each promoted parameter's Value fills. */
function promotedProperties(items: readonly Item[]): Map<Item, Item> {
  const properties = items.filter(({ kind }) => kind === 'Property');
  return new Map(properties.flatMap((item) => targetsOf(item, 'assigned_from').map((value) => [value, item] as const)));
}

/** Numbers a callable's parameters. A promoted one has only a Value upstream, and gets its Argument here. */
function argumentsOf(callable: Item, held: readonly Item[], promoted: ReadonlyMap<Item, Item>): GraphNode[] {
  const owner = callable.node as GraphNode;
  const parameters = held.filter(
    ({ kind, detail, fqn, name }) =>
      kind === 'Argument' || (kind === 'Value' && detail === 'parameter' && fqn === `${owner.fqn}.${name}`),
  );
  // Version 1.0 has no Values, so there only the signature counts the promoted ones.
  const written =
    owner.signature?.replace(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g, '').match(/(?<!::)\$[^\s,=)]+/g) ?? [];
  const positions = new Map(
    [...new Set([...written, ...parameters.map(({ name }) => name)])].map((name, at) => [name, at]),
  );
  const made = new Map<NodeId, GraphNode>();
  for (const item of parameters.toSorted((a, b) => Number(a.kind === 'Value') - Number(b.kind === 'Value'))) {
    item.position = positions.get(item.name);
    const name = boundedName(item.name);
    const id = bodyId(owner.id, `Argument ${keyOf([{ name, suffix: 'parameter' }])}0`);
    const { range, signature, doc } = promoted.get(item) ?? item;
    const node = made.get(id) ?? {
      id,
      kind: 'Argument',
      name,
      fqn: `${owner.fqn}.${name}`,
      file: owner.file,
      parent: owner.id,
      detail: 'parameter',
      range,
      span: range,
      signature,
      doc: item.kind === 'Argument' ? doc : undefined,
      position: item.position,
      symbol: item.kind === 'Argument' ? parseSymbol(item.symbol)?.versionless : undefined,
    };
    made.set(id, node);
    if (item.kind === 'Argument') item.node = node;
  }
  return [...made.values()];
}
