import { quote, same } from '../collections.js';
import { expected } from './expected.js';
import { Model } from './model.js';
import { replay } from './replay.js';
import { klocKeys, parseQuery } from './shapes.js';

/**
 * Judges the answers of every query but `context`. Two answers that differ are explained only if upstream's is exactly
 * what its faulty walk gives on its graph, and ours exactly what a sound walk gives on that graph once it is mended.
 */
export class Judge {
  #graphs;
  #faults;
  #models = new Map();

  /** `graphs` is what `compareGraphs` gave. */
  constructor(graphs) {
    this.#graphs = graphs;
    this.#faults = [...new Set([...graphs.nodes, ...graphs.edges].flatMap(({ faults }) => faults))];
  }

  /** The name under which we know a symbol that upstream spells by one of its faults. */
  ourName(fqn) {
    const [target] = this.#model([]).named(fqn);
    return (target && this.#model(this.#faults).node(target.key)?.fqn) ?? fqn;
  }

  /** `upstream` and `ours` are `{ exit, output }`. Two empty lists mean that they agree. */
  compare(args, upstream, ours) {
    const query = parseQuery(args);
    const [theirs, mine] = [upstream, ours].map(({ output }) => klocKeys(query.command, output));
    const fail = (reason) => ({ faults: [], unexplained: [reason] });
    if (upstream.exit !== ours.exit) return fail(`exit ${upstream.exit} upstream, ${ours.exit} here: ${quote(mine)}`);
    if (same(theirs, mine)) return { faults: [], unexplained: [] };

    const unmended = this.#model([]);
    const target = unmended.named(query.symbol).find((node) => same(replay(unmended, node, query), theirs));
    if (!target) return fail(`upstream's answer does not follow from its graph: ${firstDifference(theirs, mine)}`);
    const answer = (faults) => {
      const model = this.#model(faults);
      const node = model.node(target.key);
      return node && expected(model, node, query);
    };
    const right = answer(this.#faults);
    if (!same(right, mine)) return fail(firstDifference(right, mine));

    // A fault of the graph counts if mending it, first or last, changes the answer.
    const sound = answer([]);
    const faults = this.#faults.filter(
      (fault) => !same(answer([fault]), sound) || !same(answer(this.#faults.filter((each) => each !== fault)), right),
    );
    return { faults: [...faults, ...walkFaults(query, theirs, sound)], unexplained: [] };
  }

  #model(faults) {
    const key = faults.join();
    if (!this.#models.has(key)) this.#models.set(key, new Model(this.#graphs, (fault) => faults.includes(fault)));
    return this.#models.get(key);
  }
}

/** What sets upstream's walk apart from a sound one on the same graph. */
function walkFaults({ command, direction }, theirs, sound) {
  if (!theirs.tree || same(theirs, sound)) return [];
  const flat = (tree) => tree.flatMap(({ depth, fqn, children }) => [`${depth} ${fqn}`, ...flat(children)]);
  // With the same entries at the same depths, the order of edges alone chose their order, parents and lines.
  if (theirs.total === sound.total && same(flat(theirs.tree).sort(), flat(sound.tree).sort())) return ['11'];
  return [command === 'usages' || command === 'deps' || direction === 'down' ? '12' : '6'];
}

function firstDifference(wanted, found, path = '') {
  const isObject = (value) => typeof value === 'object' && value !== null;
  if (!isObject(wanted) || !isObject(found))
    return `${path || 'the answer'} should be ${quote(wanted)}, and is ${quote(found)}`;
  const keys = Object.keys({ ...wanted, ...found }).filter((key) => !same(wanted[key], found[key]));
  const key = keys.find((each) => each !== 'total') ?? keys[0];
  return firstDifference(wanted[key], found[key], `${path}/${key}`);
}
