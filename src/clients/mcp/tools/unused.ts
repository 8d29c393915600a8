import { UnusedDocument } from '../../shared/generated/operations.ts';
import { unusedNote } from '../../shared/unused.ts';
import type { Call } from '../call.ts';
import type { Reply } from '../fit.ts';
import { nameOf, namesList } from '../rows.ts';
import { none } from './references.ts';

export async function unused({ kind, path }: { kind?: string; path?: string }, call: Call): Promise<Reply> {
  const { items, total, meta } = (await call.read(UnusedDocument, { kind, path, limit: call.limit() })).answer;
  const rows = items.map((item) => {
    const { symbol } = item;
    const isFile = symbol.kind === 'File';
    return {
      file: symbol.file,
      name: isFile ? 'the whole file' : nameOf(symbol),
      lines: isFile ? [] : [symbol],
      note: unusedNote(item),
    };
  });
  return {
    head: total === 0 ? [none('unused symbols', meta, path)] : [],
    lists: [{ ...namesList('unused', `Unused (${total})`, rows), total }],
    notes:
      total === 0 ? [] : ['Next: delete them with the imports that name them, then run the type check and the tests.'],
    closing: call.closing(meta),
  };
}
