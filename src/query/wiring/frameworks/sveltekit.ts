import { type Framework, METHODS } from '../framework.ts';
import { pathOfFolders } from '../paths.ts';
import { fieldOf, forced, isKnown, NONE, textsOf, type Value } from '../values.ts';

export default {
  files: [
    {
      pattern: /^((?:.*?\/)?)routes\/((?:.*\/)?)\+(server\.[jt]s|page\.server\.[jt]s|page(?:@[^/]*)?\.svelte)$/,
      rule(call, [, folder = '', folders = '', kind = '']) {
        const config = call.paths.find((file) => file.startsWith(`${folder.replace(/src\/$/, '')}svelte.config.`));
        const base = ['kit', 'paths', 'base'].reduce(fieldOf, config ? call.exported(config, 'default') : NONE);
        const router = call.router({ isRoot: true, prefix: textsOf(base).find(isKnown) ?? '' }, `sveltekit ${folder}`);
        const path = pathOfFolders(folders);
        const route = (method: string, handler: Value, name?: string): void => {
          if (handler !== NONE)
            call.route(router, method, path, [handler], { name, isPage: !kind.startsWith('server') });
        };
        if (kind.startsWith('server')) {
          for (const method of METHODS) route(method, call.named(method));
          route('ANY', call.named('fallback'));
        } else if (kind.startsWith('page.server')) {
          route('GET', call.named('load'));
          const actions = forced(call.named('actions'));
          for (const { name, value } of actions.is === 'record' ? actions.fields : []) route('POST', value, name);
        } else route('GET', call.component);
      },
    },
  ],
} satisfies Framework;
