import type { Bytes } from './bytes.ts';
import { formOf } from './form.ts';
import { readJson } from './json.ts';
import { Malformed } from './malformed.ts';
import type { CallsData } from './scip.ts';

/** Reads a calls.json. `doWithout` tells the user how to go on without this file, which depends on where it lay. */
export async function readCalls(bytes: Bytes, doWithout: string): Promise<CallsData> {
  const file = (await formOf(bytes)) === 'json' ? await readJson(bytes) : undefined;
  if (file?.type === 'calls') return file.calls;
  const problem =
    file?.type === 'old-calls'
      ? 'is calls.json version 2, which does not tell values from calls. Index again with scip-php 0.2 or later'
      : 'is not a calls.json. Name the one that scip-php wrote with --calls';
  throw new Malformed(`${problem}, or ${doWithout} to get a graph without calls and values`);
}
