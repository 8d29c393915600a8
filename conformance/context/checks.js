import { bare } from './evidence.js';

/* Questions about an entry that several rules put to upstream's graph. */

const CALL_TYPES = {
  method: 'method_call',
  method_static: 'static_call',
  constructor: 'instantiation',
  access: 'property_access',
  access_static: 'static_property',
};

/** No rule may explain an entry of ours that disagrees with itself, or with the node that its id names. */
export function isSound({ type, key, mine, at }, data) {
  const isExtra = type === 'extra' && key === 'entry';
  const outer = isExtra ? mine : at.entry?.mine;
  if (!outer) return true;
  if (isExtra && outer.depth !== (at.entry?.mine.depth ?? 0) + 1) return false;
  return [outer, outer.source_call].filter(Boolean).every((entry) => {
    const { fqn, kind, file, line, member_ref: reference } = entry;
    const node = data.nodeOf(entry);
    if (!node) return false;
    if (node.kind !== 'Call' && !(node.fqn.endsWith(fqn) && [node.kind, 'PropertyGroup'].includes(kind))) return false;
    if (!reference) return true;
    const isOfEntry = at.side === 'usedBy' || (reference.target_fqn === fqn && reference.target_kind === kind);
    return (
      isOfEntry &&
      reference.file === file &&
      reference.line === line &&
      bare(reference.target_name) === bare(reference.target_fqn)
    );
  });
}

export function typeOfCall(call) {
  return CALL_TYPES[call.call_kind];
}

/** The Calls on the lines of one of our entries. */
export function callsOf({ file, line, sites }, { sot }) {
  const lines = sites?.map((site) => site.line) ?? [line];
  return lines.flatMap((at) => sot.callsAt(file, at));
}

/** Those that reach a node or one of its members. */
export function callsTo(node, entry, data) {
  const family = data.sot.family(node);
  return callsOf(entry, data).filter((call) => data.sot.from(call, 'calls').some((callee) => family.includes(callee)));
}

/** The declaration whose users or uses a list holds. A constructor's users are those of its class. */
export function subjectOf(above, side, { sot, target }) {
  const entry = above?.theirs.source_call ?? above?.theirs;
  const node = entry ? sot.named(entry.fqn) : target;
  return side === 'usedBy' && !entry && node?.name === '__construct' ? sot.parent(node) : node;
}

/**
 * The ways in which the code of `user` refers to `used` or its members on a line, as reference types. A type in a
 * signature counts both where it is written and at the name of its method.
 */
export function tiesAt(user, used, line, data) {
  const { sot } = data;
  const family = sot.family(used);
  const types = [];
  for (const node of sot.family(user)) {
    const here = sot.lineOf(node) === line;
    const hints = (holder) => sot.from(holder, 'type_hint').includes(used);
    if (node.kind === 'Call' && here && sot.from(node, 'calls').some((callee) => family.includes(callee)))
      types.push(typeOfCall(node));
    if (node.kind === 'Property' && here && hints(node)) types.push('property_type');
    if (node.kind === 'Argument' && (here || sot.lineOf(sot.parent(node)) === line) && hints(node))
      types.push('parameter_type');
    if (node.kind === 'Method' && here && hints(node)) types.push('return_type');
    for (const type of ['extends', 'implements', 'uses_trait'])
      if (sot.from(node, type).includes(used)) types.push(type);
    for (const { node: far, location } of sot.edges(node, 'uses')) {
      if (!family.includes(far) || location.line + 1 !== line) continue;
      types.push(
        ...({
          Method: ['method_call', 'static_call'],
          Property: ['property_access'],
          Function: ['function_call'],
          Const: ['constant_access'],
          EnumCase: ['constant_access'],
        }[far.kind] ?? ['type_hint']),
      );
    }
  }
  return types;
}

/** Whether upstream shows another reference than we do, and both are there. It takes the one that its hashed ids bring up. */
export function isOtherPick({ theirs, mine }, above, side, data) {
  const [user, used] = [subjectOf(above, side, data), data.sot.named(theirs.fqn)];
  if (side !== 'uses' || !used) return false;
  const typeOf = (entry) => entry.refType ?? entry.member_ref?.reference_type;
  // A line that comes from a Call is one too high.
  const theirLines = theirs.entry_type ? [theirs.line - 1] : [theirs.line, theirs.line - 1];
  if (theirLines.includes(mine.line) && typeOf(theirs) === typeOf(mine)) return false;
  return (
    theirLines.some((line) => tiesAt(user, used, line, data).includes(typeOf(theirs))) &&
    tiesAt(user, used, mine.line, data).includes(typeOf(mine))
  );
}

/** Whether the entry's line has a chain that upstream made into one Call. */
export function touchesChain(entry, data) {
  const { sot } = data;
  return callsOf(entry, data).some((call) => sot.isCollapsed(call));
}

/** Whether every member in a chain of ours is called on that line. */
export function isSpeltFrom(chain, entry, data) {
  const { sot } = data;
  const names = callsOf(entry, data).flatMap((call) =>
    [call, ...sot.from(call, 'calls')].map(({ name }) => bare(name)),
  );
  return chain
    .split('->')
    .slice(1)
    .every((link) => names.includes(bare(link)));
}

/** Whether the entry's line has a call of `callee`, and no `argument` edge carries the text that we show. */
export function lacksArgument(entry, callee, text, data) {
  const { sot } = data;
  return callsOf(entry, data).some(
    (call) =>
      [call, ...sot.from(call, 'calls')].some(({ name }) => bare(name) === bare(callee)) &&
      !sot.edges(call, 'argument').some(({ expression }) => expression === text),
  );
}

export function declarationOf(node) {
  return node?.documentation?.[0] ?? '';
}

export function sameSet(a, b) {
  const sorted = (items) => JSON.stringify(items.map((item) => JSON.stringify(item)).sort());
  return sorted(a) === sorted(b);
}
