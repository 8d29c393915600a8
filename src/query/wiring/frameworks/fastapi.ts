import { type Call, routersIn } from '../call.ts';
import type { Router } from '../findings.ts';
import { type Framework, type Rule, VERBS } from '../framework.ts';
import { makesTestClient, marks } from '../rules.ts';
import {
  BY_NAME,
  firstOf,
  isKnown,
  itemsOf,
  joined,
  NONE,
  text,
  textOf,
  textsOf,
  UNKNOWN,
  type Value,
} from '../values.ts';

/** The functions in `dependencies=[Depends(…)]`. */
function dependencies(call: Call): Value[] {
  return itemsOf(call.named('dependencies')).flatMap((each) => each.origin?.operands.at(0, 'dependency') ?? []);
}

function makes(isRoot: boolean): Rule {
  return (call) => {
    const prefixes = textsOf(call.named('prefix'));
    const router = call.router({ isRoot, keepsSlash: true, prefix: prefixes.find(isKnown) ?? prefixes[0] ?? '' });
    call.use(router, '', dependencies(call), true);
    for (const child of routersIn(call.named('routes'))) call.mount(router, '', child);
    return call.make('fastapi.app', { router });
  };
}

function route(call: Call, router: Router | undefined, methods: Value | string): Value {
  const handler = firstOf(call.decorated, call.at(1, 'endpoint', 'route'));
  const name = textOf(call.named('name')) ?? handler.node?.name;
  if (handler !== NONE)
    call.route(router, methods, call.at(0, 'path'), [handler], { name, middleware: dependencies(call) });
  return UNKNOWN;
}

const methodsOf = (call: Call): Value | string =>
  /websocket/i.test(call.name) ? 'WS' : firstOf(call.named('methods'), text('GET'));

export default {
  takesFirst: true,
  packages: ['fastapi', 'starlette'],
  rules: {
    '{,type }{fastapi.FastAPI,starlette.applications.Starlette}': makes(true),
    '{,type }{fastapi.APIRouter,fastapi.routing.APIRouter,starlette.routing.Router}': makes(false),
    [`fastapi.app.${VERBS}`]: (call) => route(call, call.state.router, call.name),
    'fastapi.app.{route,api_route,add_api_route,add_route,websocket,websocket_route,add_api_websocket_route,add_websocket_route}':
      (call) => route(call, call.state.router, methodsOf(call)),
    'starlette.routing.{Route,WebSocketRoute}'(call) {
      const router = call.router({ keepsSlash: true });
      route(call, router, methodsOf(call));
      return call.make('fastapi.app', { router });
    },
    'fastapi.app.include_router'(call) {
      for (const child of routersIn(call.at(0, 'router')))
        call.mount(call.state.router, call.named('prefix'), child, { middleware: dependencies(call) });
    },
    '{fastapi.app.mount,starlette.routing.Mount}'(call) {
      const router = call.state.router ?? call.router({ keepsSlash: true });
      for (const child of routersIn(call.at(1, 'app', 'routes'))) call.mount(router, call.at(0, 'path'), child);
      return call.make('fastapi.app', { router });
    },
    'fastapi.app.{middleware,exception_handler}': (call) => call.use(call.state.router, '', [call.decorated], true),
    'fastapi.app.add_middleware': (call) => call.use(call.state.router, '', [call.at(0)], true),
    'fastapi.app.on_event': marks('hook', 0),
    'fastapi.app.url_path_for': (call) => joined([text(BY_NAME), call.at(0), text(BY_NAME)]),
    '{,type }{fastapi,starlette}.testclient.TestClient': makesTestClient('httpx.client'),
  },
} satisfies Framework;
