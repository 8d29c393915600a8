import { ASP_NET, DOTNET } from '../../../extract/languages/csharp/sketch.ts';
import type { Call, Decorator } from '../call.ts';
import type { Router } from '../findings.ts';
import type { Framework } from '../framework.ts';
import { under } from '../paths.ts';
import { type FunctionValue, fieldOf, isKnown, NONE, optionsOf, text, textOf, textsOf, type Value } from '../values.ts';
import { plainTemplate } from './aspnet.ts';

const VERB = /^Http(Get|Post|Put|Patch|Delete|Head|Options)$/;
const BASE = /^(Controller|ControllerBase|ODataController)$/;
const ROUTE_VALUE = /\{(area|controller|action)(?::[^{}=?]*)?(?:=([^{}]*)|\?)?\}/gi;

interface Action {
  method: FunctionValue & Value;
  attributes: Decorator[];
}

/** The values that stand for an action in a template. */
type Names = Record<'area' | 'controller' | 'action', string>;

const named = (attributes: readonly Decorator[], name: string): Decorator[] =>
  attributes.filter((each) => each.name === name);
const templatesOf = ({ name, operands }: Decorator): string[] =>
  textsOf(name === 'AcceptVerbs' ? operands.named('Route') : operands.at(0, 'template'));
const verbsOf = ({ name, operands }: Decorator): string[] =>
  name === 'AcceptVerbs' ? operands.positional.flatMap(textsOf) : (VERB.exec(name)?.slice(1) ?? []);

/** The actions that no attribute routes. Each is named `area/controller/action`. */
const conventional = (call: Call): Router => call.router({}, 'actions of controllers');

function controller(call: Call): void {
  const { node } = call.decorated;
  if (!node) return;
  // Each part of a partial class registers all that is known by then.
  const key = `controller ${node.symbol ?? node.fqn}`;
  const parts = call.shared(key, new Set<Value>()).add(call.decorated);
  const [routed, unrouted] = [call.router({ isRoot: true }, key), call.router({}, `${key} by convention`)];
  [routed.registrations, unrouted.registrations] = [[], []];

  const line = [...parts, ...[...parts].flatMap((part) => call.lineOf(part).slice(1))];
  const ofClasses = line.map((each) => call.decoratorsOf(each));
  const header = [...parts].map((part) => part.node?.signature).join(' ');
  if (!/\bpublic\b/.test(header) || /\b(abstract|static|interface)\b/.test(header)) return;
  if (named(ofClasses.flat(), 'NonController').length > 0) return;
  const prefixes = ofClasses.map((each) => named(each, 'Route').flatMap(templatesOf)).find(({ length }) => length > 0);
  // A class that is only named like one, as in a game, counts only for the methods that have a route's attribute.
  const isController =
    line.some((each) => each.is === 'library' && BASE.test(each.path)) ||
    ofClasses.flat().some(({ name }) => /^(Api)?Controller$/.test(name)) ||
    (prefixes !== undefined && node.name.endsWith('Controller'));

  for (const { method, attributes } of actionsOf(call, line)) {
    const routing = attributes.filter(({ name }) => VERB.test(name) || name === 'Route' || name === 'AcceptVerbs');
    if (!isController && routing.length === 0) continue;
    const given = (name: string, all: Decorator[]): string | undefined =>
      textOf(named(all, name)[0]?.operands.at(0) ?? NONE);
    const names: Names = {
      area: given('Area', [...attributes, ...ofClasses.flat()]) ?? '',
      controller: node.name.replace(/Controller$/, ''),
      action: given('ActionName', attributes) ?? method.syntax.name?.replace(/(?<=.)Async$/, '') ?? '',
    };
    for (const { verbs, template } of selectorsOf(routing)) {
      const isAbsolute = /^~?\//.test(template ?? '');
      if (template === undefined && !prefixes) {
        const name = `${names.area}/${names.controller}/${names.action}`;
        if (isController) register(call, unrouted, verbs, `/${name}`.replace('//', '/'), method, name);
      } else
        for (const prefix of isAbsolute || !prefixes ? [''] : prefixes) {
          const whole = under(under('/', prefix.replace(/^~/, '')), template?.replace(/^~/, '') ?? '');
          const path = whole.replace(
            /\[(area|controller|action)\]/gi,
            (_, token) => names[token.toLowerCase() as keyof Names],
          );
          register(
            call,
            routed,
            verbs,
            plainTemplate(path.replace(ROUTE_VALUE, (_, token) => names[token.toLowerCase() as keyof Names])),
            method,
          );
        }
    }
  }
  call.mount(conventional(call), '', unrouted);
}

/** The public methods of a class and its ancestors. An override without attributes has those of what it overrides. */
function actionsOf(call: Call, line: readonly Value[]): Action[] {
  const actions: Action[] = [];
  const overrides = new Map<string, Action>();
  for (const owner of line) {
    if (owner.is !== 'class' || owner.node?.kind !== 'Class') continue;
    for (const name of owner.syntax.body.variables.keys())
      for (const method of optionsOf(call.member(owner, name))) {
        if (method.is !== 'function' || method.syntax.body.outer !== owner.syntax.body) continue;
        const { signature = '', detail } = method.node ?? {};
        if (!/\bpublic\b/.test(signature) || /\bstatic\b/.test(signature) || detail === 'constructor') continue;
        const [action, key] = [
          { method, attributes: call.decoratorsOf(method) },
          `${name} ${method.syntax.parameters.length}`,
        ];
        const heir = /\b(virtual|abstract|override)\b/.test(signature) ? overrides.get(key) : undefined;
        if (heir?.attributes.length === 0) heir.attributes = action.attributes;
        if (!/\boverride\b/.test(signature)) overrides.delete(key);
        else if (!heir) overrides.set(key, action);
        if (!heir) actions.push(action);
      }
  }
  // What is left overrides a library's method, such as `OnActionExecuting`.
  const hooks = new Set([...overrides.values()].filter(({ attributes }) => attributes.length === 0));
  return actions.filter(
    (each) =>
      !hooks.has(each) && named(each.attributes, 'NonAction').length === 0 && each.method.syntax.name !== 'Dispose',
  );
}

