import { type Framework, type Rule, VERBS } from '../framework.ts';
import { methodRequest, verbRequest } from '../rules.ts';
import { UNKNOWN } from '../values.ts';

const CLIENT = '{httpx,requests,httpx.client}';

function answered(rule: Rule): Rule {
  return (call) => {
    rule(call);
    return UNKNOWN;
  };
}

/** Also requests and aiohttp, which are called the same way. */
export default {
  isClient: true,
  packages: ['httpx', 'requests', 'aiohttp'],
  rules: {
    '{httpx.Client,httpx.AsyncClient,requests.Session,requests.session,aiohttp.ClientSession}': (call) =>
      call.make('httpx.client', { base: call.named('base_url') }),
    'type {httpx.Client,httpx.AsyncClient,requests.Session,aiohttp.ClientSession}': (call) =>
      call.make('httpx.client', { base: UNKNOWN }),
    [`${CLIENT}.${VERBS}`]: answered(verbRequest),
    [`${CLIENT}.{request,stream}`]: answered(methodRequest),
    'httpx.client.websocket_connect': answered((call) => call.request('WS', call.at(0))),
  },
} satisfies Framework;
