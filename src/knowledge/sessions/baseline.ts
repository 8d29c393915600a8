import { z } from 'zod';
import { compareText } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import { problemOf } from '../../core/text.ts';
import type { Entry, GraphPolicyName } from './graph-policies.ts';

const VERSION = 1;

/** What each policy accepts. */
export type Baseline = Partial<Record<GraphPolicyName, Entry[]>>;

const names = z.array(z.string()).optional();
const ENTRIES = {
  boundaries: names,
  no_broken_references: names,
  no_new_cycles: z.array(z.array(z.string()).min(2)).optional(),
  no_new_unused: names,
} satisfies Record<GraphPolicyName, unknown>;
const BASELINE = z.strictObject({ lodegraph: z.literal('baseline'), version: z.literal(VERSION), ...ENTRIES });

/** `name` is what an error calls it. */
export function parseBaseline(json: unknown, name: string): Baseline {
  const { version, cycles } = Object(json);
  if (typeof version === 'number' && version > VERSION)
    throw new LodeError('BAD_INPUT', `${name} has format ${version}, and this Lodegraph reads ${VERSION}.`);
  const { data, error } = BASELINE.safeParse(json);
  if (!error) return data;
  const cause = cycles ? 'it is one of `cycles`' : problemOf(error);
  throw new LodeError(
    'BAD_INPUT',
    `${name} is not a baseline of \`check\`: ${cause}.\nMend it, or write a new file with --update-baseline.`,
  );
}

/** It is sorted, so that a change is a small diff. Its first key keeps the names in it from counting as uses. */
export function baselineOf(accepted: Baseline): object {
  const lists = (Object.keys(ENTRIES) as GraphPolicyName[]).flatMap((name) => {
    const entries = (accepted[name] ?? []).toSorted((a, b) => compareText(`${a}`, `${b}`));
    return entries.length > 0 ? [[name, entries]] : [];
  });
  return { lodegraph: 'baseline', version: VERSION, ...Object.fromEntries(lists) };
}
