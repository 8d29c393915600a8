import ts from 'typescript-6';
import { expect, test } from 'vitest';
import { withEdits } from '../../../src/core/edits.ts';
import { fileIdentity } from '../../../src/core/graph/ids.ts';
import { seeded } from '../../support/random.ts';
import { ask, project } from './support.ts';

const FILES = {
  'barrel.ts': `
    export { Disk, make as build, over, type Store } from './lib';
    export * as all from './lib';
    import { config } from './lib';
    export { config };
    export { default as main } from './lib';`,
  'lib.ts': `
    export interface Store { save(key: string): void; readonly size: number; label?: string }
    export abstract class Base<T> implements Store {
      static count = 0;
      #secret = 1;
      abstract save(key: string): void;
      get size() { return this.#secret; }
      constructor(protected readonly item: T, public owner = 'x') { void item; }
      has(o: object) { return #secret in o; }
    }
    export class Disk extends Base<string> {
      override save(key: string) { Base.count++; Disk.count++; return this.item + key + this.owner; }
    }
    export const memory: Store = { save(key) {}, size: 0 };
    export function make(size: number): Store { const save = () => {}; return { save, size }; }
    export function over(a: string): string;
    export function over(a: number): number;
    export function over(a: any) { return a; }
    export enum Color { Red, Green = Red + 1 }
    export namespace Geo { export const origin = 0; export function far() { return origin; } }
    export type Shape = { kind: 'a'; radius: number } | { kind: 'b'; side: number };
    export function isDisk(thing: unknown): thing is Disk { return thing instanceof Disk; }
    export default function main() {}
    export const config = { port: 1, nested: { host: 'h' } };
    export interface Merged { one: number }
    export interface Merged { two: number }
    export const Both = 1;
    export type Both = number;
    export interface Row { ident: number; title: string; extra: number; quoted: number; spread: number; mapped: number; late: number; arr: number; gen: number }
    export class Duck { quack() {} legs = 2 }
    export interface Quacker { quack(): void }
    export function listen(q: Quacker) { q.quack(); }
    export function legsOf(x: { legs: number }) { return x.legs; }
    export type Opts = { verbose?: boolean; depth: number };
    export function run({ verbose = false, depth }: Opts) { return verbose ? depth : 0; }
    export const tag = (s: TemplateStringsArray) => s;
    export interface Left { shared: number }
    export interface Right { shared: number }`,
  'old.js': `
    /** @typedef {import('./lib').Opts} Options */
    /** @param {import('./lib').Right} right @param {number} amount @returns {Options} */
    export function convert(right, amount) { return { depth: right.shared + amount }; }
    export class Legacy { constructor() { this.field = 1; } read() { return this.field; } }
    /** @type {Legacy} */
    export const legacy = new Legacy();`,
  'tsconfig.json': {
    compilerOptions: {
      strict: true,
      target: 'es2022',
      module: 'esnext',
      moduleResolution: 'bundler',
      lib: ['es2022'],
      jsx: 'preserve',
      allowJs: true,
      checkJs: true,
      types: [],
    },
  },
  'use.tsx': `
    import { Disk, build, all, config, main, type Store } from './barrel';
    import start, { Color, Geo, type Shape, isDisk, type Merged, Both, type Row, Duck, listen, legsOf, run, type Opts, tag, type Left, type Right } from './lib';
    declare global { namespace JSX { interface IntrinsicElements { b: {} } interface Element {} } }
    new Disk('a').save('k'); build(1).size; all.over(1); main(); start(); tag\`x\`;
    const { port, nested: { host } } = config;
    export const out = { port, host, Color };
    out.port; out.Color.Red; Color['Green']; Geo.far();
    export function area(s: Shape) { return s.kind === 'a' ? s.radius : s.side; }
    export const made: Shape = { kind: 'b', side: 1 };
    export const merged: Merged = { one: 1, two: 2 };
    export const both: Both = Both;
    export type Id = Row['ident'];
    export type Part = Pick<Row, 'title'>;
    export const part: Partial<Row> = { extra: 1, 'quoted': 2 };
    const loose = { spread: 1 };
    export const some: Pick<Row, keyof typeof loose> = { ...loose };
    export const recs: Record<keyof Opts, string> = { verbose: '', depth: '' };
    const untyped = [{ depth: 2 }];
    untyped.map(run);
    listen(new Duck()); legsOf(new Duck());
    export async function lazy() { const { isDisk: is, memory } = await import('./lib'); return is(memory) && isDisk(1); }
    export type Lazy = typeof import('./lib').Geo;
    export type Lazy2 = import('./lib').Left;
    function Card({ heading, onPick }: { heading: string; onPick(): void }) { onPick(); return <b>{heading}</b>; }
    const props = { heading: 'a', onPick() {} };
    export const page = [<Card heading="a" onPick={() => {}}></Card>, <Card {...props} />];
    export function either(x: Left | Right) { return x.shared; }
    export function wrap(store: Store) { let size; ({ size } = store); for (const { label } of [store]) void label; return size; }
    export function infer() { return { total: 1 }; }
    export const { total } = infer();
    export function returnsLoose() { return { one: 1, two: 2 }; }
    export const viaLoose: Merged = returnsLoose();`,
  'jobs.ts': `
    /** Calls sendReport. */
    export function sendReport() { return 'sendReport failed'; }
    export class Failure extends Error { override message = ''; }
    export function shadows(outer: number) { return [1].map((inner) => inner + outer + parseInt('1')); }`,
  'shapes.ts': `
    interface Sent { weight: number }
    interface Held { weight: number }
    interface Apart { weight: number }
    declare function send(): Sent;
    export function hold(): Held { return send(); }`,
  'keys.ts': `
    const site = { domain: 'h' };
    export const joined = { ...site, url: 'u' };
    interface Wide { span: number }
    export type Wider = Wide & { addr: string };
    const near = { first: 1 };
    const away = { second: 2 };
    export const pair = { ...near, ...away };
    const typed = { headline: 'a', body: 'b' };
    export const byType = (key: keyof typeof typed) => typed[key];
    const cast = { caption: 'a' };
    export const byCast = (key: string) => (cast as Record<string, string>)[key];
    enum Level { Low }
    export const level = (key: string) => Level[key as keyof typeof Level];
    const rows: Array<{ cell: number }> = [];
    export const row = (at: number) => rows[at].cell;
    const two = { picked: 1, spared: 2 };
    export const one = (key: 'picked') => two[key];
    export class Job { state = 1; describe() {} }
    export function mark(job: any) { job.status = 'x'; }
    interface Open { known?: number; [key: string]: unknown }
    export const open: Open = { further: 1 };`,
  'jobs.yml': 'handler: jobs.sendReport',
};

