import { summaryOf } from '../../dist/query/symbols.js';

/** An answer of `context` as `lode context --json` prints it. */
export async function contextJson({ target, declared, maxDepth, truncated, totals, meta, ...lazy }) {
  const [usedBy, uses, definition] = await Promise.all([lazy.usedBy(), lazy.uses(), lazy.definition()]);
  const named = { ...summaryOf(target), signature: declared.self.signature };
  return JSON.parse(JSON.stringify({ target: named, maxDepth, usedBy, uses, definition, truncated, totals, meta }));
}
