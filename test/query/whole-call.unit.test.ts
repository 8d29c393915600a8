import { expect, test } from 'vitest';
import { Lines } from '../../src/core/graph/lines.ts';
import { wholeCall } from '../../src/query/whole-call.ts';

test.for([
  ['one line', 'save(a);\nnext(\n);', undefined],
  ['arguments', "  const x = save(\n    'a)', // why (\n    [1,\n2],\n  );\nnext();", "const x = save('a)', [1, 2])"],
  ['an object', 'save({\r\n  a: 1,\r\n});', 'save({ a: 1, })'],
  ['a function', 'save(a, () => {\n  long();\n}, b);', 'save(a, () => { … }, b)'],
  ['type arguments', 'save<A, B>(\n  a);', 'save<A, B>(a)'],
  ['Python', "save(\n  key=1,  # it's (\n  size=2\n)", 'save(key=1, size=2)'],
  ['a tag', '<save\n  on={() => a > b}\n/>', '<save on={() => a > b} />'],
  ['no arguments', 'run(new save,\n  other(\n));', undefined],
  ['no end', 'save(\n  a', undefined],
])('%s', ([, text, expected]) => {
  const lines = new Lines(text);
  expect(wholeCall(lines, ...lines.at(text.indexOf('save')))).toBe(expected);
});
