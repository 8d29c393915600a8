import { type Converter, load } from './draft.ts';

interface Conversion {
  code: string;
  mappings: number[][];
  diagnostics: { message: string; severity: number }[];
  scripts: { position: { start: number; end: number }; type: string }[];
}

const ERROR = 1;
const RUNS = new Set(['processed-module', 'module', 'inline', 'event-attribute']);
const GLOBAL = /(?<=^declare const Astro: )Readonly<import\('astro'\)\.AstroGlobal<Props\b/m;
const IMPORT = /(?<=^|[;\n])\s*import(?:\s[^;'"()]{0,5000}?\bfrom)?\s*(['"])[^'"\n]*\1/g;

export const astro: Converter = {
  convert(text, name, draft) {
    const options = { filename: name.replace(/\.\w+$/, ''), ambientTypes: true };
    const { code, mappings, scripts, diagnostics }: Conversion = load('@astrojs/astro2tsx').convertToTsx(text, options);
    draft.include(code, mappings);
    draft.problem = diagnostics.find(({ severity }) => severity === ERROR)?.message;
    // Its own props are known even if Astro is not installed.
    const global = GLOBAL.exec(code);
    if (global)
      draft.insert(
        global.index,
        "__Astro;\ninterface __Astro extends Record<'props', Props>, __Global {}\ntype __Global = ",
      );
    // What runs in the browser is left out of that. Each such script gets a scope of its own, outside which its imports must stand.
    for (const { start, end } of scripts.filter(({ type }) => RUNS.has(type)).map(({ position }) => position)) {
      const imports = [...text.slice(start, end).matchAll(IMPORT)].map(
        ({ 0: whole, index }) => [start + index, start + index + whole.length] as const,
      );
      for (const [from, to] of imports) draft.add('\n;').copy(from, to);
      draft.add('\n;{');
      let done = start;
      for (const [from, to] of [...imports, [end, end] as const]) {
        draft.copy(done, from);
        done = to;
      }
      draft.add('\n}');
    }
  },
};
