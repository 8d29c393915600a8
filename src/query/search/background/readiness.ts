import { messageOf } from '../../../core/errors.ts';
import type { Gap } from '../../../core/graph/gaps.ts';
import { within } from '../../../core/timing.ts';
import { counted } from '../../../core/wording.ts';
import { type Layer, layersOf } from '../../../store/catalog.ts';
import { countLacking, countRevisions, PASSAGE } from '../../../store/passages.ts';
import type { Readiness } from '../search.ts';
import type { Backlog } from './backlog.ts';

/** Without terms there is no answer, so a search waits long for them. It waits only briefly for what improves one. */
const TERMS_MS = 20_000;
const MODEL_MS = 4000;
const VECTORS_MS = 2000;
/** As many passages as an edit leaves, and as the model does in that time. */
const FEW = 50;
/** If a larger share lacks vectors, those that have one would gain too much by it. */
const MOST_LACKING = 0.05;

/** Has the backlog catch up with some snapshots as far as a search can wait, and embeds its `text` if that is of use. */
export async function readinessOf(
  backlog: Backlog,
  snapshots: readonly Layer[],
  text: string | undefined,
): Promise<Readiness> {
  const [gaps, vectors] = await Promise.all([
    termGaps(backlog, snapshots),
    text === undefined ? { gaps: [] } : vectorFor(backlog, snapshots, text),
  ]);
  return { ...vectors, gaps: [...gaps, ...vectors.gaps] };
}

async function termGaps(backlog: Backlog, snapshots: readonly Layer[]): Promise<Gap[]> {
  const lacking = (): Promise<number> => countLacking(backlog.store, layersOfAll(snapshots), PASSAGE);
  if ((await lacking()) === 0) return [];
  const done = Promise.all(snapshots.map(({ dataset }) => backlog.addTerms(dataset)));
  const failure = (await backlog.idleGate.hurry(done, TERMS_MS))?.find(Boolean);
  const count = await lacking();
  const message = `${passages(count)} not in the text index yet. ${failure ?? 'Ask again in a moment.'}`;
  return count === 0 ? [] : [{ code: 'text_pending', message }];
}

async function vectorFor(backlog: Backlog, snapshots: readonly Layer[], text: string): Promise<Readiness> {
  const { store, idleGate } = backlog;
  const layers = layersOfAll(snapshots);
  try {
    const model = await backlog.model.within(MODEL_MS);
    if (!model) return textOnly('vectors_pending', 'The model is still being downloaded or opened.');
    const { space } = model;
    // A failure is met below, if the vector is wanted.
    const embedding = within(MODEL_MS, model.query(text));
    embedding.catch(() => {});
    const withVector = async (gaps: Gap[]): Promise<Readiness> => {
      const values = await embedding;
      return values ? { vector: { space, values }, gaps } : textOnly('no_model', 'The model did not answer in time.');
    };
    let lacking = await countLacking(store, layers, space);
    if (lacking === 0) return await withVector([]);

    const done = Promise.all(snapshots.map(({ dataset }) => backlog.add(dataset)));
    if (lacking <= FEW) {
      const failure = (await idleGate.hurry(done, VECTORS_MS))?.find(Boolean);
      if (failure) return textOnly('no_model', failure);
      lacking = await countLacking(store, layers, space);
    }
    const message = `${passages(lacking)} still to be embedded; \`lode index --wait\` waits for that.`;
    if (lacking > 0 && lacking > MOST_LACKING * (await countRevisions(store, layers)))
      return textOnly('vectors_pending', message);
    return await withVector(lacking > 0 ? [{ code: 'vectors_pending', message }] : []);
  } catch (error) {
    return textOnly('no_model', messageOf(error));
  }
}

function textOnly(code: Gap['code'], why: string): Readiness {
  return { gaps: [{ code, message: `Only text was searched. ${why}` }] };
}

function layersOfAll(snapshots: readonly Layer[]): Layer[] {
  const layers = snapshots.flatMap(({ dataset, at }) => layersOf(dataset, at));
  return [...new Map(layers.map((layer) => [`${layer.dataset.scope} ${layer.at}`, layer])).values()];
}

function passages(count: number): string {
  return counted(count, 'passage is', 'passages are');
}
