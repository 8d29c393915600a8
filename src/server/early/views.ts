import { existsSync } from 'node:fs';
import type { FormattedExecutionResult } from 'graphql';
import { once } from '../../core/collections.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { PartsReader } from '../../core/graph/parts-reader.ts';
import { mayConcern, type Observation } from '../../core/records/memory.ts';
import type { FirstExtraction } from '../../ingest/first/first-extraction.ts';
import { FirstSource } from '../../ingest/first/first-source.ts';
import type { FirstIndex, HeadStart } from '../../ingest/first/head-start.ts';
import { SnapshotSource } from '../../store/files/snapshot-source.ts';
import { notebookFile, privateNotebooks } from '../../store/notebook/places.ts';
import { hasWorktreeLeft, isHere } from '../../workspace/scope/scope.ts';
import type { Question } from './question.ts';

export interface Names {
  project: string;
  dataset: string;
}

type Reply = FormattedExecutionResult | undefined;

const INDEXING: Gap = {
  code: 'indexing',
  message: 'This folder is being indexed for the first time, so only the files that matter to this question were read.',
};

const sources = new WeakMap<FirstExtraction, FirstSource>();

/** Answers from a folder's first extraction, which turns to the files that the question needs. */
export function askFirst({ checker }: HeadStart, first: FirstIndex, question: Question): Promise<Reply> {
  const { root, project, dataset, extraction } = first;
  return extraction.wishes.during(async () => {
    const { tree, inputs } = await extraction.reading;
    const check = checker.compare({ project, name: dataset, root, file: null }, inputs);
    // A failure is met by whichever field asks for `meta`.
    check.catch(() => {});
    if (question.choice.fresh && (await check).freshness !== 'FRESH') return undefined;
    const source = sources.get(extraction) ?? new FirstSource(extraction, tree);
    sources.set(extraction, source);
    const { checkTime } = question;
    const readers = {
      reader: new PartsReader(source, checkTime),
      readerOfDoubts: new PartsReader(source.rough(), checkTime),
    };
    const packages = await source.packages();
    const gaps = [INDEXING, ...tree.gaps];
    return question.ask({ ...readers, project, dataset, snapshot: 0, check, gaps, packages }, () => false);
  });
}

/** Answers from the files of a dataset's newest snapshot, exactly as the database would. */
export async function askSaved({ checker, files }: HeadStart, names: Names, question: Question): Promise<Reply> {
  const manifest = files.manifest({ project: names.project, name: names.dataset });
  if (!manifest) return undefined;
  const { dataset, snapshot, gaps, packages, inputs } = manifest;
  if (!isHere(dataset) || !existsSync(dataset.root) || hasWorktreeLeft(dataset)) return undefined;
  const check = checker.compare(dataset, new Map(inputs));
  check.catch(() => {});
  if (question.choice.fresh) {
    const { freshness, documents = [] } = await check;
    if (freshness !== 'FRESH' || documents.length > 0) return undefined;
  }
  const reader = new PartsReader(new SnapshotSource(files, manifest), question.checkTime);
  const observations = once(() => copiedObservations(names.project));
  return question.ask({ reader, ...names, snapshot, check, gaps, packages }, async (node) =>
    (await observations()).some((each) => mayConcern(each, node)),
  );
}

/** What each version of an observation is about, from the copy of the project's notebook. */
async function copiedObservations(project: string): Promise<Pick<Observation, 'about'>[]> {
  const file = notebookFile(privateNotebooks(), project);
  if (!existsSync(file)) return [];
  const { notebook, isDamaged } = await (await import('../../store/notebook/file.ts')).readCopy(file);
  if (isDamaged) throw new Error(`${file} is damaged.`);
  return notebook.observations.map((each) => ({ about: JSON.parse(each.about as string) }));
}
