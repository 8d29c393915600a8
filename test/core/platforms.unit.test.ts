import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { rename } from '../../src/core/host/draft.ts';
import { identify } from '../../src/core/host/processes.ts';
import { findOnPath, quoted } from '../../src/core/host/programs.ts';
import { gitProgram } from '../../src/workspace/git/git.ts';
import { script, tempFolder } from '../support/processes.ts';

/** Takes the code down another system's branches. Nothing else of that system is here. */
function pretend(platform) {
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value: platform });
  onTestFinished(() => {
    Object.defineProperty(process, 'platform', { value: real });
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
  });
}

const fault = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

test('on Windows a rename outlasts a reader, but reports other faults', () => {
  const folder = tempFolder();
  fs.writeFileSync(`${folder}/draft`, '');
  pretend('win32');
  vi.spyOn(fs, 'renameSync').mockImplementationOnce(fault('EPERM')).mockImplementationOnce(fault('EBUSY'));
  rename(`${folder}/draft`, `${folder}/final`);
  expect(fs.readdirSync(folder)).toEqual(['final']);
  expect(() => rename(`${folder}/draft`, `${folder}/final`)).toThrow('ENOENT');
});

test('on Windows programs have endings, and git is named in full', () => {
  const folder = tempFolder();
  const [maven, , git] = ['mvn.cmd', 'git.cmd', 'bin/git.exe', 'mvn'].map((name) => script(folder, name, ''));
  pretend('win32');
  expect(findOnPath('mvn', { Path: `"${folder}"` })).toEqual([maven]);
  vi.stubEnv('PATH', `.:${folder}:${folder}/bin`);
  expect(gitProgram()).toBe(git);
  const search = vi.spyOn(fs, 'accessSync');
  expect([gitProgram(), search.mock.calls]).toEqual([git, []]);
});

test('on Windows a command to copy is quoted for its shells', () => {
  pretend('win32');
  expect(['C:\\code\\a.ts', 'C:\\My code'].map(quoted)).toEqual(['C:\\code\\a.ts', '"C:\\My code"']);
});

test.skipIf(!fs.existsSync('/bin/ps'))("on macOS `ps` identifies a process, also another user's", () => {
  pretend('darwin');
  const own = identify(process.pid);
  expect(own.started).toMatch(/^[A-Za-z]{6}\d+$/);
  vi.spyOn(process, 'kill').mockImplementationOnce(fault('EPERM')).mockImplementationOnce(fault('ESRCH'));
  expect([identify(process.pid), identify(process.pid)]).toEqual([own, null]);
});
