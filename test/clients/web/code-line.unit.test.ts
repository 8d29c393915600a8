import { expect, test } from 'vitest';
import { CodeLine } from '../../../src/clients/web/code/code-line.tsx';
import { times } from '../../support/random.ts';

/** `text:type` for a span, and a list of those for a link. */
const outline = ({ props }) =>
  props.children.map((child) =>
    child.props.href ? outline(child) : `${child.props.children}:${child.props['data-token'] ?? ''}`,
  );
const link = (start, end) => ({ start, end, href: '/', title: '' });

test('a link may start and end inside tokens', () => {
  const tokens = [
    { text: 'new', type: 'keyword' },
    { text: ' a.b', type: '' },
    { text: 'c()', type: 'function' },
  ];
  expect(outline(CodeLine({ tokens, links: [link(4, 5), link(6, 8)] }))).toEqual([
    'new:keyword',
    ' :',
    ['a:'],
    '.:',
    ['b:', 'c:function'],
    '():function',
  ]);
});

test('a minified line is not read again for each of its links', () => {
  let reads = 0;
  const token = {
    type: '',
    get text() {
      reads++;
      return 'a,';
    },
  };
  CodeLine({ tokens: times(1000, () => token), links: times(1000, (at) => link(2 * at, 2 * at + 1)) });
  expect(reads).toBeLessThan(10_000);
});
