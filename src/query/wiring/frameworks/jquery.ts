import type { Framework } from '../framework.ts';
import { verbRequest } from '../rules.ts';
import { fieldOf, firstOf, isText } from '../values.ts';

const JQUERY = '{$,jQuery,jquery}';

export default {
  isClient: true,
  packages: ['jquery'],
  globals: ['ajax', 'getJSON'],
  rules: {
    [`${JQUERY}.{get,post}`]: verbRequest,
    [`${JQUERY}.getJSON`]: (call) => call.request('GET', call.at(0)),
    [`${JQUERY}.ajax`](call) {
      const settings = call.at(isText(call.at(0)) ? 1 : 0);
      const method = firstOf(fieldOf(settings, 'method'), fieldOf(settings, 'type'));
      call.request(method, isText(call.at(0)) ? call.at(0) : fieldOf(settings, 'url'));
    },
  },
} satisfies Framework;
