import type { Framework } from '../framework.ts';
import { pathOfFolders } from '../paths.ts';
import { forced, NONE, type Value } from '../values.ts';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];

export default {
  files: [
    {
      pattern: /^((?:.*?\/)?)routes\/((?:.*\/)?)\+(server\.[jt]s|page\.server\.[jt]s|page(?:@[^/]*)?\.svelte)$/,
      rule(call, [, folder, folders = '', kind = '']) {
        const router = call.router({ isRoot: true }, `sveltekit ${folder}`);
        const path = pathOfFolders(folders);
        const route = (method: string, handler: Value): void => {
          if (handler !== NONE) call.route(router, method, path, [handler], { isPage: !kind.startsWith('server') });
        };
        if (kind.startsWith('server')) {
          for (const method of METHODS) route(method, call.named(method));
          route('ANY', call.named('fallback'));
        } else if (kind.startsWith('page.server')) {
          route('GET', call.named('load'));
          const actions = forced(call.named('actions'));
          for (const { value } of actions.is === 'record' ? actions.fields : []) route('POST', value);
        } else route('GET', call.component);
      },
    },
  ],
} satisfies Framework;
