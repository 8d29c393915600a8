import { LodeError } from '../base/errors.ts';
import { Lines } from '../graph/lines.ts';
import type { GraphNode } from '../graph/model.ts';
import { findSymbol, type SymbolQuery } from './lookup.ts';
import { type Meta, metaOf, type View } from './view.ts';

export interface Source {
  target: GraphNode;
  text: string;
  /** Where the text starts, which can be above the name. */
  startLine: number;
  startColumn: number;
  meta: Meta;
}

/** A symbol's text as it was indexed. */
export async function sourceOf(view: View, query: SymbolQuery): Promise<Source> {
  const target = await findSymbol(view, query);
  const { file, span } = target;
  const text = file === null ? undefined : await view.reader.text(file);
  if (text === undefined || !span) {
    const why = file === null ? `it is in ${target.package}, outside the project` : 'its file could not be indexed';
    throw new LodeError('NOT_FOUND', `No source is stored for ${target.fqn}: ${why}.`);
  }
  return {
    target,
    text: new Lines(text).slice(span),
    startLine: span[0],
    startColumn: span[1],
    meta: await metaOf(view, { files: new Set([file]) }),
  };
}
