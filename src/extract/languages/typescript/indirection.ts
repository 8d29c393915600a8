import type { GraphNode } from '../../../core/graph/model.ts';
import {
  BACKQUOTED,
  DOUBLE_QUOTED,
  type Indirection,
  nameInFile,
  PLAIN_INDIRECTION,
  SINGLE_QUOTED,
  SLASH_COMMENTS,
  tokensOf,
} from '../indirection.ts';

const REGULAR_EXPRESSION = String.raw`(?<=[:(,=!&|?] ?|return )\/(?![/*>])(?:\\.|\[[^\]\n]{0,200}\]|[^/\\\n[]){1,500}\/`;
const DECLARATIONS = /\.d\.[cm]?ts$/;
const PLATFORM = /[.-](ios|android|native|web|browser|node|windows|macos|electron|worker|server|client)(?=\.\w+$)/;
/** The files whose exports a router, a bundler or another tool takes without an import. */
const FOUND_BY_PLACE = new RegExp(
  [
    String.raw`(^|/)app/(.*/)?(route|page|layout|template|loading|error|global-error|not-found|default|sitemap|robots|manifest|\w*-image|root|entry\.\w+)\.\w+$`,
    '(^|/)(pages|app/routes|server/(api|routes|middleware|plugins)|netlify/functions|migrations|seeds)/|^api/',
    String.raw`(^|/)(\+[\w.@]+|middleware|proxy|instrumentation|hooks\.(server|client)|gatsby-\w+|gulpfile)\.\w+$`,
    String.raw`[.-](config|stories)\.\w+$`,
  ].join('|'),
);
const RUNNER_CONFIG =
  /(^|\/)((vitest|jest|playwright|cypress|karma)([.-][\w.-]+)?\.(conf(ig)?|workspace)(\.[\w-]+)?|vite\.config|\.mocharc)\.\w+$/;
const RUNNER_SETUP =
  /(^|\/)((vitest|jest|tests?)[.-]?setup|setup[.-]?(tests?|vitest|jest)|(tests?|__tests__)\/setup)\.\w+$/i;
/** Nuxt takes only the default export of these. */
const DEFAULT_FOUND_BY_PLACE =
  /(^|\/)(layouts\/.*\.vue|(app|error)\.vue|(middleware|plugins)\/[^/]*(\/index)?\.[jt]s)$/;

