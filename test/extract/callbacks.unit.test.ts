import { describe, expect, test } from 'vitest';
import { languageOf } from '../../src/extract/languages/all.ts';
import { mapSources } from '../../src/extract/syntax/map.ts';
import { extract } from '../support/graph.ts';
import { repository } from '../support/repository.ts';
import { follow } from '../support/session.ts';

const graphOf = async (text, path = 'a.ts') => (await extract(repository({ [path]: text }).root)).files[0];
const withDetail = ({ nodes }, ...details) => nodes.filter(({ detail }) => details.includes(detail));

/** Each handler with the code that passes it on, the start of its text, and what it calls. */
function handlersIn(graph) {
  const lines = graph.text.split('\n');
  return withDetail(graph, 'handler').map(({ id, name, span: [line, column] }) => {
    const uses = graph.edges.filter(({ type, target }) => type === 'uses' && target === id);
    expect(uses.map(({ sites }) => sites)).toEqual([[[line, column, 'read']]]);
    const user = graph.nodes.find((node) => node.id === uses[0].source).name;
    const calls = graph.nodes.filter(({ parent, kind }) => parent === id && kind === 'Call').map((call) => call.name);
    return `${user}: ${name}, ${lines[line - 1].slice(column - 1, column + 3)}, ${calls}`;
  });
}

describe('an inline handler is a declaration', () => {
  test('in a script', async () => {
    const graph = await graphOf(`
      declare const app: any, r: any, db: any, wrap: any, auth: any, BASE: string, base: string, sql: string;
      app.get('/:id', (req, res, next) => next(), async (req) => one(req));
      r.route('/x').get(() => two()).post(auth, wrap(function () { three() }));
      export function mount() {
        r.put(\`\${base}/y\`, () => four());
        r.delete(BASE, wrap(wrap(() => five()), { strict: true }));
        app.all(base, () => six());
        r.route({ method: 'PATCH', url: '/z', handler: () => seven() });
      }
      r.get('/options', { handler: () => eight() });
      export const mocks = { Font: class {} };
      db.get(sql, () => no());
      db.get('key', () => no());
      r.post('/rows', [].map(() => no()));
      r.use('/all', () => no());`);
    expect(handlersIn(graph)).toEqual([
      'a.ts: GET /:id, asyn, one',
      'a.ts: GET /x, () =, two',
      'a.ts: POST /x, func, three',
      // biome-ignore lint/suspicious/noTemplateCurlyInString: the name is as written
      'mount: PUT ${base}/y, () =, four',
      'mount: DELETE BASE, () =, five',
      'mount: ALL base, () =, six',
      'mount: PATCH /z, () =, seven',
      'a.ts: GET /options, () =, eight',
    ]);
    expect(graph.nodes.filter(({ kind }) => kind === 'Argument').map(({ fqn }) => fqn)).toEqual(['a.ts:GET /:id.req']);
  });

  test.each([
    [
      'main.go',
      `package main
      func routes() {
        mux.HandleFunc("GET /a/{id}", func(w W, r R) { one(r) })
        mux.Handle("/b", logged(http.HandlerFunc(func(w W, r R) { two() })))
        r.Method(http.MethodPut, "/c", http.HandlerFunc(func(w W, r R) { three() }))
        g.POST("d", func(c *gin.Context) { c.Next() }, func(c *gin.Context) { four() })
        cache.Get(key, func() { no() })
      }`,
      ['GET /a/{id}, func, one', 'Handle /b, func, two', 'PUT /c, func, three', 'POST d, func, four'],
    ],
    [
      'src/main.rs',
      `fn routes() {
        Router::new()
          .route("/a", get(|r| async { one(r) }).post({ let s = s; move || two() }).layer(from_fn(|| no())))
          .route(b, routing::delete(|| three()));
        cache.get(key, || no());
      }`,
      ['GET /a, |r| , one', 'POST /a, move, two', 'DELETE b, || t, three'],
    ],
  ])('in %s', async (path, text, expected) => {
    const files = [{ path, text, module: { folder: '', name: 'shop' }, documents: [] }];
    const graph = (await mapSources(languageOf(path), files).next()).value;
    expect(handlersIn(graph)).toEqual(expected.map((each) => `routes: ${each}`));
    const [{ id }] = withDetail(graph, 'handler');
    const parameter = withDetail(graph, 'parameter').filter(({ parent, name }) => parent === id && name === 'r');
    expect(parameter.map(({ kind, position }) => [kind, position >= 0])).toEqual([
      ['Argument', true],
      ['Value', true],
    ]);
  });
});

describe('a test', () => {
  test('is a declaration that is named by its title, in its suites', async () => {
    const graph = await graphOf(`
      describe('Cart', () => {
        beforeEach(() => {});
        it('adds', () => {});
        it.skip('adds', function () {}, 500);
        describe.each([1])('of %i', () => { test.concurrent.each\`a\`('is\\n full', async () => {}) });
        for (const row of rows) it(row.title, fakeAsync(() => {}));
        it.todo('waits');
      });
      test.describe.serial('Page', () => {
        test.beforeAll('logs in', () => {});
        test.skip(({ browser }) => browser, 'not there');
        test('opens', { tag: '@slow' }, async () => { await test.step('clicks', () => {}) });
      });
      test('is shared', { timeout: 5 }, shared);
      Deno.test({ name: 'has options', fn() {} });
      Deno.test(function hasName() {});
      context(request, () => {});
      test('name', 'is required', () => {});
      pattern.test('text', () => {});`);
    expect(withDetail(graph, 'test', 'suite', 'property').map(({ detail, fqn }) => `${detail} ${fqn}`)).toEqual([
      'suite a.ts:Cart',
      'test a.ts:Cart.adds',
      'test a.ts:Cart.adds',
      'suite a.ts:Cart.of %i',
      'test a.ts:Cart.of %i.is full',
      'test a.ts:Cart.row.title',
      'suite a.ts:Page',
      'test a.ts:Page.opens',
      'test a.ts:is shared',
      'test a.ts:has options',
      'test a.ts:hasName',
    ]);
  });

  test('hides no global that its title spells', async () => {
    const graph = await graphOf("describe('parseInt', () => { it('reads', () => parseInt('1')) });");
    expect(graph.targets.map(({ fqn }) => fqn)).toContain('lib:parseInt');
  });

  test('keeps its id when others come and go, and edits give the graph of a rebuild', async () => {
    const text = (before, body) =>
      `import { app, f } from './app';\n${before}\ndescribe('f', () => {\n${before}\nit('runs', () => ${body}) });\nit('stays', () => f());`;
    const ids = async (...parts) => withDetail(await graphOf(text(...parts)), 'test').map(({ id }) => id);
    expect(await ids("it('is new', () => {});", 'f()')).toEqual(expect.arrayContaining(await ids('', '0')));

    const app = (path, body) =>
      `export declare const app: any;\nexport const f = () => 1;\napp.get('${path}', () => ${body});`;
    const repo = repository({ 'app.ts': app('/a', '0'), 'a.test.ts': text('', '0') });
    const update = await follow(repo.root);
    repo.write({ 'a.test.ts': text('', 'f()') });
    expect(await update()).toEqual(['part of a.test.ts']);
    for (const files of [
      { 'a.test.ts': text("it('stays', () => app);", 'f()') },
      { 'app.ts': app('/a', 'f()') },
      { 'app.ts': app('/b', 'f()'), 'a.test.ts': text('', 'f()') },
    ]) {
      repo.write(files);
      await update();
    }
  });
});
