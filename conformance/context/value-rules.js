import {
  callsOf,
  callsTo,
  declarationOf,
  isOtherPick,
  isSpeltFrom,
  lacksArgument,
  sameSet,
  subjectOf,
  tiesAt,
  touchesChain,
  typeOfCall,
} from './checks.js';
import { bare, plainFqn } from './evidence.js';

/** Each rule explains one kind of differing value, and gives true only if upstream's graph bears it out. */
export const VALUE_RULES = [
  ['fault 1', lineOfCallOrValue],
  ['fault 4', fqnOfResult],
  ['fault 5', privateOverride],
  ['fault 6', oneOfSeveralParents],
  ['fault 7', enumConstant],
  ['fault 7', enumInterface],
  ['fault 7', functionResult],
  ['fault 7', anonymousClass],
  ['fault 8', strayDot],
  ['fault 10', libraryCallee],
  ['fault 10', libraryInDeclaration],
  ['fault 10', lostValueType],
  ['fault 10', libraryProducer],
  ['fault 11', fqnOfCall],
  ['fault 13', firstSiteOfPair],
  ['fault 13', oneAccessPerPair],
  ['fault 14', constantAsUses],
  ['fault 14', staticChain],
  ['fault 14', wrongCallType],
  ['fault 2', collapsedChain],
  ['hashed order', permutedList],
  ['hashed pick', oneOfUnion],
  ['hashed pick', otherReference],
  ['hashed pick', otherAccess],
  ['implicit receiver', implicitReceiver],
  ['lost argument', untrackedArgument],
  ['no position', missingPosition],
  ['rebuilt expression', rebuiltExpression],
  ['untyped heritage', heritageType],
];

const CHAIN_KEYS = ['access_chain', 'on'];
const RECEIVER_KEYS = [...CHAIN_KEYS, 'access_chain_symbol', 'on_kind', 'onKind', 'on_file', 'on_line'];

function lineOfCallOrValue({ key, theirs, mine, at }, { sot }) {
  if (!['line', 'on_line'].includes(key) || theirs !== mine + 1) return false;
  const { file, on_file } = at.holder.mine;
  const isVariable = key === 'on_line' || at.holder.theirs.kind === 'Value' || at.role === 'target';
  return (isVariable ? sot.values : sot.calls).some(
    (node) => node.file === (key === 'line' ? file : on_file) && sot.lineOf(node) === mine,
  );
}

/** Without a parent, a result is named by its file. */
function fqnOfResult({ key, theirs, mine }, { sot }) {
  const value = key === 'on' ? sot.named(theirs) : undefined;
  return (
    value?.value_kind === 'result' &&
    !sot.parent(value) &&
    new RegExp(`@${sot.lineOf(value)}:\\d+:\\(result\\)$`).test(mine)
  );
}

function privateOverride({ key, mine, at }, data) {
  const overridden = key === 'tags' && !mine ? data.sot.from(memberOf(at, data), 'overrides') : [];
  return overridden.length > 0 && overridden.every((method) => /\bprivate\b/.test(declarationOf(method)));
}

function oneOfSeveralParents({ key, theirs, mine, at }, { sot, target }) {
  const parents = sot.from(target, 'extends').map(({ fqn }) => fqn);
  return (
    key === 'extends' &&
    parents.includes(theirs) &&
    parents.includes(mine) &&
    sameSet(parents, at.holder.mine.extendsAll ?? [])
  );
}

function enumConstant({ theirs, mine, at }, { sot }) {
  const { fqn, target_fqn } = at.holder.theirs;
  return theirs === 'EnumCase' && mine === 'Const' && !/\bcase\b/.test(declarationOf(sot.named(fqn ?? target_fqn)));
}

