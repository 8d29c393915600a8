import path from 'node:path';
import { attempt } from '../../../core/errors.ts';
import { entriesOf, type Fields, fieldsOf, itemsOf, MAX_LENGTH, merged, type Value } from './values.ts';

const { posix } = path;
/** A file's URL is kept as this and its path, which needs no escapes. */
export const FILE_URL = 'file://';

/** `cwd` is the folder in which the tool is run. */
type Builtin = (operands: Value[], cwd: string) => Value;

/** The functions of Node.js and of a few packages with which configs make paths and tables. */
export const BUILTINS = new Map<string, Builtin>([
  ['path.resolve', ofTexts((parts, cwd) => posix.resolve(cwd, ...parts))],
  ['path.join', ofTexts((parts) => posix.join(...parts))],
  ['path.dirname', ofTexts(([file = '']) => posix.dirname(file))],
  ['path.normalize', ofTexts(([file = '']) => posix.normalize(file))],
  ['vite.normalizePath', ofTexts(([file = '']) => posix.normalize(file))],
  ['process.cwd', (_, cwd) => cwd],
  ['fs.realpathSync', ofTexts(([file = ''], cwd) => posix.resolve(cwd, file))],
  ['url.fileURLToPath', ofTexts(([url = '']) => pathOf(url))],
  ['URL', ofTexts(urlOf)],
  ['url.URL', ofTexts(urlOf)],
  ['@nuxt/kit.createResolver', ofTexts(resolverAt)],
  ['nuxt/kit.createResolver', ofTexts(resolverAt)],
  ['RegExp', ofTexts(([source = '']) => attempt(() => new RegExp(source)))],
  ['Object.assign', (objects) => merged(objects)],
  ['Object.keys', ([object]) => [...fieldsOf(object).keys()]],
  ['Object.entries', ([object]) => entriesOf(object)],
  [
    'Object.fromEntries',
    ([pairs]) =>
      new Map(
        itemsOf(pairs)
          .map(itemsOf)
          .flatMap(([key, value]) => (typeof key === 'string' ? [[key, () => value]] : [])),
      ),
  ],
]);

/** A member of a text or a list. */
export function builtinMember(holder: string | Value[], name: string): Value {
  if (typeof holder === 'string') return name === 'pathname' ? pathOf(holder) : name === 'href' ? holder : undefined;
  if (name === 'map') return ([each]) => (typeof each === 'function' ? holder.map((item) => each([item])) : undefined);
  if (name === 'concat') return (more) => [holder, ...more].flatMap(itemsOf).slice(0, MAX_LENGTH);
  // A list of plugins is filtered for those that are switched off.
  return name === 'filter' ? () => holder : holder[Number(name)];
}

function ofTexts(make: (texts: string[], cwd: string) => Value): Builtin {
  return (operands, cwd) =>
    operands.every((each) => typeof each === 'string') && operands.join('').length < MAX_LENGTH
      ? make(operands, cwd)
      : undefined;
}

function pathOf(url: string): string | undefined {
  return url.startsWith(FILE_URL) ? url.slice(FILE_URL.length) : undefined;
}

function urlOf([relative = '', base = '']: string[]): Value {
  const folder = pathOf(base)?.replace(/[^/]*$/, '');
  if (folder === undefined) return undefined;
  return FILE_URL + posix.join(folder, relative.replace(/(^|\/)\.\.?$/, '$&/'));
}

function resolverAt([base = '']: string[]): Fields {
  const folder = pathOf(base)?.replace(/[^/]*$/, '') ?? base;
  const resolve = ofTexts((parts) => posix.resolve(folder, ...parts));
  return new Map([['resolve', () => (parts: Value[]) => resolve(parts, folder)]]);
}
