import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { createProgram } from '../src/clients/cli/program.ts';
import { run } from '../src/clients/cli/run.ts';
import { readPolicies } from '../src/knowledge/sessions/policies.ts';
import { findScope } from '../src/workspace/scope/scope.ts';
import { useApp } from './support/app.ts';
import { BIN } from './support/cli.ts';
import { overHttp } from './support/mcp.ts';
import { blocksOf, COMMANDS_IN, commandsOf, examples, PAGES, wordsOf } from './support/pages.ts';
import { repository, scratchFolder } from './support/repository.ts';
import { encodeScip, scipDocument, scipIndex, symbolInformation } from './support/scip.ts';
import { beads } from './support/work.ts';

/** The lines that are not run, and why. A `lode` in one still has its flags parsed. */
const NOT_RUN = [
  [/^(npm (install|pack) |composer install|dotnet restore)/, 'It installs from a registry'],
  [/^(npm (start|test|run (bench|conformance))|npx vitest run [^$]|\.ci\/run)/, "It is the project's own tooling"],
  [/^docker compose /, 'It needs Docker'],
  [/^lode serve --host 0\.0\.0\.0/, 'It listens on a public address'],
  [/^lode index (--crawl )?(https:|<)|--dataset github-/, 'It fetches from a public address'],
  [/^(export (LODE_URL|NEO4J_\w+)=|set -o pipefail)/, 'It sets up a shell, and here the test names the service'],
] as const;

/** These pages ask about a public repository, so only the flags of their `lode` lines are checked. */
const GUIDE = 'docs/getting-started.md';
const ONLY_PARSED = [GUIDE, 'docs/reference/cold-start.md'];

const DISK = `
  export class Disk {
    save(key: string) {}
  }`;
const FILES = {
  '.beads/issues.jsonl': beads({ id: 'app-1' }),
  'src/disk.ts': DISK,
  'src/cache.ts': `
    import { Disk } from './disk';

    export class Cache {
      disk = new Disk();
      save(key: string) {
        this.disk.save(key);
      }
    }`,
  'src/cache.test.ts': "import { Cache } from './cache';\nnew Cache().save('a');",
  'src/cache/keys.ts': 'export const trim = (key: string) => key.trim();',
  'page.html': '<input onchange="trim(this.value)">',
  'src/config.ts': 'export const size = 1;',
  'src/legacy.js': 'export function old(thing) {\n  thing.save();\n}',
  'src/ui/page.ts': 'export const title = 1;',
  'src/retry.ts': `
    export const LIMIT = 3;
    export function wait(ms = 5) {}
    export function retry(times: number, slow: boolean) {
      const pause = slow ? times : LIMIT;
      wait(pause);
    }`,
  'src/http.ts': `
    import { RequestFailed } from 'errors';
    export async function sendWithRetry(request: Request, attempts = 3) {
      if (attempts === 0) throw new RequestFailed(request);
    }`,
  'order.ts': `
    import { Cache } from './src/cache';
    export class Order { id = ''; static parse(text: string) { return new Order() } }
    export class Store { save(key: string, order: Order) { new Cache().save(key) } }
    export function label(order: Order) { return order.id }
    export function log(text: string) {}`,
  'checkout.ts': `
    import { label, log, Order, Store } from './order';
    export class Checkout {
      constructor(private store: Store) {}
      pay(id: string) {
        const order = Order.parse(id);
        this.store.save(order.id, order);
        log(label(order));
      }
    }`,
  'server.ts': `
    import express from 'express';

    express().get('/api/orders/:id', readOrder);
    export function readOrder() {}`,
  'web.ts': "export const showOrder = (id: number) => fetch('/api/orders/' + id);",
  'main.ts': `
    import { Checkout } from './checkout';

    export function main(checkout: Checkout) {
      checkout.pay('a');
    }`,
};

/** The part of those that the guides' replies and errors are about. */
const SMALL = { 'src/disk.ts': DISK, 'src/cache.ts': FILES['src/cache.ts'] };

const app = useApp();
const repo = repository(FILES, { name: 'my-project' });
const home = path.dirname(repo.root);
const start = process.cwd();
const projects = { own: '', shop: app.newProject() };
const cycleThrough = (file) => ({ 'src/disk.ts': `import './${file}';\n${DISK}` });
const EDIT = { 'src/disk.ts': DISK.replace('{}', '{ key }') };

