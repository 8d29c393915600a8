import { folderOf, joined } from '../../core/paths.ts';
import { type Ecosystem, within } from './ecosystem.ts';

export const go: Ecosystem = {
  packageOf: (file, texts) =>
    texts.nearest(file, ['go.mod'], (text, folder) => {
      const module = /^\s*module\s+\(?\s*"?([^\s"]+)/m.exec(text)?.[1] ?? '';
      return {
        folder,
        async importsOf(source) {
          const path = joined(module, folderOf(within(folder, source)));
          // Nobody can fetch a module whose path does not start with a host.
          if (!/^[^/]*\./.test(module) || /(^|\/)internal(\/|$)/.test(path)) return [];
          return /^package\s+main\b/m.test((await texts.of(source)) ?? '') ? [] : [path];
        },
      };
    }),
};