function enumInterface({ key, theirs, mine, at }, { sot, target }) {
  if (target.kind !== 'Enum' || theirs !== undefined) return false;
  const named = sot.from(target, 'uses').filter(({ kind }) => kind === 'Interface');
  if (key === 'implements')
    return sameSet(
      mine,
      named.map(({ fqn }) => fqn),
    );
  if (key === 'refType') return mine === 'implements' && named.some(({ fqn }) => fqn === at.holder.mine.fqn);
  const offered = named.flatMap((parent) => sot.from(parent, 'contains'));
  return key === 'tags' && String(mine) === 'override' && offered.some(({ name }) => name === at.holder.mine.name);
}

function functionResult({ key, theirs, mine }, { target }) {
  return (
    key === 'returnType' && !theirs && target.kind === 'Function' && declarationOf(target).includes(`): \\${mine.fqn}`)
  );
}

function anonymousClass({ key, theirs, mine }, data) {
  if (key === 'declaredIn')
    return (
      !theirs && !data.sot.parent(data.target) && mine.fqn.endsWith('(anonymous)') && mine.file === data.target.file
    );
  if (typeof theirs !== 'string' || typeof mine !== 'string') return false;
  if (key !== 'on') return data.isAnonymous(theirs, mine);
  const [a, b] = [theirs, mine].map((text) => /^(\S+) \((.*)\)$/.exec(text));
  return a && b && a[1] === b[1] && data.isAnonymous(a[2], b[2]);
}

function strayDot({ theirs, mine }, { sot }) {
  return typeof theirs === 'string' && plainFqn(theirs) === mine && sot.named(theirs) !== undefined;
}

function libraryCallee({ key, at }, data) {
  if (!['fqn', 'kind', 'target_name', 'target_fqn', 'target_kind'].includes(key) || !at.entry) return false;
  const { theirs, mine } = at.entry;
  const isIt = (call) => call.call_kind === theirs.kind && bare(call.name) === bare(theirs.fqn);
  return data.isBareName(theirs, mine) && !data.sot.named(mine.fqn) && callsOf(mine, data).some(isIt);
}

/** A parent or type that has no node upstream, although the declaration names it. */
function libraryInDeclaration({ key, theirs, mine, at }, data) {
  const { sot, target } = data;
  if (at.entry || theirs !== undefined) return false;
  const holder = at.role === 'definition' ? target : memberOf(at, data);
  const isLost = (name, node) => sot.typesNamed(bare(name)).length === 0 && declarationOf(node).includes(bare(name));
  if (key === 'returnType') return isLost(mine.fqn, holder) && mine.name === bare(mine.fqn);
  if (key === 'type' && typeof mine === 'string') return mine.split('|').every((name) => isLost(name, holder));
  if (key === 'extends' || key === 'implements')
    return [mine].flat().every((fqn) => !sot.named(fqn) && declarationOf(holder).includes(bare(fqn)));
  if (key === 'uses_traits') return mine.every((fqn) => !sot.named(fqn) && data.isNamedIn(fqn, target.file));
  return key === 'tags' && String(mine) === 'override' && data.overridesLibrary(at.holder.mine.name);
}

/** The Value's own `type_symbol` names the types that its missing `type_of` edges would. */
function lostValueType({ key, theirs, mine, at }, data) {
  const { sot } = data;
  if (theirs !== undefined || !['variable_type', 'value_type', 'type'].includes(key)) return false;
  const { position, fqn } = at.holder.theirs;
  const values =
    key === 'value_type'
      ? passedAt(at.entry.mine, position, data)
      : [sot.named(fqn)].filter((node) => node?.kind === 'Value');
  const names = (mine.name ?? mine).split('|');
  return values.some(
    (value) =>
      sot.from(value, 'type_of').length === 0 &&
      names.every((name) => value.type_symbol?.split(/[^\w]/).includes(name)),
  );
}

