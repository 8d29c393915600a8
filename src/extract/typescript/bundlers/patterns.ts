import path from 'node:path';
import { escape as escapeGlob, Minimatch } from 'minimatch';
import * as ts from 'typescript/ast';
import { isDeclarationFile } from '../configs.ts';
import type { ProgramHost } from '../program.ts';
import { stemOf } from '../sources.ts';
import { isLiteralKey, nameText, unwrap } from '../syntax.ts';
import { regExpOf } from './reader.ts';

const K = ts.SyntaxKind;
const { posix } = path;

/** What a script must hold to import by a pattern. */
export const PATTERN_IMPORT =
  /\bimport\.meta\.(glob|webpackContext)|\brequire\.context\b|\b(import|require)\s*\(\s*(\/\*[^*]*\*\/\s*)*(`[^`]*\$\{|['"][^'"\n]*['"]\s*\+)/;

/** What stands between a value and the module in it: an object by path, a list, a pair of `Object.entries`, or a function. */
export type Wrapper = 'table' | 'list' | 'pair' | 'loader';

/** A call that imports every script that fits a pattern. */
export interface Pattern {
  /** Where the pattern is written. */
  at: ts.Node;
  /** By the compiler's names. */
  scripts: string[];
  /** Around each module in what the call gives, from the outside in. */
  wrappers: Wrapper[];
  /** The one export that it takes in place of each module. */
  picked?: string;
}

type Host = Pick<ProgramHost, 'sources' | 'workspace'>;

/** Reads `import.meta.glob`, `require.context`, and an `import()` or `require()` whose specifier has a fixed start. */
export function patternOf(call: ts.Node, host: Host): Pattern | undefined {
  if (!ts.isCallExpression(call) || !call.arguments[0]) return undefined;
  const [first, ...rest] = call.arguments.map(unwrap) as [ts.Node, ...ts.Node[]];
  const { expression: callee } = call;
  const isLoad = callee.kind === K.ImportKeyword || (ts.isIdentifier(callee) && callee.text === 'require');
  if (isLoad) return computed(first, host);
  const name = ts.isPropertyAccessExpression(callee) && callee.end - callee.pos < 500 ? callee.getText() : '';
  if (name === 'import.meta.glob' || name === 'import.meta.globEager')
    return glob(first, rest[0], name.endsWith('Eager'), host);
  if (name === 'require.context') return context(first, rest[0], rest[1], host);
  if (name !== 'import.meta.webpackContext') return undefined;
  return context(first, optionOf(rest[0], 'recursive'), optionOf(rest[0], 'regExp'), host);
}

/** The scripts that one imports by patterns. */
export function importedByPattern(source: ts.SourceFile, host: Host): string[] {
  const found: string[][] = [];
  const visit = (node: ts.Node): void => {
    found.push(patternOf(node, host)?.scripts ?? []);
    node.forEachChild(visit);
  };
  visit(source);
  return found.flat();
}

function glob(globs: ts.Node, options: ts.Node | undefined, isEager: boolean, host: Host): Pattern | undefined {
  const [as, query, picked, base] = ['as', 'query', 'import', 'base'].map((key) => optionOf(options, key));
  // These give a file's text or address, and run none of it.
  if ([as, query].some((option) => option && /\b(raw|url|inline)\b/.test(option.getText()))) return undefined;
  const written = (ts.isArrayLiteralExpression(globs) ? [...globs.elements] : [globs]).filter(isLiteralKey);
  const [wanted, unwanted] = [false, true].map((isNegated) =>
    written.flatMap(({ text }) => (text.startsWith('!') === isNegated ? text.slice(Number(isNegated)) : [])),
  ) as [string[], string[]];
  const matching = (text: string): string[] => {
    const whole = text.startsWith('**') ? `/${text}` : text;
    const based = base && whole.startsWith('.') ? `${nameText(base)}/${whole}` : whole;
    const [, start = '', rest = ''] = /^((?:[^/*?[{(]*\/)*)(.*)$/s.exec(based) ?? [];
    const matcher = new Minimatch(rest);
    return scriptsUnder(start, globs, host, (name) => matcher.match(name));
  };
  const excluded = new Set(unwanted.flatMap(matching));
  return {
    at: written[0] ?? globs,
    scripts: [...new Set(wanted.flatMap(matching))].filter((script) => !excluded.has(script)),
    wrappers: isEager || optionOf(options, 'eager')?.kind === K.TrueKeyword ? ['table'] : ['table', 'loader'],
    picked: picked && isLiteralKey(picked) && picked.text !== '*' ? picked.text : undefined,
  };
}

function context(
  folder: ts.Node,
  deep: ts.Node | undefined,
  filter: ts.Node | undefined,
  host: Host,
): Pattern | undefined {
  const fits = !filter ? /^/ : ts.isRegularExpressionLiteral(filter) ? regExpOf(filter.text) : undefined;
  const isFlat = deep?.kind === K.FalseKeyword;
  if (!isLiteralKey(folder) || !fits || (deep && !isFlat && deep.kind !== K.TrueKeyword)) return undefined;
  const isIn = (name: string): boolean => !(isFlat && name.includes('/')) && fits.test(`./${name}`);
  return { at: folder, scripts: scriptsUnder(`${folder.text}/`, folder, host, isIn), wrappers: ['loader'] };
}

/** Each variable stands for one name, as it does for Vite. That it may hold a `/` is left to the possible uses. */
function computed(specifier: ts.Node, host: Host): Pattern | undefined {
  const parts = partsOf(specifier);
  const [head] = parts;
  // With nothing fixed but `./`, it could be any neighbour.
  if (head === undefined || !parts.includes(undefined) || /^[./]*$/.test(head) || /^\/|\?/.test(head)) return undefined;
  const start = head.replace(/[^/]*$/, '');
  const rest = parts.map((part, at) =>
    part === undefined ? '*' : escapeGlob(at === 0 ? part.slice(start.length) : part),
  );
  // `.js` may be written for a `.ts`, and an ending or `/index` may be left out.
  const written = rest.join('').replace(/\*+/g, '*');
  const matcher = new Minimatch(stemOf(written));
  const fits = (name: string): boolean =>
    matcher.match(stemOf(name)) || (written === stemOf(written) && matcher.match(stemOf(name).replace(/\/index$/, '')));
  const isWanted = (name: string): boolean =>
    fits(name) && !/[._-](test|spec)\.\w+$/.test(name) && (written === stemOf(written) || name !== stemOf(name));
  return start ? { at: specifier, scripts: scriptsUnder(start, specifier, host, isWanted), wrappers: [] } : undefined;
}

/** The fixed texts of a template or a sum, with undefined for each part that is not. */
function partsOf(expression: ts.Node): (string | undefined)[] {
  const node = unwrap(expression);
  if (isLiteralKey(node)) return [node.text];
  if (ts.isTemplateExpression(node))
    return [node.head.text, ...node.templateSpans.flatMap(({ literal }) => [undefined, literal.text])];
  const isSum = ts.isBinaryExpression(node) && node.operatorToken.kind === K.PlusToken;
  return isSum ? [...partsOf(node.left), ...partsOf(node.right)] : [undefined];
}

/** The other scripts in the folder that `start` names, whose paths from there fit. */
function scriptsUnder(
  start: string,
  at: ts.Node,
  { sources, workspace }: Host,
  fits: (name: string) => boolean,
): string[] {
  const own = at.getSourceFile().fileName;
  for (const written of workspace.pathsFor(start, own)) {
    const folder = posix.join(written, '/');
    const length = sources.relative(folder).length;
    const inside = sources.isInside(folder) ? sources.scripts.filter((script) => script.startsWith(folder)) : [];
    if (inside.length > 0)
      return inside.filter(
        (each) => each !== own && !isDeclarationFile(each) && fits(sources.relative(each).slice(length)),
      );
  }
  return [];
}

function optionOf(options: ts.Node | undefined, key: string): ts.Node | undefined {
  const properties = options && ts.isObjectLiteralExpression(options) ? [...options.properties] : [];
  return properties.filter(ts.isPropertyAssignment).find(({ name }) => nameText(name) === key)?.initializer;
}
