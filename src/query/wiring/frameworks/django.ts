import { moduleNames } from '../../../extract/languages/python/imports.ts';
import { type Call, routersIn, textsIn } from '../call.ts';
import type { Router } from '../findings.ts';
import { type Framework, type Rule, VERBS } from '../framework.ts';
import { handlerOf } from '../handlers.ts';
import { pathsOfPattern } from '../paths.ts';
import { makesEmitter, verbRequest } from '../rules.ts';
import {
  BY_NAME,
  firstOf,
  forced,
  HOLE,
  isKnown,
  isText,
  itemsOf,
  joined,
  NONE,
  text,
  textOf,
  textsOf,
  type Value,
} from '../values.ts';

const METHOD = /^(get|post|put|patch|delete)$/;
/** The methods that a view inherits from a library's class, by a word in that class's name. */
const INHERITED: [RegExp, string[]][] = [
  [/^rest_framework\.generics\..*(List|Retrieve)/, ['get']],
  [/^rest_framework\.generics\..*Create/, ['post']],
  [/^rest_framework\.generics\..*Update/, ['put', 'patch']],
  [/^rest_framework\.generics\..*Destroy/, ['delete']],
  [/^django\..*(Template|List|Detail|Archive\w*)View$/, ['get']],
  [/^django\..*(Form|Create|Update|Delete)View$/, ['get', 'post']],
  [/^(?!.*(\.|API|Template|List|Detail|Archive|Form|Create|Update|Delete)View$).*View$/, ['any']],
];
/** A view set's actions: the method, whether it is for one object, and the library's classes that have it. */
const ACTIONS: [action: string, method: string, isDetail: boolean, inheritedFrom: RegExp][] = [
  ['list', 'GET', false, /(ListModelMixin|ModelViewSet)$/],
  ['create', 'POST', false, /(CreateModelMixin|\.ModelViewSet)$/],
  ['retrieve', 'GET', true, /(RetrieveModelMixin|ModelViewSet)$/],
  ['update', 'PUT', true, /(UpdateModelMixin|\.ModelViewSet)$/],
  ['partial_update', 'PATCH', true, /(UpdateModelMixin|\.ModelViewSet)$/],
  ['destroy', 'DELETE', true, /(DestroyModelMixin|\.ModelViewSet)$/],
];

const pathOfPattern = (pattern: string): string => pathsOfPattern(pattern)[0] ?? '';
const basesOf = (call: Call, view: Value): string[] =>
  call.lineOf(view).flatMap((each) => (each.is === 'library' ? each.path : []));
const urlsOf = (call: Call, file: string, settings: Partial<Router> = {}): Router =>
  call.router({ keepsSlash: true, ...settings }, `urls ${file}`);

/** The routers of the modules with a dotted name. Of namesakes, it takes those nearest to the file that names it. */
function modulesNamed(call: Call, name: Value): string[] {
  const wanted = textsOf(name);
  const found = call.paths.filter(
    (file) => file.endsWith('.py') && moduleNames(file).some((each) => wanted.includes(each)),
  );
  const nearness = (file: string): number =>
    [...file].findIndex((letter, at) => letter !== call.file[at]) - file.split('/').length / 100;
  return found.sort((a, b) => nearness(b) - nearness(a)).slice(0, wanted.length);
}

/** The class in `wrapped(View.as_view())`, with the operands of that call. */
function classIn(view: Value): Value['origin'] {
  const { origin } = view;
  if (!origin) return undefined;
  const callee = forced(origin.callee);
  const name = callee.is === 'library' ? callee.path : (callee.node?.name ?? '');
  const holder = callee.is === 'library' ? callee.holder : callee.is === 'function' ? callee.self : undefined;
  if (name.endsWith('as_view')) return holder && { callee: holder, operands: origin.operands };
  return origin.operands.positional.map(classIn).find(Boolean);
}

