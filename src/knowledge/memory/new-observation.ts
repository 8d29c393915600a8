import { z } from 'zod';
import { LodeError } from '../../core/errors.ts';
import { isNodeId } from '../../core/graph/ids.ts';
import type { NodeId } from '../../core/graph/model.ts';
import { NODE_KINDS } from '../../core/graph/model.ts';
import { OBSERVATION_TYPES } from '../../core/records/memory.ts';
import { problemOf } from '../../core/text.ts';

const MAX_TEXT = 20_000;
export const MAX_LISTED = 100;

/** The same words typed on two systems must be one text. */
const typed = (most: number) =>
  z
    .string()
    .transform((text) => text.toWellFormed().normalize().replace(/\r\n?/g, '\n').trim())
    .pipe(
      z
        .string()
        .min(1, 'must not be empty')
        .max(most, `must have at most ${most.toLocaleString('en-US')} characters`),
    );

const subject = z.object({
  id: z.custom<NodeId>((id) => typeof id === 'string' && isNodeId(id), 'is not the id of a symbol'),
  kind: z.enum(NODE_KINDS),
  name: typed(2000),
  fqn: typed(5000),
  file: z.string().max(5000).nullable(),
  hash: z
    .string()
    .max(100)
    .nullish()
    .transform((hash) => hash ?? undefined),
});

/** What someone asks to have remembered. It is also a line of an export, whose symbols are given whole. */
export const newObservation = z.object({
  text: typed(MAX_TEXT),
  type: z.enum(OBSERVATION_TYPES, `must be one of ${OBSERVATION_TYPES.join(', ')}`).nullish(),
  tags: z.array(typed(100)).max(MAX_LISTED).nullish(),
  about: z
    .array(z.union([typed(2000), subject]))
    .max(MAX_LISTED)
    .nullish(),
  time: z.iso.datetime({ offset: true, error: 'must be a time such as 2026-12-25T14:30:00Z' }).nullish(),
  session: typed(100).nullish(),
  commit: typed(200).nullish(),
});

export type NewObservation = z.output<typeof newObservation>;

export function checkNewObservation(given: unknown): NewObservation {
  const { data, error } = newObservation.safeParse(given);
  if (error) throw new LodeError('BAD_INPUT', `The observation is not valid: ${problemOf(error)}.`);
  return data;
}
