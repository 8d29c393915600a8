import { expect, onTestFinished, test } from 'vitest';
import { Compiler } from '../../../src/extract/typescript/compiler.ts';
import { Reach } from '../../../src/extract/typescript/early/reach.ts';
import { readTree } from '../../../src/workspace/files/tree.ts';
import { ANGULAR, ASTRO, LIBRARY, MDX, SVELTE, VUE } from '../../support/components.ts';
import { editedProject } from '../../support/edits.ts';
import { FIXTURE } from '../../support/readers.ts';
import { repository } from '../../support/repository.ts';

/** Every way to use a symbol in a file that does not spell its name. Each `use-…` file has one. */
const UNSPELLED = {
  'lib.ts': `
    export function original() {}
    export function boxed() {}
    export function picked() {}
    export function alone() {}
    export default function usual() {}
    export namespace tools { export function inner() {} }
    export class Base { constructor(n: number) {} save() {} other() {} }
    export interface Saver { save(): void }
    export const keep = (saver: Saver) => saver;
    export const KEY = 'other';`,
  'renamed.ts': "export { original as second, default as viaBarrel, default } from './lib';",
  'again.ts': "import { second as third } from './renamed';\nexport { third as fourth };\nexport default third;",
  'use-alias.ts': "import { fourth } from './again';\nfourth();",
  'use-default.ts': "import anyName from './again';\nanyName();",
  'use-barrel.ts': "import other, { viaBarrel } from './renamed';\nviaBarrel();\nother();",
  'use-lazy.ts': "declare const lazy: any;\nlazy(() => import(/* page */ './renamed'));",
  'box.ts': "import { boxed } from './lib';\nexport const box = { key: boxed };\nexport const { key: taken } = box;",
  'use-key.ts': "import { box } from './box';\nbox.key();",
  'use-taken.ts': "import { taken } from './box';\ntaken();",
  'use-index.ts': "import { box } from './box';\nexport const run = (name: keyof typeof box) => box[name]();",
  'handlers.ts': 'export function onSave() {}\nexport function onLoad() {}',
  'star.ts': "export * from './handlers';",
  'whole.ts': "import * as all from './star';\nexport const table = all;",
  'use-module.ts': "import { table } from './whole';\nexport const run = (name: keyof typeof table) => table[name]();",
  'use-namespace.ts': "import { tools } from './lib';\nexport const run = (name: keyof typeof tools) => tools[name]();",
  'heir.ts': "import { Base } from './lib';\nexport class Heir extends Base {}\nexport const made = new Heir(1);",
  'use-heir.ts': "import { Heir } from './heir';\nnew Heir(2);",
  'use-constant.ts': "import { made } from './heir';\nimport { KEY } from './lib';\nmade[KEY]();",
  'use-fit.ts': "import { made } from './heir';\nimport { keep } from './lib';\nkeep(made);",
  'common.js': 'function first() {}\nfunction main() {}\nmodule.exports = main;\nmodule.exports.extra = first;',
  'relay.js': "module.exports = require('./common');",
  'use-require.js': "const whole = require('./common');\nwhole();\nwhole.extra();",
  'use-relay.js': "const relayed = require('./relay');\nrelayed();",
  'global.ts': "import { Base } from './lib';\ndeclare global { const shared: Base }",
  'use-global.ts': 'export const run = (name: keyof typeof shared) => shared[name]();',
  'use-override.ts':
    "import { Heir } from './heir';\nimport { KEY } from './lib';\nclass Last extends Heir {\n  [KEY]() {}\n}",
  'use-spaced.ts': "import { made } from './heir';\nimport { KEY } from './lib';\nmade\n  [KEY]();",
  'shape.js': 'class Shape { draw() {} }\nmodule.exports = Shape;',
  'shape-relay.js': "module.exports = require('./shape');",
  'use-shape.js': "const Parent = require('./shape-relay');\nclass Child extends Parent { draw() {} }",
  'script.ts': 'namespace Everywhere { export function near() {} }',
  'use-script.ts': 'export const run = (name: keyof typeof Everywhere) => Everywhere[name]();',
  'table.ts':
    "function onA() {}\nfunction onMissing() {}\nexport enum Kind { A = 'a' }\nexport const table = { [Kind.A]: onA };\nexport const codes = { 404: onMissing };",
  'use-table.ts': "import { type Kind, table } from './table';\nexport const run = (kind: Kind) => table[kind]();",
  'use-codes.ts': "import { codes } from './table';\nexport const run = (code: keyof typeof codes) => codes[code]();",
  '.gitignore': 'generated.ts',
  'page.ts': 'export function render() {}',
  'generated.ts': "export { render as route } from './page';",
  'use-generated.ts': "import { route } from './generated';\nroute();",
  'use-alone.ts': "import { alone } from './lib';\nalone();",
};

