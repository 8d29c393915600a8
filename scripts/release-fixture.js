// Makes the fixture of a release's stored format: node scripts/release-fixture.js <the release's built checkout>
// test/fixtures/README.md says what it holds. It needs a build of this checkout too, which starts an empty Neo4j.
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import neo4j from 'neo4j-driver';
import { lodeCache } from '../dist/core/host/home.js';
import { openDatabase } from '../dist/store/neo4j/open.js';

/** The stored roots lie in it, so its name tells nothing of this machine. */
const FOLDER = '/tmp/lode-fixture';
const [MAIN, BRANCH] = [`${FOLDER}/shop`, `${FOLDER}/coupons`];
const BIN = path.resolve(process.argv[2], 'bin/lode.js');

const task = (id, title, more = {}) =>
  `${JSON.stringify({ id, title, priority: 1, created_at: '2026-01-05T10:00:00Z', updated_at: '2026-01-05T10:00:00Z', ...more })}\n`;
const tasks = (status) =>
  task('shop-1', 'Add tax to the total', { status }) +
  task('shop-2', 'Accept coupons', { dependencies: [{ depends_on_id: 'shop-1', type: 'blocks' }] });
const price = (body) =>
  `/** What one line of a cart costs. */\nexport function price(cents: number) {\n  return ${body};\n}\n`;
const checkout = (name) =>
  `import { Cart } from './cart';\nimport { send } from './missing';\n\nexport function ${name}() {\n  return send(new Cart().total());\n}\n`;
const FILES = {
  'src/price.ts': price('cents'),
  'src/cart.ts': `import { price } from './price';

export interface Priced {
  total(): number;
}

export class Cart implements Priced {
  cents = 250;

  total() {
    return price(this.cents);
  }
}
`,
  'src/checkout.ts': checkout('pay'),
  // Its build is not allowed, which stores a gap with advice.
  'books/Cargo.toml': '[package]\nname = "books"\nversion = "0.1.0"\n',
  'books/src/lib.rs': 'pub fn balance() -> i32 {\n    0\n}\n',
  'README.md': '# Shop\n\nSells marmalade.\n',
  '.beads/issues.jsonl': tasks('open'),
};
const BRANCH_EDITS = {
  'src/checkout.ts': null,
  'src/coupon.ts': "import { price } from './price';\n\nexport function coupon() {\n  return price(-50);\n}\n",
  'README.md': '# Shop\n\nSells marmalade.\n\n## Coupons\n\nMarmalade costs less with one.\n',
};

const SNAPSHOT_QUESTION = `{
  snapshot {
    snapshot time commit commits branch dirty dirtyFiles worktree session state origin pinned referenced invalidated
    files nodes edges documents written closed gaps { code message file }
  }
  callers(symbol: "price") { items { symbol { id fqn } sites { file line column role } } }
  source(symbol: "price") { text }
  history(symbol: "price") { items { change text dataset snapshot time commit } }
  search(text: "marmalade", mode: TEXT, kind: "Section") { items { id file line text } }
  observations { items { id text type tags time session outdated about { id fqn outdated } } }
  commits {
    items { id author email time message parents tasks files { file change } declarations { items { fqn change } } }
  }
  tasks { items { id title status blockedBy ready } }
}`;
const PROJECT_QUESTION = `{
  snapshots { items { snapshot } }
  observations { items { id text outdated } }
  sessions {
    items {
      id dataset title state version task claimed completed scope compensation startedAt activeAt
      checkpoint { snapshot commit ref }
      moves {
        version trigger from to time snapshot freshness reason checks { policy passed }
        compensation { plan status message files changes { change fqn } }
      }
    }
  }
  events { items { number type time message dataset snapshot session data } }
}`;

fs.mkdirSync(FOLDER);
const env = {
  PATH: process.env.PATH,
  HOME: os.homedir(),
  LODE_HOME: `${FOLDER}/home`,
  LODE_CACHE: lodeCache(),
  LODE_MODEL: 'off',
  LODE_UPKEEP: 'off',
  GIT_CONFIG_GLOBAL: os.devNull,
  GIT_CONFIG_NOSYSTEM: '1',
};
const database = await openDatabase({ home: `${FOLDER}/database`, cache: lodeCache(), env });
const { uri, username, password } = database.connection;
Object.assign(env, { NEO4J_URI: uri, NEO4J_USERNAME: username, NEO4J_PASSWORD: password });
const driver = neo4j.driver(uri, neo4j.auth.basic(username, password), { telemetryDisabled: true });
try {
  const { token } = workInProject();
  const answers = recordAnswers();
  lode(['backup', '-o', `${FOLDER}/backup`]);
  lode(['stop']);
  const backup = gunzipSync(fs.readFileSync(`${FOLDER}/backup`)).toString();
  const project = { folder: FOLDER, history: git('fast-export', '--all'), branchEdits: BRANCH_EDITS, token, answers };

  const target = new URL(`../test/fixtures/format-${JSON.parse(backup.split('\n', 1)[0]).format}/`, import.meta.url);
  // This fails if the fixture exists, because one that was released is never made again.
  fs.mkdirSync(target);
  const save = (name, text) => fs.writeFileSync(new URL(name, target), gzipSync(withoutMachine(text), { level: 9 }));
  save('backup.lode.gz', backup);
  save('store.json.gz', JSON.stringify(await dumpStore()));
  save('project.json.gz', JSON.stringify(project));
} finally {
  lode(['stop'], FOLDER);
  await driver.close();
  await database.stop();
  fs.rmSync(FOLDER, { recursive: true });
}

