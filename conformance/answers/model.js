import { append } from '../collections.js';

/**
 * Upstream's graph with some faults mended: it takes over only those differences of ours that a rule has checked
 * against the index. With no fault mended it is upstream's graph, in upstream's order.
 */
export class Model {
  #nodes = new Map();
  #edges = new Map();
  #named = new Map();

  constructor({ nodes, edges }, isMended) {
    const mended = ({ theirs, mine, causes }) => {
      const taken = Object.keys(causes).filter((aspect) => isMended(causes[aspect]));
      if (taken.includes('missing')) return undefined;
      if (!theirs) return taken.includes('extra') ? mine : undefined;
      return { ...theirs, ...Object.fromEntries(taken.map((field) => [field, mine?.[field]])) };
    };
    for (const item of nodes) {
      const fields = mended(item);
      if (!fields) continue;
      const node = { ...fields, key: item.key };
      this.#nodes.set(node.key, node);
      append(this.#named, node.fqn, node);
    }
    for (const edge of edges.map(mended)) {
      if (!this.#nodes.has(edge?.source) || !this.#nodes.has(edge.target)) continue;
      append(this.#edges, `out ${edge.type} ${edge.source}`, { ...edge, node: this.#nodes.get(edge.target) });
      append(this.#edges, `in ${edge.type} ${edge.target}`, { ...edge, node: this.#nodes.get(edge.source) });
    }
  }

  node(key) {
    return this.#nodes.get(key);
  }

  named(fqn) {
    return this.#named.get(fqn) ?? [];
  }

  /** The edges into or out of a node, each with the `node` at its other end. */
  links(node, direction, ...types) {
    return types.flatMap((type) => this.#edges.get(`${direction} ${type} ${node.key}`) ?? []);
  }

  /** All that a node contains, at any depth. */
  inside(node) {
    return this.links(node, 'out', 'contains').flatMap((link) => [link.node, ...this.inside(link.node)]);
  }
}
