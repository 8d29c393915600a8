import { isScript } from '../../workspace/files/kinds.ts';
import { languageFilesOf } from '../../workspace/files/languages.ts';
import { languageOf } from '../languages/all.ts';
import { csharpSketch } from '../languages/csharp/sketch.ts';
import { goSketch } from '../languages/go/sketch.ts';
import { javaSketch } from '../languages/java/sketch.ts';
import { phpSketch } from '../languages/php/sketch.ts';
import { pythonSketch } from '../languages/python/sketch.ts';
import { rustSketch } from '../languages/rust/sketch.ts';
import { parserFor } from '../languages/tree.ts';
import { scriptForms, scriptsIn, typescriptSketch } from '../languages/typescript/sketch.ts';
import type { Sketch } from './expression.ts';
import { Sketcher, type SketchRules } from './sketcher.ts';

const RULES: Record<string, SketchRules> = {
  'C#': csharpSketch,
  PHP: phpSketch,
  Go: goSketch,
  Java: javaSketch,
  Python: pythonSketch,
  Rust: rustSketch,
};
const COMPONENT = /\.(vue|svelte|astro)$/;

/** Nothing, for a language that has no rules. */
export async function sketchOf(file: string, text: string): Promise<Sketch | undefined> {
  const rules = sketchRulesOf(file);
  if (!rules) return undefined;
  const { grammar, forms } = (await languageOf(file)?.syntax()) ?? {
    grammar: /\.([cm]?ts|vue|svelte|astro)$/.test(file) ? 'typescript' : 'tsx',
    forms: scriptForms,
  };
  const tree = (await parserFor(grammar))(COMPONENT.test(file) ? scriptsIn(text) : text);
  const sketcher = new Sketcher(rules, forms);
  sketcher.all(tree.root.children);
  return sketcher.sketch;
}

export function sketchRulesOf(file: string): SketchRules | undefined {
  const language = languageFilesOf(file)?.name;
  return language ? RULES[language] : isScript(file) || COMPONENT.test(file) ? typescriptSketch : undefined;
}