/** What a page takes to have happened before a line, or leaves to its reader. */
const BEFORE = {
  // Its footer shows a first snapshot.
  'lode callers Disk.save': indexAnew,
  "lode callers 'App\\Order::ship()'": () =>
    indexWith({ 'Order.php': '<?php namespace App; class Order { function ship() {} }' }),
  'lode callers list_add': () =>
    indexWith({
      'list.c': '#include "list.h"\n\nint list_add(int item) { return item; }',
      'list.h': '#pragma once\nint list_add(int item);\n#define ADD(x) list_add(x)',
      'other.c': '#include "list.h"\nint old(void) { return list_add(2); }',
    }),
  'lode index index.scip': writeScip,
  'lode map . -o sot.json': () => lode(['index', '.']),
  'lode restore shop.lode.gz': () => lode(['remove', '--yes']),
  'lode restore shop.lode.gz --project shop': () => lode(['remove', projects.shop, '--yes']),
  'lode index ~/notes/design.md --dataset manual-design': () => repo.write({ '../notes/design.md': '# A union' }),
  'npx vitest run $(lode impact --diff --tests)': () => repo.write(EDIT),
  'lode impact --diff origin/main --markdown': () => {
    discardChanges();
    repo.write(EDIT);
  },
  'lode impact --diff origin/main --tests': () => repo.write({ 'package.json': {} }),
  'lode session trigger $LODE_SESSION StartVerification --refresh': () => repo.write({ 'src/ui/page.ts': '' }),
  'lode cycles --fresh --baseline cycles.json --update-baseline': () => repo.write(cycleThrough('cache')),
  'lode map . -o /tmp/sot.json': () => repo.write({ ...cycleThrough('log'), 'src/log.ts': "import './cache';" }),
};

/** These show a refusal, and every other line exits with 0. */
const REFUSED = /VerificationPassed$|--check/;

/** Compares the files that a page's commands leave behind with its JSON block. */
const AFTER = {
  'docs/reference/cycles.md': (shown) => expect(repo.read('cycles.json')).toBe(shown),
  'docs/agents.md': (shown) => expect(JSON.parse(repo.read('.mcp.json'))).toMatchObject(JSON.parse(shown)),
  'docs/reference/setup.md'(shown) {
    const entry = JSON.parse(repo.read('.mcp.json')).mcpServers.lodegraph;
    for (const json of [shown, examples('docs/reference/mcp.md', 'json').join()])
      expect(entry).toMatchObject(JSON.parse(json));
  },
};

beforeAll(async () => {
  const bin = scratchFolder();
  fs.symlinkSync(BIN, path.join(bin, 'lode'));
  vi.stubEnv('PATH', bin + path.delimiter + process.env.PATH);
  vi.stubEnv('LODE_URL', app.url());
  vi.stubEnv('LODE_TOKEN', app.token);
  fs.writeFileSync(path.join(process.env.LODE_HOME, 'token'), app.token);
  process.chdir(repo.root);
  // So that `--at 2h` and `--at 14:30` find a snapshot at any time of day.
  repo.git('update-ref', 'refs/remotes/origin/main', repo.commit(new Date(Date.now() - 3 * 86_400_000)));
  projects.own = findScope().project;
  await indexAnew();
});

afterEach(() => {
  vi.stubEnv('LODE_SESSION', undefined);
  process.chdir(repo.root);
  discardChanges();
});

afterAll(async () => {
  await lode(['remove', projects.own, '--yes']);
  process.chdir(start);
});

// A restore replaces the project.
const ORDER = [...PAGES.filter((page) => page !== 'docs/reference/backup.md'), 'docs/reference/backup.md'];

test.each(ORDER.filter((page) => commandsOf(page).length > 0))('the commands of %s', async (page) => {
  const variables = {
    URL: new URL(app.url()).origin,
    PROJECT: projects.own,
    RUNNER_TEMP: '/tmp',
    GITHUB_BASE_REF: 'main',
  };
  let last = '';
  for (const { line, shown } of commandsOf(page)) {
    const command = line.replace(/^cd ~\/my-project && |^(LODE_\w+=\S+ )+/, '');
    if (ONLY_PARSED.includes(page) || NOT_RUN.some(([pattern]) => pattern.test(command))) {
      const [, args] = /^(?:docker compose exec lode )?lode (.*)/.exec(command) ?? [];
      if (args) parse(wordsOf(args));
      continue;
    }
    await BEFORE[line]?.();
    if (command.startsWith('export LODE_SESSION=')) vi.stubEnv('LODE_SESSION', /ses-\w+/.exec(last)[0]);
    else {
      const { status, output } = await execute(command, variables);
      expect.soft(status, `${line}\n${output}`).toBe(REFUSED.test(line) ? 1 : 0);
      if (shown) expectShown(output, shown);
      last = output;
    }
  }
  AFTER[page]?.(examples(page, 'json').join());
  expect((await lode(['index', '.', '--no-watch'])).status).toBe(0);
});

