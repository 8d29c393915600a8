import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lodeCache } from '../../src/core/host/home.ts';
import { FIRST_FORMAT, FORMAT_VERSION, migrate } from '../../src/store/migrations.ts';
import { openDatabase } from '../../src/store/neo4j/open.ts';
import { int, Store } from '../../src/store/store.ts';
import { sourceKey } from '../../src/workspace/scope/scope.ts';
import { useLocalCli } from '../support/cli.ts';
import { isolatedEnv } from '../support/database.ts';
import { repository, scratchFolder, worktree } from '../support/repository.ts';

// These tests empty the database and change its format, so they start one of their own.

const FIXTURES = fileURLToPath(new URL('../fixtures', import.meta.url));
const RELEASED = fs.readdirSync(FIXTURES).filter((name) => name.startsWith('format-'));

let database: Awaited<ReturnType<typeof openDatabase>>;
let store: Store;
/** The indexes and constraints of a store that today's code sets up. */
let newSchema: unknown[];

beforeAll(async () => {
  database = await openDatabase({ home: scratchFolder(), cache: lodeCache(), env: isolatedEnv() });
  store = new Store(database.connection);
  await migrate(store);
  newSchema = await schema();
});

afterAll(async () => {
  await store?.close();
  await database?.stop();
});

async function cypher(query, parameters = {}) {
  return (await store.driver.executeQuery(query, parameters)).records.map((record) => record.toObject());
}

async function schema() {
  return [
    ...(await cypher('SHOW CONSTRAINTS YIELD name, createStatement ORDER BY name')),
    ...(await cypher('SHOW INDEXES YIELD name, createStatement ORDER BY name')),
  ];
}

async function emptyDatabase() {
  await cypher('MATCH (n) DETACH DELETE n');
  for (const { name } of await cypher('SHOW CONSTRAINTS YIELD name')) await cypher('DROP CONSTRAINT $name', { name });
  for (const { name } of await cypher("SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP'"))
    await cypher('DROP INDEX $name', { name });
}

/** Leaves nothing but the store's node. `scopes` counts the datasets that it has had. */
async function resetTo(format, scopes = 1) {
  await cypher('MATCH (n) DETACH DELETE n');
  await cypher("CREATE (:LodeStore {name: 'lodegraph', format: $format, scopes: $scopes})", {
    format: int(format),
    scopes: int(scopes),
  });
}

function cliIn(folder) {
  const { uri, username, password } = database.connection;
  return useLocalCli(folder, { NEO4J_URI: uri, NEO4J_USERNAME: username, NEO4J_PASSWORD: password });
}

test('every released format has a fixture', () => {
  const formats = Array.from({ length: RELEASED.length }, (_, at) => `format-${FIRST_FORMAT + at}`);
  expect(RELEASED.toSorted()).toEqual(formats.toSorted());
  // The latest format gets its fixture when it is released.
  expect(RELEASED.length).toBeGreaterThanOrEqual(Math.max(1, FORMAT_VERSION - FIRST_FORMAT));
});

