import { same } from '../collections.js';
import { edgeKey } from './facts.js';
import { collapsed, descriptorOf, scopeOf } from './keys.js';
import { valueOfClosureParameter } from './node-rules.js';
import { isStated, overridden, sitesBetween } from './stated.js';

const isExternal = (key) => key.startsWith('external ');
const isAnonymous = (key) => /anon-class-\d+#$/.test(key);
const isEnum = (key, { declared }) => declared.signatureOf(key).startsWith('enum ');

/** An extra edge must be one that the index states, and of a sort that the fault is known to lose. */
const lost =
  (types, isOfSort = () => true) =>
  ({ mine }, evidence) =>
    (types === 'any' || types.includes(mine.type)) && isOfSort(mine, evidence) && isStated(mine, evidence);

/** By what differs: the fault, and the check that must hold for it to be the cause. */
export const EDGE_RULES = {
  extra: [
    [16, lost(['assigned_from'], ({ source }, evidence) => evidence.recordOf(source)?.kind === 'constant')],
    [10, lost('any', ({ target }) => isExternal(target))],
    [
      13,
      lost(['argument'], ({ source }, { recorded }) => recorded.links.get(source)?.record.kind_type !== 'invocation'),
    ],
    [2, lost('any', ({ source, target }, { recorded }) => recorded.isShared(source) || recorded.isShared(target))],
    [7, lost('any', (edge, evidence) => [edge.source, edge.target].some((key) => evidence.promotedBy(key)))],
    [
      7,
      lost(
        ['contains', 'extends', 'implements', 'uses_trait'],
        (edge) => isAnonymous(edge.source) || isAnonymous(edge.target),
      ),
    ],
    [4, lost(['contains'], ({ target }, { theirChildren }) => !theirChildren.has(target))],
    [7, lost(['implements', 'uses_trait'], ({ source }, evidence) => isEnum(source, evidence))],
    [7, lost(['overrides'], ({ source }, evidence) => isEnum(scopeOf(source), evidence))],
    [7, lost(['type_hint'], ({ source }) => !source.includes('#'))],
    [10, lost(['type_of'], ({ source }, { ours }) => /[|&]/.test(ours.nodes.get(source).type))],
    [10, lost(['uses'], ({ target }) => target.endsWith('#__construct().'))],
    [
      18,
      lost(['calls'], ({ source }, { declared, recorded }) =>
        declared.inherited(recorded.links.get(source)?.record.callee ?? ''),
      ),
    ],
    [
      18,
      lost(['uses'], (edge, evidence) =>
        evidence.referencesBetween(edge.source, edge.target).every(({ key }) => key !== edge.target),
      ),
    ],
    [13, lost(['uses'], ({ source, target }) => target.startsWith(source))],
    [13, lost(['uses'], isGivenToAnother)],
  ],
  missing: [
    [3, ({ theirs: { type, source, target } }) => type === 'assigned_from' && source === target],
    [3, isOfRepeat],
    [2, isOnAnotherLink],
    [5, isNotNearest],
    [4, isOnClosureValue],
    [13, isOfAnotherOwner],
    [18, isReplacedByInherited],
  ],
  repeated: [
    [3, ({ copies }) => copies.every((copy) => same(copy, copies[0]))],
    [2, arePooled],
  ],
  sites: [[13, ({ mine }, evidence) => same(mine.sites, sitesBetween(mine, evidence))]],
  expression: [
    [2, ({ mine }, evidence) => evidence.recorded.isShared(mine.source) && isStated(mine, evidence)],
    ['limit', ({ theirs, mine }) => mine.expression === `${theirs.expression?.slice(0, 999)}…`],
  ],
  parameter: [
    [8, ({ theirs, mine }) => theirs.parameter?.replace('()..', '().') === mine.parameter],
    [2, ({ mine }, evidence) => evidence.recorded.isShared(mine.source) && isStated(mine, evidence)],
    [
      18,
      ({ mine }, evidence) =>
        evidence.declared.inherited(evidence.recordOf(mine.source).callee) && isStated(mine, evidence),
    ],
  ],
};

