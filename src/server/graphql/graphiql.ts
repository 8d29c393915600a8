import type { GraphiQLOptions } from 'graphql-yoga';
import { STORED } from '../../core/browser-storage.ts';
import { EXAMPLES } from './examples.ts';

/** What GraphiQL stores in place of a token that was typed into its headers. It stands for the dashboard's. */
const PLACEHOLDER = 'Bearer TOKEN';

/**
 * GraphiQL has no sign-in of its own: it sends the dashboard's token, and goes to the dashboard's sign-in without one.
 * A tab that names no project reads the one that was last named here or shown there.
 */
const SHARE_SIGN_IN = `<script>{
  const token = localStorage.getItem('${STORED.token}');
  const signIn = () => location.replace('/ui/?next=graphiql');
  if (!token) signIn();
  addEventListener('storage', () => localStorage.getItem('${STORED.token}') !== token && signIn());

  const store = Storage.prototype.setItem;
  Storage.prototype.setItem = function (key, value) {
    store.call(this, key, String(value).replace(/Bearer [\\w.~+/=-]+/gi, '${PLACEHOLDER}'));
  };

  const send = fetch;
  window.fetch = async (address, request = {}) => {
    const headers = new Headers(request.headers);
    const isBorrowed = (headers.get('authorization') ?? '${PLACEHOLDER}') === '${PLACEHOLDER}';
    if (isBorrowed) headers.set('authorization', 'Bearer ' + token);
    if (headers.has('lode-project')) {
      const scope = [...headers].filter(([name]) => name === 'lode-project' || name === 'lode-dataset');
      localStorage.setItem('${STORED.scope}', JSON.stringify(Object.fromEntries(scope)));
    } else {
      for (const [name, value] of Object.entries(JSON.parse(localStorage.getItem('${STORED.scope}') ?? '{}')))
        if (!headers.has(name)) headers.set(name, value);
    }
    const response = await send(address, { ...request, headers });
    // The dashboard tries the token too, and then signs out and says why.
    if (isBorrowed && response.status === 401) signIn();
    return response;
  };
}</script>`;

/** GraphiQL's dragging gives the tabs that it starts with an offset, so that one jumps from under the pointer when pressed. */
const STILL_TABS = '<style>.graphiql-tab { transform: none !important }</style>';

/** Yoga's options for the page that a browser gets at the endpoint. */
export const graphiqlPage = {
  // The module holds the whole page, which most services never show.
  renderGraphiQL: async (options?: GraphiQLOptions): Promise<string> =>
    (await import('@graphql-yoga/render-graphiql'))
      .renderGraphiQL(options)
      .replace('</title>', `</title>${STILL_TABS}${SHARE_SIGN_IN}`),
  graphiql: {
    title: 'Lodegraph',
    defaultTabs: EXAMPLES.map((query) => ({ query })),
    shouldPersistHeaders: true,
  },
};
