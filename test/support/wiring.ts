/** Short forms of the answers about routes, for an `inMemory` repository. */
export function wiringOf(repo) {
  const callers = (symbol) =>
    repo.get(`callers(symbol: ${JSON.stringify(symbol)}) {
      items { symbol { name } sites { role } } possible { items { reason user { name } } }
      entryPoints { kind label } meta { complete } }`);
  return {
    async routes(path) {
      const { items } = await repo.get(`routes(path: "${path}") { items { method path handler { name } } }`);
      return items.map(({ method, path, handler }) => `${method} ${path} ${handler.name}`).sort();
    },
    /** Each caller as `name role`, and each possible one with a `?` before its reason. */
    async callers(symbol) {
      const { items, possible } = await callers(symbol);
      return [
        ...items.map(({ symbol, sites }) => `${symbol.name} ${sites[0].role}`),
        ...possible.items.map(({ user, reason }) => `${user?.name} ?${reason}`),
      ].sort();
    },
    entryPoints: async (symbol) => (await callers(symbol)).entryPoints.map(({ kind, label }) => `${kind} ${label}`),
    isComplete: async (symbol) => (await callers(symbol)).meta.complete,
    async uses(symbol, role) {
      const { items } = await repo.get(
        `deps(symbol: ${JSON.stringify(symbol)}) { items { symbol { name } sites { role } } }`,
      );
      return items.flatMap(({ symbol, sites }) => (sites.some((site) => site.role === role) ? symbol.name : [])).sort();
    },
  };
}
