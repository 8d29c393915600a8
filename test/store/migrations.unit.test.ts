import { expect, test } from 'vitest';
import { FIRST_FORMAT, MIGRATIONS, migrate } from '../../src/store/migrations.ts';
import { statement, statementsIn } from '../../src/store/statements.ts';

// `format.lifecycle.test.ts` runs migrations on a real database, with its lock.

const STEPS = [{ format: 5, schema: ['add-a', 'add-b'] }, { format: 6 }, { format: 7, schema: ['drop-a'] }];

/** A store that logs its writes, and dies in place of the write numbered `diesAt`. */
function fakeStore(format, diesAt = -1) {
  const log = [];
  const write = (entry) => {
    if (diesAt-- === 0) throw new Error('Killed');
    log.push(entry);
  };
  return {
    log,
    format: async () => format,
    define: async (names) => names.forEach(write),
    async finishMigration(from, migration) {
      if (from !== format) return;
      write(migration.format);
      format = migration.format;
    },
  };
}

test('the formats follow one another, and each statement of the schema can be repeated', () => {
  expect(MIGRATIONS.map(({ format }) => format)).toEqual(MIGRATIONS.map((_, at) => FIRST_FORMAT + 1 + at));
  for (const name of [...statementsIn('store/schema'), ...MIGRATIONS.flatMap(({ schema = [] }) => schema)])
    expect(statement(name)).toMatch(/IF (NOT )?EXISTS/);
});

test.each([
  [0, [...statementsIn('store/schema'), 7]],
  [4, ['add-a', 'add-b', 5, 6, 'drop-a', 7]],
  [6, ['drop-a', 7]],
  [7, []],
])('a store in format %i gets what it lacks, in order', async (format, writes) => {
  const store = fakeStore(format);
  await migrate(store, STEPS);
  expect(store.log).toEqual(writes);
});

test.each([
  [0, ['add-a', 'add-b', 5, 6, 'drop-a', 7]],
  [1, ['add-a', 'add-a', 'add-b', 5, 6, 'drop-a', 7]],
  [2, ['add-a', 'add-b', 'add-a', 'add-b', 5, 6, 'drop-a', 7]],
  [3, ['add-a', 'add-b', 5, 6, 'drop-a', 7]],
  [5, ['add-a', 'add-b', 5, 6, 'drop-a', 'drop-a', 7]],
])('a run that dies at write %i is taken up at the migration that it was in', async (diesAt, writes) => {
  const store = fakeStore(4, diesAt);
  await expect(migrate(store, STEPS)).rejects.toThrow('Killed');
  await migrate(store, STEPS);
  expect(store.log).toEqual(writes);
});

test.each([
  [1, /has format 1, and this Lodegraph reads none before 4.*Set another LODE_HOME/],
  [3, /has format 3, and this Lodegraph reads none before 4/],
  [8, /has format 8, and this Lodegraph reads up to 7.*Upgrade/],
])('format %i is refused untouched', async (format, message) => {
  const store = fakeStore(format);
  await expect(migrate(store, STEPS)).rejects.toMatchObject({
    code: 'REFUSED',
    message: expect.stringMatching(message),
  });
  expect(store.log).toEqual([]);
});

test('a newer format that another service records meanwhile is refused, and stays', async () => {
  const store = fakeStore(4);
  const overtaken = { ...store, define: () => store.finishMigration(4, { format: 99 }) };
  await expect(migrate(overtaken, STEPS)).rejects.toMatchObject({ code: 'REFUSED' });
  expect(await store.format()).toBe(99);
});