function libraryProducer({ key, theirs, mine, at }, data) {
  const { sot } = data;
  if (key !== 'source_chain' || theirs !== undefined || mine.length !== 1 || sot.named(mine[0].fqn)) return false;
  return passedAt(at.entry.mine, at.holder.mine.position, data)
    .flatMap((value) => sot.into(value, 'produces'))
    .some((call) => sot.from(call, 'calls').length === 0 && call.call_kind === mine[0].reference_type);
}

/** Upstream places a call at the start of its expression, where the links of a chain collide. */
function fqnOfCall({ key, theirs, mine }, { sot }) {
  const withoutColumn = (fqn) => fqn.replace(/:\d+$/, '');
  return key === 'call_fqn' && sot.named(theirs)?.kind === 'Call' && withoutColumn(theirs) === withoutColumn(mine);
}

/** Upstream gives the pair's one location, such as a return type, for an instantiation that is further down. */
function firstSiteOfPair({ key, theirs, at }, data) {
  if (key !== 'line' || at.side !== 'usedBy' || at.holder.mine.refType !== 'instantiation') return false;
  const [user, used] = [data.sot.at(at.holder.theirs), subjectOf(at.parent, at.side, data)];
  return (
    tiesAt(user, used, theirs, data).includes('type_hint') &&
    tiesAt(user, used, at.holder.mine.line, data).includes('instantiation')
  );
}

/** Upstream counts its edges, and we the accesses from outside the class. */
function oneAccessPerPair({ key, theirs, mine, at }, data) {
  const { sot } = data;
  if (key !== 'accessCount' && key !== 'methodCount') return false;
  const type = subjectOf(undefined, 'usedBy', data);
  const property = sot.from(type, 'contains').find(({ fqn }) => fqn.endsWith(at.holder.theirs.fqn));
  const inside = sot.family(type);
  const calls = [...new Set(sot.into(property, 'calls'))].filter((call) => !inside.includes(call));
  return (
    mine > theirs &&
    mine === (key === 'accessCount' ? calls.length : new Set(calls.map((call) => sot.parent(call))).size)
  );
}

function constantAsUses({ theirs, mine, at }, { sot }) {
  const { fqn, target_fqn } = at.holder.theirs;
  return (
    theirs === 'uses' &&
    mine === 'constant_access' &&
    ['Const', 'EnumCase'].includes(sot.named(target_fqn ?? fqn)?.kind)
  );
}

/** Upstream writes `$this` for the class of a static call, and `?` for a static property. */
function staticChain({ key, theirs, mine, at }, data) {
  const { sot } = data;
  if (!at.entry || !RECEIVER_KEYS.includes(key)) return false;
  const calls = callsOf(at.entry.mine, data);
  const isStatic = calls.some((call) => call.call_kind === 'method_static' && sot.from(call, 'receiver').length === 0);
  if (!CHAIN_KEYS.includes(key)) return isStatic && theirs === 'self' && mine === undefined;
  const chains = calls.map((call) => sot.chainOf(call));
  if (theirs === '$this') return isStatic && (mine === 'parent' || mine === 'self' || chains.includes(mine));
  const parts = mine?.split(', ') ?? [];
  return (
    parts.every((part) => chains.includes(part)) &&
    sameSet(
      parts.map((part) => part.replace(/^\w+::\$\w+/, '?')),
      theirs?.split(', ') ?? [],
    )
  );
}

/** Upstream types a reference by another Call than its own, or by none. */
function wrongCallType({ key, theirs, mine, at }, data) {
  if (key !== 'refType' || !['method_call', 'type_hint', 'static_property', 'property_access'].includes(theirs))
    return false;
  const { holder, parent, side } = at;
  const isUser = side === 'usedBy' && !parent;
  const used = isUser ? subjectOf(parent, side, data) : data.sot.named(holder.theirs.fqn);
  const first = { ...holder.mine, sites: holder.mine.sites?.slice(0, 1) };
  return (
    [0, 1].includes((holder.theirs.line ?? 0) - (holder.mine.line ?? 0)) &&
    callsTo(used, first, data).some((call) => typeOfCall(call) === mine)
  );
}