test('the settings of scopes and policies are read as their pages say', () => {
  const { root } = repository({
    '.context/auto-scope.json': examples('docs/reference/scopes.md', 'json').join(),
    '.context/policies.json': examples('docs/reference/sessions.md', 'json').join(),
    'packages/web/a.ts': '',
  });
  expect(findScope({ path: root })).toMatchObject({ project: 'shop', warnings: [] });
  expect(findScope({ path: path.join(root, 'packages/web') })).toMatchObject({ project: 'shop-web', dataset: 'main' });
  expect(Object.fromEntries(readPolicies(root).map((policy) => [policy.name, policy]))).toMatchObject({
    no_broken_references: { severity: 'warning' },
    require_tests: { severity: 'error' },
    clean_worktree: { on: ['StartExecution', 'CompletePhase'] },
    boundaries: { forbid: [{ from: 'src/ui' }] },
  });
});

test('an MCP reply is as its page shows', async () => {
  const { project, root } = await app.indexed({
    'core/store.ts': `
      export interface Store {
        save(key: string): void;
      }
      export class Disk implements Store {
        save(key: string) {}
      }`,
    'core/cache.ts': FILES['src/cache.ts'].replace('./disk', './store'),
    'web/page.ts': `import type { Store } from '../core/store';${'\n'.repeat(5)}export function through(store: Store) {\nstore.save('b');\n}`,
  });
  const { call, client } = await overHttp(app.url(), app.token, { headers: { 'lode-project': project } });
  const reply = await call('trace', { relation: 'callers', symbol: 'Disk.save' });
  await client.close();
  expect(`${reply.replace(root, '/home/user/shop')}\n`).toBe(examples('docs/reference/mcp.md', '').join());
});

test("the replies in the agents' guide are those of the server", async () => {
  const { project, root, index } = await app.indexed(SMALL);
  await index({ 'src/legacy.js': FILES['src/legacy.js'] });
  const { call, client } = await overHttp(app.url(), app.token, { headers: { 'lode-project': project } });
  const replies = [
    await call('trace', { relation: 'callers', symbol: 'Disk.save' }),
    await call('trace', { relation: 'usages', symbol: 'Disk', maxTokens: 150 }),
  ];
  await client.close();
  expectAllShown(
    replies.map((reply) => reply.replace(root, '/home/user/my-project')),
    examples('docs/agents.md', 'text'),
  );
});

test('the errors in the guide to troubleshooting are those of the commands', async () => {
  const mixed = repository({ ...SMALL, 'hello.lua': 'function hello()\nend' }, { name: 'mixed' });
  const earlier = mixed.commit();
  mixed.write(EDIT);
  mixed.commit();
  process.chdir(mixed.root);
  const answers = [await lode(['callers', 'hello'])];
  await app.index({ path: mixed.root, project: findScope().project, dataset: 'local' });
  for (const line of ['callers hello', 'callers save', `diff ${earlier}`, 'impact --diff origin/main'])
    answers.push(await lode(wordsOf(line)));
  expect(answers.map(({ status }) => status)).not.toContain(0);
  // These two come from starting a database, and this test has one already.
  const shown = examples('docs/troubleshooting.md', 'text').filter((text) => !/^(Maven is|Neo4j died)/.test(text));
  expectAllShown(
    answers.map(({ output }) => output),
    shown,
  );
});

test('there is no other block than those that a test runs', () => {
  const kinds = PAGES.flatMap((page) =>
    blocksOf(page).flatMap(({ language }) => (language in COMMANDS_IN ? [] : [`${page} ${language}`.trim()])),
  );
  expect(new Set(kinds)).toEqual(
    new Set([
      ...['cycles', 'mcp', 'scopes', 'sessions', 'setup'].map((page) => `docs/reference/${page}.md json`),
      'docs/agents.md json',
      'docs/agents.md text',
      'docs/troubleshooting.md text',
      'docs/reference/mcp.md',
      // In docs.test.ts and library.test.ts.
      'docs/reference/graphql.md graphql',
      'docs/reference/storage.md cypher',
      'docs/reference/library.md js',
      // A diagram, and a file for the public repository.
      'docs/architecture.md',
      `${GUIDE} ts`,
    ]),
  );
});

