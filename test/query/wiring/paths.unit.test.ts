import { expect, test } from 'vitest';
import { addressOf, canonical, closeness, mayFit, partsOf, pathsOfPattern } from '../../../src/query/wiring/paths.ts';
import { HOLE } from '../../../src/query/wiring/values.ts';
import { seeded } from '../../support/random.ts';

test.each([
  ['/items/:id(\\d+)/:tab?', '/items/{id}/{tab?}'],
  ['/items/<int:id>/<path:file>', '/items/{id}/{file...}'],
  ['/items/{id:[0-9]{4}}/{*rest}', '/items/{id}/{rest...}'],
  ['/files/*name', '/files/{name...}'],
  ['/files/{name...}', '/files/{name...}'],
  ['/items:batch/{$}', '/items:batch/'],
  [pathsOfPattern('^v1\\.0/(?P<year>[0-9]{4})/(\\w+)/?$')[0], 'v1.0/{year}/{part}/'],
])('%s is written %s', (path, expected) => {
  expect(canonical(path)).toBe(expected);
  expect(canonical(expected)).toBe(expected);
});

test('an address that fills in a route fits it, and may still fit with any part of it unknown', () => {
  const { below, pick } = seeded(22);
  for (let round = 0; round < 500; round++) {
    const route = Array.from({ length: 1 + below(5) }, () => pick(['api', 'v1', 'items', '{id}', '{id}.json']));
    const parts = route.map((part) => part.replace('{id}', pick(['7', 'me'])));
    const address = addressOf(`${pick(['', 'http://localhost:80'])}/${parts.join('/')}${pick(['', '/', '?a=/b'])}`);
    expect(closeness(route, address.parts), route.join('/')).toBeDefined();
    expect(closeness(route, [...parts, 'more'])).toBeUndefined();
    const from = below(parts.length);
    expect(mayFit(route, parts.toSpliced(from, 1 + below(3), HOLE)), route.join('/')).toBe(true);
    expect(partsOf(canonical(`/${route.join('/')}`))).toEqual(route);
  }
});