/** What we say of the link must come from the Call that holds the whole chain. */
function collapsedChain({ key, mine, at }, data) {
  const { sot } = data;
  if (!at.entry || !touchesChain(at.entry.mine, data)) return false;
  const entry = at.entry.mine;
  if (CHAIN_KEYS.includes(key)) return mine === undefined || isSpeltFrom(mine, entry, data);
  const chain = entry.on ?? entry.member_ref?.access_chain;
  if (RECEIVER_KEYS.includes(key)) return chain !== (at.entry.theirs.on ?? at.entry.theirs.member_ref?.access_chain);
  const callees = callsOf(entry, data).flatMap((call) => (sot.isCollapsed(call) ? sot.from(call, 'calls') : []));
  if (key === 'refType' || key === 'reference_type') {
    const name = entry.callee ?? entry.member_ref?.target_name ?? '';
    return (
      mine === 'static_call' &&
      callees.some((callee) => callee.name === bare(name) && /\bstatic\b/.test(declarationOf(callee)))
    );
  }
  const areLinks = [at.entry.theirs, entry].every(({ fqn }) => callees.some((callee) => callee.fqn === fqn));
  return (
    areLinks && at.entry.theirs.fqn !== entry.fqn && ['fqn', 'signature', 'target_name', 'target_fqn'].includes(key)
  );
}

/** The same items, which upstream lists by id and we by place. */
function permutedList({ key, theirs, mine, at }, { sot }) {
  if (!theirs || !mine) return false;
  if (key === 'implements') return sameSet(theirs, mine);
  const receivers = ({ on }) => on?.split(', ') ?? [];
  const { holder } = at;
  if (key === 'on' || key === 'onKind')
    return holder.theirs.on !== holder.mine.on && sameSet(receivers(holder.theirs), receivers(holder.mine));
  if (key !== 'sites') return false;
  const isTrue = ({ method, line }) =>
    sot
      .callsAt(holder.mine.file, line)
      .some((call) => [sot.parent(call)?.fqn, sot.parent(call)?.name].includes(method));
  return sameSet(...[theirs, mine].map((sites) => sites.map(({ line }) => line))) && mine.every(isTrue);
}

function oneOfUnion({ key, theirs, mine, at }, data) {
  const { sot, target } = data;
  if (at.role === 'returnType')
    return [theirs, mine].every((text) => sot.from(target, 'type_hint').some((type) => type[key] === text));
  if (key !== 'type' || typeof mine !== 'string' || at.entry) return false;
  const hints = sot.from(at.role === 'definition' ? target : memberOf(at, data), 'type_hint').map(({ name }) => name);
  return hints.includes(theirs) && sameSet(hints, mine.split('|'));
}

function otherReference({ key, at }, data) {
  if (!at.entry || ![...RECEIVER_KEYS, 'line', 'refType', 'property'].includes(key)) return false;
  const chain = at.entry.mine.member_ref?.access_chain;
  const isSpelt = chain === undefined || callsOf(at.entry.mine, data).some((call) => data.sot.chainOf(call) === chain);
  return isSpelt && isOtherPick(at.entry, at.parent, at.side, data);
}

/** Under a property's group, upstream gives the line of the first access and the receiver of any. */
function otherAccess({ key, at }, data) {
  const { sot } = data;
  if (!['on', 'onKind'].includes(key) || at.parent?.theirs.kind !== 'PropertyGroup') return false;
  const { theirs, mine } = at.entry;
  const property = sot
    .from(subjectOf(undefined, 'usedBy', data), 'contains')
    .find(({ fqn }) => fqn.endsWith(at.parent.theirs.fqn));
  const accesses = sot.into(property, 'calls').filter((call) => sot.parent(call)?.fqn.endsWith(theirs.fqn));
  return (
    theirs.on !== mine.on &&
    accesses.some((call) => sot.chainOf(call) === theirs.on) &&
    accesses.some((call) => sot.chainOf(call) === mine.on && sot.lineOf(call) === mine.line)
  );
}

