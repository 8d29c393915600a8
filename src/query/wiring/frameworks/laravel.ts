import { joined as joinedPath } from '../../../core/paths.ts';
import { type Call, textsIn } from '../call.ts';
import type { Registration, Router } from '../findings.ts';
import type { Framework, Rule } from '../framework.ts';
import { methodRequest } from '../rules.ts';
import {
  BY_NAME,
  fieldOf,
  firstOf,
  forced,
  HOLES,
  itemsOf,
  joined,
  NONE,
  type State,
  text,
  textOf,
  textsOf,
  type Value,
} from '../values.ts';

/** What the facade's `prefix()` and the like give, and what a registration gives. */
const [GROUP, ROUTES] = ['laravel.group', 'laravel.routes'];
const ON_ROUTER = `{Illuminate.Support.Facades.Route,Route,${GROUP}}`;
const TEST = 'Illuminate.Foundation.Testing.TestCase()';
const ACTIONS: [action: string, methods: string[], path: string][] = [
  ['index', ['GET'], ''],
  ['create', ['GET'], '/create'],
  ['store', ['POST'], ''],
  ['show', ['GET'], '/{}'],
  ['edit', ['GET'], '/{}/edit'],
  ['update', ['PUT', 'PATCH'], '/{}'],
  ['destroy', ['DELETE'], '/{}'],
];

/** What the groups around a route say of it, besides its path. */
interface Group {
  name: string;
  controller: Value;
}

type Route = Registration & { is: 'route' };

/** The facade registers in the group whose closure is running, or else in its file's router. */
function stateOf(call: Call): State {
  if (call.state.router) return call.state;
  for (const { entry } of call.spot.frame.stack()) {
    const [given] = entry?.operands.positional ?? [];
    if (given?.is === 'library' && given.path === GROUP && given.state) return given.state;
  }
  return { router: routerOf(call, call.file), channel: { name: '', controller: NONE } satisfies Group };
}

