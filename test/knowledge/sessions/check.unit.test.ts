import { beforeAll, expect, test } from 'vitest';
import { sarifOf } from '../../../src/clients/cli/sarif.ts';
import { parseBaseline } from '../../../src/knowledge/sessions/baseline.ts';
import { check } from '../../../src/knowledge/sessions/check.ts';
import { parsePolicies } from '../../../src/knowledge/sessions/policies.ts';
import { inMemory } from '../../support/in-memory.ts';

const POLICIES = { no_new_unused: 'warning', boundaries: { forbid: [{ from: 'src/ui', to: 'src/db' }] } };
const FILES = {
  'src/main.ts': "import { show } from './ui/[page]';\nimport './missing';\nshow();",
  'src/ui/[page].ts': "// A page.\nimport { load } from '../db/rows';\nexport function show() { load() }",
  'src/db/rows.ts': "export function load() { pool() }\nimport { pool } from './pool';\nexport function old() {}",
  'src/db/pool.ts': "import { load } from './rows';\nexport function pool() { load() }",
  'src/db/cache.ts': 'export function first() {}\nexport function second() {}',
};

let repo: Awaited<ReturnType<typeof inMemory>>;
beforeAll(async () => {
  repo = await inMemory(FILES);
});

const checked = (view, { policies = POLICIES as unknown, ...query } = {} as Record<string, unknown>) =>
  check(view, parsePolicies(JSON.stringify(policies)), { limit: 100, offset: 0, ...query } as never);
const places = ({ violations }) => violations.map(({ policy, file, line }) => `${policy} ${file}:${line}`);

test('without a baseline every occurrence counts, and only an error fails', async () => {
  const result = await checked(repo.view);
  expect(places(result)).toEqual([
    'no_new_cycles src/db/pool.ts:1',
    'no_broken_references src/main.ts:undefined',
    'boundaries src/ui/[page].ts:2',
    'no_new_unused src/db/cache.ts:1',
    'no_new_unused src/db/rows.ts:3',
  ]);
  expect(result.passed).toBe(false);
  expect(await checked(repo.view, { limit: 0 })).toMatchObject({ passed: false, total: 5, truncated: true });
  expect(await checked(repo.view, { path: 'src/db/cache.ts' })).toMatchObject({ passed: true, total: 1 });
  expect(await checked(repo.view, { path: 'src/db/rows.ts' })).toMatchObject({ passed: false, total: 2 });
  expect((await checked(repo.view, { policies: {} })).policies).toEqual(['no_new_cycles', 'no_broken_references']);
});

test('a baseline survives moved lines and CRLF, and accepts nothing new', async () => {
  const { baseline, violations } = await checked(repo.view);
  expect(baseline).toEqual({
    lodegraph: 'baseline',
    version: 1,
    boundaries: ['src/ui/[page].ts -> src/db/rows.ts'],
    no_broken_references: ["src/main.ts imports './missing', which was not found."],
    no_new_cycles: [['src/db/pool.ts', 'src/db/rows.ts']],
    no_new_unused: [
      'src/db/cache.ts',
      'src/db/cache.ts:first (part)',
      'src/db/cache.ts:second (part)',
      'src/db/rows.ts:old',
    ],
  });
  expect(await checked(repo.view, { baseline })).toMatchObject({ passed: true, total: 0, accepted: 5, gone: 0 });

  const moved = Object.entries(FILES).map(([file, text]) => [file, `// Moved.\n\n${text}`.replaceAll('\n', '\r\n')]);
  const { view } = await repo.edited({
    ...Object.fromEntries(moved),
    'src/main.ts': "import { show } from './ui/[page]';\nimport './ui/menu';\nshow();",
    // A part of a dead file comes into use.
    'src/ui/menu.ts': "import { first } from '../db/cache';\nfirst();\nfunction fresh() {}",
    'src/db/cache.ts': `${FILES['src/db/cache.ts']}\nexport function third() {}`,
  });
  const later = await checked(view, { baseline });
  expect(places(later)).toEqual([
    'boundaries src/ui/menu.ts:1',
    'no_new_unused src/db/cache.ts:3',
    'no_new_unused src/ui/menu.ts:3',
  ]);
  expect(later.gone).toBe(2);
  expect((await checked(view)).violations[0].key).toBe(violations[0].key);
  expect((await checked(view, { baseline, policies: {} })).baseline).toMatchObject({ boundaries: baseline.boundaries });
});

