import { append } from '../collections.js';

const indexes = new WeakMap();

/** What the rules check a difference against: upstream's graph, and the nodes of ours that an answer names. */
export async function evidenceOf(sot, view, upstream, ours) {
  if (!indexes.has(sot)) indexes.set(sot, new Sot(sot));
  const ids = [...JSON.stringify(ours).matchAll(/"id":"(node:[0-9a-f.]+)"/g)].map(([, id]) => id);
  const nodes = new Map((await view.reader.nodes([...new Set(ids)])).map((node) => [node.id, node]));
  const members = await view.reader.declarationsIn([
    ours.target.id,
    nodes.get(ours.target.id)?.parent ?? ours.target.id,
  ]);
  const uses = await view.reader.links([...nodes.keys(), ...members.map(({ id }) => id)], ['uses'], 'in');
  const sites = new Set(
    uses.flatMap(({ target, node, sites }) =>
      sites.flatMap(([line]) => [target, 'any'].map((named) => `${named} ${node.file}:${line}`)),
    ),
  );
  const overrides = await view.reader.links(
    members.map(({ id }) => id),
    ['overrides'],
    'out',
  );
  const heirs = await view.reader.links([ours.target.id], ['implements'], 'in');
  const graph = indexes.get(sot);
  return {
    sot: graph,
    target: graph.at(upstream.target),
    /** Whether our graph has a reference to the entry's node, or with `any` to whatever the answer names, on the entry's line. */
    hasSite: ({ id, file, line }, named = id) => sites.has(`${named} ${file}:${line}`),
    isNamedIn: (fqn, file) => uses.some(({ target, node }) => nodes.get(target)?.fqn === fqn && node.file === file),
    overridesLibrary: (name) => overrides.some(({ node }) => node.name === name && !graph.named(node.fqn)),
    /** Whether our graph has it implement the target, and upstream's has a use of the target in its file. */
    hasHeir: (id) =>
      heirs.some(
        ({ node }) =>
          node.id === id && graph.into(graph.at(upstream.target), 'uses').some(({ file }) => file === node.file),
      ),
    /** Upstream names an anonymous class by its token offset, and we by what holds it. */
    isAnonymous: (theirs, mine) =>
      /anon-class-\d+::/.test(theirs) && mine.endsWith(`(anonymous)::${theirs.replace(/^.*?anon-class-\d+::/, '')}`),
    nodeOf: (entry) => nodes.get(entry.id),
    /** Upstream knows a library's callee only by the name of its Call, and gives the Call's kind. */
    isBareName(theirs, mine) {
      const node = nodes.get(mine.id);
      if (!/^[a-z]/.test(theirs.kind) || node?.file !== null) return false;
      if ((node.kind === 'Property') !== theirs.kind.startsWith('access')) return false;
      return bare(theirs.fqn) === (theirs.kind === 'constructor' ? '__construct' : bare(node.name));
    },
  };
}

/** Upstream's fqn without the dot that follows a function. */
export function plainFqn(fqn) {
  return fqn.replace(/\(\)\.(?=$|\.)/, '()');
}

/** A member's name without `$` or `()`. */
export function bare(name) {
  return name.replace(/^.*(::|\\)/, '').replace(/^\$|\(\)\.?$/g, '');
}

/** Upstream's sot.json, indexed. Lines given to it and by it are true ones, counted from 1. */
class Sot {
  #nodes = new Map();
  #named = new Map();
  #edges = new Map();

  constructor({ nodes, edges }) {
    this.calls = nodes.filter(({ kind }) => kind === 'Call');
    this.values = nodes.filter(({ kind }) => kind === 'Value');
    for (const node of nodes) {
      this.#nodes.set(node.id, node);
      if (node.kind !== 'Argument' || !this.named(node.fqn)) this.#named.set(plainFqn(node.fqn), node);
    }
    for (const edge of edges)
      for (const key of [`${edge.source}>${edge.type}`, `${edge.target}<${edge.type}`]) append(this.#edges, key, edge);
  }

  named(fqn) {
    return this.#named.get(plainFqn(fqn ?? ''));
  }

  /** Two functions can share an fqn. */
  at({ fqn, file }) {
    const node = this.named(fqn);
    return node?.file === file
      ? node
      : ([...this.#nodes.values()].find((other) => other.file === file && plainFqn(other.fqn) === plainFqn(fqn)) ??
          node);
  }

  /** The class-likes with this short name. */
  typesNamed(name) {
    return [...this.#nodes.values()].filter((node) => node.name === name && node.symbol.endsWith('#'));
  }

  /** The edges from a node, each with the `node` at its other end. */
  edges(node, type) {
    return (this.#edges.get(`${node?.id}>${type}`) ?? []).map((edge) => ({
      ...edge,
      node: this.#nodes.get(edge.target),
    }));
  }

  from(node, ...types) {
    return types.flatMap((type) => this.edges(node, type).map((edge) => edge.node));
  }

  into(node, ...types) {
    return types
      .flatMap((type) => this.#edges.get(`${node?.id}<${type}`) ?? [])
      .map(({ source }) => this.#nodes.get(source));
  }

  parent(node) {
    return this.into(node, 'contains')[0];
  }

  /** A node with everything under it. */
  family(node) {
    return node ? [node, ...this.from(node, 'contains').flatMap((child) => this.family(child))] : [];
  }

  lineOf({ kind, range }) {
    return range && range.start_line + (kind === 'Call' || kind === 'Value' ? 0 : 1);
  }

  callsAt(file, line) {
    return this.calls.filter((call) => call.file === file && this.lineOf(call) === line);
  }

  /** A Call's receiver as PHP writes it. Undefined where upstream's graph has lost the truth. */
  chainOf(call) {
    const [receiver] = this.from(call, 'receiver');
    if (this.isCollapsed(call)) return undefined;
    if (!receiver) return call.call_kind.endsWith('_static') ? this.parent(this.from(call, 'calls')[0])?.name : '$this';
    const [producer] = this.into(receiver, 'produces');
    if (!producer) return receiver.name;
    const head = this.chainOf(producer);
    const link = { access_static: '::$', method_static: '::' }[producer.call_kind] ?? '->';
    return head && `${head}${link}${producer.name}`;
  }

  /** Whether a Call holds several links of a chain, or lost its result to a Value that starts at the same place. */
  isCollapsed(call) {
    const results = this.from(call, 'produces');
    if (results.some(({ value_kind }) => value_kind !== 'result')) return true;
    return (
      this.from(call, 'receiver').some((value) => results.includes(value)) || new Set(this.from(call, 'calls')).size > 1
    );
  }
}
