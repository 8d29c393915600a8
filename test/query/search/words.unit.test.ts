import { expect, test } from 'vitest';
import { termsOf, wordsOf } from '../../../src/query/search/words.ts';
import { seeded, times } from '../../support/random.ts';

test.each([
  ['parseHTTPHeader', 'parse http header'],
  ['MAX_RETRY_COUNT', 'max retry count'],
  ['userIDs', 'user ids'],
  ['utf8Decode', 'utf 8 decode'],
  ['uploadToS3 v8 C++ F#', 'upload to s3 v8 cpp fsharp'],
  ['App\\Order::save()', 'app order save'],
  ['src/a-b.ts', 'src a b ts'],
  ['Ｆｕｌｌ ﬁle', 'full file'],
  ['İstanbul', 'istanbul'],
  ['保存order', '保 存 order'],
  ['주문 저장', '주문 저장'],
])('%s has the words %s', (text, words) => {
  expect(wordsOf(text)).toEqual(words.split(' '));
});

test.each([
  ['retry', 'retries retried retrying'],
  ['cache', 'caches cached caching'],
])('%s has the term of %s', (word, forms) => {
  expect(new Set(termsOf(wordsOf(`${word} ${forms}`))).size).toBe(1);
});

/** Mixes Lucene's syntax with code points from everywhere, halves of surrogate pairs among them. */
function anyText(seed) {
  const { below, pick } = seeded(seed);
  const piece = () =>
    below(4) === 0
      ? pick([...'+-&|!(){}[]^"~*?:\\/ \'\n\u3000', 'AND', 'sses', 'a𠀀', '𐐨'.repeat(30), `a${'𐐨'.repeat(30)}`])
      : String.fromCodePoint(below(pick([0x80, 0x800, 0x3400, 0x10000, 0x20000])));
  return times(below(60), piece).join('');
}

test('any text gives terms of only letters, digits and marks, in either normal form', () => {
  for (const text of times(3000, anyText)) {
    const terms = termsOf(wordsOf(text));
    expect(terms.filter((term) => !/^[\p{L}\p{N}\p{M}]+$/u.test(term))).toEqual([]);
    expect(wordsOf(text.normalize('NFD'))).toEqual(wordsOf(text.normalize('NFC')));
  }
});
