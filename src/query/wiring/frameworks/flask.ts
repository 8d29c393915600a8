import { type Call, routersIn } from '../call.ts';
import type { Router } from '../findings.ts';
import type { Framework } from '../framework.ts';
import { makesRouter, marks } from '../rules.ts';
import { BY_NAME, firstOf, isText, NONE, text, textOf, UNKNOWN, type Value } from '../values.ts';

const PACKAGE = '{flask,quart}';
const METHOD = /^(get|post|put|patch|delete|head|options)$/;

/** A class serves each method that it defines. */
function route(
  call: Call,
  router: Router | undefined,
  methods: Value | string,
  path: Value,
  view: Value,
  name: Value,
): Value {
  const maker = view.origin?.callee;
  const type = maker?.is === 'library' && maker.path.endsWith('.as_view') ? (maker.holder ?? view) : view;
  const own = [...call.methodsOf(type)].filter(([method]) => METHOD.test(method));
  const extras = {
    name:
      textOf(firstOf(name, type === view ? NONE : (view.origin?.operands.at(0, 'name') ?? NONE))) ?? view.node?.name,
  };
  for (const [method, handler] of own) call.route(router, method, path, [type, handler], extras);
  if (own.length === 0 && view !== NONE) call.route(router, methods, path, [view], extras);
  return UNKNOWN;
}

const methodsOf = (call: Call): Value => firstOf(call.named('methods'), text('GET'));

export default {
  packages: ['flask', 'quart', 'flask_restful', 'flask_restx', 'flask_smorest'],
  rules: {
    '{,type }{flask.Flask,quart.Quart}': makesRouter('flask.app', { isRoot: true, keepsSlash: true }),
    '{,type }{flask,quart,flask_smorest,flask.blueprints}.Blueprint'(call) {
      const settings = {
        keepsSlash: true,
        prefix: textOf(call.named('url_prefix')) ?? '',
        namespace: textOf(call.at(0, 'name')),
      };
      return call.make('flask.app', { router: call.router(settings) });
    },
    'flask.app.route': (call) =>
      route(call, call.state.router, methodsOf(call), call.at(0, 'rule'), call.decorated, call.named('endpoint')),
    'flask.app.{get,post,put,patch,delete}': (call) =>
      route(call, call.state.router, call.name, call.at(0, 'rule'), call.decorated, call.named('endpoint')),
    'flask.app.add_url_rule': (call) =>
      route(
        call,
        call.state.router,
        methodsOf(call),
        call.at(0, 'rule'),
        call.at(2, 'view_func'),
        call.at(1, 'endpoint'),
      ),
    'flask.app.{register_blueprint,add_namespace}'(call) {
      const prefix = firstOf(call.named('url_prefix'), call.name === 'add_namespace' ? call.at(1, 'path') : NONE);
      for (const child of routersIn(call.at(0)))
        call.mount(call.state.router, prefix, child, { replacesPrefix: prefix !== NONE });
    },
    '{flask_restful,flask_restx,flask_smorest}.Api'(call) {
      const router = call.router({ keepsSlash: true, prefix: textOf(call.named('prefix')) ?? '' });
      call.mount(routersIn(call.at(0, 'app'))[0], '', router);
      return call.make('flask.app', { router });
    },
    'flask.app.init_app': (call) => call.mount(routersIn(call.at(0))[0], '', call.state.router),
    '{flask_restx.Namespace,flask.app.namespace}'(call) {
      const router = call.router({
        keepsSlash: true,
        prefix: textOf(firstOf(call.named('path'), call.at(0, 'name'))) ?? '',
      });
      call.mount(call.state.router, '', router);
      return call.make('flask.app', { router });
    },
    'flask.app.add_resource'(call) {
      for (const path of call.from(1)) route(call, call.state.router, 'ANY', path, call.at(0), call.named('endpoint'));
    },
    'flask.app.{before,after,teardown}_{,app_}request'(call) {
      call.use(call.state.router, '', [firstOf(call.decorated, call.at(0))], true);
      marks('hook')(call);
    },
    'flask.app.{,app_}{errorhandler,context_processor,template_filter,template_global}': marks('hook'),
    'flask.app.{teardown_appcontext,shell_context_processor}': marks('hook'),
    'flask.app.cli.{command,group}': marks('command', 0),
    [`${PACKAGE}.redirect`]: (call) => (isText(call.at(0)) ? call.request('GET', call.at(0)) : undefined),
    'flask.app.test_client': (call) => call.make('httpx.client', { router: call.state.router }),
    'type flask.testing.FlaskClient': (call) => call.make('httpx.client'),
    [`${PACKAGE}.url_for`]: (call) => text(`${BY_NAME}${textOf(call.at(0))?.replaceAll('.', ':')}${BY_NAME}`),
  },
} satisfies Framework;
