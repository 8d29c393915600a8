import { type Converter, load } from './draft.ts';

const REFERENCE = /^\/\/\/<reference types="svelte" \/>/;
/** In `$count`, the name of the store starts after the sign. */
const STORE = /(?<=let )\$[\w$]+(?= = __sveltets_2_store_get\()/g;

const CHILDREN = /children(?=:\(\) => \{ return __sveltets_2_any\(0\); \})/g;

export const svelte: Converter = {
  helpers: ['svelte2tsx/svelte-shims-v4.d.ts', 'svelte2tsx/svelte-jsx-v4.d.ts'],
  framework: ['svelte', 'svelte'],
  convert(text, name, draft) {
    const { code, spanMappings } = load('svelte2tsx').svelte2tsx(text, {
      typescript: load('typescript-6'),
      filename: name.replace(/\.\w+$/, ''),
      isTsFile: /\.tsx?$/.test(name),
      emitJsDoc: true,
      generateSpanMapping: true,
    });
    // The helpers load Svelte's types already, and with this line every edit could be taken for a change of globals.
    draft.include(
      code.replace(REFERENCE, (line: string) => ' '.repeat(line.length)),
      spanMappings,
    );
    const stores = new Set(code.match(STORE));
    for (const { 0: word, index } of code.matchAll(/(?<![\w$]|[^.]\.)\$[\w$]+/g))
      if (stores.has(word)) draft.disown(index);
    // What stands between a component's tags is its prop `children`. That has no name there, so its place is after the tag's.
    for (const { 0: key, index } of code.matchAll(CHILDREN)) {
      const end = code.indexOf(');', code.lastIndexOf('__sveltets_2_ensureComponent(', index));
      const tag = draft.spans.find(([generated, length]) => generated + length === end);
      if (tag) draft.imply(index, key, tag[2] + tag[1]);
    }
  },
};
