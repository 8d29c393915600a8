import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { copyOf } from '../setup/editor.js';
import { Peer } from '../setup/peer.js';
import { count } from '../support/numbers.js';
import { commitAll, output } from '../support/programs.js';
import { step } from '../support/report.js';

const CHARACTERS_A_TOKEN = 2.5;
const POLICIES = { boundaries: { forbid: [{ from: 'backend/app/core/**', to: 'backend/app/api/**' }] } };

/**
 * Plays ten jobs of a working day over MCP, in a clone of the FastAPI full-stack template. Each tool makes the calls that
 * suit it, in order, until its replies hold every fact of the job.
 */
export async function reportJobs(report, service, checkout) {
  const whole = await open(service, copyOf(checkout));
  const rows = [];
  const play = async (Job, facts, ours, theirs, tools = whole) => {
    step(Job);
    const [own, peer] = [await played(tools.ours, ours, facts), await played(tools.theirs, theirs, facts)];
    rows.push({
      Job,
      Calls: own.calls,
      Tokens: count(own.tokens),
      Facts: own.found < facts.length ? `**${own.found} of ${facts.length}**` : `${own.found} of ${facts.length}`,
      "CodeGraph's calls": peer.calls,
      'Its tokens': count(peer.tokens),
      'Its facts': `${peer.found} of ${facts.length}`,
    });
    report.target(`One MCP call does the job "${Job}"`, `${own.found} of ${facts.length}`, own.found === facts.length);
  };
  const explore = (query) => ['codegraph_explore', { query }];
  const grep = (...args) =>
    output(checkout, 'git', 'grep', ...args)
      .trim()
      .split('\n');

  await play(
    'Learn the layout',
    ['backend/app/api', 'frontend/src/routes', '/api/v1/items', /\bUser\b/, 'backend/tests', 'sqlmodel'],
    [['overview', {}]],
    [explore('architecture, entry points and key types'), ['codegraph_files', {}]],
  );
  await play(
    'Find where a forgotten password is reset',
    ['backend/app/api/routes/login.py', 'reset_password'],
    [['search', { query: 'reset a forgotten password' }]],
    [explore('reset a forgotten password')],
  );
  await play(
    'See every call of `send_email` whole',
    ['email_to=user.email', 'email_to=user_in.email', 'email_to=email_to'],
    [['trace', { relation: 'callers', symbol: 'send_email' }]],
    [explore('callers of send_email'), ['codegraph_callers', { symbol: 'send_email' }]],
  );
  await play(
    'Rename `get_password_hash`',
    grep('-nw', 'get_password_hash').map((hit) => lineOf(...hit.split(':'))),
    [['rename', { symbol: 'get_password_hash', name: 'hash_password' }]],
    [explore('get_password_hash'), ['codegraph_callers', { symbol: 'get_password_hash' }]],
  );
  await play(
    'List the files that use `zod`',
    grep('-l', 'from "zod"', '--', 'frontend'),
    [['trace', { relation: 'usages', symbol: 'zod' }]],
    [explore('files that import zod'), ['codegraph_search', { query: 'zod', limit: 50 }]],
  );
  const author = output(checkout, 'git', 'shortlog', '-sn', 'HEAD', '--', 'backend/app/core')
    .trim()
    .split(/[\t\n]/)[1];
  await play(
    'Find what changes most in `core`, and who knows it',
    ['Settings', author],
    [['overview', { report: 'hotspots', path: 'backend/app/core' }]],
    [explore('most changed code in backend/app/core, and its authors')],
  );

  for (const root of [whole.root, whole.peer.root]) edit(root);
  await whole.peer.sync();
  await play(
    'Review uncommitted work',
    ['create_user', 'init_db', 'GET /api/v1/utils/health-check/'],
    [['impact', { diff: true, review: true }]],
    [explore('uncommitted changes'), ['codegraph_impact', { symbol: 'create_user' }]],
  );
  await play(
    'Find dead code',
    ['forgotten_helper', 'forgotten_report'],
    [['overview', { report: 'unused' }]],
    [explore('unused functions')],
  );
  await play(
    'Check a rule between folders',
    [/core\/security\.py[^\n]*api\/deps\.py|api\/deps\.py[^\n]*core\/security\.py/],
    [['overview', { report: 'check' }]],
    [explore('imports of backend/app/api in backend/app/core')],
  );
  await whole.close();

  const [backend, frontend] = ['backend', 'frontend'].map((folder) => copyOf(path.join(checkout, folder)));
  for (const root of [backend, frontend]) commitAll(root);
  await service.lode(whole.root, 'remove', '--yes');
  await service.index(frontend);
  const apart = await open(service, backend);
  await play(
    "Find a route's users in another repository",
    ['sdk.gen.ts', 'AddItem'],
    [['impact', { symbols: ['POST /api/v1/items/'], across: true }]],
    [
      explore('who requests POST /api/v1/items/'),
      ['codegraph_explore', { query: 'POST /api/v1/items/', projectPath: await indexed(frontend) }],
    ],
    apart,
  );
  await apart.close();

  report.section('Ten jobs', `Over stdio, with default arguments. A token is ${CHARACTERS_A_TOKEN} characters.`);
  report.table(rows, 'jobs');
}

async function open(service, root) {
  const peer = new Peer(root);
  await peer.index();
  await service.index(root);
  const [ours, theirs] = [await service.mcp(root), await peer.mcp({ withAllTools: true })];
  return { root, peer, ours, theirs, close: () => Promise.all([ours.close(), theirs.close()]) };
}

async function indexed(root) {
  const peer = new Peer(root);
  await peer.index();
  return peer.root;
}

/** A fact is a text, a pattern, or a test of all that was replied. */
async function played(server, calls, facts) {
  const result = { calls: 0, tokens: 0, found: 0 };
  let text = '';
  for (const [tool, args] of calls) {
    if (result.found === facts.length) break;
    text += `${(await server.call(tool, args)).text}\n`;
    const holds = (fact) => (typeof fact === 'function' ? fact(text) : (fact.test?.(text) ?? text.includes(fact)));
    Object.assign(result, {
      calls: result.calls + 1,
      tokens: Math.ceil(text.length / CHARACTERS_A_TOKEN),
      found: facts.filter(holds).length,
    });
  }
  if (process.env.LODE_BENCH_REPLIES) console.error(text);
  return result;
}

/** Whether a line's number follows the name of its file, before that of another. */
function lineOf(file, line) {
  return (text) =>
    text
      .split(/(?=\b(?:backend|frontend)\/\S+\.\w+)/)
      .some((part) => part.startsWith(file) && new RegExp(`(?<![\\w.])${line}\\b`).test(part));
}

/** It changes a signature, removes a route, adds two functions that nothing needs, and breaks a rule. */
function edit(root) {
  const fileAt = (name) => path.join(root, 'backend/app', name);
  const replace = (name, from, to) => writeFileSync(fileAt(name), readFileSync(fileAt(name), 'utf8').replace(from, to));
  replace('crud.py', 'def create_user(*, ', '$&source: str, ');
  replace('api/routes/utils.py', /@router\.get\("\/health-check\/"\)[\s\S]*/, '');
  appendFileSync(
    fileAt('utils.py'),
    '\n\ndef forgotten_helper():\n    return 1\n\n\ndef forgotten_report():\n    return forgotten_helper()\n',
  );
  replace('core/security.py', /^/, 'from app.api.deps import SessionDep\n');
  mkdirSync(path.join(root, '.context'), { recursive: true });
  writeFileSync(path.join(root, '.context/policies.json'), JSON.stringify(POLICIES));
}
