import type { Call } from '../call.ts';
import type { Framework } from '../framework.ts';
import { makesRouter, verbRoute } from '../rules.ts';
import { joined, text, type Value } from '../values.ts';

const CHI = 'github.com/go-chi/chi';

function within(call: Call, path: Value | string, setUp: Value): Value {
  const group = call.group(`${CHI}.router`, path);
  call.invoke(setUp, group);
  return group;
}

export default {
  packages: [CHI],
  rules: {
    [`{${CHI}.NewRouter,${CHI}.NewMux,type ${CHI}.Mux}`]: makesRouter(`${CHI}.router`, {
      isRoot: true,
      keepsSlash: true,
    }),
    [`type ${CHI}.Router`]: makesRouter(`${CHI}.router`, { keepsSlash: true }),
    [`${CHI}.router.{Get,Post,Put,Patch,Delete,Head,Options,Connect,Trace}`]: verbRoute,
    [`${CHI}.router.{Handle,HandleFunc}`]: (call) => call.route(call.state.router, 'ANY', call.at(0), [call.at(1)]),
    [`${CHI}.router.{Method,MethodFunc}`]: (call) =>
      call.route(call.state.router, call.at(0), call.at(1), [call.at(2)]),
    [`${CHI}.router.Route`]: (call) => within(call, call.at(0), call.at(1)),
    [`${CHI}.router.Group`]: (call) => within(call, '', call.at(0)),
    [`${CHI}.router.With`]: (call) => call.group(`${CHI}.router`, '', call.from(0)),
    [`${CHI}.router.Use`]: (call) => call.use(call.state.router, '', call.from(0)),
    [`${CHI}.router.Mount`](call) {
      if (!call.mountAll(call.at(0), call.at(1)))
        call.route(call.state.router, 'ANY', joined([call.at(0), text('/*')]), [call.at(1)]);
    },
  },
} satisfies Framework;
