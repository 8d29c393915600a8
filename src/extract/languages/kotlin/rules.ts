import { javaIndirection } from '../java/indirection.ts';
import { DEFAULT_RULES, type Rules } from '../rules.ts';

export const kotlinRules: Rules = {
  ...DEFAULT_RULES,
  indirection: {
    ...javaIndirection,
    implicit: new RegExp(`^invoke$|${javaIndirection.implicit?.source}`),
    decorator: /(?<![\w"{*])@(?:\w+:)?([\w.]+)/g,
    inertDecorators: new RegExp(
      `(^|\\.)(Jvm\\w+|Suppress|Throws|OptIn|PublishedApi|Volatile|Synchronized|Composable)$|${javaIndirection.inertDecorators?.source}`,
    ),
    entryPoint: (node, decorators, isOfTests) =>
      node.name === 'main' && (node.kind === 'Function' || decorators.includes('JvmStatic'))
        ? 'main'
        : javaIndirection.entryPoint?.(node, decorators, isOfTests),
  },
  testName: /[a-z0-9](Tests?|Spec)\.kt$|(^|\/)src\/[a-z]\w*Test\/.*\.kt$/,
  imports: /^(?:import|package) .*/gm,
  stringsHoldCode: true,
  construction: (type) => `${type}()`,
};
