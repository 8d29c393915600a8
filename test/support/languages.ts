import fs from 'node:fs';
import path from 'node:path';
import { vi } from 'vitest';
import { findOnPath } from '../../src/core/host/programs.ts';
import { sources } from '../../src/extract/languages/go/program.ts';
import { scratchFolder } from './repository.ts';

// The first test of a language may have to install its indexer.
vi.setConfig({ testTimeout: 600_000 });

const TOOLCHAINS = {
  Python: { programs: ['python3'], isSlow: false },
  Go: { programs: ['go'], isSlow: false },
  'C#': { programs: ['dotnet'], isSlow: false },
  Java: { programs: ['java', 'mvn'], isSlow: true },
  Rust: { programs: ['cargo'], isSlow: true },
};

/**
 * Skips a test that runs a language's real indexer where its toolchain is missing, and says so. Java and Rust run only
 * with LODE_TEST_ALL_LANGUAGES=1, under which a missing toolchain fails. Pass it the test's context:
 *
 *   test('…', async (context) => { needs(context, 'Go'); await check(files, expected) })
 */
export function needs({ skip, task }, ...languages: (keyof typeof TOOLCHAINS)[]) {
  const needsAll = process.env.LODE_TEST_ALL_LANGUAGES === '1';
  for (const language of languages) {
    const { programs, isSlow } = TOOLCHAINS[language];
    const absent = programs.find((name) => findOnPath(name, process.env).length === 0);
    if (absent && needsAll) throw new Error(`The tests of ${language} need \`${absent}\` on the PATH.`);
    if (!absent && (needsAll || !isSlow)) continue;
    const reason = absent ? `\`${absent}\` is not on the PATH` : `${language} runs only with LODE_TEST_ALL_LANGUAGES=1`;
    process.stderr.write(`Skipped "${task.name}": ${reason}.\n`);
    skip(reason);
  }
}

/** The variables for a machine that has these shell scripts as programs, and no toolchain. */
export function standIns(scripts: Record<string, string>) {
  const folder = scratchFolder();
  for (const name of ['git', 'sleep', 'chmod'])
    fs.symlinkSync(findOnPath(name, process.env)[0], path.join(folder, name));
  for (const [name, script] of Object.entries(scripts))
    fs.writeFileSync(path.join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH: folder };
}

/** A stand-in for `go` that tells its version, and runs the script for any other command. */
export function goScript(script = '', version = 'go1.25.0') {
  return `[ "$1" = env ] && printf '{\\n"GOVERSION": "${version}"\\n}\\n' && exit\n${script}`;
}

/** The variables for a machine that has this shell script as Go's indexer. */
export function goIndexerStandIn(script: string) {
  const cache = scratchFolder();
  const folder = path.join(cache, 'indexers', `lode-go-go1.25.0-${sources().hash}`);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'lode-go'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { ...standIns({ go: goScript() }), LODE_CACHE: cache };
}

/** The indexer and module of each run in a home since the last call, from its logs. */
export function runsOf(home) {
  const logs = path.join(home, 'logs');
  return (fs.existsSync(logs) ? fs.readdirSync(logs).sort() : []).flatMap((name) => {
    const text = fs.readFileSync(path.join(logs, name), 'utf8');
    fs.rmSync(path.join(logs, name));
    const runs = text.matchAll(/ in \S+\/([^/]+)\/mirror\/?(\S*): .* --(?:output|report-scip) /g);
    return [...runs].map(([, indexer, folder]) => `${indexer} ${folder || '.'}`);
  });
}