describe.each(RELEASED)('what the release of %s stored', (name) => {
  const text = (file) => gunzipSync(fs.readFileSync(path.join(FIXTURES, name, file))).toString();
  const { folder, history, branchEdits, token, answers } = JSON.parse(text('project.json.gz'));
  let main: ReturnType<typeof repository>;
  let branch: ReturnType<typeof worktree>;
  let cli: ReturnType<typeof cliIn>;

  beforeAll(async () => {
    main = repository({}, { name: 'shop' });
    execFileSync('git', ['fast-import', '--quiet'], { cwd: main.root, input: history });
    main.git('reset', '-q', '--hard');
    branch = worktree(main, path.join(path.dirname(main.root), 'coupons'));
    branch.write(branchEdits);
    await emptyDatabase();
    await loadStore();
    // The first command starts a service, which opens the store as it would after an upgrade.
    cli = cliIn(main.root);
  });
  afterAll(() => cli?.lode('stop'));

  /** As it was, except that its datasets name this test's folders. */
  async function loadStore() {
    const here = JSON.stringify(path.dirname(main.root)).slice(1, -1);
    const dump = JSON.parse(text('store.json.gz').replaceAll(folder, here));
    const stored = (value) => {
      if (typeof value === 'number') return int(value);
      if (Array.isArray(value)) return value.map(stored);
      return value.bytes === undefined ? (value.float ?? value) : new Int8Array(Buffer.from(value.bytes, 'base64'));
    };
    const propertiesOf = (given) => ({
      ...Object.fromEntries(Object.entries(given).map(([key, value]) => [key, stored(value)])),
      ...(given.sourceKey && { sourceKey: sourceKey(given.root) }),
    });
    for (const statement of dump.schema) await cypher(statement);
    await cypher('CALL db.awaitIndexes(300)');
    await cypher(
      `UNWIND $nodes AS row CREATE (n:$(row[0])) SET n = row[1]
       WITH collect(n) AS nodes
       UNWIND $edges AS row WITH row, nodes[row[0]] AS source, nodes[row[2]] AS target
       CREATE (source)-[r:$(row[1])]->(target) SET r = row[3]`,
      {
        nodes: dump.nodes.map(([labels, own]) => [labels, propertiesOf(own)]),
        edges: dump.edges.map(([source, type, target, own]) => [int(source), type, int(target), propertiesOf(own)]),
      },
    );
  }

  async function output(...command) {
    const { status, stdout, stderr } = await cli.lode(command);
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }

  async function expectAnswers(project, recorded = answers) {
    expect(recorded.length).toBeGreaterThan(0);
    for (const { command, output: released } of recorded) {
      const parse = (printed) => (command[0] === 'export' ? printed.split('\n') : JSON.parse(printed));
      const label = [command[0], ...command.slice(2)].join(' ');
      expect(parse(await output(...command, '--project', project)), label).toEqual(parse(released));
    }
  }

  /** Indexes a folder on top of what is stored, and holds the new snapshot to a graph that is built from nothing. */
  async function expectRebuilt({ root }, project, dataset) {
    const scope = ['--project', project, '--dataset', dataset];
    const indexed = await cli.json(['index', ...scope], 0, { cwd: root });
    const [exported, mapped] = [
      await output('export', '--sources', '-o', '-', ...scope),
      await output('map', root, '--sources', '-o', '-'),
    ];
    expect(exported.split('\n')).toEqual(mapped.split('\n'));
    expect(indexed.changed).toBe(true);
    return indexed;
  }

  const exports = answers.filter(({ command }) => command[0] === 'export');

  test('the store opens, and answers at each snapshot as the release did', async () => {
    await expectAnswers('shop');
    expect([await store.format(), await schema()]).toEqual([FORMAT_VERSION, newSchema]);
  });

  test('its token still reads the project, and cannot write', async () => {
    const { url } = await cli.json('status');
    const guest = useLocalCli(scratchFolder(), { LODE_URL: url, LODE_TOKEN: token });
    expect((await guest.json('observations --project shop')).total).toBe(2);
    expect(await guest.json('remember Anything --project shop', 1)).toMatchObject({ code: 'FORBIDDEN' });
  });

  test('the backup restores, and answers at each snapshot as the release did', async () => {
    const restored = await cli.json(['restore', path.join(FIXTURES, name, 'backup.lode.gz'), '--project', 'copy']);
    expect(restored).toMatchObject({ datasets: ['local', 'worktree-coupons'], snapshots: 5, sessions: 2 });
    await expectAnswers('copy');
  });

  test('a sot.json that it exported is read', async () => {
    const file = path.join(scratchFolder(), 'sot.json');
    fs.writeFileSync(file, exports[0].output);
    expect(await output('callers', 'price', '--sot', file)).toContain('Cart.total');
    expect(await output('map', file, '--sources', '-o', '-')).toBe(exports[0].output);
  });

  test('an index on top of either equals a rebuild, and the past stays as it was', async () => {
    main.write({ 'src/price.ts': main.read('src/price.ts').replace('1.2', '1.25 + 1') });
    branch.write({ 'src/coupon.ts': null, 'src/gift.ts': "import { Cart } from './cart';\nnew Cart().total();\n" });
    const { snapshot, written, nodes, edges } = await expectRebuilt(main, 'shop', 'local');
    // The stored facts of the other files are kept.
    expect([snapshot, written < nodes + edges]).toEqual([6, true]);
    await expectRebuilt(branch, 'shop', 'worktree-coupons');
    await expectAnswers('shop', exports);

    const moved = repository({});
    fs.cpSync(main.root, moved.root, { recursive: true, filter: (file) => path.basename(file) !== '.git' });
    expect(await expectRebuilt(moved, 'copy', 'local')).toMatchObject({ snapshot: 6, written });
  });

  test('a session goes on', async () => {
    const { sessions } = JSON.parse(answers.at(-1).output).data;
    const { id, version } = sessions.items.find(({ state }) => state === 'Abandoned');
    const resumed = await cli.json(['session', 'trigger', id, 'Resume', '--refresh', '--project', 'shop']);
    expect(resumed).toMatchObject({ state: 'Ready', version: version + 1 });
  });
});

