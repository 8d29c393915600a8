import { gunzipSync, gzipSync } from 'node:zlib';
import { type FileUse, linksOfFile, linksOfGraph } from '../core/graph/file-links.ts';
import { fileIdentity } from '../core/graph/ids.ts';
import type { FileGraph } from '../core/graph/model.ts';
import type { FileLink } from '../core/graph/reader.ts';
import type { RunStatement } from './statements.ts';

type Note = [digest: string, links: [to: string, typeOnly: boolean][]];

/**
 * The files that each file uses, as a run saw them. Following every use in the store takes seconds for a million nodes.
 * A note goes by the digest of its file's graph, so it cannot be outdated: an edited file has none, and is read.
 */
export class LinkNotes {
  private readonly notes: Note[] = [];

  add(graph: FileGraph, digest: string): void {
    if (!graph.kept) this.notes.push([digest, linksOfGraph(graph).map(({ to, typeOnly }) => [to, typeOnly])]);
  }

  /** Nothing unless they cover most of the files, as the dataset's earlier notes then do. */
  encode(files: number): Uint8Array | undefined {
    return 2 * this.notes.length > files ? gzipSync(JSON.stringify(this.notes), { level: 1 }) : undefined;
  }
}

/** Nothing, if the snapshot is not its dataset's newest or has few notes. */
export async function readNotedLinks(read: RunStatement): Promise<FileLink[] | undefined> {
  const [row] = await read<{ digests: string; notes: Int8Array }>('query/read/link-notes');
  if (!row) return undefined;
  const notes = new Map(JSON.parse(gunzipSync(row.notes).toString()) as Note[]);
  const digests: [file: string, digest: string][] = JSON.parse(row.digests);
  const ids = digests.filter(([, digest]) => !notes.has(digest)).map(([file]) => fileIdentity(file).id);
  if (2 * ids.length > digests.length) return undefined;
  const [rest] = await read<{ files: [string, FileUse[]][] }>('query/read/file-uses', { ids });
  return (
    rest && [
      ...digests.flatMap(
        ([from, digest]) => notes.get(digest)?.map(([to, typeOnly]) => ({ from, to, typeOnly })) ?? [],
      ),
      ...rest.files.flatMap(([file, uses]) => linksOfFile(file, uses)),
    ]
  );
}
