import type { Gap } from '../core/graph/gaps.ts';
import { quoted } from '../core/host/programs.ts';
import type { Dataset, DatasetKey } from '../store/catalog.ts';

/** The command that reads a dataset's source again, from any folder. */
export function indexCommand({ project, name, root, file, address, fetchedBy }: Dataset): string {
  const source = `${fetchedBy === 'crawl' ? '--crawl ' : ''}${quoted(address ?? file ?? root)}`;
  return `lode index ${source} --project ${quoted(project)} --dataset ${quoted(name)}`;
}

/** The gaps of an added source. Their plain `lode index` would go to the project's own folder, and allow the build of that. */
export function adviseFor({ project, name }: DatasetKey, gaps: Gap[], kind: 'folder' | 'copy' | 'file'): Gap[] {
  const command = `lode index --project ${quoted(project)} --dataset ${quoted(name)}`;
  return gaps.map((gap) => {
    if (gap.code === 'nested_repository' && kind === 'copy')
      return { ...gap, message: `${gap.file} is a submodule, so it is not indexed. Index its repository by itself.` };
    const message =
      gap.code === 'build_not_allowed' && kind === 'file'
        ? gap.message.replace(/If you trust that.*/, 'A single file has none, so index its folder.')
        : gap.message.replace(/lode index(?=`|$| --allow-build$)/, () => command);
    return { ...gap, message };
  });
}

/** The service fetches nothing, so this is all that it can do for an old clone or crawl. */
export function howToRefetch(dataset: Dataset): string {
  return `To fetch it again, run in a terminal: ${indexCommand(dataset)}`;
}