/** Upstream takes every Call without a receiver for one on `$this`, and says nothing of it in the long `usedBy`. */
function implicitReceiver({ key, theirs, mine, at }, data) {
  const { sot } = data;
  if (!at.entry || ![...CHAIN_KEYS, 'on_kind', 'onKind'].includes(key)) return false;
  const entry = at.entry.mine;
  const isNamed = ({ fqn, name }) =>
    entry.callee ? name === bare(entry.callee) : fqn === (entry.member_ref?.target_fqn ?? entry.fqn);
  const chain = entry.member_ref?.access_chain ?? entry.on;
  const isBorneOut = callsOf(entry, data).some(
    (call) =>
      sot.from(call, 'receiver').length === 0 &&
      sot.from(call, 'calls').some((callee) => isNamed(callee) && implicitChain(call, callee, sot) === chain),
  );
  if (!CHAIN_KEYS.includes(key)) return isBorneOut && chain === '?' && theirs === 'self' && mine === undefined;
  return isBorneOut && (theirs === undefined ? at.side === 'usedBy' : theirs === '$this' && mine === '?');
}

/** What stands before the name, by the distance from the Call to upstream's own `uses` on its line. */
function implicitChain(call, callee, sot) {
  const caller = sot.parent(call);
  if (call.call_kind === 'method_static') {
    if (/\bstatic function\b/.test(declarationOf(callee))) return undefined;
    return sot.parent(caller) === sot.parent(callee) ? 'self' : 'parent';
  }
  const use = sot
    .into(callee, 'uses')
    .flatMap((user) => sot.edges(user, 'uses'))
    .find(
      ({ node, location }) => node === callee && location.file === call.file && location.line + 1 === sot.lineOf(call),
    );
  const lead = use ? use.location.col - call.range.start_col : 0;
  return lead <= 0 || ['$this->', '$this?->'].some(({ length }) => length === lead) ? '$this' : '?';
}

function untrackedArgument({ key, theirs, mine, at }, data) {
  const callee = /(\w+)\(\)\.\$\w+$/.exec(key)?.[1] ?? '__construct';
  return at.role === 'args' && theirs === undefined && lacksArgument(at.entry.mine, callee, mine, data);
}

function missingPosition({ key, theirs, mine, at }) {
  if (key !== 'position' || theirs !== null) return false;
  return at.outer.theirs.signature?.match(/\$\w+/g)?.[mine] === at.holder.theirs.name;
}

/** Upstream spells an argument from its Value, although the edge has the text. */
function rebuiltExpression({ theirs, mine, at }, data) {
  if (at.role !== 'args' || theirs === undefined) return false;
  return callsOf(at.entry.mine, data).some((call) =>
    data.sot.edges(call, 'argument').some(({ expression }) => expression === mine),
  );
}

/** Upstream has the edge, and calls the reference a `type_hint` or nothing. */
function heritageType({ key, theirs, mine, at }, data) {
  if (key !== 'refType' || ![undefined, 'type_hint'].includes(theirs) || !['uses_trait', 'implements'].includes(mine))
    return false;
  const pair = [subjectOf(at.parent, at.side, data), data.sot.named(at.holder.theirs.fqn)];
  const [heir, parent] = at.side === 'uses' ? pair : pair.toReversed();
  return data.sot.from(heir, mine).includes(parent);
}

function memberOf({ holder }, { sot, target }) {
  return sot
    .from(target, 'contains')
    .find(({ name, kind }) => name === holder.theirs.name && kind !== 'Value' && kind !== 'Call');
}

function passedAt(entry, position, data) {
  return callsOf(entry, data)
    .flatMap((call) => data.sot.edges(call, 'argument'))
    .flatMap((edge) => (edge.position === position ? [edge.node] : []));
}
