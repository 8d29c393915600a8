import { type Framework, VERBS } from '../framework.ts';
import { fetches, makesClient, methodRequest, verbRequest } from '../rules.ts';
import { isText, itemsOf, UNKNOWN } from '../values.ts';

export default {
  isClient: true,
  globals: ['fetch', '$fetch', 'useFetch', 'useLazyFetch', 'EventSource', 'sendBeacon', 'XMLHttpRequest'],
  packages: [
    'node-fetch',
    'cross-fetch',
    'isomorphic-fetch',
    'undici',
    'ofetch',
    'ky',
    'got',
    'swr',
    'superagent',
    'openapi-fetch',
  ],
  rules: {
    '{fetch,window.fetch,globalThis.fetch,node-fetch,cross-fetch,cross-fetch.fetch,isomorphic-fetch,undici.fetch,undici.request}':
      fetches,
    '{$fetch,$fetch.raw,useFetch,useLazyFetch,ofetch.ofetch,ofetch.$fetch,ky,got,fetch.client}': fetches,
    // SvelteKit hands each `load` a `fetch` of its own.
    'any call': (call) => (call.name === 'fetch' && call.isUnknown && isText(call.at(0)) ? fetches(call) : undefined),
    EventSource: (call) => call.request('GET', call.at(0)),
    'XMLHttpRequest().open': methodRequest,
    'navigator.sendBeacon': (call) => call.request('POST', call.at(0)),
    '{swr,swr/immutable}': (call) =>
      isText(call.at(0)) ? call.request('GET', itemsOf(call.at(0))[0] ?? UNKNOWN) : undefined,
    '{ky,got,fetch.client,$fetch,ofetch.ofetch}.{create,extend}': makesClient(
      'fetch.client',
      'prefixUrl',
      'prefix',
      'baseURL',
    ),
    'openapi-fetch': makesClient('fetch.client', 'baseUrl'),
    [`{ky,got,superagent,fetch.client}.${VERBS}`]: verbRequest,
    [`fetch.client.${VERBS.toUpperCase()}`]: verbRequest,
  },
} satisfies Framework;
