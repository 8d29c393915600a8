import { shortFqn, words } from '../../core/wording.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import type { Passing } from './arguments.ts';
import type { Facts } from './facts.ts';
import { fqnOf, labelOf } from './spelling.ts';

/** An entry's code says these already. */
const EVIDENT = new Set([
  'method_call',
  'static_call',
  'function_call',
  'constructor_call',
  'property_access',
  'static_property',
]);

/** An entry on one line: what it names, the reference much as it is written, and notes in brackets. */
export function entryText(entry: Facts): string {
  const { symbol, target, relation, receiver, accesses, via, kept } = entry;
  if (kept) return `${symbol.name} = ${entryText(kept.call)}`;
  const name = symbol.kind === 'File' ? '(top level)' : shortFqn(fqnOf(symbol));
  const note = words(
    relation !== undefined && !EVIDENT.has(relation) && relation.replace('_', ' '),
    entry.write && storedText(entry) === undefined && 'write',
    entry.property?.name,
    via ? `via ${shortFqn(via.fqn)}` : entry.isDispatched && 'implementation',
    accesses && `accessed ${accesses.count}× by ${accesses.users}`,
  );
  const tail = note === '' ? '' : ` [${note}]`;
  if (!entry.isDetailed || !target) return [name, briefText(entry)].filter(Boolean).join(': ') + tail;
  const code = codeText(entry, fqnOf(target), labelOf(target)) + assigned(entry);
  if (target.id !== symbol.id) return `${name}: ${code}${tail}`;
  const hidesTarget =
    (receiver?.chain && symbol.kind !== 'Call' && !code.startsWith(name.replace('()', ''))) ||
    entry.instantiates ||
    relation === 'constructor_call';
  return hidesTarget ? `${code} → ${name}${tail}` : code + tail;
}

function codeText(entry: Facts, fqn: string, label: string): string {
  const { relation = '', receiver } = entry;
  const list = `(${(entry.arguments ?? []).map(({ name, text }) => argumentText(name, text)).join(', ')})`;
  if (relation === 'constructor_call') return `super${list}`;
  if (relation === 'instantiation')
    return `new ${entry.instantiates ?? shortFqn(fqn).replace(/(::__construct\(\)|\.constructor|\(\))$/, '')}${list}`;
  const passed = relation.endsWith('_call') ? list : '';
  if (receiver?.chain === undefined) return withoutBrackets(shortFqn(fqn)) + passed;
  // A function in a variable is its own receiver.
  if (relation === 'function_call') return receiver.chain + list;
  return joined(entry, receiver.chain, withoutBrackets(label)) + passed;
}

function briefText(entry: Facts): string {
  const { relation, expression } = entry;
  const [on, label] = [entry.receiver?.chain, entry.target && labelOf(entry.target)];
  const passed = byParameter(entry.arguments).map(({ name, text }) => argumentText(name, text));
  const isCall = passed.length > 0 || label?.endsWith('()');
  const list = entry.write ? assigned(entry) : isCall ? `(${passed.join(', ')})` : '';
  const member = entry.instantiates
    ? `new ${entry.instantiates}`
    : relation === 'instantiation' && list !== ''
      ? 'new'
      : label && withoutBrackets(label);
  if (member !== undefined && relation !== 'function_call' && on !== undefined) return joined(entry, on, member) + list;
  return words((member ?? '') + list, on !== undefined && `on ${on.replace(/ \([^()]*\)(?=,|$)/g, '')}`, expression);
}

/** Joins the arguments that fill one rest parameter. */
export function byParameter(passings: readonly Passing[] = []): Passing[] {
  const filled = new Map<string | number, Passing>();
  for (const passing of passings) {
    const key = passing.fqn ?? passing.name ?? passing.position;
    const earlier = filled.get(key);
    filled.set(key, earlier ? { ...earlier, text: `${earlier.text}, ${passing.text}` } : passing);
  }
  return [...filled.values()];
}

function storedText({ write, arguments: passed }: Facts): string | undefined {
  return write ? passed?.[0]?.text : undefined;
}

function assigned(entry: Facts): string {
  const text = storedText(entry);
  return text === undefined ? '' : ` = ${argumentText(undefined, text)}`;
}

function joined({ file, relation }: Facts, chain: string, member: string): string {
  return rulesOf(file).member(chain, member, relation?.startsWith('static') === true);
}

function argumentText(parameter: string | undefined, text: string): string {
  const line = text.replace(/\s+/g, ' ');
  return parameter === undefined || parameter === line ? line : `${parameter}: ${line}`;
}

function withoutBrackets(label: string): string {
  return label.replace(/\(\)$/, '');
}
