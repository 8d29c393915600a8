import { attempt } from '../../../core/errors.ts';
import type { GraphReader } from '../../../core/graph/reader.ts';
import { folderOf, joined, liesIn } from '../../../core/paths.ts';
import { asObject, leaves } from '../../../extract/typescript/manifest.ts';
import { type Call, textsIn } from '../call.ts';
import type { Router } from '../findings.ts';
import type { Framework, Placed } from '../framework.ts';
import { marks, methodRequest } from '../rules.ts';
import { firstOf, forced, NONE, type Operands, text, textOf, textsOf, type Value } from '../values.ts';

const COMPONENT = 'Symfony.Component';
const ROUTING = /(^|\/)config\/(routes|routing)(\/.+)?\.ya?ml$/;

/** A route may have a path for each language. */
function pathsIn(operands: Operands): string[] {
  const given = forced(operands.at(0, 'path', 'value'));
  const all: Value = given.is === 'record' ? { is: 'list', items: given.fields.map(({ value }) => value) } : given;
  return textsIn(all, '').map(withoutOptions);
}

/** `{page<\d+>?1}` has a pattern and a default, and `{slug:post}` says what it is for. */
function withoutOptions(path: string): string {
  return path.replace(/\{!?(\w+)(?::[\w.]+)?(?:<(.*?)>)?(\?[^}]*)?\}/g, (_, name, pattern = '', fallback) =>
    /^\.[*+]$/.test(pattern) ? `{${name}...}` : `{${name}${fallback ? '?' : ''}}`,
  );
}

/** That of a file's attributes. The settings that import the file may mount it under a prefix. */
function routerOf(call: Call): Router {
  return call.router({ isRoot: true, keepsSlash: true }, `symfony ${call.file}`);
}

function route(call: Call): void {
  const { decorated, operands } = call;
  const isRoute = ({ name }: { name: string }): boolean => name === 'Route';
  const methods = decorated.is === 'class' ? call.methodsOf(decorated) : undefined;
  // On a class it is a prefix, unless the class is invoked and has no other route.
  const hasRoutes = [...(methods?.values() ?? [])].some((method) => call.decoratorsOf(method).some(isRoute));
  const handler = methods ? (hasRoutes ? undefined : methods.get('__invoke')) : decorated;
  if (handler?.is !== 'function') return;
  const outer = methods ? undefined : call.decoratorsOf(call.owner).find(isRoute)?.operands;
  const verbs: Value = {
    is: 'list',
    items: [operands, outer].flatMap((each) => textsOf(each?.named('methods') ?? NONE)).map(text),
  };
  const name = textOf(operands.at(1, 'name'));
  for (const prefix of outer ? pathsIn(outer) : [''])
    for (const path of pathsIn(operands))
      call.route(routerOf(call), verbs, prefix + path || '/', [handler], {
        name: name && (textOf(outer?.at(1, 'name') ?? NONE) ?? '') + name,
      });
}

