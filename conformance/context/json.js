import { signatureOf } from '../../dist/query/context/spelling.js';
import { summaryOf } from '../../dist/query/symbols.js';

/** An answer of `context` as `lode context --json` prints it. */
export function contextJson({ target, ...rest }) {
  const signature = signatureOf(target);
  return { target: { ...summaryOf(target), ...(signature === undefined ? {} : { signature }) }, ...rest };
}
