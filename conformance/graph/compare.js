import { quote, same } from '../collections.js';
import { EDGE_RULES } from './edge-rules.js';
import { Evidence } from './evidence.js';
import { ourFacts, upstreamFacts } from './facts.js';
import { NODE_RULES } from './node-rules.js';
import { omissions } from './omissions.js';

/**
 * Compares upstream's sot.json with ours. Every node and edge of either gives one item: `{ key, theirs, mine }`, the
 * `faults` that explain its differences, and those that stay `unexplained`. `omissions` lists what the index holds and we lack.
 */
export function compareGraphs({ index, upstream, ours, texts }) {
  const [theirs, mine] = [upstreamFacts(upstream), ourFacts(ours, texts)];
  const evidence = new Evidence(index, theirs, mine);
  const nodes = pairs(theirs.nodes, mine.nodes).map((pair) => judge(pair, NODE_RULES, evidence));
  const edges = pairs(theirs.edges, mine.edges).map(({ key, theirs: copies = [], mine: own = [] }) => {
    const item = judge({ key, theirs: copies[0], mine: own[0], copies }, EDGE_RULES, evidence);
    if (own.length > 1) item.unexplained.push(`${key}: repeated here`);
    return item;
  });
  return { nodes, edges, omissions: omissions(evidence) };
}

/** Upstream's order is kept, as its answers follow it. */
function pairs(theirs, mine) {
  const keys = new Set([...theirs.keys(), ...mine.keys()]);
  return [...keys].map((key) => ({ key, theirs: theirs.get(key), mine: mine.get(key) }));
}

function judge(pair, rules, evidence) {
  const { key, theirs, mine, copies = [] } = pair;
  const fields = theirs && mine ? Object.keys(theirs).filter((field) => !same(theirs[field], mine[field])) : [];
  const aspects = [...(!mine ? ['missing'] : !theirs ? ['extra'] : fields), ...(copies.length > 1 ? ['repeated'] : [])];
  /** The fault behind each aspect that is explained. */
  const causes = {};
  const unexplained = [];
  for (const aspect of aspects) {
    const rule = rules[aspect]?.find(([, holds]) => holds(pair, evidence));
    if (rule) causes[aspect] = String(rule[0]);
    else if (fields.includes(aspect))
      unexplained.push(`${key}: ${aspect} is ${quote(theirs[aspect])} upstream, ${quote(mine[aspect])} here`);
    else unexplained.push(`${key}: ${aspect}`);
  }
  return { ...pair, causes, faults: [...new Set(Object.values(causes))], unexplained };
}
