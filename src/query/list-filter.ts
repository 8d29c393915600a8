import { remembered } from '../core/collections.ts';
import type { GraphReader } from '../core/graph/reader.ts';
import { isCode } from '../workspace/files/kinds.ts';
import { pathFilter } from './path-filter.ts';
import { hasGeneratedHeader, isGeneratedPath } from './search/weight.ts';
import { isOfTests } from './test-files.ts';
import type { View } from './view.ts';

/** The arguments that choose where the entries of a list may lie. */
export interface ListQuery {
  path?: string;
  excludeTests?: boolean;
}

/** `detail` is a symbol's, which tells a test that stands among the code that it tests. */
export type IsListed = (place: { file: string | null; detail?: string }) => boolean;

const generated = new WeakMap<object, Promise<Set<string>>>();

export async function listFilter(view: Pick<View, 'reader' | 'packages'>, query: ListQuery): Promise<IsListed> {
  const isInPath = pathFilter(query.path, view.packages);
  if (!query.excludeTests) return ({ file }) => isInPath(file);
  const isGenerated = await generatedFilter(view.reader);
  return (place) => isInPath(place.file) && !isOfTests(place) && !isGenerated(place.file ?? '');
}

/** Tests whether a file's path or header says that a program wrote it. */
export async function generatedFilter(reader: GraphReader): Promise<(file: string) => boolean> {
  const key = reader.snapshotKey ?? reader;
  const marked = await remembered(generated, key, () => withHeader(reader)).catch((error) => {
    generated.delete(key);
    throw error;
  });
  return (file) => marked.has(file) || isGeneratedPath(file);
}

async function withHeader(reader: GraphReader): Promise<Set<string>> {
  const files = (await reader.filesContaining('generated')).filter(isCode);
  const texts = await Promise.all(files.map((file) => reader.text(file)));
  return new Set(files.filter((_, at) => hasGeneratedHeader(texts[at] ?? '')));
}
