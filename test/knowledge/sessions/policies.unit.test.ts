import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parsePolicies, readPolicies } from '../../../src/knowledge/sessions/policies.ts';
import { repository } from '../../support/repository.ts';

const summaries = (policies) => policies.map(({ name, severity, on }) => `${name} ${severity} ${on}`);

test('without a file, four are on', () => {
  expect(summaries(parsePolicies(''))).toEqual([
    'task_ready error StartExecution,ClaimTask',
    'scope error VerificationPassed',
    'no_new_cycles error VerificationPassed',
    'no_broken_references error VerificationPassed',
  ]);
});

test('a file reads the same however it was saved, also from a folder below it', () => {
  const { root } = repository({ '.context/policies.json': '', 'pkg/a.ts': '' });
  const text =
    '{\n  // Ours\n  "task_ready": false, "scope": "off", "no_new_cycles": "warning",\n  "no_broken_references": { "on": ["StartVerification"] },\n}';
  for (const bytes of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`, Buffer.from(`\uFEFF${text}`, 'utf16le')]) {
    fs.writeFileSync(path.join(root, '.context/policies.json'), bytes);
    expect(summaries(readPolicies(path.join(root, 'pkg')))).toEqual([
      'no_new_cycles warning VerificationPassed',
      'no_broken_references error StartVerification',
    ]);
  }
});

test.each([
  ['{\n"scope": }', /on line 2/],
  ['[]', /must hold an object/],
  ['{ "no_cycles": true }', /no_cycles is not a policy. Those are task_ready/],
  ['{ "scope": "warn" }', /scope.severity: must be "error", "warning" or "off"/],
  ['{ "scope": { "on": ["Cancel"] } }', /scope.on.0: must be one of/],
  ['{ "scope": { "level": "error" } }', /scope: .*"level"/],
  ['{ "boundaries": true }', /boundaries: needs "forbid"/],
  ['{ "boundaries": { "forbid": [{ "from": "a" }] } }', /boundaries.forbid.0.to/],
])('%s is refused', (text, message) => {
  expect(() => parsePolicies(text)).toThrow(message);
});