function serve(call: Call, router: Router, path: string, view: Value, name: string | undefined): void {
  const made = classIn(forced(view));
  const route = (method: Value | string, handlers: Value[]): void =>
    call.route(router, method, path, handlers, { name });
  if (!made) {
    const methods = call.decoratorsOf(view).flatMap(({ name, operands }) => {
      if (name === 'api_view' || name === 'require_http_methods')
        return firstOf(operands.at(0, 'http_method_names'), text('GET'));
      return /^require_(GET|POST)$/.test(name) ? text(name.slice('require_'.length)) : [];
    });
    route(methods[0] ?? 'ANY', [view]);
    return;
  }
  const type = made.callee;
  const own = call.methodsOf(type);
  const actions = forced(made.operands.at(0, 'actions'));
  const inherited = INHERITED.flatMap(([pattern, methods]) =>
    basesOf(call, type).some((base) => pattern.test(base)) ? methods : [],
  );
  const served =
    actions.is === 'record'
      ? actions.fields.map(({ name = '', value }) => [name, textOf(value) ?? ''])
      : [...new Set([...[...own.keys()].filter((each) => METHOD.test(each)), ...inherited])].map((each) => [
          each,
          each,
        ]);
  const allowed = textsOf(call.member(type, 'http_method_names')).filter(isKnown);
  const open = served.filter(([method = '']) => allowed.length === 0 || allowed.includes(method));
  for (const [method = '', member = ''] of open.length > 0 ? open : [['any']])
    route(method, handlersOf(type, own.get(member)));
}

/** A method that a class only inherits runs as that class, whose settings make it what it is. */
function handlersOf(type: Value, method: Value | undefined): Value[] {
  if (!method) return [type];
  return method.node?.parent === type.node?.id ? [type, method] : [method, type];
}

function register(call: Call): void {
  const { router } = call.state;
  const [prefix, type] = [pathOfPattern(textOf(call.at(0, 'prefix')) ?? ''), call.at(1, 'viewset')];
  const [own, bases] = [call.methodsOf(type), basesOf(call, type)];
  const setting = (name: string): string | undefined => textsOf(call.member(type, name)).find(isKnown);
  const lookup = `{${setting('lookup_url_kwarg') ?? setting('lookup_field') ?? 'pk'}}`;
  const basename = textOf(call.at(2, 'basename')) ?? type.node?.name.replace(/ViewSet$/, '').toLowerCase();
  const route = (method: Value | string, parts: string[], action: string, name: string): void => {
    const path = parts.filter(Boolean).join('/') + (textOf(call.state.base ?? NONE) === 'false' ? '' : '/');
    call.route(router, method, path, handlersOf(type, own.get(action)), { name: `${basename}-${name}` });
  };
  for (const [action, method, isDetail, pattern] of ACTIONS)
    if (own.has(action) || bases.some((base) => pattern.test(base)))
      route(method, [prefix, isDetail ? lookup : ''], action, isDetail ? 'detail' : 'list');
  for (const [action, method] of own)
    for (const { operands } of call.decoratorsOf(method).filter(({ name }) => name === 'action')) {
      const parts = [
        prefix,
        textOf(operands.at(1, 'detail')) === 'true' ? lookup : '',
        pathOfPattern(textOf(operands.named('url_path')) ?? action),
      ];
      route(
        firstOf(operands.at(0, 'methods'), text('GET')),
        parts,
        action,
        textOf(operands.named('url_name')) ?? action.replaceAll('_', '-'),
      );
    }
}

const client: Rule = (call) => call.make('httpx.client');