/** Each copy is an argument of some link of the chain. */
function arePooled({ copies }, { recorded }) {
  return copies.every(({ source, position, expression }) =>
    recorded
      .chainOf(source)
      .some(({ inputs }) => inputs.some((input) => input.position === position && input.value_expr === expression)),
  );
}

/** Only a repeat of the record names that Value, and our edge follows the first. */
function isOfRepeat({ theirs: { type, source, target, position } }, { recorded }) {
  const idIn = ({ receiver_value_id, arguments: passed }) =>
    type === 'receiver' ? receiver_value_id : passed?.find((each) => each.position === position)?.value_id;
  const names = (record) => (type === 'receiver' || type === 'argument') && `value ${idIn(record)}` === target;
  const link = recorded.links.get(source);
  return link && !names(link.record) && link.repeats.some(names);
}

/** Upstream has given the reference to some other declaration on its line. */
function isGivenToAnother({ source, target, file, sites }, { theirs }) {
  const isOnLine = ({ extent }) => sites.some(([line]) => extent && extent[0] <= line && line <= extent[2]);
  return [...theirs.nodes].some(
    ([key, node]) =>
      key !== source &&
      node.file === file &&
      isOnLine(node) &&
      (theirs.edges.has(edgeKey({ type: 'uses', source: key, target })) || target.startsWith(key)),
  );
}

/** No reference lies inside upstream's source, and the one that it cites is on our edge from the true owner. */
function isOfAnotherOwner({ theirs }, evidence) {
  if (theirs.type !== 'uses' || sitesBetween(theirs, evidence).length > 0) return false;
  const [site] = theirs.sites;
  const [edge] =
    evidence.ours.edges.get(edgeKey({ ...theirs, source: evidence.declared.ownerAt(theirs.file, site) })) ?? [];
  return edge?.sites.some((each) => same(each, site));
}

/** The index does not state it of the last record, and we have it on the record that it belongs to. */
function isOnAnotherLink({ theirs }, evidence) {
  const { recorded, ours } = evidence;
  if (isStated(theirs, evidence)) return false;
  const meanings = (key) => {
    if (!recorded.isShared(key)) return [key];
    const [sort] = key.split(' ', 1);
    const links = recorded.chainOf(key).map(({ id }) => `${sort === 'call' ? sort : 'result'} ${id}`);
    return sort === 'call' ? links : [...links, collapsed(key).replace(/^\w+/, 'value')];
  };
  return meanings(theirs.source).some((source) =>
    meanings(theirs.target).some((target) => {
      const moved = { ...theirs, source, target };
      const [edge] = ours.edges.get(edgeKey(moved)) ?? [];
      return edge ? isStated(edge, evidence) : isReplacedByInherited({ theirs: moved }, evidence);
    }),
  );
}

/** It is not among the nearest methods that can be overridden, and we have all of those. */
function isNotNearest({ theirs }, evidence) {
  if (theirs.type !== 'overrides') return false;
  const nearest = overridden(theirs.source, evidence);
  return (
    !nearest.includes(theirs.target) &&
    nearest.every((target) => evidence.ours.edges.has(edgeKey({ ...theirs, target })))
  );
}

/** The type of a closure's parameter is on its Value. */
function isOnClosureValue({ theirs }, evidence) {
  const source = theirs.type === 'type_hint' && valueOfClosureParameter(theirs.source, evidence);
  return source && evidence.ours.edges.has(edgeKey({ type: 'type_of', source, target: theirs.target }));
}

/** Upstream falls back to the class, where we call the constructor that it inherits. */
function isReplacedByInherited({ theirs }, { declared, recorded, ours }) {
  const callee = theirs.type === 'calls' && recorded.links.get(theirs.source)?.record.callee;
  const target = callee && scopeOf(descriptorOf(callee)) === theirs.target && declared.inherited(callee);
  return target && ours.edges.has(edgeKey({ ...theirs, target }));
}
