import { beforeAll, expect, test } from 'vitest';
import { inMemory } from '../support/in-memory.ts';

let repo: Awaited<ReturnType<typeof inMemory>>;
beforeAll(async () => {
  repo = await inMemory({
    'till.ts': `
      export class Till {
        open() { return 'Drawer (1) is open' }
      }
      // drawers
      ${'a'.repeat(60)};`,
    'page.html': '<h1>Café drawer</h1>\r\n<p>drawer, drawer</p>',
    'config/app.yml': 'drawer: 2\npassword: hunter2hunter2',
    '.env': 'DRAWER_CODE=4711',
    'server.pem': 'drawer',
    'package-lock.json': '{ "drawer": 1 }',
  });
});

async function hits(args) {
  const { items } = await repo.get(`grep(${args}) { items { file line column owner { name } } }`);
  return items.map(({ file, line, column, owner }) => `${file}:${line}:${column} ${owner?.name ?? ''}`.trim());
}

test.each([
  ['text: "Drawer (1)"', ['till.ts:2:20 open']],
  ['text: "drawer", word: true', ['config/app.yml:1:1', 'page.html:1:10', 'page.html:2:4']],
  ['text: "drawer", ignoreCase: true, path: "till.ts"', ['till.ts:2:20 open', 'till.ts:4:4 till.ts']],
  ['text: "^drawer|_CODE=$", regex: true', ['.env:1:7', 'config/app.yml:1:1']],
  ['text: "CAFÉ", ignoreCase: true', ['page.html:1:5']],
  ['text: "drawer", path: "config"', ['config/app.yml:1:1']],
  ['text: "drawer", offset: 1, limit: 2', ['page.html:1:10', 'page.html:2:4']],
  ['text: "hunter2|4711", regex: true', []],
])('grep(%s)', async (args, expected) => {
  expect(await hits(args)).toEqual(expected);
});

test.each([
  ['text: "(a+)+b", regex: true', /takes too long/],
  ['text: "a)(b", regex: true, word: true', /Patterns are JavaScript's/],
  ['text: ""', /1 to 1000 characters/],
])('grep(%s) is refused', async (args, message) => {
  await expect(hits(args)).rejects.toMatchObject({ code: 'BAD_INPUT', message: expect.stringMatching(message) });
});
