import { LRUCache } from 'lru-cache';
import { messageOf } from '../../../core/errors.ts';
import { digest } from '../../../core/graph/ids.ts';
import { type ComponentKind, componentKindOf } from '../../../workspace/files/kinds.ts';
import { scriptsIn } from '../../texts/scripts.ts';
import { sourceAsStored } from '../../texts/secrets.ts';
import { stemOf } from '../sources.ts';
import { angular } from './angular.ts';
import { astro } from './astro.ts';
import { type Converter, Draft } from './draft.ts';
import { mdx } from './mdx.ts';
import { trailerOf } from './origin.ts';
import { svelte } from './svelte.ts';
import { vue } from './vue.ts';

export const CONVERTERS: Record<ComponentKind, Converter> = { angular, astro, mdx, svelte, vue };

/** Several programs may read one component. */
const converted = new LRUCache<string, string>({ maxSize: 32 * 2 ** 20, sizeCalculation: ({ length }) => length });

/** The script that the compiler reads under `name` in place of a component's text. `file` is its path from the root. */
export function scriptFor(file: string, name: string, text: string): string {
  const ending = name.slice(stemOf(name).length);
  const key = digest([file, ending, text].join('\0'));
  const script = converted.get(key) ?? convert(file, ending, text);
  converted.set(key, script);
  return script;
}

function convert(file: string, ending: string, text: string): string {
  const converter = CONVERTERS[componentKindOf(file) as ComponentKind];
  let draft = new Draft(text);
  try {
    converter.convert(text, file + ending, draft);
  } catch (error) {
    // Its scripts may be sound, and other files may import from them.
    draft = new Draft(text);
    draft.problem = messageOf(error).split('\n', 1)[0];
    for (const { start, end } of scriptsIn(file, text)) draft.copy(start, end).add('\n;');
    draft.add('export default null;');
  }
  return draft.code + trailerOf({ file, text: sourceAsStored(file, text), spans: draft.spans, problem: draft.problem });
}
