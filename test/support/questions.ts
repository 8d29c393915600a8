/* GraphQL that many tests ask, of the service or of a graph in memory. */

import { buildClientSchema, getIntrospectionQuery, getNamedType, isLeafType, isNonNullType } from 'graphql';

export const META = 'meta { snapshot freshness complete gaps { code message file } }';
export const REFERENCES = 'total truncated items { symbol { fqn } via { fqn } sites { file line column role } }';

export function callersOf(view, symbol, args = '') {
  const apart = `passedAsValue { ${REFERENCES} } unresolved { ${REFERENCES} }`;
  return view.get(`callers(symbol: ${JSON.stringify(symbol)} ${args}) { ${REFERENCES} ${apart} indirect ${META} }`);
}

/** The fqns in a list of symbols, references or tree entries. */
export function fqns(list) {
  return (list.items ?? list).map((item) => (item.symbol ?? item).fqn);
}

/** GraphQL's spelling of plain arguments. */
export function args(given) {
  const spelled = Object.entries(given).map(
    ([name, value]) => `${name}: ${name === 'compensation' ? value : JSON.stringify(value)}`,
  );
  return spelled.length > 0 ? `(${spelled.join(', ')})` : '';
}

const origin = ({ movedFrom, edited }) => (movedFrom ? ` from ${movedFrom}${edited ? ', edited' : ''}` : '');

/** A diff as lines: its declarations, then its dependencies, then its files. */
export async function diffOf(view, args) {
  const { items, dependencies, files } = await view.get(`diff(${args}) {
    items { change movedFrom edited symbol { kind fqn } }
    dependencies { items { change from { fqn } to { fqn } } }
    files { items { change file } }
  }`);
  return [
    ...items.map((item) => `${item.change} ${item.symbol.kind} ${item.symbol.fqn}${origin(item)}`),
    ...dependencies.items.map(({ change, from, to }) => `${change} ${from.fqn} → ${to.fqn}`),
    ...files.items.map(({ change, file }) => `${change} ${file}`),
  ];
}

/** A history as lines, each starting with its snapshot. */
export async function historyOf(view, symbol, args = '') {
  const { items } = await view.get(`history(symbol: ${JSON.stringify(symbol)} ${args}) {
    items { dataset snapshot change movedFrom edited text symbol { file line } }
  }`);
  return items.map((item) => {
    const snapshot = `${item.dataset === 'local' ? '' : `${item.dataset} `}${item.snapshot}`;
    const text = item.text === null ? '' : `: ${item.text.trim()}`;
    return `${snapshot} ${item.change} ${item.symbol.file}:${item.symbol.line}${origin(item)}${text}`;
  });
}

/**
 * An operation for every root field of the schema, so that one which is added later is tested too. `values` gives
 * arguments by name, and all others are left out unless they are required.
 */
export async function everyField(app, values) {
  const schema = buildClientSchema(await app.ask(getIntrospectionQuery()));
  const roots = { query: schema.getQueryType(), mutation: schema.getMutationType() };
  const isNeeded = (arg) => isNonNullType(arg.type) && arg.defaultValue === undefined;

  function selection(type, depth) {
    if (isLeafType(type)) return '';
    const fields = Object.values(type.getFields())
      .filter((field) => !field.args.some(isNeeded) && (depth > 0 || isLeafType(getNamedType(field.type))))
      // A Symbol has dozens of edges, which all go through one reader.
      .filter((field) => type.name !== 'Symbol' || field.name === 'usedBy' || getNamedType(field.type) !== type)
      // @neo4j/graphql fails on an aggregate of which nothing is asked.
      .filter((field) => type.name !== 'SymbolAggregate' || field.name === 'count')
      .map((field) => `${field.name} ${selection(getNamedType(field.type), depth - 1)}`);
    return `{ __typename ${fields.join(' ')} }`;
  }

  return Object.entries(roots).flatMap(([kind, root]) =>
    Object.values(root.getFields()).map((field) => {
      const given = { ...values, ...values[`${field.name}()`] };
      const args = field.args
        .filter((arg) => isNeeded(arg) || arg.name === 'project' || arg.name in (values[`${field.name}()`] ?? {}))
        .filter((arg) => isNeeded(arg) || given[arg.name] !== undefined)
        .map((arg) => `${arg.name}: ${JSON.stringify(given[arg.name] ?? 'missing')}`);
      const body = `{ ${field.name}${args.length > 0 ? `(${args})` : ''} ${selection(getNamedType(field.type), 2)} }`;
      return { kind, name: field.name, body };
    }),
  );
}