/** Uses the release as a person would, so that the store gets some of everything. */
function workInProject() {
  write(MAIN, FILES);
  git('init', '-q', '-b', 'main');
  commit('Open the shop');
  lode(['index', '--project', 'shop']);
  lode(['snapshots', 'pin', '1']);
  lode(['remember', 'Prices are whole cents.', '--type', 'decision', '--tag', 'money', '--about', 'price']);
  const forgotten = json(['remember', 'The cart holds one line.', '--about', 'Cart']);

  write(MAIN, { 'src/checkout.ts': checkout('pruned') });
  lode(['index']);
  write(MAIN, { 'src/checkout.ts': checkout('settle') });
  lode(['index']);
  lode(['snapshots', 'invalidate', '3', '--reason', 'It was half done.']);
  commit('Rename pay');
  lode(['index']);
  lode(['forget', forgotten.id]);

  // A session that is still at work would time out when a test reads it.
  const done = json(['session', 'start', 'Add tax', '--task', 'shop-1']).id;
  trigger(done, 'ContextDiscovered', 'StartExecution');
  write(MAIN, { 'src/price.ts': price('Math.round(cents * 1.2)'), '.beads/issues.jsonl': tasks('closed') });
  commit('Add tax (shop-1)');
  lode(['index']);
  trigger(done, 'StartVerification', 'VerificationFailed');
  lode(['remember', 'The tests pass.', '--type', 'execution', '--tag', 'passed', '--session', done]);
  trigger(done, 'CompleteTask', 'StartVerification', 'VerificationPassed', 'CompletePhase');
  const left = json(['session', 'start', 'Try coupons', '--scope', 'src', '--compensation', 'revert']).id;
  trigger(left, 'ContextDiscovered', 'StartExecution', 'MarkAbandoned');

  git('worktree', 'add', '-q', BRANCH);
  write(BRANCH, BRANCH_EDITS);
  lode(['index'], BRANCH);
  lode(['snapshots', 'pin', '3']);
  lode(['snapshots', 'prune', '--older-than', '0s']);
  return json(['token', 'create', 'reader', '--project', 'shop']);
}

/** Each is a command, without its `--project`, and what it printed. */
function recordAnswers() {
  const commands = ['local', 'worktree-coupons'].flatMap((dataset) => {
    const { snapshots } = JSON.parse(
      lode(['graphql', '{ snapshots { items { snapshot } } }', '--dataset', dataset]),
    ).data;
    return snapshots.items.flatMap(({ snapshot }) => {
      const scope = ['--dataset', dataset, '--at', String(snapshot)];
      return [
        ['graphql', SNAPSHOT_QUESTION, ...scope],
        ['export', '--sources', '-o', '-', ...scope],
      ];
    });
  });
  return [...commands, ['graphql', PROJECT_QUESTION, '--dataset', 'local']].map((command) => ({
    command,
    output: lode([...command, '--project', 'shop']),
  }));
}

/** An edge names its ends by their places among the nodes. A number is an integer, unless it is marked as a float. */
async function dumpStore() {
  const rows = async (query) => (await driver.executeQuery(query)).records.map((record) => record.get(0));
  const plain = (value) => {
    if (neo4j.isInt(value)) return value.toNumber();
    if (typeof value === 'number') return { float: value };
    if (value instanceof Int8Array) return { bytes: Buffer.from(value).toString('base64') };
    return Array.isArray(value) ? value.map(plain) : value;
  };
  const propertiesOf = ({ properties }) =>
    Object.fromEntries(Object.entries(properties).map(([name, value]) => [name, plain(value)]));
  const nodes = await rows('MATCH (n) RETURN n');
  const places = new Map(nodes.map(({ elementId }, at) => [elementId, at]));
  return {
    schema: [
      ...(await rows('SHOW CONSTRAINTS YIELD createStatement')),
      ...(await rows(
        "SHOW INDEXES YIELD * WHERE owningConstraint IS NULL AND type <> 'LOOKUP' RETURN createStatement",
      )),
    ],
    nodes: nodes.map((node) => [node.labels, propertiesOf(node)]),
    edges: (await rows('MATCH ()-[r]->() RETURN r')).map((edge) => [
      places.get(edge.startNodeElementId),
      edge.type,
      places.get(edge.endNodeElementId),
      propertiesOf(edge),
    ]),
  };
}

/** A source key is a hash of the machine's id. Hashed again, it is that of no machine. */
function withoutMachine(text) {
  return text.replace(/(?<="sourceKey":")\w+/g, (key) => hash('sha256', key));
}

function lode(args, cwd = MAIN) {
  return execFileSync(process.execPath, [BIN, ...args], { cwd, env, encoding: 'utf8' });
}

function json(args) {
  return JSON.parse(lode([...args, '--json']));
}

function trigger(session, ...triggers) {
  for (const each of triggers) lode(['session', 'trigger', session, each]);
}

function git(...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  return execFileSync('git', [...identity, ...args], { cwd: MAIN, env, encoding: 'utf8' });
}

function commit(message) {
  git('add', '-A');
  git('commit', '-q', '-m', message);
}

function write(root, files) {
  for (const [file, text] of Object.entries(files)) {
    const target = path.join(root, file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    if (text === null) fs.rmSync(target);
    else fs.writeFileSync(target, text);
  }
}
