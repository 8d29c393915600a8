import type { GraphNode } from '../../../core/graph/model.ts';

/** The members that syntax calls on any type that has them, and whose names have no other purpose. */
export const RESERVED_MEMBERS =
  /^(Get(Async)?Enumerator|MoveNext(Async)?|Current|GetAwaiter|GetResult|IsCompleted|Deconstruct|Dispose(Async)?|GetPinnableReference|Append(Literal|Formatted))$/;
/** Those of ranges, collections and query clauses. `dynamic` reaches the last two. */
const METHODS =
  /^(Slice|Add|Select(Many)?|Where|(Group)?Join|(Order|Then)By(Descending)?|GroupBy|Cast|this\[\]|operator(\W+|_.+))$/;
/** What the compiler asks of the builder of an `async` method's result. */
const OF_BUILDER =
  /(Method|Task)Builder\.(Create|Start|Task|Set(Result|Exception|StateMachine)|Await(Unsafe)?OnCompleted)$/;

/** Whether the language may use a member where no name is written. The compiler does not tell of every such place. */
export function isFoundByPattern({ kind, name, fqn, detail, signature = '' }: GraphNode): boolean {
  if ((kind !== 'Method' && kind !== 'Property') || detail === 'field') return false;
  if (RESERVED_MEMBERS.test(name) || OF_BUILDER.test(fqn)) return true;
  return kind === 'Method' ? METHODS.test(name) : /^(Length|Count)$/.test(name) && !/\bstatic\b/.test(signature);
}
