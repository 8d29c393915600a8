import type { Framework } from '../framework.ts';
import { mayRun } from '../handlers.ts';
import { fetches, makesRouter, option, usesOrMounts, verbRoute } from '../rules.ts';
import { isText, NONE, text, UNKNOWN } from '../values.ts';

const CLIENT = 'hono.client';

export default {
  takesFirst: true,
  packages: ['hono', '@hono/zod-openapi'],
  rules: {
    '{,type }{hono.Hono,hono/tiny.Hono,hono/quick.Hono,@hono/zod-openapi.OpenAPIHono}': makesRouter('hono.app', {
      isRoot: true,
    }),
    'hono.app.{get,post,put,patch,delete,options,all}'(call) {
      // Without a path, it goes on with the one before.
      if (isText(call.at(0)) || !mayRun(call.at(0))) return verbRoute(call);
      const { router } = call.state;
      return call.route(router, call.name, router?.registrations.at(-1)?.path ?? '/', call.from(0));
    },
    'hono.app.on': (call) => call.route(call.state.router, call.at(0), call.at(1), call.from(2)),
    '@hono/zod-openapi.createRoute': (call) => call.at(0),
    'hono.app.openapi': (call) =>
      call.route(call.state.router, option(call, 'method'), option(call, 'path'), [call.at(1)], {
        middleware: [option(call, 'middleware')],
      }),
    'hono.app.use': usesOrMounts,
    'hono.app.route': (call) => void call.mountAll(call.at(0), call.at(1)),
    '{hono/client.hc,hono/testing.testClient}': (call) =>
      call.make(CLIENT, { base: call.name === 'hc' ? call.at(0) : NONE }),
    // `client.books[':id'].$get()`.
    'any call'(call) {
      const { receiver, name } = call;
      if (receiver.is === 'library' && receiver.path.startsWith(CLIENT) && /^\$(get|post|put|patch|delete)$/.test(name))
        call.request(
          name.slice(1),
          text(
            receiver.path
              .slice(CLIENT.length)
              .replace(/\.index$/, '')
              .replaceAll('.', '/') || '/',
          ),
        );
    },
    // It gives a view of the same application.
    'hono.app.basePath'(call) {
      const { router: whole } = call.state;
      const router = call.router({ whole: whole?.whole ?? whole });
      call.mount(whole, call.at(0), router);
      return call.make('hono.app', { router });
    },
    'hono.app.request'(call) {
      fetches(call);
      return UNKNOWN;
    },
  },
} satisfies Framework;
