import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import type { Comparison } from '../diff.ts';
import { withParts } from '../parts.ts';
import type { View } from '../view.ts';
import { type AffectedNode, changed } from './affected.ts';
import type { Edit } from './edited.ts';
import { formerUsers } from './former-users.ts';
import { relyingOnShape } from './shape.ts';

/** Where the walk along a diff starts. */
export interface Starts {
  changes: AffectedNode[];
  /** What depended on something that it no longer reaches. */
  known: AffectedNode[];
  /** What may rely on the shape of a changed type. */
  shaped: AffectedNode[];
}

export async function startsOf(from: View, to: View, comparison: Comparison, edits: readonly Edit[]): Promise<Starts> {
  const present = edits.filter(({ change }) => change !== 'removed');
  const ended = edits.flatMap(({ change, symbol, previous }) =>
    change === 'removed' ? symbol : previous && previous.id !== symbol.id ? previous : [],
  );
  const reshaped = edits.filter(({ symbol, previous }) => previous?.signature !== symbol.signature);
  const [declarations, gone, shaped] = await Promise.all([
    withMembers(
      to.reader,
      present.map(({ symbol }) => symbol).filter(({ kind }) => kind !== 'File'),
    ),
    withMembers(from.reader, ended),
    relyingOnShape(
      to.reader,
      reshaped.map(({ symbol, change }) => ({
        member: changed(symbol),
        owner: symbol.parent,
        isAdded: change === 'added',
      })),
    ),
  ]);
  const files = present.filter(({ symbol }) => symbol.kind === 'File');
  const changes = [
    ...declarations.map((entry) => ({ ...entry, isEdited: true })),
    ...files.map(({ symbol, isOfImports }) => changed(symbol, !isOfImports)),
  ];
  return { changes, known: await formerUsers(from, to, gone, comparison), shaped };
}

export async function withMembers(reader: GraphReader, named: readonly GraphNode[]): Promise<AffectedNode[]> {
  const symbols = await withParts(reader, named);
  const members = await reader.declarationsIn(symbols.map(({ id }) => id));
  return [...symbols, ...members].map((symbol) => changed(symbol));
}
