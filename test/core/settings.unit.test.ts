import fs from 'node:fs';
import { expect, test } from 'vitest';
import { checkSettings, SETTINGS, setting } from '../../src/core/settings.ts';
import { serviceSettings } from '../../src/server/process/settings.ts';

test('every default is a valid value, and an empty or blank variable counts as unset', () => {
  expect(() => checkSettings({})).not.toThrow();
  expect(setting('LODE_NEO4J_HEAP', { LODE_NEO4J_HEAP: ' ' })).toBe(2 * 2 ** 30);
  expect(setting('LODE_PORT', { LODE_PORT: '' })).toBeUndefined();
});

test('a value from a file with Windows line ends reads as the clean one, but a prefix keeps its space', () => {
  expect(setting('LODE_UPKEEP', { LODE_UPKEEP: 'off\r' })).toBe(false);
  expect(setting('LODE_UPLOAD_LIMIT', { LODE_UPLOAD_LIMIT: ' 16M\r' })).toBe(16 * 2 ** 20);
  expect(setting('LODE_MODEL_QUERY_PREFIX', { LODE_MODEL_QUERY_PREFIX: 'query: ' })).toBe('query: ');
});

test.each([
  ['LODE_PORT', '70000', 'LODE_PORT must be a whole number from 0 to 65535, not "70000".'],
  ['LODE_IDLE_STOP', '1h', 'LODE_IDLE_STOP must be a number of seconds above 0, or off, not "1h".'],
  ['LODE_MCP_WAIT_MS', '30s', 'LODE_MCP_WAIT_MS must be a whole number of 1 or more, not "30s".'],
  [
    'LODE_NEO4J_MIRROR',
    'https://me:secret@host.invalid',
    'LODE_NEO4J_MIRROR must be an http:// or https:// address, with no login or query.',
  ],
])('a service refuses %s=%s', (name, value, message) => {
  expect(() => serviceSettings({ [name]: value })).toThrow(expect.objectContaining({ code: 'BAD_INPUT', message }));
});

test('--port replaces LODE_PORT, whatever that holds', () => {
  expect(serviceSettings({ LODE_PORT: 'tcp://10.0.0.1:7410' }, { port: 7410 }).port).toBe(7410);
  expect(() => serviceSettings({}, { port: 70_000 })).toThrow(/^--port must be/);
});

test('every variable of ours that the source names is in the table', () => {
  const files = fs.readdirSync('src', { recursive: true }).filter((file) => /\.tsx?$/.test(file));
  const names = files.flatMap(
    (file) => fs.readFileSync(`src/${file}`, 'utf8').match(/\b(LODE|AUTO_SCOPE)_[A-Z0-9_]+/g) ?? [],
  );
  // These only pass a value from one of our processes to another.
  const internal = ['LODE_EMPTY', 'LODE_GIT_HEADER', 'LODE_PROGRAM'];
  expect([...new Set(names)].filter((name) => !(name in SETTINGS)).sort()).toEqual(internal);
});
