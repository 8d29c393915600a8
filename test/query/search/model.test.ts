import { beforeAll, describe, expect, test } from 'vitest';
import { lodeCache } from '../../../src/core/host/home.ts';
import { searchSettings } from '../../../src/query/search/settings.ts';
import { useApp } from '../../support/app.ts';
import { marked } from '../../support/marked.ts';
import { times } from '../../support/random.ts';
import { encodeIndexJson, saved, scipIndex } from '../../support/scip.ts';
import { found, gapCodes, lines, MODES, nameOf, search } from '../../support/search.ts';

// These run on the real default model, which the first run downloads.
const app = useApp({}, { ...searchSettings({ HF_ENDPOINT: process.env.HF_ENDPOINT }), cache: lodeCache() });
const wait = true;

describe('odd queries', () => {
  const WORDS = times(2000, (at) => `word${at}`).join(' ');
  const views = {};

  beforeAll(async () => {
    views.script = await app.indexed(
      {
        'src/a-b.ts': 'export const unrelated = 1;',
        'src/a/b.ts': '/** The src of a and b, in ts. */\nexport function srcAB() {}',
        'ids.ts': 'export const $id = 1;\n/** The id of an id. */\nexport function id(id: string) { return id }',
        'logic.ts': 'export const NOT = 1;\n/** Not, not and not. */\nexport function not(it: boolean) { return !it }',
        'quotes.ts': `export class Marks {\n  '"'() {}\n  "'"() {}\n}`,
        'guide.md': '# C\n\nC, C and C.\n\n# C++\n\nBindings.\n\n# C#\n\nC sharp.',
        'last.ts': 'export function word0word1() {}',
      },
      { wait },
    );
    const order = marked(
      'src/Order.php',
      `
      <?php
      ⟦class «Order=App/Order#» { ⟦function «save=App/Order#save().»() {}⟧ }⟧
      ⟦class «Orders=App/Orders#» {
        ⟦function «save=App/Orders#save().»() {}⟧
        ⟦function «saveAppOrder=App/Orders#saveAppOrder().»() {}⟧
      }⟧`,
      { prefix: 'scip-php composer a/shop 1.0 ' },
    );
    const path = saved({ 'index.json': encodeIndexJson(scipIndex([order])) });
    const { project } = await app.index({ path, project: views.script.project, dataset: 'php', wait });
    views.php = app.view({ project, dataset: 'php' });
  });

  describe.each(MODES)('in %s mode', (mode) => {
    test.each([
      ['App\\Order::save()', 'App\\Order::save()', 'php'],
      ['$id', 'ids.ts:$id', 'script'],
      ['src/a-b.ts', 'src/a-b.ts', 'script'],
      ['C++', 'guide.md#c-1', 'script'],
      ['NOT', 'logic.ts:NOT', 'script'],
      ['not', 'logic.ts:not', 'script'],
      ['"', 'quotes.ts:Marks."', 'script'],
      ["'", "quotes.ts:Marks.'", 'script'],
    ])('%s ranks its bearer first', async (text, first, view) => {
      const answer = await search(views[view], text, { mode });
      expect(answer).toMatchObject({ mode, meta: { complete: true } });
      expect([nameOf(answer.items[0]), answer.items[0].exact]).toEqual([first, true]);
    });

    test('2,000 words are searched as far as they can be', async () => {
      const answer = await search(views.script, WORDS, { mode });
      expect([answer.mode, gapCodes(answer)]).toEqual([mode, ['query_cut']]);
      expect(answer.items.map(nameOf)).toContain('last.ts:word0word1');
    });

    test('nothing is syntax', async () => {
      for (const text of ['unrelated AND OR (', 'nameTerms:* -unrelated', '\\unrelated~2^ /[/ {', '\0unrelated\ud800'])
        expect(await found(views.script, text, { mode }), text).toContain('src/a-b.ts:unrelated');
    });
  });
});

test('a question finds a function that shares no word with it', async () => {
  const repo = await app.indexed(
    {
      'a.ts': `
        export function drawCircle(radius: number) {}
        export function deleteUser(login: string) {}
        export function parseDate(text: string) {}
        export function sendMail(recipient: string) {}`,
    },
    { wait },
  );
  const question = "erase somebody's account";
  expect(await found(repo, question, { mode: 'TEXT' })).toEqual([]);
  for (const mode of ['HYBRID', 'VECTOR']) expect((await found(repo, question, { mode }))[0]).toBe('a.ts:deleteUser');
});

