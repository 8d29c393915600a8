import type { Gap } from '../core/graph/gaps.ts';
import { quoted } from '../core/host/programs.ts';
import type { Dataset, DatasetKey } from '../store/catalog.ts';

/** A source that was added to a project beside its own folder. A `copy` is a clone or a crawl. */
export interface AddedSource extends Pick<DatasetKey, 'project' | 'name'> {
  kind: 'folder' | 'copy' | 'file';
}

/**
 * Ends the gaps of a folder's extraction with the command that mends them, which the extractor cannot know. For an added
 * source, a plain `lode index` would go to the project's own folder, and allow the build of that.
 */
export function withAdvice(gaps: readonly Gap[], added?: AddedSource): Gap[] {
  return gaps.map((gap) => ({ ...gap, message: advisedMessage(gap, added) }));
}

/** The command that reads a dataset's source again, from any folder. */
export function indexCommand(dataset: Pick<Dataset, 'project' | 'name' | 'root' | 'file'> & Partial<Dataset>): string {
  const { root, file, address, fetchedBy } = dataset;
  return `lode index ${fetchedBy === 'crawl' ? '--crawl ' : ''}${quoted(address ?? file ?? root)} ${flagsFor(dataset)}`;
}

/** The service fetches nothing, so this is all that it can do for an old clone or crawl. */
export function howToRefetch(dataset: Dataset): string {
  return `To fetch it again, run in a terminal: ${indexCommand(dataset)}`;
}

function advisedMessage({ code, file, message }: Gap, added: AddedSource | undefined): string {
  const command = added ? `lode index ${flagsFor(added)}` : 'lode index';
  switch (code) {
    case 'build_not_allowed':
      return added?.kind === 'file'
        ? `${message} A single file has none, so index its folder.`
        : `${message} If you trust that, run: ${command} --allow-build`;
    case 'indexer_failed':
      return `${message} Fix that, then run: ${command}`;
    case 'indexer_missing':
      return `${message} Then run: ${command}`;
    case 'not_checked_out':
      return added?.kind === 'copy'
        ? `${file} is a submodule, so it is not indexed. Index its repository by itself.`
        : message;
    default:
      return message;
  }
}

function flagsFor({ project, name }: Pick<DatasetKey, 'project' | 'name'>): string {
  return `--project ${quoted(project)} --dataset ${quoted(name)}`;
}
