import { context } from '../../dist/query/context/context.js';
import { parseQuery } from '../answers/shapes.js';
import { quote } from '../collections.js';
import { isSound } from './checks.js';
import { differences } from './differences.js';
import { ENTRY_RULES } from './entry-rules.js';
import { evidenceOf, plainFqn } from './evidence.js';
import { contextJson } from './json.js';
import { ORDER_RULES } from './order-rules.js';
import { VALUE_RULES } from './value-rules.js';

const RULES = { value: VALUE_RULES, extra: ENTRY_RULES, missing: ENTRY_RULES, order: ORDER_RULES };

/**
 * Compares one recorded answer of kloc-cli's `context` with ours. Each difference is put to the rules, which look it up
 * in upstream's own graph. Two empty lists mean that the answers agree.
 */
export async function compareContext({ args, upstream, ours, view, sot }) {
  const respelt = upstream?.target && !ours?.target ? respell(upstream) : undefined;
  if (respelt) {
    const again = await askAgain(view, args, respelt.query);
    if (again) {
      const { faults, unexplained } = await compareContext({ args, upstream, ours: again, view, sot });
      return { faults: [...new Set([respelt.fault, ...faults])].sort(), unexplained };
    }
  }
  if (!upstream?.target || !ours?.target) {
    const agree = !upstream?.target && !ours?.target && upstream?.error === ours?.error;
    return { faults: [], unexplained: agree ? [] : [`${args[1]}: ${quote(upstream)} upstream, ${quote(ours)} here`] };
  }
  const data = await evidenceOf(sot, view, upstream, ours);
  const faults = new Set();
  const unexplained = [];
  for (const difference of differences(upstream, ours, data)) {
    const rules = isSound(difference, data) ? RULES[difference.type] : [];
    const rule = rules.find(([, explains]) => explains(difference, data));
    if (rule) faults.add(rule[0]);
    else {
      const { type, path, theirs, mine } = difference;
      unexplained.push(`${path} (${type}): ${quote(theirs)} upstream, ${quote(mine)} here`);
    }
  }
  return { faults: [...faults].sort(), unexplained };
}

/** Our way to name a target whose upstream fqn is itself faulty. */
function respell({ target: { fqn, file, line }, definition }) {
  if (plainFqn(fqn) !== fqn) return { fault: 'fault 8', query: { symbol: plainFqn(fqn) } };
  if (/anon-class-\d+/.test(fqn))
    return { fault: 'fault 7', query: { symbol: `${file}:${line}`, kind: definition?.kind } };
  return undefined;
}

async function askAgain(view, args, query) {
  const { depth, limit, impl, direct, withImports } = parseQuery(args);
  try {
    return await contextJson(await context(view, { depth, limit, offset: 0, impl, direct, withImports, ...query }));
  } catch (error) {
    if (error.code === 'NOT_FOUND' || error.code === 'AMBIGUOUS') return undefined;
    throw error;
  }
}