/** A page may leave out the end of an output, and a line with only `…` stands for any number of lines. */
function expectShown(output, shown) {
  const [actual, expected] = [output, shown].map((text) => `${steady(text).trimEnd()}\n`);
  const pieces = expected.split(/^…\n/m).map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pattern = new RegExp(`^${pieces.join('(?:.*\n)*?')}`);
  // Comparing the texts gives a failure its diff.
  if (!pattern.test(actual)) expect.soft(actual).toBe(expected);
}

function expectAllShown(outputs, blocks) {
  expect(blocks).toHaveLength(outputs.length);
  for (const [at, output] of outputs.entries()) expectShown(output, blocks[at]);
}

async function indexAnew() {
  await lode(['remove', '--yes']);
  expect(await lode(['index', '--history', '1'])).toMatchObject({ status: 0 });
}

function discardChanges() {
  repo.git('reset', '-q', '--hard');
  repo.git('clean', '-qfd');
}

async function execute(command, variables) {
  const [, inner] = /\$\((lode [^)]*)\)/.exec(command) ?? [];
  const substituted = inner && (await execute(inner, variables));
  if (command.startsWith('npx vitest run $(')) {
    expect(substituted.output).toMatch(/^src\/cache\.test\.ts$/m);
    return substituted;
  }
  const [program, ...args] = wordsOf(command).map((word) =>
    word
      .replace(`$(${inner})`, () => substituted.output.trim())
      .replace(/\$(\w+)/g, (_, name) => variables[name] ?? process.env[name])
      .replace(/^(~|\/tmp)(?=\/)/, home)
      .replace(/^shop$/, projects.shop),
  );
  const isRunnable = /^(lode|curl)$/.test(program) && !/:\/\/|github\.com|^lode (serve|mcp)/.test(command);
  if (!isRunnable) throw new Error(`Teach this test to run it, or add it to NOT_RUN: ${command}`);
  return program === 'curl' ? curl(args) : lode(/^(ui|browser)$/.test(args[0]) ? [...args, '--no-open'] : args);
}

async function lode(args) {
  let output = '';
  const spies = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockImplementation((text) => {
      output += text;
      return true;
    }),
  );
  await run(args);
  for (const spy of spies) spy.mockRestore();
  const status = process.exitCode ?? 0;
  process.exitCode = undefined;
  return { status, output };
}

/** Sends curl's request, and reads up to its first result, as a subscription has no end. */
async function curl(args) {
  const after = (flag) => args.filter((_, at) => args[at - 1] === flag);
  const response = await fetch(
    args.find((word) => word.startsWith(app.url())),
    {
      method: 'POST',
      headers: after('-H').map((header) => header.split(': ')),
      body: after('-d')[0],
    },
  );
  let output = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    output += text;
    if (/"(data|errors)"/.test(output)) break;
  }
  return { status: output.includes('{"data":{') && !output.includes('"errors"') ? 0 : 1, output };
}

function parse(args) {
  const program = createProgram();
  for (const command of program.commands) for (const each of [command, ...command.commands]) each.action(() => {});
  program.parse(args, { from: 'user' });
}

/**
 * Without what differs from run to run: ids, paths and the sizes that depend on them, and other tests' projects. The
 * ranks that need a model go too, as does the note that `setup` adds because the test sets LODE_HOME.
 */
function steady(text) {
  return text
    .replaceAll(home, '/home/user')
    .replace(/(?<=Indexed projects: ).*/, 'PROJECTS')
    .replace(/\b\w{8}-[a-z-]+-\w{8}\b/g, 'PROJECT')
    .replace(/\b[0-9a-f]{12}\b/g, 'COMMIT')
    .replace(/ses-\w{8}/g, 'SESSION')
    .replace(/maxTokens: \d+/, 'maxTokens: N')
    .replace(/^The entries name paths of this machine.*\n/m, '')
    .replace(/, (vector|graph) \d+/g, '');
}

function writeScip() {
  const [type, method] = ['Report#', 'Report#Add().'].map((name) => `scip-x . shop 1 ${name}`);
  const document = scipDocument('report.x', {
    symbols: [type, method].map((symbol) => symbolInformation(symbol)),
    occurrences: [type, method].map((symbol, line) => ({ symbol, roles: 1, range: [line, 0, line, 3] })),
  });
  fs.writeFileSync('index.scip', encodeScip(scipIndex([document], { tool: 'scip-x' })));
}

function indexWith(files) {
  repo.write(files);
  return lode(['index']);
}
