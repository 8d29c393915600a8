import { ASP_NET, DOTNET, RECEIVER } from '../../../extract/languages/csharp/sketch.ts';
import { type Call, routersIn } from '../call.ts';
import { isOfFramework } from '../evaluator.ts';
import type { Router } from '../findings.ts';
import type { Framework } from '../framework.ts';
import { forced, HOLE, isKnown, itemsOf, NONE, text, textsOf, type Value } from '../values.ts';

const ENDPOINTS = `${DOTNET}.endpoints`;

const application = (call: Call): Value => call.make(ENDPOINTS, { router: call.router({ isRoot: true }) });

/** The routers that a call is made on. Where that is unknown, so is the start of the path. */
function routersOf(call: Call): Router[] {
  const found = routersIn(call.named(RECEIVER));
  return found.length > 0 ? [...new Set(found)] : [call.router()];
}

function group(call: Call, routers: readonly Router[], prefix: Value | string): Value {
  const router = call.router();
  for (const each of routers) call.mount(each, prefix, router);
  return call.make(ENDPOINTS, { router });
}

/** The routers from which a value came through calls of a library that no rule knows. */
function routersBehind(value: Value): Router[] {
  if (value.is === 'choice') return [...new Set(value.options.flatMap(routersBehind))];
  if (value.origin?.callee.is !== 'library') return [];
  const receiver = value.origin.operands.named(RECEIVER);
  return isOfFramework(receiver) ? routersIn(receiver) : routersBehind(receiver);
}

/** A verb is a text, `HttpMethods.Get` or `HttpMethod.Get.Method`. One that is only known at run time may be any. */
function verbsOf(list: Value): Value {
  const verbs = itemsOf(list).flatMap((item) => {
    const [, named] = (item.is === 'library' && /\bHttpMethods?\.(\w+)(\.Method)?$/.exec(item.path)) || [];
    return named ?? textsOf(item);
  });
  return { is: 'list', items: verbs.map((verb) => text(isKnown(verb) ? verb : 'ANY')) };
}

/** A parameter with a default is optional. Of the constraints, only `int` is known to the matcher. */
export function plainTemplate(template: string): string {
  return template.replace(
    /\{(\*{0,2}\w+)((?::(?:[^{}=?()]|\((?:[^()]|\([^()]*\))*\))*)?)(\?|=[^{}]*)?\}/g,
    (_, name, constraints, mark) => `{${name}${mark ? '?' : /^:(int|long)\b/.test(constraints) ? ':int' : ''}}`,
  );
}

function patternOf(call: Call, name = 'pattern'): Value {
  return { is: 'list', items: textsOf(call.at(0, name)).map((each) => text(plainTemplate(each))) };
}

function route(call: Call, methods: Value | string, pattern = patternOf(call)): Value {
  for (const router of routersOf(call))
    call.route(router, methods, pattern, [call.at(-1, 'handler', 'requestDelegate')]);
  return NONE;
}

export default {
  packages: [ASP_NET],
  rules: {
    [`${DOTNET}.Build`]: (call) => {
      const { origin } = forced(call.named(RECEIVER));
      const isOfWeb =
        call.target?.fqn.endsWith('.WebApplicationBuilder.Build') ??
        (origin?.callee.is === 'library' && /\.Create(Slim|Empty)?Builder$/.test(origin.callee.path));
      return isOfWeb ? application(call) : undefined;
    },
    [`${DOTNET}.Create`]: (call) =>
      call.target?.fqn.endsWith('.WebApplication.Create') ? application(call) : undefined,
    'type WebApplication': application,
    'type {IEndpointRouteBuilder,IVersionedEndpointRouteBuilder,RouteGroupBuilder}': (call) =>
      call.make(ENDPOINTS, { router: call.router() }),
    [`${DOTNET}.UseEndpoints`]: (call) => void call.invoke(call.at(0), application(call)),

    [`${DOTNET}.MapGroup`]: (call) => group(call, routersOf(call), patternOf(call, 'prefix')),
    [`${DOTNET}.NewVersionedApi`]: (call) => group(call, routersOf(call), ''),
    // What a library makes of a builder is served with that, though it may add a prefix.
    [`${DOTNET}.builder`](call) {
      const value = call.named(RECEIVER);
      const routers = isOfFramework(value) ? [] : routersBehind(value);
      return routers.length > 0 ? group(call, routers, HOLE) : NONE;
    },
    [`${DOTNET}.Map{Get,Post,Put,Patch,Delete}`]: (call) => route(call, call.name.slice('Map'.length)),
    [`${DOTNET}.MapMethods`]: (call) => route(call, verbsOf(call.at(1, 'httpMethods'))),
    // Object mappers and branches of middleware have a `Map` too.
    [`${DOTNET}.Map`]: (call) =>
      call.target?.fqn.includes('.EndpointRouteBuilderExtensions.') ? route(call, 'ANY') : undefined,
    [`${DOTNET}.MapFallback`]: (call) =>
      route(call, 'ANY', call.operands.positional.length > 1 ? patternOf(call) : text('/{*rest}')),
  },
} satisfies Framework;