const opened = project(undefined, FILES, [
  [
    'a method with all that override or implement it',
    'Disk.save zz',
    'lib.ts:1 lib.ts:5 lib.ts:11 lib.ts:13 lib.ts:14(zz: save) use.tsx:4 complete',
  ],
  [
    'a getter, with the shorthands and patterns of its interface',
    'Store.size zz',
    'lib.ts:1 lib.ts:6 lib.ts:13 lib.ts:14(zz: size) use.tsx:4 use.tsx:28(zz: size) complete',
  ],
  ['a private name', 'Base.#secret #zz', 'lib.ts:4 lib.ts:6 lib.ts:8 complete'],
  ['a static member, also through an heir', 'Base.count zz', 'lib.ts:3 lib.ts:11 lib.ts:11 complete'],
  ['a parameter that is a property', 'Base.owner zz', 'lib.ts:7 lib.ts:11 complete'],
  [
    "overloads, through a namespace's export",
    'over zz',
    'barrel.ts:1 lib.ts:15 lib.ts:16 lib.ts:17 use.tsx:4 complete',
  ],
  ['an export under another name, which keeps that', 'make zz', 'barrel.ts:1 lib.ts:14 complete'],
  [
    'a constant that is imported and exported again',
    'lib.ts:config zz',
    'barrel.ts:3 barrel.ts:4 lib.ts:23 use.tsx:1 use.tsx:5 complete',
  ],
  [
    'a default export, and the imports that take its name',
    'main zz',
    'barrel.ts:5 lib.ts:22 use.tsx:1 use.tsx:4 complete',
  ],
  [
    'a class in a shorthand, whose key stays',
    'Color',
    'lib.ts:18 use.tsx:2 use.tsx:6(Color: Zz) use.tsx:7 use.tsx:7?unresolved',
  ],
  ['a member of an enum in brackets', 'Color.Green', 'lib.ts:18 use.tsx:7 complete'],
  ['an interface in two parts', 'Merged', 'lib.ts:24 lib.ts:25 use.tsx:2 use.tsx:10 use.tsx:32 complete'],
  ['a type that a JSDoc comment imports', 'Opts', 'lib.ts:33 lib.ts:34 old.js:1 use.tsx:2 use.tsx:17 complete'],
  ['a function that is taken from a dynamic import', 'isDisk zz', 'lib.ts:21 use.tsx:2 use.tsx:21 use.tsx:21 complete'],
  ['the key of every part of a union', 'Shape.kind zz', 'lib.ts:20 lib.ts:20 use.tsx:8 use.tsx:9 complete'],
  ['members that one access reads', 'Left.shared zz', 'lib.ts:36 lib.ts:37 old.js:3 use.tsx:27 complete'],
  ["a key in a type's index", 'Row.ident zz', 'lib.ts:28 use.tsx:12 complete'],
  ['a key that Pick names', 'Row.title zz', 'lib.ts:28 use.tsx:13 complete'],
  ['a key in quotes', 'Row.quoted zz', 'lib.ts:28 use.tsx:14 complete'],
  ['a parameter with its @param', 'convert.amount zz', 'old.js:2 old.js:3 old.js:3 complete'],
  ['a field that a constructor assigns', 'Legacy.field zz', 'old.js:4 old.js:4 complete'],
  ["a component's tags", 'Card', 'use.tsx:24 use.tsx:26 use.tsx:26 use.tsx:26 complete'],
  ['a class that only fits an interface', 'Quacker.quack zz', 'lib.ts:29 lib.ts:30 lib.ts:31 complete'],
  [
    'an object whose keys are mapped from a type',
    'Opts.verbose zz',
    'lib.ts:33 lib.ts:34(zz: verbose) use.tsx:17?same_shape',
  ],
  ['a type that is returned as another', 'Sent.weight zz', 'shapes.ts:1 shapes.ts:2?same_shape'],
  ['a type whose keys are taken from an object', 'loose.spread zz', 'use.tsx:15 lib.ts:28?same_shape'],
  ['an object that is returned without a type', 'Merged.one zz', 'lib.ts:24 use.tsx:10 use.tsx:31?unresolved'],
  ['a class that is passed for a type without a name', 'Duck.legs zz', 'lib.ts:29 lib.ts:32?unresolved'],
  ['a handler in configuration, but no comment or message', 'sendReport zz', 'jobs.ts:2 jobs.yml:1?configuration'],
  ['a name beside a spread', 'site.domain url', 'keys.ts:1 keys.ts:2?same_shape'],
  ['a name that a spread brings', 'joined.url domain', 'keys.ts:2 keys.ts:2?same_shape'],
  ['a name in an intersection', 'Wide.span addr', 'keys.ts:3 keys.ts:4?same_shape'],
  ['a name in another spread', 'near.first second', 'keys.ts:5 keys.ts:7?same_shape'],
  ['a name in an object that is spread elsewhere', 'near.first url', 'keys.ts:5 complete'],
  ['a name that an index signature takes', 'Open.known further', 'keys.ts:20 keys.ts:21?same_shape'],
  ['a name that is assigned without a type', 'Job.state status', 'keys.ts:18 keys.ts:19?unresolved'],
  ['a key that a type picks', 'typed.headline zz', 'keys.ts:8 keys.ts:9?computed_name'],
  ['a key that any string picks', 'cast.caption zz', 'keys.ts:10 keys.ts:11?computed_name'],
  ['a case that a key picks', 'Level.Low', 'keys.ts:12 keys.ts:13?computed_name'],
  ['a key in a list that is indexed', 'rows.cell zz', 'keys.ts:14 keys.ts:15 complete'],
  ["a key that the index's type leaves out", 'two.spared zz', 'keys.ts:16 complete'],
  ['a name that the language would call', 'Job.describe then', 'keys.ts:18 keys.ts:18?runtime'],
  [
    "a constructor's name",
    'Job.describe constructor',
    'refused: "constructor" has a meaning of its own to the language.',
  ],
  ['a name that is taken', 'over make', 'refused: lib.ts:14 already declares lib.ts:make.'],
  ['a member of an heir', 'Store.label has', 'refused: lib.ts:8 already declares lib.ts:Base.has.'],
  ['a name that an importer has', 'isDisk area', 'refused: use.tsx:8 already has that name in the same scope.'],
  [
    'a parameter that would be hidden',
    'shadows.outer inner',
    'refused: jobs.ts:4 declares that name, which would hide it on line 4.',
  ],
  ['a global that would be hidden', 'shadows.outer parseInt', 'refused: jobs.ts:4 uses that name for something else.'],
  [
    "a member of a library's class",
    'Failure.message zz',
    'refused: it must have the name of lib:Error.message, which lib declares.',
  ],
  [
    'a name that the compiler looks for',
    'JSX',
    'refused: use.tsx:3 declares use.tsx:global.JSX, which the language looks for by its name.',
  ],
  ['a tag without a capital', 'Card card', 'refused: use.tsx:26 has it as a tag, which must start with a capital.'],
  ['a keyword', 'over class', 'refused: "class" is a keyword.'],
  ['a keyword of types', 'Opts string', 'refused: "string" is a keyword.'],
  ['no name', 'over a-b', 'refused: "a-b" is no valid name.'],
  ['the same name', 'over over', 'refused: "over" is its name already.'],
  ['a private name for a public one', 'Base.count #count', 'refused: "#count" would change whether it is private.'],
  ['a constructor', 'Base.constructor zz', 'refused: it is a constructor. Rename its class.'],
  [
    'a file',
    'lib.ts zz',
    'refused: its name is that of lib.ts. Move the file in your editor, which mends its imports, or with git mv.',
  ],
]);