describe('5,000 nearer passages hide none of five', () => {
  const QUESTION = 'retry a failed request';
  const NEAR = { 'near.ts': 'export function retryFailedRequest() {}' };
  const walls = lines(4, (at) => `export function paintWall${at}(request: string) {}`);
  const FAR = { 'far.ts': `// Failed to retry a request.\n${walls}` };
  const FIVE = ['far.ts', ...times(4, (at) => `far.ts:paintWall${at}`)];

  /** Copies the nearest passage, with its terms and its vector, which is far quicker than indexing as many. */
  async function multiply({ key }) {
    await app.cypher(
      `MATCH (passage:Revision {scope: $scope, subjectName: 'retryFailedRequest'})
       UNWIND range(1, 5000) AS _
       CREATE (copy:$(labels(passage))) SET copy = properties(passage)`,
      key,
    );
  }

  async function expectOnlyFive(view, crowded) {
    expect(await search(crowded, QUESTION, { mode: 'TEXT' })).toMatchObject({ total: 5002 });
    // The copies share an id, so this is all that a list shows if they fill it.
    expect(await found(crowded, QUESTION, { mode: 'VECTOR' })).toEqual(['near.ts:retryFailedRequest']);
    for (const mode of MODES) {
      const answer = await search(view, QUESTION, { mode });
      expect([answer.mode, answer.items.map(nameOf).sort()]).toEqual([mode, FIVE]);
      if (mode !== 'TEXT') expect(answer.items.map(({ ranks }) => ranks.vector).sort()).toEqual([1, 2, 3, 4, 5]);
    }
  }

  test('in another project', async () => {
    const other = await app.indexed(NEAR, { wait });
    await multiply(other);
    await expectOnlyFive(await app.indexed(FAR, { wait }), other);
  });

  test('in expired versions', async () => {
    const repo = await app.indexed(NEAR, { wait });
    await repo.index({ 'near.ts': null, ...FAR });
    await multiply(repo);
    await expectOnlyFive(repo, repo.at(1));
  });
});

describe('one search over three datasets', () => {
  const NAMES = ['local', 'api', 'web'];
  // The three have one id for `retryRequest`, and each its own body and caller.
  const body = (name) => `export function retryRequest() { return '${name}' }`;
  let first = {};

  beforeAll(async () => {
    const files = (name) => ({ 'net.ts': `${body(name)}\nexport function ${name}Main() { retryRequest() }` });
    first = await app.indexed(files('local'), { wait });
    for (const dataset of NAMES.slice(1)) await app.indexed(files(dataset), { project: first.project, dataset, wait });
  });

  test.each(MODES)('has hits from each in %s mode, with fields from their own', async (mode) => {
    const answer = await first.get(`search(text: "retry a request", mode: ${mode}, datasets: ["all"], limit: 20) {
      mode datasets { dataset } items { dataset title symbol { source usedBy { name uses { source } } } }
    }`);
    expect(answer).toMatchObject({ mode, datasets: [{ dataset: 'local' }, {}, {}] });
    const hits = answer.items.filter(({ title }) => title === 'net.ts:retryRequest');
    expect(hits.map(({ dataset }) => dataset).sort()).toEqual(NAMES.toSorted());
    for (const { dataset, symbol } of hits) {
      const source = body(dataset);
      expect(symbol).toEqual({ source, usedBy: [{ name: `${dataset}Main`, uses: [{ source }] }] });
    }
  });

  test('covers only those that are named', async () => {
    const datasetsIn = async (datasets) =>
      new Set((await search(first, 'retry', { datasets })).items.map(({ dataset }) => dataset));
    expect(await datasetsIn(undefined)).toEqual(new Set(['local']));
    expect(await datasetsIn(['web', 'api', 'web'])).toEqual(new Set(['api', 'web']));
    await expect(datasetsIn(['api', 'none'])).rejects.toMatchObject({ code: 'NOT_INDEXED' });
    await expect(datasetsIn([])).rejects.toMatchObject({ code: 'BAD_INPUT' });
  });
});