export const typescriptIndirection: Indirection = {
  ...PLAIN_INDIRECTION,
  tokens: tokensOf(`${SLASH_COMMENTS}|${REGULAR_EXPRESSION}`, '["\'`]', [DOUBLE_QUOTED, SINGLE_QUOTED, BACKQUOTED]),
  reflection:
    /\b(?:spyOn|spy|stub|replace(?:Property|Getter)|mock\.\w+|Reflect\.(?:get|has)|_\.(?:invoke|result|bindAll))\(\s*[\w$.]+,\s*$/,
  computed: [
    /\b(?<module>import|require)\(\s*(?:\/\*[^*]*\*\/\s*)?(?:`(?<prefix>[^`$]*)\$\{|(?=[\w$]))(?![^\n]{0,200}\.json['"`])/g,
    /\b(?<module>import|require)\(\s*['"](?<prefix>[^'"\n]*)['"]\s*\+/g,
    // The compiler has the files of one whose folder is relative and whose options are written out.
    /\b(?<module>require\.context)\(\s*['"](?!\.[^'"\n]*['"]\s*(?:,\s*(?:true|false)\s*(?:,\s*\/|,?\s*\))|\)))(?<prefix>[^'"\n]*)/g,
    /\b(?<module>import\.meta\.glob)\w*\s*(?:<[^\n]{0,200}>\s*)?\(\s*\[?\s*['"`](?![./!])(?<prefix>[^'"`\n]*)/g,
    /(?<=[\w$)])\[\s*[`'"](?<prefix>[a-z_$]\w+)(?:\$\{|['"]\s*\+)[^\]\n]{0,100}\](?<called>(?:\?\.)?\()/g,
  ],
  resolvedGlob: /\bimport\.meta\.glob\w*\s*(?:<.*>\s*)?\(\s*(?:\[[^\]]*)?$/s,
  callers: /\.(marko|coffee|cjsx|civet|gjs|gts|res)$/,
  implicit: /^(\[Symbol\..*\]|\[.*inspect.*\]|toString|toJSON|valueOf|then)$/,
  conventional: /^(next|return|throw|handleEvent|\w+Callback)$/,
  isFoundByPlace: (node) =>
    node.exported === true &&
    node.kind !== 'Interface' &&
    !nameInFile(node).includes('.') &&
    (FOUND_BY_PLACE.test(node.file as string) ||
      ((node.name === 'default' || node.detail === 'component') && DEFAULT_FOUND_BY_PLACE.test(node.file as string))),
  decorator: /(?<![\w$'"`/*] ?)@([\w$.]+)/g,
  inertDecorators: /^(deprecated|override|bound|autobind|memoize|readonly|sealed)$/i,
  plainBases: /^(\w*Error|Array|Map|Set|Object|Promise)$/,
  entryPoint: ({ detail }) => (detail === 'test' || detail === 'suite' ? 'test' : undefined),
  twins: { keysOf: twinKeysOf, keysOfOther: keysAsTwin, fits: isTwin },
  // A script's declarations are globals, and nearly every TypeScript file is a module.
  isFilePrivate: ({ exported, file, kind }, parent) =>
    kind !== 'Method' &&
    kind !== 'Property' &&
    (parent.kind === 'File'
      ? !exported && /(?<!\.d)\.([cm]?tsx?|vue|svelte|astro)$/.test(file ?? '')
      : parent.kind === 'Function' || parent.kind === 'Method'),
  hasObjectLiterals: true,
  barrel: /(^|\/)index\.[cm]?[jt]sx?$/,
  unseenByTests: /\.mdx$|(^|\/)(index\.html|(package|[jt]sconfig[\w.]*|jsr|deno)\.jsonc?)$/,
  isRunnerHook: ({ file }) => RUNNER_CONFIG.test(file as string),
  loadsForTest: (file, test) => (RUNNER_CONFIG.test(file) || RUNNER_SETUP.test(file)) && /\.[cm]?[jt]sx?$/.test(test),
};

/** A twin has the same name within its file, or is a global. It is in a variant of the same module, or in any. */
function twinKeysOf(node: GraphNode): string[] {
  const module = moduleOf((node.file as string).replace(/(^|\/)__mocks__\//, '$1'));
  return [nameInFile(node), `global.${node.name}`].flatMap((name) => [name, `${module}:${name}`]);
}

function keysAsTwin(other: GraphNode): string[] {
  const { file, signature } = other;
  if (file === null) return [nameInFile(other)];
  if (DECLARATIONS.test(file)) return signature?.includes('typeof import(') ? [nameInFile(other)] : [];
  // With `a.server.ts` and `a.client.ts`, an import says which is meant.
  return PLATFORM.test(file) ? [] : [`${moduleOf(file)}:${nameInFile(other)}`];
}

function isTwin(node: GraphNode, other: GraphNode): boolean {
  if (other.file !== null) return other.file !== node.file || DECLARATIONS.test(other.file);
  // A bundler can resolve `constants` to a folder of the project, where the compiler finds Node's module.
  const module = other.fqn.slice(0, other.fqn.lastIndexOf(':')).replace(/^node:|^[@~#]\//, '');
  return nameInFile(node) === nameInFile(other) && `/${withoutEnding(node.file as string)}`.endsWith(`/${module}`);
}

function moduleOf(file: string): string {
  return withoutEnding(file.replace(PLATFORM, ''));
}

function withoutEnding(file: string): string {
  return file.replace(/(\/index)?\.\w+$/, '');
}