test('a key that any string may pick has a possible user', async () => {
  const answer = await (await opened()).get('usages(symbol: "cast.caption") { meta { complete gaps { message } } }');
  expect(answer.meta).toEqual({ complete: false, gaps: [{ message: expect.stringContaining('keys.ts:11') }] });
});

test('a complete rename to a name from nearby leaves the code compiling', async () => {
  const repo = await opened();
  const sources = Object.keys(FILES).filter((file) => /\.[jt]sx?$/.test(file));
  const { options } = ts.convertCompilerOptionsFromJson(FILES['tsconfig.json'].compilerOptions, '/');
  const host = ts.createCompilerHost(options);
  const libraries = new Map();
  const errorsWith = (edits) => {
    const textOf = (file) =>
      withEdits(
        repo.read(file),
        edits.filter((edit) => edit.file === file),
      );
    const program = ts.createProgram(
      sources.map((file) => `/${file}`),
      options,
      {
        ...host,
        fileExists: (file) => sources.includes(file.slice(1)),
        getSourceFile(file, version) {
          if (sources.includes(file.slice(1))) return ts.createSourceFile(file, textOf(file.slice(1)), version);
          if (!libraries.has(file)) libraries.set(file, host.getSourceFile(file, version));
          return libraries.get(file);
        },
      },
    );
    return sources
      .map((file) => program.getSourceFile(`/${file}`))
      .flatMap((source) => [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)])
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
  };
  const declarations = await repo.view.reader.declarationsIn(sources.map((file) => fileIdentity(file).id));
  const { pick } = seeded(1);
  for (let written = 0; written < 15; ) {
    const { id, file, range } = pick(declarations);
    const name = pick(
      repo
        .read(file)
        .split('\n')
        .slice(range[0] - 1, range[0] + 1)
        .join(' ')
        .match(/[a-z]+/gi),
    );
    const answer = await ask(repo, id, name).catch((error) => void expect(error.code).toBe('REFUSED'));
    if (!answer?.meta.complete) continue;
    expect(errorsWith(answer.edits), `${id} to ${name}`).toEqual([]);
    expect(errorsWith([{ ...answer.edits[0], text: '%' }])).not.toEqual([]);
    written++;
  }
});

project(
  undefined,
  {
    'driver.ts': `export interface Driver { save(): void; load(): void }
      type Factory = () => Driver;
      export const define = <T extends Factory>(factory: T) => factory;`,
    'disk.ts': `export const disk = () => ({ save() {}, load() {} });
      export const other = () => ({ save() {} });`,
    'all.ts': "import { define } from './driver';\nimport { disk } from './disk';\nexport const all = [define(disk)];",
  },
  [['an object that has all the methods of an interface', 'Driver.save', 'driver.ts:1 disk.ts:1?same_shape']],
);
