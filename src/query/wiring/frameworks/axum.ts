import { type Framework, VERBS } from '../framework.ts';
import { makesRouter, verbRequest } from '../rules.ts';
import { later, NONE, type Value } from '../values.ts';

const VERB = '{get,post,put,patch,delete,head,options,trace,any}';

export default {
  packages: ['axum', 'reqwest', 'axum_test'],
  rules: {
    'axum.{Router,routing.Router}.{new,default}': makesRouter('axum.router', { isRoot: true }),
    [`axum.{routing,methods}.${VERB}`](call) {
      const router = call.state.router ?? call.router();
      call.route(router, call.name, '', [call.at(0)]);
      return call.make('axum.methods', { router });
    },
    'axum.router.{route,nest}': (call) => void call.mountAll(call.at(0), call.at(1)),
    'axum.router.merge': (call) => void call.mountAll('', call.at(0)),
    'axum.{router,methods}.{layer,route_layer}': (call) => call.use(call.state.router, '', [call.at(0)], true),
    '{axum.http,http}.Request.builder': (call) => call.make('axum.request', { channel: { method: NONE } }),
    'axum.request.method'(call) {
      Object.assign(call.state.channel as object, { method: call.at(0) });
      return call.receiver;
    },
    'axum.request.header': (call) => call.receiver,
    'axum.request.uri'(call) {
      // The method may be set after it.
      const settings = call.state.channel as { method: Value };
      call.request(
        later(() => settings.method),
        call.at(0),
      );
      return call.receiver;
    },
    '{reqwest.Client.new,type reqwest.Client,axum_test.TestServer.new}': (call) => call.make('reqwest.client'),
    [`{reqwest,reqwest.client,axum.http.Request,http.Request}.${VERBS}`]: verbRequest,
  },
} satisfies Framework;
