import { ask, type QueryOptions } from './ask.ts';
import { currentScope, openApi } from './client.ts';
import { OwnersDocument, ProjectIdsDocument } from './generated/operations.ts';
import { print } from './output.ts';

export async function ui(symbol: string | undefined, options: QueryOptions & { open: boolean }): Promise<void> {
  const { project, dataset } = currentScope(options);
  const api = await openApi();
  const owners = symbol === undefined ? undefined : await ask(OwnersDocument, { symbol }, options);
  const { projects } = await api.ask(ProjectIdsDocument, {});
  // In a folder that is not indexed, the dashboard shows what is.
  const hasScope = options.project !== undefined || projects.some(({ id }) => id === project);
  const state = Object.entries({ ...(hasScope && { project, dataset }), at: options.at, symbol: owners?.chain[0]?.id });
  const query = new URLSearchParams(state.filter((entry): entry is [string, string] => entry[1] !== undefined));
  const { ticket } = await api.call<{ ticket: string }>('/ticket', { body: {} });
  const address = `${api.service.url}/ui/${owners ? 'explorer' : ''}${query.size > 0 ? `?${query}` : ''}`;
  const url = `${address}#ticket=${ticket}`;
  print(options, { url }, () => [url, 'That link signs in once, within a minute.']);
  if (options.open && !options.json) await openPage(url);
}

/** Its address has been printed, which is all that a machine without a browser can do. */
export async function openPage(url: string): Promise<void> {
  await (await import('open')).default(url).catch(() => {});
}
