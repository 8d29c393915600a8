import { LodeError } from '../core/errors.ts';
import type { QuerySourceArgs, Source } from '../core/generated/answers.ts';
import { Lines } from '../core/graph/lines.ts';
import type { GraphNode, Range } from '../core/graph/model.ts';
import { findSymbol } from './lookup.ts';
import { metaOf, type View } from './view.ts';

/** A symbol's text as it was indexed. */
export async function sourceOf(view: View, query: QuerySourceArgs): Promise<Source> {
  const target = await findSymbol(view, query);
  const { file } = target;
  const text = file === null ? undefined : await view.reader.text(file);
  if (text === undefined) {
    const why =
      file === null
        ? `it is in ${target.package}, outside the project`
        : 'the text of its file was not at hand when it was indexed';
    throw new LodeError('NOT_FOUND', `No source is stored for ${target.fqn}: ${why}.`);
  }
  const lines = new Lines(text);
  const span = extentOf(target, lines);
  return {
    target,
    text: lines.slice(span),
    startLine: span[0],
    startColumn: span[1],
    meta: await metaOf(view, { files: new Set([file]) }),
  };
}

/** An index may give no extent for a File, and only the name of a field, whose line then stands for it. */
export function extentOf({ span, range, kind }: GraphNode, lines: Lines): Range {
  if (!span) return lines.range(0, lines.text.length);
  const isOnlyName = (kind === 'Property' || kind === 'Const' || kind === 'EnumCase') && String(span) === String(range);
  return isOnlyName ? [span[0], 1, span[0], lines.slice([span[0], 1, span[0] + 1, 1]).trimEnd().length + 1] : span;
}
