import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import neo4j from 'neo4j-driver';
import { onTestFinished } from 'vitest';

/** A folder that is deleted after the test. Its name has a space and letters outside ASCII. */
export function tempFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'lode é 日本 ')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Writes a shell script that stands in for a program, and returns its path. */
export function script(folder, name, body) {
  const file = path.join(folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n`, { mode: 0o755 });
  return file;
}

/** A JDK in `javaHome` that reports a version, and otherwise runs `body`. */
export function fakeJava(javaHome, version, body = '') {
  const report = `if [ "$1" = -version ]; then echo 'openjdk version "${version}"' >&2; exit; fi`;
  return script(javaHome, 'bin/java', `${report}\n${body}`);
}

/** The built module, for scripts that run in a process of their own. */
export function built(module) {
  return JSON.stringify(new URL(`../../dist/${module}`, import.meta.url).href);
}

export async function cypher({ uri, username, password }, query) {
  const options = { telemetryDisabled: true, disableLosslessIntegers: true };
  const driver = neo4j.driver(uri, neo4j.auth.basic(username, password), options);
  try {
    return (await driver.executeQuery(query)).records.map((record) => record.toObject());
  } finally {
    await driver.close();
  }
}

export function modeOf(file) {
  return (fs.statSync(file).mode & 0o777).toString(8);
}
