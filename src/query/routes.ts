import type { QueryRoutesArgs, RouteList } from '../core/generated/answers.ts';
import type { Gap } from '../core/graph/gaps.ts';
import type { GraphNode } from '../core/graph/model.ts';
import { pageOf } from '../core/page.ts';
import { listFilter } from './list-filter.ts';
import { metaOf, type View } from './view.ts';
import { UNKNOWN_PART } from './wiring/paths.ts';
import { wired } from './wiring/wired.ts';
import type { ListedRoute } from './wiring/wiring.ts';

const ROUTE = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE|CONNECT|ANY|WS) +([/…]\S*)$/i;

const UNCHECKED: Gap = {
  code: 'unchecked',
  message: 'This snapshot comes from an index file or an earlier release, so its routes are unknown.',
};

/** The HTTP routes whose method, path or handler has each word of a text. */
export async function routes(view: View, query: QueryRoutesArgs): Promise<RouteList> {
  const { reader } = view;
  const [wiring, isChecked] = await Promise.all([wired(view).wirings.served(), reader.mentions([])]);
  // A router that nothing mounts serves nothing, unless the project has no application of its own.
  const hasServed = wiring.routes.some(({ isServed }) => isServed);
  const handlers = new Map(
    (await reader.nodes(wiring.routes.map(({ handler }) => handler))).map((node) => [node.id, node]),
  );
  const isListed = await listFilter(view, query);
  const words = (query.text ?? '').toLowerCase().split(/\s+/);
  const [, method, path] = ROUTE.exec(query.text?.trim() ?? '') ?? [];
  const named = new Set(method && path ? wiring.routesAt(method.toUpperCase(), path) : []);
  const found = wiring.routes.filter((route) => {
    const handler = handlers.get(route.handler);
    const text = `${route.method} ${route.path} ${handler?.name}`.toLowerCase();
    return handler && isListed(handler) && (named.has(route) || words.every((word) => text.includes(word)));
  });
  const items = found
    .filter(({ isServed }) => isServed || !hasServed)
    .map(({ method, path, handler, isServed, place: { file, line } }) => ({
      method,
      path: isServed ? path : path.replace(UNKNOWN_PART, ''),
      handler: handlers.get(handler) as GraphNode,
      file,
      line,
    }));
  const gaps = [
    ...(isChecked ? [] : [UNCHECKED]),
    ...wiring.gaps,
    ...gapsOf(wiring.routes.filter(({ place }) => isListed(place))),
  ];
  return { ...pageOf(items, query), meta: await metaOf(view, 'references', { gaps }) };
}

/** The handlers that a text such as `POST /items/{id}` stands for. Undefined for any other text. */
export async function handlersNamed(view: View, text: string): Promise<GraphNode[] | undefined> {
  const [, method, path] = ROUTE.exec(text) ?? [];
  if (!method || !path) return undefined;
  const found = (await wired(view).wirings.served()).routesAt(method.toUpperCase(), path);
  return view.reader.nodes([...new Set(found.map(({ handler }) => handler))]);
}

/** One for each file with a route whose path is not wholly known. */
function gapsOf(all: readonly ListedRoute[]): Gap[] {
  const byFile = new Map(
    all
      .filter(({ path, isMounted }) => !isMounted || path.includes(UNKNOWN_PART))
      .map((route) => [route.place.file, route]),
  );
  return [...byFile].map(([file, { method, path, isMounted, place }]) => ({
    code: 'unknown_route',
    file,
    message: `${file}:${place.line} has the route ${method} ${path}, ${isMounted ? 'whose whole path is only known at run time' : 'and nothing was found that mounts its router'}.`,
  }));
}