test('a boundary holds for data, styles and workers too', async () => {
  const { view } = await repo.edited({
    'src/db/seed.json': '{}',
    'src/db/more.json': '{}',
    'src/db/user.model.ts': 'export {};',
    'src/ui/[page].ts': `
      import seed from '../db/seed.json';
      import more from '@/db/more.json';
      import '../db/table.css?inline';
      import '../db/user.model';
      new Worker(new URL('../db/pool.js', import.meta.url));
      // import '../db/old.css';
      console.log("import '../db/quoted.css'", '../db/rows.ts');`,
  });
  const { violations } = await checked(view, { policies: { boundaries: POLICIES.boundaries } });
  expect(
    violations
      .filter(({ policy }) => policy === 'boundaries')
      .map(({ line, message }) => `${line} ${/db\/(\S+),/.exec(message)[1]}`),
  ).toEqual(['2 more.json', '5 pool.ts', '1 seed.json', '3 table.css', '4 user.model.ts']);
});

test.for([
  { check: Promise.resolve({ freshness: 'STALE_WITH_RISK', gaps: [] }) },
  { check: Promise.resolve({ freshness: 'STALE', gaps: [] }) },
  { check: Promise.resolve({ freshness: 'FRESH', gaps: [], documents: [{ code: 'stale_document', file: 'a.html' }] }) },
  { gaps: [{ code: 'base_answered', message: '' }] },
])('it never passes on other code than was asked about (%#)', async (more) => {
  const { baseline } = await checked(repo.view);
  expect(await checked({ ...repo.view, ...more }, { baseline })).toMatchObject({
    passed: false,
    violations: [{ policy: 'freshness' }],
  });
});

test('code that was not read fails it whatever the baseline, unless the path holds only another language', async () => {
  const { baseline } = await checked(repo.view);
  const policiesWith = async (gap, path?) =>
    (await checked({ ...repo.view, gaps: [gap] }, { baseline, path })).violations.map(({ policy }) => policy);
  const python = { code: 'indexer_missing', file: 'api/a.py', message: '' };
  expect(await policiesWith(python)).toEqual(['unread_code']);
  expect(await policiesWith(python, 'api/b.py')).toEqual(['unread_code']);
  expect(await policiesWith(python, 'src/ui')).toEqual([]);
  expect(await policiesWith({ code: 'file_too_large', file: 'big.ts', message: '' }, 'src/ui')).toEqual([
    'unread_code',
  ]);
  expect(await policiesWith({ code: 'missing_dependency', message: '' })).toEqual([]);
});

test('a pattern that matches no file is a warning', async () => {
  const policies = {
    no_new_cycles: false,
    no_broken_references: false,
    boundaries: { forbid: [{ from: 'src/iu', to: 'db' }] },
  };
  expect(await checked(repo.view, { policies })).toMatchObject({
    passed: true,
    violations: [{ severity: 'warning', message: 'The pattern src/iu matches no source file.' }],
  });
});

test.for([
  [null, /b.json is not a baseline/],
  [{ version: 1, cycles: [] }, /it is one of `cycles`/],
  [{ lodegraph: 'baseline', version: 2 }, /has format 2/],
  [{ lodegraph: 'baseline', version: 1, boundaries: [1] }, /boundaries.0/],
] as const)('the baseline %j is refused', ([json, message]) => {
  expect(() => parseBaseline(json, 'b.json')).toThrow(message);
});

test('SARIF gives each result a rule, and a place from the top of the checkout', async () => {
  const result = await checked(repo.view);
  const [{ tool, results }] = JSON.parse(JSON.stringify(sarifOf(result as never, result.meta, 'web/'))).runs;
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(results.map(({ ruleId }) => ruleId));
  expect(results[2]).toMatchObject({
    level: 'error',
    message: { text: expect.stringContaining('src/ui/\\[page\\].ts depends on') },
    locations: [
      { physicalLocation: { artifactLocation: { uri: 'web/src/ui/%5Bpage%5D.ts' }, region: { startLine: 2 } } },
    ],
  });
});