export default {
  takesFirst: true,
  packages: ['django.urls', 'django.shortcuts', 'django.conf', 'django.dispatch', 'django.test', 'rest_framework'],
  hint: /urlpatterns|\bpath\(|Router\(|reverse|redirect\(|receiver|Signal\(|\.connect\(|[cC]lient|TestCase/,
  files: [
    {
      pattern: /(^|\/)\w*settings\w*(\/\w+)?\.py$/,
      rule(call) {
        for (const file of modulesNamed(call, call.named('ROOT_URLCONF'))) urlsOf(call, file, { isRoot: true });
      },
    },
    {
      pattern: /(?:^|\/)management\/commands\/([a-z]\w*)\.py$/,
      rule(call, [, name = '']) {
        const command = call.named('Command');
        for (const each of [command, call.methodsOf(command).get('handle') ?? NONE])
          if (each !== NONE) call.entryPoint('command', name, each);
      },
    },
  ],
  rules: {
    'variable urlpatterns'(call) {
      // Without settings in sight, a module that nothing includes is the root.
      const isRoot = !call.paths.some((file) => /settings/.test(file) && file.endsWith('.py'));
      const router = urlsOf(call, call.file, isRoot ? { isRoot } : {});
      for (const child of routersIn(call.at(0))) call.mount(router, '', child);
    },
    'variable app_name': (call) => void urlsOf(call, call.file, { namespace: textOf(call.at(0)) }),
    'django.{urls,urls.conf,conf.urls}.{path,re_path,url}'(call) {
      const router = call.router({ keepsSlash: true });
      const view = call.at(1, 'view');
      const known = view.node?.kind === 'Function' ? view : forced(view);
      const written = textsIn(call.at(0, 'route', 'regex'), '');
      for (const path of call.name === 'path' ? written : written.flatMap(pathsOfPattern)) {
        const children = routersIn(known);
        for (const child of children) call.mount(router, path, child);
        const isOfLibrary = known.is === 'library' && !known.origin && known.path.endsWith('.urls');
        // What is neither a view nor known patterns may serve anything under its path.
        const rest = handlerOf(view) || view.origin ? '' : HOLE;
        if (children.length === 0 && !isOfLibrary) serve(call, router, path + rest, view, textOf(call.named('name')));
      }
      return call.make('django.patterns', { router });
    },
    'django.{urls,urls.conf,conf.urls}.include'(call) {
      const given = forced(call.at(0, 'arg'));
      const isPair = given.is === 'list' && given.items.length > 1 && isText(given.items.at(-1) ?? NONE);
      const [inner = NONE, application = NONE] = isPair ? given.items : [given];
      const module = forced(inner);
      const files =
        module.is === 'module' ? [module.frame.file.path] : isText(module) ? modulesNamed(call, module) : [];
      const router = call.router({ keepsSlash: true });
      const namespace = textOf(firstOf(call.named('namespace'), application));
      for (const child of [...routersIn(module), ...files.map((file) => urlsOf(call, file))])
        call.mount(router, '', child, { namespace });
      return call.make('django.patterns', { router });
    },
    '{django.conf.urls.i18n.i18n_patterns,rest_framework.urlpatterns.format_suffix_patterns}': (call) => ({
      is: 'list',
      items: call.from(0),
    }),
    'rest_framework.routers.{Default,Simple}Router': (call) =>
      call.make('rest_framework.router', {
        router: call.router({ keepsSlash: true }),
        base: call.named('trailing_slash'),
      }),
    'rest_framework.router.register': register,
    '{django.urls,rest_framework.reverse}.reverse{,_lazy}': (call) =>
      joined([text(BY_NAME), call.at(0, 'viewname'), text(BY_NAME)]),
    '{,type }{django.test.Client,django.test.client.Client,django.test.AsyncClient,rest_framework.test.APIClient}':
      client,
    [`{django.test.,django.test.Simple,django.test.Transaction,django.test.LiveServer,rest_framework.test.API}TestCase().client.${VERBS}`]:
      verbRequest,
    'django.{shortcuts.redirect,http.HttpResponseRedirect}'(call) {
      const to = call.at(0, 'to');
      // `redirect` also takes a route's name.
      const isName = call.name === 'redirect' && textsOf(to).every((each) => /^[\w:.-]+$/.test(each));
      if (isText(to)) call.request('GET', isName ? joined([text(BY_NAME), to, text(BY_NAME)]) : to);
    },
    'django.dispatch.Signal': makesEmitter('django.signal'),
    'django.signal.{send,send_robust,asend}': (call) => call.demand('event', call.state.channel, ''),
    'django.signal.connect': (call) =>
      call.offer('event', call.state.channel, '', firstOf(call.decorated, call.at(0, 'receiver'))),
    'django.dispatch.receiver'(call) {
      for (const signal of itemsOf(call.at(0, 'signal'))) {
        if (signal.is === 'library' && signal.state) call.offer('event', signal.state.channel, '', call.decorated);
        else if (signal.is === 'library') call.entryPoint('hook', signal.path.replace(/^.*\./, ''), call.decorated);
      }
    },
  },
} satisfies Framework;
