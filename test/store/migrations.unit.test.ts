import { expect, test } from 'vitest';
import { FORMAT_VERSION, MIGRATIONS, migrate } from '../../src/store/migrations.ts';
import { statement, statementsIn } from '../../src/store/statements.ts';

/** A store that logs its writes, and dies in place of the write numbered `diesAt`. */
function store(format, diesAt = -1) {
  const log = [];
  const write = (entry) => {
    if (diesAt-- === 0) throw new Error('Killed');
    log.push(entry);
  };
  return {
    log,
    format: async () => format,
    define: async (name) => write(name),
    async raiseFormat(to) {
      write(to);
      format = Math.max(format, to);
    },
  };
}

const writesAfter = (format) =>
  MIGRATIONS.slice(format).flatMap((each) => [...each.schema.map((name) => `store/schema/${name}`), each.format]);

test('formats follow one another, and each statement of the schema is in one and can be repeated', () => {
  expect(MIGRATIONS.map(({ format }) => format)).toEqual(MIGRATIONS.map((_, at) => at + 1));
  const names = writesAfter(0).filter((entry) => typeof entry === 'string');
  expect(names.toSorted()).toEqual(statementsIn('store/schema').sort());
  for (const name of names) expect(statement(name)).toContain('IF NOT EXISTS');
});

test.each([0, 2, FORMAT_VERSION])('a store in format %i gets the later migrations, in order', async (format) => {
  const older = store(format);
  await migrate(older);
  expect(older.log).toEqual(writesAfter(format));
});

test('a run that dies at any write is taken up at the migration that it was in', async () => {
  for (const diesAt of writesAfter(0).keys()) {
    const dying = store(0, diesAt);
    await expect(migrate(dying)).rejects.toThrow('Killed');
    const reached = dying.log.splice(0).findLast((entry) => typeof entry === 'number') ?? 0;
    await migrate(dying);
    expect(dying.log).toEqual(writesAfter(reached));
  }
});

test('a newer format is refused untouched, also when another service writes it meanwhile', async () => {
  const refusal = { code: 'REFUSED', message: expect.stringMatching(/has format 99.*Upgrade/) };
  const newer = store(99);
  await expect(migrate(newer)).rejects.toMatchObject(refusal);
  expect(newer.log).toEqual([]);

  const shared = store(0);
  await expect(migrate({ ...shared, define: () => shared.raiseFormat(99) })).rejects.toMatchObject(refusal);
});