async function reachIn(files) {
  const tree = await readTree(repository(files).root);
  const compiler = new Compiler(tree);
  onTestFinished(() => compiler.close());
  const graphs = [...compiler.extract(tree)];
  const reach = new Reach(compiler.programs);
  const nodes = graphs.flatMap(({ path, nodes }) => nodes.map((node) => ({ ...node, file: path })));
  const found = (node, types) => new Set([node.file, ...reach.scriptsPointingAt(node, { types, isRough: false })]);
  return { graphs, nodes: new Map(nodes.map((node) => [node.id, node])), found };
}

function edited(seed) {
  const project = editedProject(seed);
  return Object.fromEntries(Object.entries(project.files()).filter(([, content]) => content !== null));
}

test.each([
  ['every unspelled use', UNSPELLED],
  ['the shop', FIXTURE],
  ['components', { ...LIBRARY, ...VUE, ...SVELTE, ...ASTRO, ...MDX, ...ANGULAR }],
  ...[1, 2, 3, 4].map((seed) => [`random project ${seed}`, edited(seed)]),
])('in %s, each script that points at a symbol is found before it is extracted', async (_, files) => {
  const { graphs, nodes, found } = await reachIn(files);
  const foreign = graphs.flatMap(({ path, edges }) =>
    edges.flatMap(({ type, target }) =>
      nodes.has(target) && nodes.get(target).file !== path ? { path, type, target } : [],
    ),
  );
  const missed = foreign.filter(({ path, type, target }) => !found(nodes.get(target), [type]).has(path));
  expect(missed.map(({ path, type, target }) => `${path} ${type} ${nodes.get(target).fqn}`)).toEqual([]);
  // Otherwise a case above would test nothing.
  const users = new Set(
    foreign.filter(({ target }) => /Function|Method/.test(nodes.get(target).kind)).map(({ path }) => path),
  );
  expect(Object.keys(files).filter((file) => file.startsWith('use-') && !users.has(file))).toEqual([]);
  expect(foreign.length).toBeGreaterThan(10);
});

test('a computed key costs its file only if it could pick the member, and a global only its programs', async () => {
  const { nodes, found } = await reachIn({
    'lib/tsconfig.json': '{}',
    'lib/lib.ts': 'export class Cache { save() {} }\nexport const other = { load() {} };\nexport function run() {}',
    'lib/picks.ts': "import { Cache } from './lib';\nexport const f = (key: keyof Cache) => new Cache()[key]();",
    'lib/not.ts':
      "import { other } from './lib';\nexport const f = (key: string, all = [1]) => other[key](all[key.length]);",
    'demo/tsconfig.json': '{}',
    'demo/main.ts': "import * as lib from '../lib/lib';\ndeclare global { const all: typeof lib }",
    'demo/page.ts': 'export const f = (key: keyof typeof all) => all[key];',
  });
  const users = (name) =>
    [
      ...found(
        [...nodes.values()].find((node) => node.name === name),
        ['uses'],
      ),
    ].sort();
  expect(users('save')).toEqual(['lib/lib.ts', 'lib/picks.ts']);
  expect(users('run')).toEqual(['demo/page.ts', 'lib/lib.ts']);
});

test('a function that keeps its name costs only the files that spell it', async () => {
  const { 'use-lazy.ts': _, ...files } = UNSPELLED;
  const { nodes, found } = await reachIn(files);
  const alone = [...nodes.values()].find(({ fqn }) => fqn === 'lib.ts:alone');
  expect([...found(alone, ['uses'])]).toEqual(['lib.ts', 'use-alone.ts']);
});