describe('opening a store', () => {
  const everything = () => cypher('MATCH (n) RETURN labels(n) AS labels, properties(n) AS properties ORDER BY labels');

  test.each([1, 3, FORMAT_VERSION + 1])('format %i is refused, and nothing is changed', async (format) => {
    await emptyDatabase();
    await resetTo(format);
    await cypher("CREATE (:Project {id: 'kept'})");
    const before = [await everything(), await schema()];
    const cli = cliIn(scratchFolder());
    expect(await cli.json('projects', 1)).toMatchObject({
      code: 'REFUSED',
      error: expect.stringContaining(`The database has format ${format}`),
    });
    expect([await everything(), await schema()]).toEqual(before);
  });

  test('a set-up that the first release left at a lower format, before it held anything, is finished', async () => {
    await emptyDatabase();
    await resetTo(2, 0);
    await migrate(store);
    expect([await store.format(), await schema()]).toEqual([FORMAT_VERSION, newSchema]);
  });
});

describe('a migration', () => {
  /** Each stores a token that is named after its format, so one that ran twice would show. */
  const migration = (format, after = async () => {}) => ({
    format,
    schema: ['store/schema/token'],
    async change(run) {
      const id = crypto.randomUUID();
      await run('server/tokens/create', {
        id,
        hash: id,
        name: `${format}`,
        projects: null,
        write: false,
        expiresAt: null,
      });
      await after();
    },
  });
  const changes = async () =>
    (await cypher('MATCH (t:Token) RETURN t.name AS name ORDER BY name')).map(({ name }) => name);

  test('that dies leaves none of its change, and the next start goes on with it', async () => {
    await resetTo(4);
    const dying = migration(6, () => Promise.reject(new Error('Killed')));
    await expect(migrate(store, [migration(5), dying])).rejects.toThrow('Killed');
    expect([await store.format(), await changes()]).toEqual([5, ['5']]);
    await migrate(store, [migration(5), migration(6)]);
    expect([await store.format(), await changes()]).toEqual([6, ['5', '6']]);
  });

  test('makes its change once when two services start together', async () => {
    await resetTo(4);
    const isOtherWaiting = async () =>
      (await cypher("SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked'")).length > 0;
    let holders = 0;
    // The first to get the lock keeps it until the other waits for it, or gets past it.
    const migrations = [
      migration(5, async () => {
        holders++;
        while (holders === 1 && !(await isOtherWaiting())) await sleep(20);
      }),
    ];
    await Promise.all([migrate(store, migrations), migrate(store, migrations)]);
    expect([await store.format(), await changes(), holders]).toEqual([5, ['5'], 1]);
  });
});
