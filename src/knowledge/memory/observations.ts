import { isDeepStrictEqual } from 'node:util';
import { compareText } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import { digest } from '../../core/graph/ids.ts';
import type { NodeId } from '../../core/graph/model.ts';
import type { Execution, Observation, Place } from '../../core/records/memory.ts';
import type { View } from '../../query/view.ts';
import type { DatasetKey } from '../../store/catalog.ts';
import { eraseRecord, linkObservations, reviseRecords } from '../../store/memory-records.ts';
import type { Store } from '../../store/store.ts';
import { MAX_LISTED, type NewObservation } from './new-observation.ts';
import { idsOf, subjectsOf } from './subjects.ts';

/** The tags that say how an `execution` went. An observation has one of them at most. */
const OUTCOMES = ['passed', 'failed'];

/** Where something is remembered. An import was made on no snapshot. */
export interface ObservationOrigin {
  dataset: DatasetKey;
  view: View;
  made?: Pick<Execution, 'scope' | 'snapshot'>;
}

/**
 * Stores new observations. One with the text of a stored observation is merged into that, which gains its tags and symbols
 * and then stands for the code as it is now. One that is older than the stored observation only adds to it.
 */
export async function remember(
  store: Store,
  { dataset, view, made }: ObservationOrigin,
  newObservations: readonly NewObservation[],
): Promise<{ observation: Observation; isNew: boolean }[]> {
  const subjects = await subjectsOf(view, newObservations);
  const ids = newObservations.map(({ text }) => `obs-${digest(text).slice(0, 12)}`);
  let results: { observation: Observation; isNew: boolean }[] = [];
  const revised = await reviseRecords<Observation>(store, observationSetOf(dataset.project), ids, (held, now) => {
    const latest = new Map<string, Observation>();
    results = newObservations.map(({ text, type, tags, time, session, commit }, at) => {
      const id = ids[at] as string;
      const known = latest.get(id) ?? held.get(id);
      const wanted = type ?? known?.type ?? 'context';
      const isRun = made && wanted === 'execution' && tags?.some((tag) => OUTCOMES.includes(tag));
      const told: Observation = {
        kind: 'Observation',
        id,
        text,
        type: wanted,
        tags: tags ?? [],
        time: time ? Math.min(Date.parse(time), now) : made ? now : (known?.time ?? now),
        about: subjects[at] ?? [],
        session: session ?? undefined,
        commit: commit ?? undefined,
        sessions: session ? [session] : [],
        runs: isRun ? [{ ...made, time: now, passed: !tags?.includes('failed') }] : [],
      };
      const observation = !known
        ? merged(told, told)
        : told.time < known.time
          ? merged(told, known)
          : merged(known, told);
      latest.set(id, observation);
      return { observation, isNew: !known };
    });
    return [...latest.values()].flatMap((record) => {
      const known = held.get(record.id);
      if (known && isDeepStrictEqual(plain(merged(known, known)), plain(record))) return [];
      return { id: record.id, record, since: known ? now : record.time };
    });
  });
  await linkObservations(
    store,
    dataset,
    revised.flatMap(({ record }) => record ?? []),
  );
  return results;
}

/** The past still has it, unless it is erased. */
export async function forget(store: Store, project: string, id: string, erase: boolean): Promise<void> {
  if (erase) return eraseRecord(store, observationSetOf(project), id);
  const ended = await reviseRecords(store, observationSetOf(project), [id], (held, since) =>
    held.has(id) ? [{ id, since }] : [],
  );
  if (ended.length === 0) throw noSuchObservation(id);
}

export function noSuchObservation(id: string): LodeError {
  return new LodeError('NOT_FOUND', `There is no observation "${id.slice(0, 200)}". \`lode observations\` lists them.`);
}

/** Notes where the symbols have gone that a snapshot lacks, while the snapshots that show the way are still there. */
export async function followMoves(
  store: Store,
  project: string,
  moves: ReadonlyMap<NodeId, Place>,
  ids: readonly string[],
): Promise<void> {
  await reviseRecords<Observation>(store, observationSetOf(project), ids, (held, since) =>
    [...held.values()].map((known) => {
      const about = known.about.map((subject) => {
        const place = moves.get(subject.id);
        return place && !idsOf(subject).includes(place.id)
          ? { ...subject, moves: [...(subject.moves ?? []), place] }
          : subject;
      });
      return { id: known.id, record: { ...merged(known, known), about }, since };
    }),
  );
}

function merged(older: Observation, newer: Observation): Observation {
  const { kind, id, text, type, time } = newer;
  const hasOutcome = newer.tags.some((tag) => OUTCOMES.includes(tag));
  const tags = [...new Set([...older.tags.filter((tag) => !(hasOutcome && OUTCOMES.includes(tag))), ...newer.tags])];
  const renewed = new Map(newer.about.map((subject) => [subject.id, subject]));
  const others = older.about.filter((subject) => !idsOf(subject).some((each) => renewed.has(each)));
  const about = [...others, ...renewed.values()].sort((a, b) => compareText(a.fqn, b.fqn));
  // More could not be imported again.
  if (Math.max(tags.length, about.length) > MAX_LISTED)
    throw new LodeError('REFUSED', `${id} has this text already, and would have over ${MAX_LISTED} tags or symbols.`);
  return {
    kind,
    id,
    text,
    type,
    tags: tags.sort(),
    time,
    about,
    session: newer.session ?? older.session,
    sessions: [...new Set([...older.sessions, ...newer.sessions])],
    commit: newer.commit ?? older.commit,
    runs: [...new Map([...older.runs, ...newer.runs].map((run) => [run.scope, run])).values()],
  };
}

function plain(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}

function observationSetOf(project: string): { project: string; kind: 'Observation' } {
  return { project, kind: 'Observation' };
}
