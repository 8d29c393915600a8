import { callsOf, callsTo, lacksArgument, subjectOf, tiesAt, touchesChain } from './checks.js';

/** Each rule explains an item that only one answer has, and gives true only if upstream's graph bears it out. */
export const ENTRY_RULES = [
  ['fault 7', promotedParameter],
  ['fault 7', lostImplementor],
  ['fault 10', libraryEntry],
  ['fault 2', pooledArgument],
  ['fault 2', collapsedLink],
  ['lost argument', untrackedArgument],
  ['lost argument', untrackedFiller],
  ['fault 13', laterSite],
  ['one call per callee', repeatedCallee],
  ['omitted user', omittedUser],
  ['omitted use', omittedUse],
  ['own member', ownMember],
];

function promotedParameter({ type, key, mine, at }, { sot, target }) {
  if (type !== 'extra' || key !== 'arguments' || at.entry) return false;
  const isDeclared = sot
    .from(sot.parent(target), 'contains')
    .some(({ kind, name }) => kind === 'Property' && name === mine.name);
  return isDeclared && at.holder.theirs.signature?.match(/\$\w+/g)?.[mine.position] === mine.name;
}

/** An enum or anonymous class whose header names the interface. */
function lostImplementor({ type, mine }, data) {
  if (type !== 'extra' || mine.refType !== 'implements') return false;
  const node = data.sot.named(mine.fqn);
  const isLost = node ? node.kind === 'Enum' : mine.fqn.endsWith('(anonymous)');
  return isLost && data.hasHeir(mine.id);
}

function libraryEntry({ type, key, mine }, data) {
  return (
    type === 'extra' &&
    key === 'entry' &&
    data.nodeOf(mine)?.file === null &&
    !data.sot.named(mine.fqn) &&
    data.hasSite(mine)
  );
}

/** The one Call of a chain has the arguments of every link. */
function pooledArgument({ key, theirs, mine, at }, data) {
  const { sot } = data;
  if (key !== 'arguments' || !at.entry) return false;
  const { value_expr, param_fqn } = theirs ?? mine;
  const callee = at.entry.mine.member_ref.target_fqn;
  const isPooled = callsOf(at.entry.mine, data).some(
    (call) => sot.isCollapsed(call) && sot.edges(call, 'argument').some(({ expression }) => expression === value_expr),
  );
  return isPooled && param_fqn?.startsWith(callee) === (mine !== undefined);
}

function collapsedLink({ type, key, mine, at }, data) {
  if (type !== 'extra' || key !== 'entry') return false;
  const call = mine.source_call ?? mine;
  const used = at.side === 'uses' ? data.sot.named(call.fqn) : subjectOf(at.entry, at.side, data);
  return touchesChain(call, data) && callsTo(used, call, data).some((link) => data.sot.isCollapsed(link));
}

function untrackedArgument({ type, key, mine, at }, data) {
  if (type !== 'extra' || key !== 'arguments' || !at.entry || mine.value_source !== null) return false;
  return lacksArgument(at.entry.mine, at.entry.theirs.member_ref.target_name, mine.value_expr, data);
}

/** A constructor call that fills the property with a value that the indexer did not track. */
function untrackedFiller({ type, mine, at }, data) {
  const { sot, target } = data;
  if (type !== 'extra' || target.kind !== 'Property' || at.side !== 'uses' || at.entry || !mine.args) return false;
  return (
    callsTo(sot.parent(target), mine, data).length > 0 &&
    lacksArgument(mine, '__construct', Object.values(mine.args)[0], data)
  );
}

/** Upstream lists the same user, at the pair's one location. */
function laterSite({ type, key, mine, at }, data) {
  if (type !== 'extra' || key !== 'entry' || at.side !== 'usedBy') return false;
  const { sot } = data;
  const used = subjectOf(at.entry, at.side, data);
  const name = mine.member_ref?.target_name ?? mine.callee;
  const edges = sot
    .edges(sot.at(mine), 'uses')
    .filter(({ node }) => sot.family(used).includes(node) && name?.replace('()', '') === node.name);
  return edges.some(({ location }) => location.line + 1 < mine.line) && data.hasSite(mine, 'any');
}

/** Upstream shows or folds one of a method's calls to a callee, and drops the rest. */
function repeatedCallee({ type, key, mine, at }, data) {
  const { sot } = data;
  if (type !== 'extra' || key !== 'entry' || at.side !== 'uses' || !mine.entry_type) return false;
  const call = mine.source_call ?? mine;
  const callee = sot.named(call.fqn);
  return callsTo(callee, call, data).some((own) =>
    sot.into(callee, 'calls').some((other) => other !== own && sot.parent(other) === sot.parent(own)),
  );
}

/** Upstream's graph has this very reference, and its `context` leaves it out. */
function omittedUser({ type, key, mine, at }, data) {
  const { sot, target } = data;
  if (type !== 'extra' || key !== 'entry' || at.side !== 'usedBy') return false;
  const used = subjectOf(at.entry, at.side, data);
  if (mine.kind === 'PropertyGroup') {
    const property = sot.from(used, 'contains').find(({ fqn }) => fqn.endsWith(mine.fqn));
    return sot.into(property, 'uses').filter((user) => !sot.family(used).includes(user)).length === mine.methodCount;
  }
  const user = sot.at(mine);
  if (target.kind === 'Value') return callsTo(user, mine, data).some((call) => isFedBy(call, used, sot));
  if (mine.via)
    return (
      tiesAt(user, sot.named(mine.via), mine.line, data).includes('property_type') &&
      sot.from(sot.named(mine.via), 'extends', 'implements').includes(used)
    );
  // A class stands for the signatures of its methods.
  const lines = user?.symbol.endsWith('#') ? sot.family(user).map((node) => sot.lineOf(node)) : [mine.line];
  return lines.some((line) => tiesAt(user, used, line, data).includes(mine.refType ?? mine.member_ref?.reference_type));
}

function omittedUse({ type, key, mine, at }, data) {
  const { sot } = data;
  if (type !== 'extra' || key !== 'entry' || at.side !== 'uses') return false;
  if (mine.crossed_from)
    return callsOf(mine, data).some((call) =>
      sot
        .edges(call, 'argument')
        .some(({ parameter, expression }) => parameter === mine.crossed_from && expression === mine.expression),
    );
  const { fqn, file, line, refType, member_ref } = mine.source_call ?? mine;
  const user = subjectOf(at.entry, at.side, data);
  const used = sot.from(user, 'uses').filter((node) => node.fqn.replace(/\.$/, '') === fqn);
  return [...used, sot.at({ fqn, file })].some((node) =>
    tiesAt(user, node, line, data).includes(refType ?? member_ref?.reference_type),
  );
}

/** Upstream lists one of a type's own members among the outside things that it uses. */
function ownMember({ type, key, theirs, at }, { sot, target }) {
  return (
    type === 'missing' &&
    key === 'entry' &&
    at.side === 'uses' &&
    !at.entry &&
    sot.parent(sot.named(theirs.fqn)) === target
  );
}

function isFedBy(call, callee, sot) {
  const producers = sot.from(call, 'receiver', 'argument').flatMap((value) => sot.into(value, 'produces'));
  return producers.some((producer) => sot.from(producer, 'calls').includes(callee));
}
