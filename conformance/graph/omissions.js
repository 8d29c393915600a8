import { same } from '../collections.js';
import { edgeKey } from './facts.js';
import { descriptorOf } from './keys.js';

/** The references and calls of the index that our graph lacks. Where upstream lacks them too, no difference shows it. */
export function omissions(evidence) {
  const { declared, recorded, ours } = evidence;
  const missing = [];
  const need = (edge, holds = () => true) => {
    if (!ours.edges.get(edgeKey(edge))?.some(holds)) missing.push(`${edgeKey(edge)}: in the index, and not here`);
  };
  for (const { key, symbol, file, range } of [...declared.references.values()].flat()) {
    // A parameter is used as a Value, and a closure or an anonymous class is referred to by no name.
    if (symbol.endsWith(')') || /anon-(func-\d+\(\)\.|class-\d+#)$/.test(descriptorOf(symbol))) continue;
    const edge = { type: 'uses', source: declared.ownerAt(file, range), target: declared.inherited(symbol) ?? key };
    need(edge, ({ sites }) => sites.some((site) => same(site, range.slice(0, 2))));
  }
  for (const link of new Set(recorded.links.values())) {
    const source = `call ${link.id}`;
    const callee = evidence.calleeOf(link);
    need({ type: 'produces', source, target: `result ${link.id}` });
    if (callee) need({ type: 'calls', source, target: callee });
    if (link.receiver) need({ type: 'receiver', source, target: link.receiver });
    for (const { position, value } of link.inputs)
      if (value) need({ type: 'argument', source, target: value, position });
  }
  return missing;
}
