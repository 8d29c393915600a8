import { isContainer, ownersJson, resolveJson, treeJson } from './shapes.js';

/**
 * The answer that kloc-cli gives from a graph, faults included. It takes edges in the order of the file, which is that
 * of their hashed ids. A recorded answer that it reproduces is thereby shown to have no other cause.
 */
export function replay(model, target, query) {
  const { command } = query;
  if (command === 'resolve') return resolveJson(target);
  if (command === 'owners') return ownersJson(model, target);
  const walk = command === 'usages' || command === 'deps' ? depthFirst : byFirstParent;
  return treeJson(target, query, walk(model, target, query));
}

function depthFirst(model, target, { command, depth: maxDepth, limit }) {
  const seen = new Set([target]);
  const entries = [];
  const visit = (parent, depth) => {
    const holders = isContainer(parent) ? [parent, ...model.inside(parent)] : [parent];
    const links = holders.flatMap((holder) => model.links(holder, command === 'usages' ? 'in' : 'out', 'uses'));
    for (const { node, file, sites } of links) {
      if (seen.has(node) || entries.length >= limit) continue;
      seen.add(node);
      entries.push({ node, depth, parent, file, line: sites[0][0] + 1 });
      if (depth < maxDepth) visit(node, depth + 1);
    }
  };
  visit(target, 1);
  return entries;
}

function byFirstParent(model, target, { command, direction, depth: maxDepth, limit }) {
  const neighbours = (node) => {
    if (direction === 'down')
      return model.links(node, 'in', ...(command === 'inherit' ? ['extends', 'implements'] : ['overrides']));
    if (command === 'overrides') return model.links(node, 'out', 'overrides').slice(0, 1);
    return [...model.links(node, 'out', 'extends').slice(0, 1), ...model.links(node, 'out', 'implements')];
  };
  const queue = [{ node: target, depth: 0 }];
  const seen = new Set([target]);
  for (const { node: parent, depth } of queue) {
    for (const { node } of depth < maxDepth ? neighbours(parent) : []) {
      if (seen.has(node) || queue.length > limit) continue;
      seen.add(node);
      queue.push({ node, depth: depth + 1, parent });
    }
  }
  return queue.slice(1);
}
