import neo4j, { type Driver, type Integer } from 'neo4j-driver';
import { statement } from '../statements.ts';
import type { Neo4jConnection } from './database.ts';

const BATCH = 2000;

type Row = Record<string, unknown>;

/** One database, with integers and floats kept apart. */
export class Connection {
  private readonly driver: Driver;

  constructor({ uri, username, password }: Neo4jConnection) {
    this.driver = neo4j.driver(uri, neo4j.auth.basic(username, password), { telemetryDisabled: true });
  }

  /** How many nodes and edges it has. */
  async size(): Promise<{ nodes: number; edges: number }> {
    const [row] = await this.run<Record<string, Integer>>(statement('store/compact/size'));
    return { nodes: Number(row?.nodes), edges: Number(row?.edges) };
  }

  async run<Result = Row>(text: string, parameters: Row = {}): Promise<Result[]> {
    const { records } = await this.driver.executeQuery(text, parameters, { database: 'neo4j' });
    return records.map((record) => record.toObject() as Result);
  }

  async *stream<Result>(name: string): AsyncGenerator<Result[]> {
    const session = this.driver.session({ database: 'neo4j', fetchSize: BATCH });
    try {
      const rows: Result[] = [];
      for await (const record of session.run(statement(name), {}, { timeout: 0 }))
        if (rows.push(record.toObject() as Result) === BATCH) yield rows.splice(0);
      yield rows;
    } finally {
      await session.close();
    }
  }

  close(): Promise<void> {
    return this.driver.close();
  }
}

/** Copies all that one database holds into an empty one, whatever its labels and properties. Nothing may write meanwhile. */
export async function copyDatabase(from: Connection, to: Connection, signal: AbortSignal): Promise<void> {
  for (const name of ['constraints', 'indexes'])
    for (const { createStatement } of await from.run(statement(`store/compact/${name}`))) {
      signal.throwIfAborted();
      await to.run(createStatement as string);
    }

  const copies = new Map<string, string>();
  for await (const nodes of from.stream<{ element: string; labels: string[]; properties: Row }>(
    'store/compact/nodes',
  )) {
    signal.throwIfAborted();
    const entries = nodes.map(({ properties }) => Object.entries(properties));
    const rows = nodes.map(({ labels }, at) => [
      labels,
      Object.fromEntries(entries[at]?.filter((each) => !isVector(each)) ?? []),
    ]);
    const [{ elements = [] } = {}] = await to.run<{ elements: string[] }>(statement('store/restore/nodes'), { rows });
    for (const [at, { element }] of nodes.entries()) copies.set(element, elements[at] as string);
    const vectors = entries.flatMap((own, at) => own.filter(isVector).map((entry) => [elements[at], ...entry]));
    if (vectors.length > 0) await to.run(statement('store/compact/set-vectors'), { rows: vectors });
  }
  type EdgeRow = Record<'source' | 'type' | 'target', string> & { properties: Row };
  for await (const edges of from.stream<EdgeRow>('store/compact/edges')) {
    signal.throwIfAborted();
    const rows = edges.map(({ source, type, target, properties }) => [
      copies.get(source),
      type,
      copies.get(target),
      properties,
    ]);
    await to.run(statement('store/restore/edges'), { rows });
  }

  await to.run(statement('store/catalog/await-indexes'));
  const [before, after] = [JSON.stringify(await from.size()), JSON.stringify(await to.size())];
  if (before !== after) throw new Error(`The copy has ${after}, and the database ${before}.`);
}

function isVector([name, value]: [string, unknown]): boolean {
  return name.startsWith('vector_') && Array.isArray(value);
}
