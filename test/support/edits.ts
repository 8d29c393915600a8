import { seeded, times } from './random.ts';

const NAMES = ['a', 'b', 'c', 'd'];
const TYPES = ['A', 'B', 'C'];
const SHAPES = `
export class A { run() { return new B() } a(): void {} }
export class B { run() { return new C() } b(): void {} }
export class C { run() { return new A() } c(): void {} }
export function wrap<T>(f: T): T { return f }`;

/**
 * A small project in layers, and seeded edits of it: bodies, signatures, inferred types, renames, re-exports, new and
 * deleted files, globals, CommonJS and tsconfigs. It has few names, so that targets keep vanishing, coming back and changing kind.
 */
export function editedProject(seed, size = 6) {
  const { below, pick } = seeded(seed);
  const type = () => pick(TYPES);
  /** Of a lower layer, so that no type is inferred from itself. */
  const reference = (at) => {
    if (at === 0) return `new ${type()}().run`;
    const from = below(at);
    return pick([
      `m${from}.${pick(NAMES)}`,
      `${pick(NAMES)}${from}`,
      `m${from}.${pick(['ns.', ''])}${pick(NAMES)}`,
      `d${from}`,
    ]);
  };
  const value = (at) =>
    pick([
      () => `new ${type()}()`,
      () => `${reference(at)}()`,
      () => `${reference(at)}().run()`,
      () => `${reference(at)}.run()`,
      () => reference(at),
      () => `{ run() { return new ${type()}() } }`,
      () => `{ run: ${reference(at)} }`,
      () => `() => new ${type()}()`,
      () => `(x ? new ${type()}() : ${reference(at)}())`,
      () => `shared.run()`,
    ])();
  const statement = (at) =>
    pick([
      () => `(${value(at)}).run().${pick(NAMES)}();`,
      () => `${reference(at)}(x).run().run();`,
      () => `const v${below(99)} = ${value(at)};`,
      () => `new ${reference(at)}().run().run();`,
      () => `${pick(['parseInt', 'JSON.parse'])}(x);`,
      () => `JSON.parse('')[Symbol.iterator]();`,
    ])();
  const work = (at) => times(below(3), () => statement(at)).join(pick([' ', '\n  ']));
  const FORMS = [
    ({ name, work, value }) => `export function ${name}(x?: any) {\n  ${work}\n  return ${value};\n}`,
    ({ name, work, value, type }) =>
      `export function ${name}(x?: any): ${type} {\n  ${work}\n  return ${value} as any;\n}`,
    ({ name, work, value }) => `/** Note. */\nexport const ${name} = wrap((x?: any) => { ${work} return ${value} });`,
    ({ name, work, value }) => `export class ${name} {\n  run(x?: any) { ${work} return ${value} }\n}`,
    ({ name, work, value }) => `export class ${name} { run; constructor(x?: any) { ${work} this.run = ${value} } }`,
    ({ name, value }) => `export const ${name} = ${value};`,
    ({ name, work, value }) => `export const ${name} = { run(x?: any) { ${work} return ${value} } };`,
    ({ name, work, value }) =>
      `function own${name}(x?: any) { ${work} return ${value} }\nexport { own${name} as ${name} };`,
    ({ name, from, other }) => `export type { ${other} as ${name} } from './${from}';`,
    ({ name, value }) =>
      `let let${name};\nconst set${name} = (let${name} = ${value});\nexport const ${name} = let${name};`,
    ({ name, work, value }) => `export const ${name} = (() => { ${work} return ${value} })();`,
    ({ name, type }) => `export interface ${name} { run(): ${type} }`,
    ({ name, from, other }) => `export { ${other} as ${name} } from './${from}';`,
    ({ name, value, type }) =>
      `let let${name};\nlet${name} = ${value} ?? new ${type}();\nexport const ${name} = let${name};`,
  ];
  const lower = (at) => (at === 0 ? 'shapes' : `m${below(at)}`);
  const part = (at, name) => ({
    name,
    form: pick(FORMS),
    work: work(at),
    value: value(at),
    type: type(),
    from: lower(at),
    other: pick(NAMES),
  });
  const extra = (at) =>
    pick([
      `export * from './${lower(at)}';`,
      `export * as ns from './${lower(at)}';`,
      `export default ${value(at)};`,
      statement(at),
      '',
    ]);
  const modules = times(size, (at) => ({
    at,
    file: `m${at}.ts`,
    gone: false,
    top: '',
    parts: NAMES.slice(below(2)).map((name) => part(at, name)),
    extra: extra(at),
  }));
  const state = { strict: true, shared: 'A', taken: 'b' };
  const ofPart = (edit) => (module) => module.parts.length > 0 && edit(pick(module.parts), module);
  const body = ofPart((each, { at }) => Object.assign(each, { work: work(at) }));
  const inferred = ofPart((each, { at }) => Object.assign(each, { value: value(at) }));
  const edits = [
    body,
    body,
    body,
    inferred,
    inferred,
    inferred,
    ofPart((each) => Object.assign(each, { type: type() })),
    ofPart((each) => Object.assign(each, { form: pick(FORMS) })),
    ofPart((each, { parts }) =>
      Object.assign(each, { name: NAMES.find((name) => !parts.some((other) => other.name === name)) ?? each.name }),
    ),
    ofPart((each, { parts }) => parts.splice(parts.indexOf(each), 1)),
    ({ at, parts }) =>
      parts.push(...NAMES.filter((name) => !parts.some((each) => each.name === name)).map((name) => part(at, name))),
    (module) => module.parts.reverse(),
    (module) => Object.assign(module, { top: `${module.top}${pick(['', '// 😀'])}\n` }),
    (module) => Object.assign(module, { extra: extra(module.at) }),
    (module) => Object.assign(module, { gone: !module.gone && below(2) === 0 }),
    (module) => Object.assign(module, { file: `m${module.at}${pick(['.ts', '/index.ts', '.tsx'])}` }),
    () => Object.assign(state, pick([{ strict: !state.strict }, { shared: type() }, { taken: pick(NAMES) }])),
  ];

  const textOf = ({ at, file, top, parts, extra }) => {
    const imports = times(at, (from) => {
      const named = NAMES.map((name) => `${name} as ${name}${from}`).join(', ');
      return `import * as m${from} from './m${from}';\nimport d${from}, { ${named} } from './m${from}';`;
    });
    const text = [
      top,
      "import { A, B, C, wrap } from './shapes';",
      ...imports,
      'declare const x: boolean;',
      ...parts.map((each) => each.form(each)),
      extra,
    ].join('\n');
    return file.includes('/') ? text.replaceAll("'./", "'../") : text;
  };
  let written = {};
  /** The files to write, with null for those that have gone. */
  function files() {
    const gone = Object.keys(written).map((file) => [file, null]);
    written = {
      'tsconfig.json': { compilerOptions: { strict: state.strict, lib: ['es2020'] } },
      'shapes.ts': SHAPES,
      // A package with other options, in CommonJS, on top of it all.
      'app/tsconfig.json': { compilerOptions: { strict: !state.strict, lib: ['es2020'] } },
      'app/mid.js': `const top = require('../m${size - 1}');\nexports.get = () => top.${state.taken}() ?? new Map();`,
      'app/main.js': "const { get } = require('./mid');\nget().run().run();",
      'globals.d.ts': `declare const shared: import('./shapes').${state.shared};`,
      ...Object.fromEntries(modules.filter((each) => !each.gone).map((each) => [each.file, textOf(each)])),
    };
    return { ...Object.fromEntries(gone), ...written };
  }
  return {
    files,
    /** Makes the edits that follow differ from those of another project with this seed. */
    skip: () => below(2),
    edit() {
      times(1 + below(2), () => pick(edits)(pick(modules)));
      return files();
    },
  };
}
