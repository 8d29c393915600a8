import { expect, test } from 'vitest';
import { readTextFile } from '../../src/extract/texts/text-file.ts';
import { textKindOf } from '../../src/workspace/files/texts.ts';
import { seeded, times } from '../support/random.ts';

const SECRET = 'q8Zr4vTn2LwXp7Kd';

function read(file, text, untracked = []) {
  const bytes = Buffer.isBuffer(text) ? text : Buffer.from(text);
  return readTextFile({ root: '/', untracked: new Set(untracked) }, file, { bytes, hash: '' });
}

test.each([
  ['.env', `API=${SECRET}`],
  ['.env.local', `# OLD=${SECRET}\nexport KEY="a\n${SECRET}"`],
  ['compose.yml', `environment:\n  - DB_PASSWORD=${SECRET}`],
  ['app.yml', `password: |\n  ${SECRET}\nport: 1`],
  ['app.json', `{ "clientSecret": "${SECRET}" }`],
  ['app.toml', `url = "postgres://me:${SECRET}@db/app"`],
  ['app.properties', `spring.datasource.password=${SECRET}`],
  ['settings.xml', `<password>${SECRET}</password>`],
  ['Dockerfile', `ENV API_TOKEN ${SECRET}`],
  ['pod.yaml', `env:\n  - name: API_KEY\n    value: ${SECRET}`],
  ['k8s.yaml', `kind: Secret\ndata:\n  anything: ${SECRET}`],
  ['run.sh', `curl -H "Authorization: Bearer ${SECRET}"`],
  ['notes.txt', `-----BEGIN RSA PRIVATE KEY-----\n${SECRET}\n-----END`],
  ['DEPLOY.md', `export DB_PASSWORD=${SECRET}`],
  ['prod.env.tpl', `ANY=${SECRET}`],
  ['env.production', `ANY=${SECRET}`],
  ['lang/db.yml', `password: ${SECRET}`],
  ['compose.yml', `STRIPE_KEY: ${SECRET}`],
  ['init.sql', `CREATE USER me PASSWORD '${SECRET}';`],
  ['ping.sh', `curl -u admin:${SECRET} https://hooks.slack.com/services/T0/B0/${SECRET}`],
  ['app.ini', `url = mysql://me:a/${SECRET}@db`],
  ['app.json', `{ "apiKeys": ["${SECRET}"], "token":\n "a\\"${SECRET}" }`],
  ['app.toml', `secret = """\n${SECRET}"""`],
  ['page.html', `<script>start("ghp_${SECRET}")</script>`],
  ['a.ipynb', `{"cells":[{"cell_type":"code","outputs":[{"text":["${SECRET}"]}],"source":["run()"]}]}`],
])('%s keeps its lines and loses its secret', (file, text) => {
  const kept = read(file, text);
  expect(JSON.stringify(kept)).not.toContain(SECRET);
  expect(kept.text.split('\n')).toHaveLength(text.split('\n').length);
});

test.each([
  'id_rsa',
  'tls/server.key',
  '.npmrc',
  'gcp-credentials.json',
  'secrets/db.yml',
  'secrets.sh',
  'yarn.lock',
  'logo.png',
])('nothing of %s is kept', (file) => expect(textKindOf(file)).toBeUndefined());

test.each([
  'rotate-token = "app.jobs:rotate"',
  'run = "app.auth:check"',
  'webhook_handler: src/auth.onPush',
  'persist-credentials: false',
  'url: http://localhost:3000/@me',
])('%s is no secret', (text) => expect(read('a.yml', text).text).toBe(text));

test('a password of words is one', () => {
  expect(read('a.yml', 'password: horse.battery')).toMatchObject({ text: 'password: *************', mentions: [] });
});

test('of a setting that git does not track, only the qualified names are kept', () => {
  expect(read('local.yml', `run: jobs.nightly\npin: ${SECRET}`, ['local.yml'])).toEqual({
    file: 'local.yml',
    mentions: [['nightly', 1, 11, 'qualified', 'jobs']],
  });
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['a byte order mark', (text) => `\uFEFF${text}`],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('a template with %s has the mentions of a clean one', (_, saved) => {
  expect(read('a.html', saved('<p>é</p>\n<a onclick="saveAll()">')).mentions).toEqual([['saveAll', 2, 13, 'call']]);
});

const FILES = ['a.ts', 'a.py', 'a.go', 'a.java', 'a.rs', 'a.vue', 'a.yml', 'a.sh', 'a.kt', 'a.ipynb', '.env'];
const PIECES = [
  ...'"\'`\\{}<>()[]#/*.:=@$ \n',
  '"""',
  '\\"',
  '{{',
  '/*',
  '<script>',
  'saveAll',
  'a.b',
  'getattr(x, ',
  'token',
];

test('in any text, a named mention stands where its name does', () => {
  const random = seeded(7);
  let checked = 0;
  for (const file of times(60, () => FILES).flat()) {
    const text = times(80, () => random.pick(PIECES)).join('');
    for (const [name, line, column, form] of read(file, text).mentions) {
      if (name === '*' || name.startsWith('#partner') || /path|import/.test(form)) continue;
      expect(text.split('\n')[line - 1].slice(column - 1, column - 1 + name.length), `${file} ${text}`).toBe(name);
      checked++;
    }
  }
  expect(checked).toBeGreaterThan(100);
});

// Quadratic time would be minutes at this size.
test.each(PIECES)('a quarter of a megabyte of %j is read to its end', (piece) => {
  const text = piece.repeat(250_000 / piece.length);
  for (const file of FILES) expect(read(file, text).gap, file).toBeUndefined();
});
