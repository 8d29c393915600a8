import { parse } from 'smol-toml';
import { attempt } from '../../core/errors.ts';
import { folderOf, joined, liesIn } from '../../core/paths.ts';
import { asObject, leaves } from '../../extract/typescript/manifest.ts';
import { type Ecosystem, within } from './ecosystem.ts';

const IN_PUBLIC_USE = /\bpub\s+use\s[^;]*$/;

export const rust: Ecosystem = {
  packageOf: (file, texts) =>
    texts.nearest(file, ['Cargo.toml'], (text, folder) => {
      const manifest = asObject(attempt(() => parse(text)));
      const [about, library] = [asObject(manifest.package), asObject(manifest.lib)];
      const [crate] = leaves([library.name, about.name]);
      if (crate === undefined) return undefined;
      const root = joined(folder, leaves(library.path)[0] ?? 'src/lib.rs');
      const base = folderOf(root);
      return {
        folder,
        async importsOf(source, _, inner) {
          if (about.publish === false || !liesIn(source, base)) return [];
          const modules =
            source === root
              ? []
              : within(base, source)
                  .replace(/(\/mod)?\.rs$/, '')
                  .split('/');
          const declared = modules.map(async (module, at) => {
            const parent = joined(base, ...modules.slice(0, at));
            const found = await Promise.all(
              (at === 0 ? [root] : [`${parent}.rs`, `${parent}/mod.rs`]).map((each) => texts.of(each)),
            );
            return [...found.join('\n').matchAll(/^\s*(?:#\[.*\]\s*)?pub\s+mod\s+(?:r#)?(\w+)/gm)].some(
              ([, name]) => name === module,
            );
          });
          const isPublic = (await Promise.all(declared)).every(Boolean);
          return isPublic ? [[crate.replaceAll('-', '_'), ...modules, ...inner].join('::')] : [];
        },
      };
    }),
  passing: {
    barrel: /(^|\/)(lib|mod|prelude)\.rs$/,
    namersOf(file) {
      const parts = file.split('/');
      const folders = parts.slice(1).map((_, at) => parts.slice(0, at + 1).join('/'));
      const above = folders.flatMap((folder) => [
        `${folder}.rs`,
        ...['lib', 'mod', 'prelude'].map((name) => `${folder}/${name}.rs`),
      ]);
      return above.filter((each) => each !== file);
    },
    ofName: (before, after) => (IN_PUBLIC_USE.test(before) && !/^\w+\s*::/.test(after) ? 'named' : undefined),
    ofModule(before, after) {
      if (!IN_PUBLIC_USE.test(before)) return undefined;
      return /^\w+\s*::\s*\*/.test(after) ? 'names' : /^\w+\s*::/.test(after) ? undefined : 'whole';
    },
  },
};
