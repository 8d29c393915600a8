import { callsOf, isOtherPick } from './checks.js';

/** Each rule explains why upstream puts `first` before `second`, where we do not. */
export const ORDER_RULES = [
  ['hashed order', membersById],
  ['hashed order', entriesById],
  ['hashed pick', movedByItsPick],
  ['untyped heritage', traitAsTypeHint],
];

/** Upstream lists a definition's members by id, overrides first. We list them as they are written. */
function membersById({ key, first, second }, { sot, target }) {
  if (key === 'entry') return false;
  const members = sot.from(target, 'contains').filter(({ kind }) => kind !== 'Value' && kind !== 'Call');
  const [a, b] = [first, second].map(({ theirs }) => members.find(({ name }) => name === theirs.name));
  const overrides = ({ theirs }) => Number(theirs.tags?.includes('override') === true);
  const isById = overrides(first) > overrides(second) || (overrides(first) === overrides(second) && a?.id < b?.id);
  return isById && (a.range.start_line - b.range.start_line || a.range.start_col - b.range.start_col) > 0;
}

/** We list the two by place, and upstream by the ids of their declarations or Calls, or it leaves a tie on one line to them. */
function entriesById({ key, first, second, at }, data) {
  const { sot, target } = data;
  const [a, b] = [first.mine, second.mine];
  if (key !== 'entry' || (a.file === b.file ? a.line < b.line : a.file < b.file)) return false;
  if (a.file === b.file && a.line === b.line) return true;
  if (a.via_interface) return sot.named(a.fqn).id < sot.named(b.fqn).id;
  // Where a property's value goes is listed by the ids of its accesses.
  const accesses = (entry) =>
    callsOf(entry, data)
      .flatMap((call) => sot.from(call, 'receiver', 'argument'))
      .flatMap((value) => sot.into(value, 'produces'))
      .filter((call) => sot.from(call, 'calls').includes(target));
  return at.entry !== undefined && accesses(a).some((one) => accesses(b).some((other) => one.id < other.id));
}

/** An entry is placed by its type and line, so it moves when upstream picks another reference for it. */
function movedByItsPick({ key, first, second, at }, data) {
  return key === 'entry' && [first, second].some((pair) => isOtherPick(pair, at.entry, at.side, data));
}

function traitAsTypeHint({ second }, { sot, target }) {
  return second.theirs.refType === 'type_hint' && sot.from(target, 'uses_trait').includes(sot.named(second.theirs.fqn));
}