/** The routes of `config/routes.yaml` and its like, and the prefixes that those give to folders of controllers. */
async function configured(reader: GraphReader, paths: readonly string[]): Promise<Placed[]> {
  if (!paths.some((path) => path.endsWith('.php'))) return [];
  const found = await Promise.all(['controller', 'resource'].map((word) => reader.filesContaining(word)));
  const files = [...new Set(found.flat())].filter((file) => ROUTING.test(file)).sort();
  if (files.length === 0) return [];
  const { parse } = await import('yaml');
  const entries = [];
  for (const file of files) {
    const source = (await reader.text(file)) ?? '';
    for (const [name, entry] of Object.entries(asObject(attempt(() => parse(source, { logLevel: 'error' }))))) {
      const own = asObject(entry);
      const [resource] = leaves([asObject(own.resource).path ?? own.resource]);
      // This resource is all the application's classes that have routes.
      const imported =
        resource === 'routing.controllers'
          ? file.replace(ROUTING, '$1src')
          : resource && joined(folderOf(file), resource.replace(/[*{].*/, ''));
      entries.push({ file, name, own, imported, prefixes: leaves(own.prefix) });
    }
  }
  const all = entries;
  const prefixesOf = (file: string, depth = 0): string[] => {
    const importers = all.filter(
      (each) => each.imported && each.file !== file && liesIn(file, each.imported) && depth < 10,
    );
    const whole = importers.flatMap((each) =>
      prefixesOf(each.file, depth + 1).flatMap((outer) =>
        (each.prefixes.length > 0 ? each.prefixes : ['']).map((inner) => outer + inner),
      ),
    );
    return whole.length > 0 ? [...new Set(whole)].map(withoutOptions) : [''];
  };
  const mounts = paths.flatMap((file): Placed | [] => {
    const prefixes = file.endsWith('.php') ? prefixesOf(file) : [];
    const rule = (call: Call): void => {
      for (const prefix of prefixes)
        call.mount(call.router({ isRoot: true, keepsSlash: true }, 'symfony'), prefix, routerOf(call));
    };
    return prefixes.some(Boolean) ? { file, rule } : [];
  });
  const routes = all.map(async ({ file, name, own }): Promise<Placed[]> => {
    const [fqn = '', method = '__invoke'] =
      leaves([own.controller, asObject(own.defaults)._controller])[0]?.split('::') ?? [];
    const short = fqn.replace(/^.*\\/, '');
    const type = (await reader.named([short])).find(
      (node) => node.file !== null && node.fqn === fqn.replace(/^\\/, ''),
    );
    const rule = (call: Call): void => {
      const handler = call.methodsOf(call.named(short)).get(method) ?? call.named(short);
      const verbs: Value = {
        is: 'list',
        items: leaves(own.methods)
          .flatMap((each) => each.split('|'))
          .map(text),
      };
      for (const prefix of prefixesOf(file))
        for (const path of leaves(own.path))
          call.route(
            call.router({ isRoot: true, keepsSlash: true }, 'symfony'),
            verbs,
            prefix + withoutOptions(path),
            [handler],
            { name },
          );
    };
    return type ? [{ file: type.file as string, rule }] : [];
  });
  return [...mounts, ...(await Promise.all(routes)).flat()];
}

/** An attribute of a class stands for one of its methods too. */
function runs(kind: string, methods: string[], ...labels: string[]) {
  return (call: Call): void => {
    marks(kind, 0, ...labels)(call);
    const own = call.methodsOf(call.decorated);
    const named = textsOf(call.named('method'));
    for (const method of (named.length > 0 ? named : methods).flatMap((name) => own.get(name) ?? []))
      call.entryPoint(kind, firstOf(...labels.map((label) => call.at(0, label))), method);
  };
}

const WEB_TEST = 'Symfony.Bundle.FrameworkBundle.Test.WebTestCase()';

export default {
  takesFirst: true,
  packages: [COMPONENT, 'Symfony.Bundle', 'Sensio.Bundle'],
  hint: /\bRoute\(|\bAs(Command|MessageHandler|EventListener)\b|WebTestCase|KernelBrowser/,
  configured,
  unread: {
    sources: /\.php$/,
    ways: [
      { word: 'RoutingConfigurator', file: /\.php$/, text: /\$routes\s*->add\(|->prefix\(/ },
      { word: 'schema/routing', file: /\.xml$/, text: /<route\s|\sprefix=/ },
      { word: 'controller', file: /(^|\/)Resources\/config\/rout.*\.ya?ml$/, text: /^\s+path:/m },
    ],
  },
  rules: {
    [`{${COMPONENT}.Routing.Attribute,${COMPONENT}.Routing.Annotation,Sensio.Bundle.FrameworkExtraBundle.Configuration}.Route`]:
      route,
    [`${COMPONENT}.Console.Attribute.AsCommand`]: runs('command', ['execute', '__invoke'], 'name'),
    [`${COMPONENT}.Messenger.Attribute.AsMessageHandler`]: runs('message', ['__invoke']),
    [`${COMPONENT}.EventDispatcher.Attribute.AsEventListener`]: runs('hook', ['__invoke'], 'event'),
    [`{${WEB_TEST}.createClient,type Symfony.Bundle.FrameworkBundle.KernelBrowser}`]: (call) =>
      call.make('symfony.browser'),
    'symfony.browser.{request,jsonRequest,xmlHttpRequest}': methodRequest,
  },
} satisfies Framework;
