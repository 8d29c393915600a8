import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { afterAll, beforeAll, expect, inject, vi } from 'vitest';
import { openMcp } from '../../src/clients/service/run.ts';
import { Api } from '../../src/clients/shared/api.ts';
import { openApp } from '../../src/server/app.ts';
import { routes } from '../../src/server/process/routes.ts';
import { guardSettings } from '../../src/server/process/settings.ts';
import { listDatasets } from '../../src/store/catalog.ts';
import { Store } from '../../src/store/store.ts';
import { repository, scratchFolder } from './repository.ts';

const INDEX = `mutation ($path: String!, $project: String, $dataset: String, $claim: Claim, $history: Int, $wait: Boolean) {
  index(path: $path, project: $project, dataset: $dataset, claim: $claim, history: $history, wait: $wait) {
    project dataset changed unfinished
    snapshot { snapshot time commit branch dirty files nodes edges written closed gaps { code message file } }
  }
}`;

/** Serves the app on loopback for the length of a test file, and then removes the projects that it indexed. */
export function useApp(limits = {}, search = undefined, env = {}) {
  const connection = { ...inject('neo4j'), ...(env.NEO4J_URI && { uri: env.NEO4J_URI }) };
  const token = randomUUID();
  const store = new Store(connection);
  const server = http.createServer();
  const logged: string[] = [];
  const requests: Record<string, unknown>[] = [];
  const projects = new Set();
  let opened: Awaited<ReturnType<typeof openApp>>;

  const log = (message, level?) => void (level === 'info' || logged.push(message));

  /** Loses all that is not in the database, and takes other search settings if there are any. */
  async function restart(settings = search) {
    await opened?.close();
    opened = await openApp({
      database: { connection },
      log,
      openMcp,
      limits,
      search: settings,
    });
    await opened.check();
    await opened.recover();
  }

  beforeAll(async () => {
    vi.stubEnv('LODE_HOME', scratchFolder());
    await restart();
    const health = () => ({ instance: 'test', state: 'ready' as const, phase: 'Ready' });
    const backend = { health, token: () => token, app: async () => opened, stop() {}, log };
    server.on('request', routes({ ...backend, logRequest: (entry) => requests.push(entry) }, guardSettings(env)));
    await once(server.listen(0, '127.0.0.1'), 'listening');
  });

  afterAll(async () => {
    for (const project of projects)
      await post('mutation ($project: String!) { remove(project: $project) }', { project });
    server.close().closeAllConnections();
    await Promise.all([opened?.close(), store.close()]);
    expect(logged, 'internal errors').toEqual([]);
  });

  const url = () => `http://127.0.0.1:${(server.address() as { port: number }).port}/graphql`;

  /** The whole reply. `scope` travels in the headers. */
  async function post(query, variables = {}, scope = {}) {
    const headers = Object.entries(scope).map(([name, value]) => [`lode-${name}`, encodeURIComponent(`${value}`)]);
    const response = await fetch(url(), {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...Object.fromEntries(headers) },
      body: JSON.stringify({ query, variables }),
    });
    return { status: response.status, ...(await response.json()) };
  }

  /** The data, or the first error, thrown with its `code` and other extensions. */
  async function ask(query, variables = {}, scope = {}) {
    const { data, errors } = await post(query, variables, scope);
    if (errors) throw Object.assign(new Error(errors[0].message), errors[0].extensions);
    return data;
  }

  async function index(variables) {
    const result = (await ask(INDEX, variables)).index;
    projects.add(result.project);
    return result;
  }

  async function cypher(query, parameters = {}) {
    const { records } = await store.driver.executeQuery(query, parameters, { database: store.database });
    return records.map((record) => record.toObject());
  }

  /** Asks within a scope. */
  function view(scope) {
    return {
      post: (query, variables?) => post(query, variables, scope),
      ask: (query, variables?) => ask(query, variables, scope),
      /** The answer to one root field, written without the braces around it. */
      get: async (field) => (await ask(`{ answer: ${field} }`, {}, scope)).answer,
    };
  }

  /** Indexes a fixture, as a project of its own unless one is named. With `wait`, each index is fully searchable. */
  async function indexed(
    files,
    { project = `test-${randomUUID()}`, dataset = 'local', wait = false, commit = false } = {},
  ) {
    const repo = repository(files);
    if (commit) repo.commit();
    const again = (changes = {}, options = {}) => {
      repo.write(changes);
      return index({ path: repo.root, project, dataset, wait, ...options });
    };
    const first = await again();
    const [key] = (await listDatasets(store, project)).filter(({ name }) => name === dataset);
    const at = (when?) => view(when === undefined ? { project, dataset } : { project, dataset, at: when });
    return { ...repo, ...at(), at, project, key, first, index: again };
  }

  /** A project id that is removed with the others, if it has come to exist. */
  function newProject() {
    const project = `test-${randomUUID()}`;
    projects.add(project);
    return project;
  }

  /** A remote caller with a token of its own, for these projects or for all. */
  async function guest(projects, { write = false } = {}) {
    const { createToken: made } = await ask(
      `mutation ($projects: [String!], $all: Boolean!, $write: Boolean!) {
        createToken(name: "guest", projects: $projects, allProjects: $all, write: $write) { id token }
      }`,
      { projects, all: !projects, write },
    );
    const origin = new URL(url()).origin;
    const api = new Api({ url: origin, token: made.token, browserUrl: null });
    const get = (route, options = {}) =>
      fetch(origin + route, { ...options, headers: { authorization: `Bearer ${made.token}`, ...options.headers } });
    return { ...made, api, fetch: get, env: { LODE_URL: origin, LODE_TOKEN: made.token } };
  }

  const recover = () => opened.recover();
  return {
    logged,
    recover,
    url,
    token,
    store,
    post,
    ask,
    view,
    index,
    indexed,
    cypher,
    restart,
    newProject,
    guest,
    requests,
  };
}
