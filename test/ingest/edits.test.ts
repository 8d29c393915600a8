import { expect, test } from 'vitest';
import { useApp } from '../support/app.ts';
import { editedProject } from '../support/edits.ts';
import { newProject } from '../support/indexer.ts';
import { seeded, times } from '../support/random.ts';
import { repository, worktree } from '../support/repository.ts';
import { exported, extracted, stored } from '../support/stored.ts';

const app = useApp();
const NAMES = ['a', 'b', 'c', 'd'];
const FILES = ['m0', 'm1', 'm2', 'm3'];

test.each([11])('after random edits of a checkout and its worktree, export equals map (seed %i)', async (seed) => {
  const { index, restart, expectClean, datasetOf } = newProject(app);
  const places = ['local', 'worktree-branch'].map((dataset) => ({
    dataset,
    source: editedProject(seed, 4),
    past: new Map(),
  }));
  const main = repository(places[0].source.files());
  main.commit();
  const checkouts = [main, worktree(main)];
  // The same start, and then other edits.
  places[1].source.files();
  places[1].source.skip();
  for (let step = 0; step <= 10; step++) {
    if (step === 6) await restart();
    for (const [at, { dataset, source, past }] of places.entries()) {
      if (step > 0) checkouts[at].write(source.edit());
      const { snapshot } = await index(checkouts[at], { dataset });
      const text = await expectClean(checkouts[at], dataset, `${dataset}, step ${step}`);
      if (!past.has(snapshot.number)) past.set(snapshot.number, text);
    }
  }
  expect((await datasetOf('worktree-branch')).base).toMatchObject({ name: 'local', snapshot: 1 });
  for (const { dataset, past } of places) {
    expect(past.size).toBeGreaterThan(5);
    for (const [number, text] of past)
      expect(await exported(app.store, await datasetOf(dataset), number), `${dataset} ${number}`).toBe(text);
  }
});

test.each([1])('edits of modules that all import each other store what a clean index would (seed %i)', async (seed) => {
  const { below, pick } = seeded(seed);
  // Few names in few files, so that targets keep vanishing, coming back and changing kind.
  const reference = () => `${pick(FILES)}.${pick(NAMES)}`;
  const statement = () =>
    pick([
      `${reference()}(x);`,
      `const v${below(3)} = ${reference()}(${reference()}, x) ?? x;`,
      `new ${reference()}().run(x);`,
      `x.${pick(NAMES)}();`,
      `${pick(['parseInt', 'JSON.parse', 'Math.abs'])}(x);`,
      `return ${reference()};`,
    ]);
  const body = () => times(below(4), statement).join(pick([' ', '\n  ']));
  const declaration = (name) =>
    pick([
      `export function ${name}(x: any) {\n  ${body()}\n}`,
      `/** Note ${below(2)}. */\nexport const ${name} = (y: number, x?: any) => { ${body()} };`,
      `export class ${name} ${pick(['', `extends ${reference()}`])} {\n  run(x: any) { ${body()} }\n}`,
      `export interface ${name} { run(x: ${reference()}): void }`,
      `export const ${name} = ${reference()}(${below(2)});`,
    ]);
  const modules = new Map<string, { gone: boolean; parts: string[] }>(
    FILES.map((file) => [file, { gone: false, parts: NAMES.map(declaration) }]),
  );
  const edits = [
    (module) => module.parts.splice(below(module.parts.length), 1),
    (module) => module.parts.splice(below(module.parts.length), 1, declaration(pick(NAMES))),
    (module) => module.parts.push(declaration(pick(NAMES))),
    (module) => module.parts.push(`${reference()}();`),
    (module) => module.parts.unshift(pick(['', '// 😀'])),
    (module) => module.parts.reverse(),
    (module) => modules.get(pick(FILES))?.parts.push(module.parts.pop() ?? ''),
    (module) => Object.assign(module, { gone: !module.gone }),
  ];
  const imports = FILES.map((file) => `import * as ${file} from './${file}';`);
  const render = () =>
    Object.fromEntries([...modules].map(([file, { parts }]) => [`${file}.ts`, [...imports, ...parts].join('\n')]));

  const repo = await app.indexed(render());
  const history = new Map([[1, await extracted(repo.root)]]);
  for (let step = 1; step <= 8; step++) {
    times(1 + below(4), () => pick(edits)(modules.get(pick(FILES))));
    repo.write(render());
    const gone = FILES.filter((file) => modules.get(file)?.gone).map((file) => [`${file}.ts`, null]);
    const { snapshot } = (await repo.index(Object.fromEntries(gone))).snapshot;
    const clean = await extracted(repo.root);
    expect(await stored(app, repo.key, snapshot), `step ${step}`).toEqual(clean);
    if (!history.has(snapshot)) history.set(snapshot, clean);
  }
  expect(history.size).toBeGreaterThan(4);
  for (const [snapshot, graph] of history)
    expect(await stored(app, repo.key, snapshot), `snapshot ${snapshot}`).toEqual(graph);
});
