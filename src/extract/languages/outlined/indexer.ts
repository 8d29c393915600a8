import path from 'node:path';
import { append } from '../../../core/collections.ts';
import type { Gap } from '../../../core/graph/gaps.ts';
import { counted } from '../../../core/wording.ts';
import { stampOf } from '../../../workspace/files/changes.ts';
import { fileBytes } from '../../formats/bytes.ts';
import { readProtobuf } from '../../formats/protobuf.ts';
import type { Occurrence, ScipDocument } from '../../formats/scip.ts';
import { dialectOf } from '../all.ts';
import type { Found, Indexer, Job } from '../indexer.ts';
import { fitsText } from './fit.ts';
import type { Outlining } from './outlining.ts';

/** Past this many, the files that have changed are only counted. */
const MAX_NAMED = 5;
const NO_SYMBOL: Occurrence = { symbol: '', roles: 0, range: [0, 0, 0, 0] };

/** Runs nothing. It gives what the user's own SCIP files in the root say of each source, as long as that still fits its text. */
export function ownIndexReader(language: string, outlining: Outlining): Indexer {
  const gather = async (job: Job, edited: readonly string[]): Promise<Found> => {
    const indexes = job.keep('indexes', () => new OwnIndexes(outlining));
    await indexes.read(job);
    const documents = edited.flatMap((file) => {
      const fitting = indexes.fitting(file, job.files.text(file));
      // A document that is missing or all but empty would be a gap of its own for each file.
      return fitting.length > 0 ? fitting : { path: file, occurrences: [NO_SYMBOL, NO_SYMBOL], symbols: [] };
    });
    return { documents, gaps: gapsOf(language, outlining, indexes, job) };
  };
  return {
    name: `outline-${language.toLowerCase().replace(/\W.*/, '')}`,
    builds: false,
    readsAll: false,
    leavesOut: 'It is not UTF-8.',
    errors: /./,
    modules: () => [{ folder: '', name: '', needs: [] }],
    find: async () => ({
      version: '1',
      index: (job) => gather(job, job.sources),
      update: async (job, { edited }) => ({ ...(await gather(job, edited)), isContained: true }),
    }),
  };
}

/** What the index files have on one language's sources. They are read again only when they change. */
class OwnIndexes {
  unreadable: string[] = [];
  private stamp = '';
  private documents = new Map<string, { index: string; document: ScipDocument }[]>();
  private readonly fits = new Map<string, { text: string; documents: ScipDocument[] }>();

  constructor(private readonly outlining: Outlining) {}

  async read({ installs, sources }: Job): Promise<void> {
    const stamps = [...installs.values()].map((file) => stampOf(file));
    const stamp = JSON.stringify([...installs.keys(), stamps, sources]);
    if (stamp === this.stamp) return;
    [this.stamp, this.unreadable, this.documents] = [stamps.includes('') ? '' : stamp, [], new Map()];
    this.fits.clear();
    const own = new Set(sources);
    // An indexer may have changed its scheme.
    const { language } = dialectOf(this.outlining.indexer.scheme);
    const isOwn = ({ symbol }: Occurrence): boolean => dialectOf(symbol).language === language;
    for (const [index, file] of installs) {
      const read = await fileBytes(file)
        .use(readProtobuf)
        .catch(() => void this.unreadable.push(index));
      for (const document of read?.documents ?? []) {
        const source = path.posix.normalize(document.path.replaceAll('\\', '/'));
        if (own.has(source) && document.occurrences.some(isOwn))
          append(this.documents, source, { index, document: { ...document, path: source } });
      }
    }
  }

  has(file: string): boolean {
    return this.documents.has(file);
  }

  /** Those of the first index whose documents all fit. */
  fitting(file: string, text: string): ScipDocument[] {
    const [all = [], known] = [this.documents.get(file), this.fits.get(file)];
    if (all.length === 0) return [];
    if (known?.text === text) return known.documents;
    const outdated = new Set(all.flatMap(({ index, document }) => (fitsText(document, text) ? [] : index)));
    const first = all.find(({ index }) => !outdated.has(index))?.index;
    const documents = all.flatMap(({ index, document }) => (index === first ? { ...document, text: undefined } : []));
    this.fits.set(file, { text, documents });
    return documents;
  }
}

function gapsOf(language: string, { indexer }: Outlining, indexes: OwnIndexes, { sources, files }: Job): Gap[] {
  const written = sources.filter((file) => /\S/.test(files.text(file)));
  const lacking = written.filter((file) => !indexes.has(file));
  const changed = written.filter((file) => indexes.has(file) && indexes.fitting(file, files.text(file)).length === 0);
  const some = ({ length }: readonly string[]): string => counted(length, `${language} file`);
  const unread = indexes.unreadable.map((index) => ` ${index} cannot be read as one.`).join('');
  const outlined =
    lacking.length === written.length
      ? `${language} is only outlined, so uses in ${some(lacking)} are possible, and not resolved. To resolve them, put an index from ${indexer.name} in the root as index.scip.${unread}`
      : `The index of ${indexer.name} leaves out ${some(lacking)}, such as ${lacking[0]}. Uses there are possible, and not resolved.`;
  const outdated = (file: string, which = file): Gap => ({
    code: 'index_outdated',
    file,
    message: `${which} changed after the index was made, and fell back to an outline. Run ${indexer.name} again.`,
  });
  const rest = changed.slice(MAX_NAMED);
  return [
    ...lacking.slice(0, 1).map((file): Gap => ({ code: 'outlined', file, message: outlined })),
    ...changed.slice(0, MAX_NAMED).map((file) => outdated(file)),
    ...rest.slice(0, 1).map((file) => outdated(file, counted(rest.length, `more ${language} file`))),
  ];
}
