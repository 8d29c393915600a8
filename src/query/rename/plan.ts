import { LodeError } from '../../core/errors.ts';
import type { PossibleReason } from '../../core/graph/mentions.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { Place } from '../possible/subject.ts';
import type { Change } from './edits.ts';
import type { NameFinder } from './name-finder.ts';

/** A rename that has been worked out. */
export interface Plan {
  finder: NameFinder;
  target: GraphNode;
  name: string;
  symbols: readonly GraphNode[];
  changes: readonly Change[];
}

export function clash({ target, name }: Plan, why: string, file: string | null, line: number | null): LodeError {
  const place = file === null ? '' : line === null ? `${file} ` : `${file}:${line} `;
  return new LodeError('REFUSED', `Cannot rename ${target.name} to ${name}: ${place}${why}.`, { file, line });
}

/** A declaration's own name, for a doubt that has no place in the code. */
export function ownPlace(node: GraphNode, reason: PossibleReason): Place {
  const [line = 1, column = 1] = node.range ?? [];
  return { target: node, file: node.file as string, line, column, reason };
}
