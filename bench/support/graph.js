import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { groupBy } from '../../dist/core/collections.js';
import { shuffled } from './random.js';

const PAGE = 2000;

/** One indexed project, asked over GraphQL on connections that stay open. */
export class Graph {
  #agent = new Agent({ keepAlive: true, timeout: 4000 });
  #address;
  #url;
  #headers;

  constructor(address) {
    const { url, token, project, at } = address;
    this.#address = address;
    this.#url = `${url}/graphql`;
    this.#headers = {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      'lode-project': encodeURIComponent(project),
      ...(at && { 'lode-at': at }),
    };
  }

  at(snapshot) {
    return new Graph({ ...this.#address, at: String(snapshot) });
  }

  async ask(query, variables) {
    const response = await new Promise((resolve, reject) => {
      const send = () => {
        const sent = request(this.#url, { method: 'POST', agent: this.#agent, headers: this.#headers }, resolve);
        // The service closes an idle connection, which this process misses while a checker keeps it busy.
        sent.on('error', (error) => (sent.reusedSocket && error.code === 'ECONNRESET' ? send() : reject(error)));
        sent.end(JSON.stringify({ query, variables }));
      };
      send();
    });
    const { data, errors } = await json(response);
    if (errors || !data) {
      const cause = errors?.[0].message ?? `status ${response.statusCode}`;
      throw new Error(`GraphQL failed for ${JSON.stringify(variables)}: ${cause}`);
    }
    return data;
  }

  /** The milliseconds that a query takes for each symbol in turn. */
  async time(query, symbols) {
    const timings = [];
    for (const symbol of symbols) {
      const started = performance.now();
      await this.ask(query, { symbol });
      timings.push(performance.now() - started);
    }
    return timings;
  }

  /** The `fields` of every symbol of these kinds. */
  async symbols(kinds, fields) {
    const query = `query ($kinds: [String!], $offset: Int!) {
      symbols(where: { kind: { in: $kinds } }, sort: [{ id: ASC }], limit: ${PAGE}, offset: $offset) { ${fields} }
    }`;
    const all = [];
    for (;;) {
      const { symbols } = await this.ask(query, { kinds, offset: all.length });
      all.push(...symbols);
      if (symbols.length < PAGE) return all;
    }
  }

  /** Seeded names of called functions that nothing else has, so that one word means the same to both tools. */
  async calledNames() {
    const kinds = ['Function', 'Method', 'Class', 'Interface', 'Enum', 'EnumCase', 'Const', 'Property'];
    const all = await this.symbols(kinds, 'name kind file calledBy(limit: 1) { id }');
    const isPlain = ([{ name, kind, file, calledBy }, other]) =>
      !other && file && /^\w+$/.test(name) && /Function|Method/.test(kind) && calledBy.length > 0;
    return shuffled([...groupBy(all, ({ name }) => name).values()].filter(isPlain).map(([{ name }]) => name));
  }

  /** Every call site of a symbol, each with its `caller`. */
  async callSites(symbol) {
    const query = `query ($symbol: String!, $offset: Int!) {
      callers(symbol: $symbol, limit: ${PAGE}, offset: $offset) {
        truncated
        items { symbol { kind name line startLine endLine } sites { file line column } }
      }
    }`;
    const items = [];
    for (let more = true; more; ) {
      const { callers } = await this.ask(query, { symbol, offset: items.length });
      items.push(...callers.items);
      more = callers.truncated;
    }
    return items.flatMap(({ symbol: caller, sites }) => sites.map((site) => ({ ...site, caller })));
  }

  /** Gives a function's node by the place of its name. A line alone may name several. */
  async functionFinder() {
    const placeOf = ({ file, line, column }) => `${file}:${line}:${column}`;
    const functions = await this.symbols(['Function', 'Method'], 'id fqn file line column');
    const byPlace = new Map(functions.map((node) => [placeOf(node), node]));
    return (place) => byPlace.get(placeOf(place));
  }
}
