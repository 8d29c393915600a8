import { renderGraphiQL } from '@graphql-yoga/render-graphiql';
import type { GraphiQLOptions } from 'graphql-yoga';
import { EXAMPLES } from './examples.ts';

const PLACEHOLDER = 'Bearer TOKEN';
const HEADERS = `{ "Authorization": "${PLACEHOLDER}" }`;

/** GraphiQL keeps headers for each tab. With this, one that still has the placeholder borrows the last token and scope that were sent. */
const SHARE_HEADERS = `<script>{
  const send = fetch;
  window.fetch = (address, request = {}) => {
    const headers = new Headers(request.headers);
    if (headers.get('authorization') === '${PLACEHOLDER}') {
      for (const [name, value] of JSON.parse(localStorage.getItem('lode:graphiql-headers') ?? '[]'))
        if (name === 'authorization' || !headers.has(name)) headers.set(name, value);
    } else if (headers.has('authorization')) {
      const shared = [...headers].filter(([name]) => /^(authorization|lode-project|lode-dataset)$/.test(name));
      localStorage.setItem('lode:graphiql-headers', JSON.stringify(shared));
    }
    return send(address, { ...request, headers });
  };
}</script>`;

/** GraphiQL's dragging gives the tabs that it starts with an offset, so that one jumps from under the pointer when pressed. */
const STILL_TABS = '<style>.graphiql-tab { transform: none !important }</style>';

/** Yoga's options for the page that a browser gets at the endpoint. */
export const graphiqlPage = {
  renderGraphiQL: (options?: GraphiQLOptions): string =>
    renderGraphiQL(options).replace('</title>', `</title>${STILL_TABS}${SHARE_HEADERS}`),
  graphiql: {
    title: 'Lodegraph',
    defaultTabs: EXAMPLES.map((query) => ({ query, headers: HEADERS })),
    headers: HEADERS,
    shouldPersistHeaders: true,
  },
};
