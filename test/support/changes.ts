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