/** The routes that an action's attributes make. A verb without a template limits each `[Route]`, or else makes a route itself. */
function selectorsOf(attributes: readonly Decorator[]): { verbs: string[]; template?: string }[] {
  const silent = attributes.filter((each) => templatesOf(each).length === 0).flatMap(verbsOf);
  const own = attributes.flatMap((each) =>
    templatesOf(each).map((template) => ({ template, verbs: each.name === 'Route' ? silent : verbsOf(each) })),
  );
  const hasOwnRoute = own.length === 0 || (silent.length > 0 && named(attributes, 'Route').length === 0);
  return hasOwnRoute ? [...own, { verbs: silent }] : own;
}

function register(
  call: Call,
  router: Router,
  verbs: string[],
  path: string,
  method: Action['method'],
  name?: string,
): void {
  const first = router.registrations.length;
  const methods: Value = { is: 'list', items: verbs.map(text) };
  call.route(router, methods, path, [method], { name });
  // Paths are matched in any case, and clients mostly write them in small letters. That spelling is not listed.
  if (lowered(path) !== path) call.route(router, methods, lowered(path), [method], { name, isMiddleware: true });
  for (const each of router.registrations.slice(first)) each.spot = { frame: method.frame, at: method.syntax.at };
}

function lowered(path: string): string {
  return path.replace(/\{[^{}]*\}|[^{}]+/g, (part) => (part.startsWith('{') ? part : part.toLowerCase()));
}

/** Serves every action that no attribute routes under a pattern such as `{controller=Home}/{action=Index}/{id?}`. */
function routeByConvention(call: Call, pattern: Value, defaults: Value, area = fieldOf(defaults, 'area')): void {
  const fixed = {
    area: textOf(area),
    controller: textOf(fieldOf(defaults, 'controller')),
    action: textOf(fieldOf(defaults, 'action')),
  };
  const rewrite: Router['rewrite'] = (_, { name = '', isMiddleware }) => {
    const [area = '', controller = '', action = ''] = name.split('/');
    const paths = textsOf(pattern).flatMap((each) => pathsOf(each, fixed, { area, controller, action }));
    return isMiddleware ? paths.map(lowered).filter((path) => !paths.includes(path)) : paths;
  };
  call.mount(call.router({ isRoot: true, rewrite }), '', conventional(call));
}

/** Where a pattern serves an action. The parts at its end may be left out if they are the defaults. */
function pathsOf(pattern: string, fixed: Partial<Names>, names: Names): string[] {
  if (!isKnown(pattern)) return [under('/', pattern)];
  const isSame = (token: string, value = ''): boolean =>
    names[token as keyof Names].toLowerCase() === value.toLowerCase();
  const tokens = [...pattern.matchAll(ROUTE_VALUE)].map(([, token = '']) => token.toLowerCase());
  const fits = (token: keyof Names): boolean =>
    tokens.includes(token) ? names[token] !== '' : isSame(token, fixed[token]);
  if (!(['area', 'controller', 'action'] as const).every(fits)) return [];
  const parts = pattern.split('/').map((part) => {
    let isOptional = /[?=][^{}]*\}$/.test(part);
    const path = part.replace(ROUTE_VALUE, (_, written: string, fallback?: string) => {
      const token = written.toLowerCase() as keyof Names;
      isOptional = isSame(token, fallback ?? fixed[token]);
      return names[token];
    });
    return { path: plainTemplate(path), isOptional };
  });
  const least = parts.findLastIndex(({ isOptional }) => !isOptional) + 1;
  // An optional parameter stands for the path without it already.
  const lengths = [...parts.keys(), parts.length].filter(
    (length) => length >= least && !parts[length]?.path.endsWith('?}'),
  );
  return lengths.map((length) =>
    under(
      '/',
      parts
        .slice(0, length)
        .map(({ path }) => path)
        .join('/'),
    ),
  );
}

export default {
  packages: [ASP_NET],
  rules: {
    [`${DOTNET}.class`]: controller,
    [`${DOTNET}.{MapDefaultControllerRoute,UseMvcWithDefaultRoute}`]: (call) =>
      routeByConvention(call, text('{controller=Home}/{action=Index}/{id?}'), NONE),
    [`${DOTNET}.{MapControllerRoute,MapRoute}`]: (call) =>
      routeByConvention(call, call.at(1, 'pattern', 'template', 'url'), call.at(2, 'defaults')),
    [`${DOTNET}.MapAreaControllerRoute`]: (call) =>
      routeByConvention(call, call.at(2, 'pattern'), call.at(3, 'defaults'), call.at(1, 'areaName')),
  },
} satisfies Framework;
