import { LodeError } from '../../core/errors.ts';
import { replaceFiles } from '../../core/host/replace-files.ts';
import { parseLines, readText } from '../../core/text.ts';
import { listed } from '../../core/wording.ts';
import { type NewObservation, newObservation } from '../../knowledge/memory/new-observation.ts';
import { currentScope, type GlobalOptions, openApi } from './client.ts';
import {
  ExportObservationsDocument,
  ImportObservationsDocument,
  type ImportObservationsMutation,
} from './generated/operations.ts';
import { readInputText } from './input.ts';
import { counted, print, safe } from './output.ts';
import { isFolder, isStandardOutput, save, statsOf } from './save.ts';

const MAX_MB = 200;
const PAGE = 5000;
/** Half of what the service takes in one request. */
const BATCH_BYTES = 2 ** 19;
const BATCH = 500;

/** The oldest come first, so that a file under git grows at its end. */
export async function exportAll(options: GlobalOptions & { output?: string }): Promise<void> {
  const { project, dataset } = currentScope(options);
  const api = await openApi();
  const lines = new Map<string, string>();
  for (let offset = 0, isCut = true; isCut; offset += PAGE) {
    const { observations } = await api.ask(ExportObservationsDocument, { limit: PAGE, offset }, { project, dataset });
    for (const item of observations.items) {
      // A symbol goes where it is now, with the hash of the text that it had.
      const about = item.about.map(({ symbol, ...subject }) => ({ ...subject, ...symbol }));
      lines.set(item.id, `${JSON.stringify({ ...item, about })}\n`);
    }
    isCut = observations.truncated;
  }
  const text = [...lines.values()].reverse().join('');
  const { output = '-' } = options;
  if (isStandardOutput(output)) return void process.stdout.write(text);
  // `save` refuses a folder, and writes into a device or pipe, which must not be replaced.
  if (isFolder(output) || statsOf(output)?.isFile() === false)
    await save(output, async () => [Buffer.from(text)], { gzip: false });
  else replaceFiles(new Map([[output, text]]));
  print(options, { file: output, total: lines.size }, () => [
    safe(`Wrote ${counted(lines.size, 'observation')} to ${output}`),
  ]);
}

/** The whole file is checked before any of it is stored. */
export async function importAll(file: string, options: GlobalOptions): Promise<void> {
  const { project, dataset } = currentScope(options);
  const text = file === '-' ? await readInputText(MAX_MB) : readText(file, MAX_MB);
  const { values, problems } = parseLines(text, newObservation);
  if (problems.length > 0)
    throw new LodeError(
      'BAD_INPUT',
      `Nothing was imported, as ${file === '-' ? 'the input' : file} is not JSON Lines of observations: ${listed(problems)}.`,
    );
  const api = await openApi();
  const total = { added: 0, known: 0 };
  const send = (batch: NewObservation[], dryRun: boolean): Promise<ImportObservationsMutation> =>
    api.ask(ImportObservationsDocument, { batch, dryRun }, { project, dataset });
  const batches = batchesOf(values);
  // Only the service can tell whether a name is a symbol's.
  for (const batch of batches.slice(1)) await send(batch, true);
  for (const batch of batches) {
    const { imported } = await send(batch, false);
    total.added += imported.added;
    total.known += imported.known;
  }
  print(options, total, () => [
    `Imported ${counted(values.length, 'observation')}: ${total.added} new, ${total.known} known`,
  ]);
}

function batchesOf(statements: readonly NewObservation[]): NewObservation[][] {
  const batches: NewObservation[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const each of statements) {
    const size = Buffer.byteLength(JSON.stringify(each));
    if (bytes + size > BATCH_BYTES || batches.at(-1)?.length === BATCH) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(each);
    bytes += size;
  }
  return batches;
}
