import { joined, liesIn } from '../../core/paths.ts';
import { manifestIn, prefixesOf } from '../../extract/languages/php/composer.ts';
import { asObject, leaves } from '../../extract/typescript/manifest.ts';
import type { Ecosystem } from './ecosystem.ts';

export const composer: Ecosystem = {
  packageOf: (file, texts) =>
    texts.nearest(file, ['composer.json'], (text, folder) => {
      const manifest = manifestIn(text);
      const { classmap, files } = asObject(manifest.autoload);
      const prefixes = [...prefixesOf(manifest, 'psr-4'), ...prefixesOf(manifest, 'psr-0')];
      const loaded = leaves([prefixes.map(([, folders]) => folders), classmap, files]).map((path) =>
        joined(folder, path),
      );
      // Nobody can ask for a package without a name, and an application offers nothing.
      const isLibrary = typeof manifest.name === 'string' && manifest.type !== 'project';
      return {
        folder,
        async importsOf(source, name) {
          if (!isLibrary || name === undefined || !loaded.some((path) => liesIn(source, path))) return [];
          const [, namespace] = /(?:^|<\?php)\s*namespace\s+([\w\\]+)/m.exec((await texts.of(source)) ?? '') ?? [];
          return [namespace ? `${namespace}\\${name}` : name];
        },
        commandsOf: ({ kind, fqn }) =>
          leaves(manifest.bin).flatMap((path) =>
            kind === 'File' && joined(folder, path) === fqn ? path.replace(/^.*\//, '') : [],
          ),
      };
    }),
};
