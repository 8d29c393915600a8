import type { Body, CallSyntax, Expression } from '../../extract/sketch/expression.ts';
import type { SourceFile } from './source-files.ts';
import type { Operands, Value } from './values.ts';

/** One run of a body. A function has one for each call that is followed, and one in which its parameters are open. */
export class Frame {
  readonly values = new Map<Expression | string, Value>();
  /** The open frames of the bodies inside it. */
  readonly inner = new Map<Body, Frame>();
  /** How many calls lead to it. */
  readonly depth: number;
  isWalked = false;

  constructor(
    readonly file: SourceFile,
    readonly body: Body,
    /** That of the code around it. */
    readonly outer?: Frame,
    readonly entry?: { operands: Operands; self?: Value; from: Spot },
  ) {
    this.depth = entry ? entry.from.frame.depth + 1 : (outer?.depth ?? 0);
  }

  /** It and the frames around it, from the inside out. */
  *chain(): Generator<Frame> {
    for (let frame: Frame | undefined = this; frame; frame = frame.outer) yield frame;
  }

  /** It and the frames that led to it: a caller where there is one, and else the code around. */
  *stack(): Generator<Frame> {
    for (let frame: Frame | undefined = this; frame; frame = frame.entry?.from.frame ?? frame.outer) yield frame;
  }
}

/** A place in one run of the code. */
export interface Spot {
  frame: Frame;
  at: CallSyntax['at'];
}
