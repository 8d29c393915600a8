import { ask, named, type QueryOptions } from './ask.ts';
import { Client, currentScope } from './client.ts';
import { print } from './output.ts';

export async function ui(symbol: string | undefined, options: QueryOptions & { open: boolean }): Promise<void> {
  const { project, dataset } = currentScope(options);
  const client = await Client.open();
  const owners =
    symbol === undefined
      ? undefined
      : await ask<{ chain: { id: string }[] }>('owners', named(symbol), 'chain { id }', options);
  const { projects } = await client.ask<{ projects: { id: string }[] }>('{ projects { id } }');
  // In a folder that is not indexed, the dashboard shows what is.
  const hasScope = options.project !== undefined || projects.some(({ id }) => id === project);
  const state = Object.entries({ ...(hasScope && { project, dataset }), at: options.at, symbol: owners?.chain[0]?.id });
  const query = new URLSearchParams(state.filter((entry): entry is [string, string] => entry[1] !== undefined));
  const { ticket } = await client.call<{ ticket: string }>('/ticket', { body: {} });
  const address = `${client.service.url}/ui/${owners ? 'explorer' : ''}${query.size > 0 ? `?${query}` : ''}`;
  const url = `${address}#ticket=${ticket}`;
  print(options, { url }, () => [url, 'That link signs in once, within a minute.']);
  if (options.open && !options.json) await openPage(url);
}

/** Its address has been printed, which is all that a machine without a browser can do. */
export async function openPage(url: string): Promise<void> {
  await (await import('open')).default(url).catch(() => {});
}
