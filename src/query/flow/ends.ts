/** Why tracking ends at an entry or is not whole there, in words. */
export const ENDS = {
  literal: 'written here',
  absent: 'has no such key',
  new: 'made here',
  this: '`this` is not tracked',
  external: 'a library is not looked into',
  unresolved: 'the target is unknown',
  callback: 'through a callback',
  exception: 'an exception is not followed',
  no_callers: 'no caller is known',
  not_passed: 'no caller passes it',
  passed_as_value: 'its function is also passed as a value',
  unassigned: 'nothing is known to assign it',
  no_further: 'not passed on',
  repeated: 'followed elsewhere in this list',
  depth: 'goes on past the depth',
  limit: 'not followed, as the list is full',
} as const;

export type End = keyof typeof ENDS;
