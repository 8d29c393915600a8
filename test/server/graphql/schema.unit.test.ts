import { printSchema } from 'graphql';
import { expect, test } from 'vitest';
import { buildSchema } from '../../../src/server/graphql/schema.ts';
import type { Store } from '../../../src/store/store.ts';

test("schema.graphql passes the library's check, which a service's start leaves out", async () => {
  const store = {} as Store;
  expect(printSchema(await buildSchema(store, { validate: true }))).toBe(printSchema(await buildSchema(store)));
});
