import { spawnSync } from 'node:child_process';
import { shuffled } from '../support/random.js';
import { Accounts } from './accounts.js';

const SYMBOLS = 200;
const KINDS = ['Function', 'Method', 'Class', 'Interface', 'Trait', 'Enum', 'EnumCase', 'Const', 'Property'];

const PLACES = 'possible { total items { file line } } meta { complete }';
const QUERY = `query ($symbol: String!) {
  usages(symbol: $symbol, limit: 2000) { items { sites { file line } } ${PLACES} }
}`;
const CALLERS = `query ($symbol: String!) { callers(symbol: $symbol) { unresolved { items { sites { line } } } ${PLACES} } }`;

/**
 * Sorts the lines that `git grep -w` finds for some symbols' names. `reader` is the graph's export. It only tells whether
 * a name was tied to another declaration, and a parser of its own tells a comment from a string or from code.
 */
export async function compareWithGrep(root, graph, reader) {
  const all = (await graph.symbols(KINDS, 'id fqn name kind file line exported')).filter(
    ({ file, name }) => file && /^(?!default$)[a-z_]\w+$/i.test(name),
  );
  const accounts = new Accounts(root);
  const counts = { listed: 0, possible: 0, namesake: 0, keys: 0, words: 0, incomplete: 0 };
  const unaccounted = [];
  const sample = shuffled(all).slice(0, SYMBOLS);
  for (const symbol of sample) {
    const { usages } = await graph.ask(QUERY, { symbol: symbol.id });
    const listed = new Set(usages.items.flatMap(({ sites }) => sites).map(keyOf));
    const [possible, others] = [new Set(usages.possible.items.map(keyOf)), await namesakeLines(reader, symbol.name)];
    for (const hit of hitsOf(root, symbol.name)) {
      const place = keyOf(hit);
      const account =
        (listed.has(place) && 'listed') ||
        (possible.has(place) && 'possible') ||
        (others.has(place) && 'namesake') ||
        (await accounts.of(hit, symbol)) ||
        (!usages.meta.complete && 'incomplete');
      if (account) counts[account]++;
      else unaccounted.push(`${symbol.fqn} at ${place}: ${hit.text.trim().slice(0, 120)}`);
    }
  }
  const callable = shuffled(all.filter(({ kind }) => kind === 'Function' || kind === 'Method')).slice(0, SYMBOLS);
  const doubts = [];
  for (const { id } of callable) {
    const { possible, unresolved, meta } = (await graph.ask(CALLERS, { symbol: id })).callers;
    if (!meta.complete) doubts.push(possible.total + unresolved.items.flatMap(({ sites }) => sites).length);
  }
  return { symbols: sample.length, counts, unaccounted, asked: callable.length, doubts };
}

const keyOf = ({ file, line }) => `${file}:${line}`;

function hitsOf(root, name) {
  // It finds nothing for a name that is made up, as that of a default export is.
  const { stdout } = spawnSync('git', ['grep', '-wnIzF', '-e', name], {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((row) => row.split('\0'))
    .map(([file, line, text]) => ({ file, line: Number(line), text }));
}

/** The lines that declare something of this name, or refer to it. A local variable has all the lines of its function. */
async function namesakeLines(reader, name) {
  const [nodes, variables] = [await reader.named([name]), await reader.variablesNamed([name])];
  const uses = await reader.links(
    nodes.map(({ id }) => id),
    ['uses'],
    'in',
  );
  const owners = await reader.nodes(
    [...variables, ...nodes.filter(({ kind }) => kind === 'Argument')].map(({ parent }) => parent),
  );
  const declared = new Set([
    ...nodes.map(({ file, range }) => `${file}:${range?.[0]}`),
    ...uses.flatMap(({ node, sites = [] }) => sites.map(([line]) => `${node.file}:${line}`)),
  ]);
  const isLocal = (place) =>
    owners.some(({ file, span = [1, 1, Infinity] }) => {
      const line = place.startsWith(`${file}:`) ? Number(place.slice(file.length + 1)) : 0;
      return span[0] <= line && line <= span[2];
    });
  return { has: (place) => declared.has(place) || isLocal(place) };
}
