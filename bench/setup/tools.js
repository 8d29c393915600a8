import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { WORK } from '../support/paths.js';
import { npmInstall } from '../support/programs.js';
import { step } from '../support/report.js';

/** The oracle's compiler shares no code with the native one that Lodegraph runs. */
export const ORACLE_VERSION = '5.9.3';
export const PEER_VERSION = '1.6.1';

export const TOOLS = path.join(WORK, `tools-${ORACLE_VERSION}-${PEER_VERSION}`);

export function installTools() {
  const done = path.join(TOOLS, 'installed');
  if (existsSync(done)) return;
  step('Installing the oracle and CodeGraph');
  mkdirSync(TOOLS, { recursive: true });
  writeFileSync(path.join(TOOLS, 'package.json'), '{ "private": true }\n');
  npmInstall(TOOLS, [`typescript@${ORACLE_VERSION}`, `@colbymchenry/codegraph@${PEER_VERSION}`]);
  writeFileSync(done, '');
}
