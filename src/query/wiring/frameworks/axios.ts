import type { Call } from '../call.ts';
import type { Framework } from '../framework.ts';
import { option } from '../rules.ts';
import { fieldOf, forced, isText, NONE, UNKNOWN, type Value } from '../values.ts';

const CLIENT = '{axios,axios.client}';

/** The package's own client, which `axios.defaults` sets up. */
function stateOf(call: Call): { base?: Value } {
  return call.state.channel ? call.state : call.shared('axios', {});
}

function request(call: Call, method: Value | string, address: Value, config: Value): void {
  const [own, state] = [forced(fieldOf(config, 'baseURL')), stateOf(call)];
  call.request(method, address, { base: () => (isText(own) ? own : (state.base ?? NONE)) });
}

export default {
  isClient: true,
  packages: ['axios'],
  rules: {
    '{axios.create,axios.Axios}': (call) =>
      call.make('axios.client', { base: option(call, 'baseURL'), channel: 'axios' }),
    'type axios.{AxiosInstance,Axios}': (call) => call.make('axios.client', { base: UNKNOWN, channel: 'axios' }),
    [`${CLIENT}.defaults.baseURL=`]: (call) => void Object.assign(stateOf(call), { base: call.at(0) }),
    [`${CLIENT}.{get,delete,head,options}`]: (call) => request(call, call.name, call.at(0), call.at(1)),
    [`${CLIENT}.{post,put,patch}{,Form}`]: (call) =>
      request(call, call.name.replace('Form', ''), call.at(0), call.at(2)),
    [`${CLIENT}{,.request}`](call) {
      const config = call.at(isText(call.at(0)) || call.operands.positional.length > 1 ? 1 : 0);
      request(call, fieldOf(config, 'method'), config === call.at(0) ? fieldOf(config, 'url') : call.at(0), config);
    },
  },
} satisfies Framework;
