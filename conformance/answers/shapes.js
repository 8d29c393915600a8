/* kloc-cli's JSON, made from a Model's nodes or cut down from ours. */

const CONTAINERS = new Set(['File', 'Class', 'Interface', 'Trait', 'Enum']);

export const isContainer = ({ kind }) => CONTAINERS.has(kind);
const lineOf = ({ range }) => (range ? range[0] + 1 : null);

/** A recorded command line, with kloc-cli's defaults. */
export function parseQuery([command, symbol, ...flags]) {
  const value = (flag) => (flags.includes(flag) ? flags[flags.indexOf(flag) + 1] : undefined);
  return {
    command,
    symbol,
    depth: Number(value('--depth') ?? 1),
    limit: Number(value('--limit') ?? 100),
    direction: value('--direction') ?? 'up',
    impl: flags.includes('--impl'),
    direct: flags.includes('--direct'),
    withImports: flags.includes('--with-imports'),
  };
}

export function resolveJson(node) {
  return { kind: node.kind, name: node.name, fqn: node.fqn, file: node.file, line: lineOf(node) };
}

export function ownersJson(model, target) {
  const chain = [target];
  for (const node of chain) chain.push(...model.links(node, 'in', 'contains').map((link) => link.node));
  return { chain: chain.map((node) => ({ kind: node.kind, fqn: node.fqn, file: node.file, line: lineOf(node) })) };
}

/** `entries` are `{ node, depth, parent, file, line }`, parents first. */
export function treeJson(target, { command, depth, direction }, entries, total = entries.length) {
  const branches = new Map([[target, { children: [] }]]);
  for (const { node, depth, parent, file = node.file, line = lineOf(node) } of entries) {
    const kind = command === 'inherit' ? { kind: node.kind } : {};
    branches.set(node, { depth, ...kind, fqn: node.fqn, file, line, children: [] });
    branches.get(parent).children.push(branches.get(node));
  }
  const head = { fqn: target.fqn, file: target.file };
  const rest = { max_depth: depth, total, tree: branches.get(target).children };
  return command === 'usages' || command === 'deps' ? { target: head, ...rest } : { root: head, direction, ...rest };
}

/** An answer on KLOC's keys only, and without ids. */
export function klocKeys(command, output) {
  if (Array.isArray(output)) return output.map((each) => pick(each, 'kind', 'fqn', 'file', 'line'));
  if (output.error !== undefined) return pick(output, 'error', 'query');
  if (command === 'resolve') return pick(output, 'kind', 'name', 'fqn', 'file', 'line');
  if (command === 'owners') return { chain: output.chain.map((each) => pick(each, 'kind', 'fqn', 'file', 'line')) };
  const branch = (entry) => ({
    ...pick(entry, 'depth', ...(command === 'inherit' ? ['kind'] : []), 'fqn', 'file', 'line'),
    children: entry.children.map(branch),
  });
  const head = output.root ? 'root' : 'target';
  return {
    [head]: pick(output[head], 'fqn', 'file'),
    ...pick(output, 'direction', 'max_depth', 'total'),
    tree: output.tree.map(branch),
  };
}

function pick(object, ...keys) {
  return Object.fromEntries(keys.filter((key) => key in object).map((key) => [key, object[key]]));
}