/** A file in `routes/` is served only if something loads it. */
function routerOf(call: Call, file: string): Router {
  return call.router({ isRoot: !/(^|\/)routes\//.test(file) }, `laravel ${file}`);
}

/** A group inside the present one, with the attributes that `named` gives. */
function within(call: Call, named: (attribute: string) => Value): Value {
  const { router: outer, channel } = stateOf(call);
  const { name, controller } = channel as Group;
  const router = call.router();
  call.mount(outer, named('prefix'), router, { middleware: middlewareIn(call, named('middleware')) });
  const group: Group = {
    name: name + (textOf(firstOf(named('as'), named('name'))) ?? ''),
    controller: firstOf(named('controller'), controller),
  };
  return call.make(GROUP, { router, channel: group });
}

function middlewareIn(call: Call, value: Value): Value[] {
  return itemsOf(value).flatMap((each) => (each.is === 'class' ? (call.methodsOf(each).get('handle') ?? each) : []));
}

/** A closure, `[Controller::class, 'show']`, a class with `__invoke`, `'Controller@show'`, or a method of the group's controller. */
function handlerIn(call: Call, given: Value, { controller }: Group): Value {
  const action = given.node?.kind === 'Function' ? given : forced(given);
  if (action.is === 'record') return handlerIn(call, fieldOf(action, 'uses'), { name: '', controller });
  if (action.is !== 'list' && action.is !== 'text' && action.is !== 'class') return action;
  const [owner = NONE, method = NONE] =
    action.is === 'list'
      ? action.items
      : action.is === 'class'
        ? [action]
        : action.text.includes('@')
          ? action.text.split('@').map(text)
          : [controller, action];
  const type = owner.is === 'text' ? classNamed(call, owner.text) : owner;
  const name = textOf(method) ?? '__invoke';
  return (action.is === 'list' ? call.writtenMethod(type, name) : call.methodsOf(type).get(name)) ?? type;
}

/** By PSR-4, the end of a class's name is the end of its path. */
function classNamed(call: Call, name: string): Value {
  const parts = name.split('\\').filter((part, at) => part !== '' && (at > 1 || part !== 'App'));
  const [file, other] = call.paths.filter((path) => path.endsWith(`/${parts.join('/')}.php`));
  return file && !other ? call.exported(file, parts.at(-1) as string) : NONE;
}

/** Registers routes, and gives what `name()`, `only()` and the like can change them through. */
function registering(add: (call: Call, router: Router, group: Group) => void): Rule {
  return (call) => {
    const { router: outer, channel } = stateOf(call);
    const router = call.router();
    call.mount(outer, '', router);
    add(call, router, channel as Group);
    return call.make(ROUTES, { router, channel });
  };
}

/** Its methods are given, or else are its first operand. */
function route(methods?: (call: Call) => string): Rule {
  return registering((call, router, group) => {
    const first = methods ? 0 : 1;
    const handler = handlerIn(call, call.at(first + 1, 'action'), group);
    for (const path of textsIn(call.at(first, 'uri'), ''))
      call.route(
        router,
        methods?.(call) ?? call.at(0, 'methods'),
        path.replace(/\{(\w+):\w+/g, '{$1').replace(/(?<=.)\/$/, ''),
        [handler],
      );
  });
}

function addResource(call: Call, router: Router, group: Group, name: string, controller: Value): void {
  const [, prefix = '', dotted = ''] = /^(.*\/)?(.*)$/.exec(name) ?? [];
  const parts = dotted.split('.');
  const parameterOf = (part: string): string =>
    `{${part
      .replace(/ies$/, 'y')
      .replace(/(?<=ss|x|[cs]h)es$|(?<![su])s$/, '')
      .replaceAll('-', '_')}}`;
  const base =
    prefix + parts.map((part, at) => (at < parts.length - 1 ? `${part}/${parameterOf(part)}` : part)).join('/');
  for (const [action, methods, path] of ACTIONS) {
    if (call.name.startsWith('api') && (action === 'create' || action === 'edit')) continue;
    const handler = handlerIn(call, text(action), { ...group, controller });
    for (const method of methods)
      call.route(router, method, base + path.replace('{}', parameterOf(parts.at(-1) as string)), [handler], {
        name: `${group.name}${dotted}.${action}`,
      });
  }
  for (const choice of ['only', 'except']) keep(router, choice, fieldOf(call.at(2, 'options'), choice));
}

function keep(router: Router, choice: string, actions: Value): void {
  const names = textsOf(actions);
  const isNamed = (each: Registration): boolean => names.includes((each as Route).name?.replace(/^.*\./, '') ?? '');
  if (names.length > 0)
    router.registrations = router.registrations.filter((each) => isNamed(each) === (choice === 'only'));
}

/** Mounts the routes of the files that a path names. It starts at this file's folder, or at the application's. */
function load(call: Call, router: Router | undefined, path: Value, prefix: Value | string = ''): void {
  for (const written of textsOf(path)) {
    const rest = written.replace(HOLES, '');
    const parts = call.file.split('/');
    const file = parts
      .map((_, at) => joinedPath(...parts.slice(0, -at - 1), `./${rest}`))
      .find((each) => call.paths.includes(each));
    if (file) call.mount(router, prefix, routerOf(call, file));
  }
}

const testRequest: Rule = (call) => call.request(call.name.replace('Json', ''), call.at(0, 'uri'));

export default {
  takesFirst: true,
  packages: ['Illuminate.Support', 'Illuminate.Foundation'],
  hint: /\bRoute::|withRouting|Testing\\TestCase/,
  unread: {
    sources: /(^|\/)routes\/.+\.php$/,
    ways: [
      { word: 'ingleton', file: /(^|\/)routes\/.+\.php$/, text: /(::|->)(apiS|s)ingletons?\(/ },
      { word: '::routes(', file: /(^|\/)routes\/.+\.php$/, text: /\w::routes\(/ },
    ],
  },
  // These need no import.
  files: [{ pattern: /(^|\/)routes\/.+\.php$/, rule() {} }],
  rules: {
    [`${ON_ROUTER}.{get,post,put,patch,delete,options,any}`]: route(({ name }) => name),
    [`${ON_ROUTER}.match`]: route(),
    [`${ON_ROUTER}.{view,redirect,permanentRedirect}`]: registering((call, router) =>
      call.route(router, call.name === 'view' ? 'GET' : 'ANY', call.at(0, 'uri'), [NONE], { isPage: true }),
    ),
    [`${ON_ROUTER}.fallback`]: registering((call, router, group) =>
      call.route(router, 'GET', '{fallback...}', [handlerIn(call, call.at(0), group)], { isPage: true }),
    ),
    [`${ON_ROUTER}.{resource,apiResource}`]: registering((call, router, group) => {
      for (const name of textsIn(call.at(0, 'name'), ''))
        addResource(call, router, group, name, call.at(1, 'controller'));
    }),
    [`${ON_ROUTER}.{resources,apiResources}`]: registering((call, router, group) => {
      const all = forced(call.at(0));
      for (const { name = '', value } of all.is === 'record' ? all.fields : [])
        addResource(call, router, group, name, value);
    }),
    [`${ON_ROUTER}.{prefix,middleware,name,as,controller,namespace,domain,where,whereNumber,whereUuid,withoutMiddleware,scopeBindings,can}`]:
      (call) => within(call, (attribute) => (attribute === call.name ? call.at(0) : NONE)),
    [`${ON_ROUTER}.group`](call) {
      const hasAttributes = call.operands.positional.length > 1;
      const group = within(call, (attribute) => (hasAttributes ? fieldOf(call.at(0), attribute) : NONE));
      for (const routes of itemsOf(call.at(-1)))
        if (routes.is === 'function') call.invoke(routes, group);
        else load(call, group.is === 'library' ? group.state?.router : undefined, routes);
    },
    [`${ROUTES}.name`](call) {
      for (const each of call.state.router?.registrations ?? [])
        if (each.is === 'route') each.name = (call.state.channel as Group).name + textOf(call.at(0));
    },
    [`${ROUTES}.{only,except}`]: (call) =>
      keep(call.state.router as Router, call.name, { is: 'list', items: call.from(0) }),
    [`${ROUTES}.middleware`]: (call) => call.use(call.state.router, '', middlewareIn(call, call.at(0)), true),
    [`${ROUTES}.where`](call) {
      const rest = /^\.[*+]$/.test(textOf(call.at(1)) ?? '') ? `{${textOf(call.at(0))}` : undefined;
      for (const each of rest ? (call.state.router?.registrations ?? []) : [])
        each.path = each.path.replace(`${rest}}`, `${rest}...}`);
    },
    [`${ROUTES}.{whereNumber,whereAlpha,whereAlphaNumeric,whereUuid,whereUlid,whereIn,withoutMiddleware,can,missing,scopeBindings,withTrashed,defaults,names,parameters,scoped}`]:
      () => {},
    'include file'(call) {
      if (/(^|\/)routes\//.test(`${call.file}/${textOf(call.at(0))}`)) load(call, stateOf(call).router, call.at(0));
    },
    base_path: (call) => call.at(0),
    'Illuminate.Foundation.Application.configure().withRouting'(call) {
      const root = routerOf(call, call.file);
      load(call, root, call.named('web'));
      load(call, root, call.named('api'), firstOf(call.named('apiPrefix'), text('api')));
    },
    '{Illuminate.Support.ServiceProvider,Illuminate.Foundation.Support.Providers.RouteServiceProvider}().loadRoutesFrom':
      (call) => load(call, stateOf(call).router, call.at(0)),
    route: (call) => joined([text(BY_NAME), call.at(0, 'name'), text(BY_NAME)]),
    [`${TEST}.{get,post,put,patch,delete,options,head}{,Json}`]: testRequest,
    [`${TEST}.{call,json}`]: methodRequest,
    [`${TEST}.{actingAs,withHeaders,withHeader,withToken,withSession,withoutMiddleware,followingRedirects,from}`]: (
      call,
    ) => call.receiver,
  },
} satisfies Framework;
