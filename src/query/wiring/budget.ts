/** Values can refer to each other in circles, or double at each step. Real code needs a small part of this. */
const MAX_STEPS = 2_000_000;

let stepsLeft = Number.POSITIVE_INFINITY;

/** Counts one step of looking into a value. */
export function spend(): void {
  if (--stepsLeft < 0) throw new RangeError('A value is too large to work out.');
}

/** The result of some work, or undefined if that takes too many steps or overflows the stack. */
export function withinBudget<Result>(work: () => Result): Result | undefined {
  stepsLeft = MAX_STEPS;
  try {
    return work();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  } finally {
    stepsLeft = Number.POSITIVE_INFINITY;
  }
}
