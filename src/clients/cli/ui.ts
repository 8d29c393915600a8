import { LodeError } from '../../core/errors.ts';
import { STAND_IN_GAPS } from '../shared/stand-ins.ts';
import { ask, askIn, printableMeta, type QueryOptions } from './ask.ts';
import { currentScope, openApi } from './client.ts';
import { OwnersDocument, ShownScopeDocument } from './generated/operations.ts';
import { gapLines, print, safe } from './output.ts';

export async function ui(symbol: string | undefined, options: QueryOptions & { open: boolean }): Promise<void> {
  const scope = currentScope(options);
  const api = await openApi();
  const owners = symbol === undefined ? undefined : await ask(OwnersDocument, { symbol }, options);
  const shown = await askIn(scope, ShownScopeDocument, {}, options).then(
    ({ meta }) => [
      safe(`It shows snapshot ${meta.snapshot} of ${meta.project}/${meta.dataset}.`),
      ...gapLines(printableMeta(meta).gaps.filter(({ code }) => STAND_IN_GAPS.has(code))),
    ],
    // The page says so too, leads to the other projects, and fills in once this one is indexed.
    (error) =>
      error instanceof LodeError && error.code === 'NOT_INDEXED' ? [safe(error.message)] : Promise.reject(error),
  );
  const { project, dataset } = scope;
  const state = Object.entries({ project, dataset, at: options.at, symbol: owners?.chain[0]?.id });
  const query = new URLSearchParams(state.filter((entry): entry is [string, string] => entry[1] !== undefined));
  const { ticket } = await api.call<{ ticket: string }>('/ticket', { body: {} });
  const url = `${api.service.url}/ui/${owners ? 'explorer' : ''}?${query}#ticket=${ticket}`;
  print(options, { url }, () => [url, 'That link signs in once, within a minute.', ...shown]);
  if (options.open && !options.json) await openPage(url);
}

/** Its address has been printed, which is all that a machine without a browser can do. */
export async function openPage(url: string): Promise<void> {
  await (await import('open')).default(url).catch(() => {});
}
