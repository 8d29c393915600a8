import fs from 'node:fs';
import path from 'node:path';
import { LodeError, messageOf } from '../../../core/errors.ts';
import { digest } from '../../../core/graph/ids.ts';
import { packageFile } from '../../../core/host/package.ts';
import { executable, type Host, missing } from '../indexer.ts';

export const NAME = 'lode-go';
const OLDEST_RELEASE = 21;
const SETTINGS = ['GOVERSION', 'GOHOSTOS', 'GOHOSTARCH', 'GOOS', 'GOARCH', 'GOFLAGS', 'CGO_ENABLED'] as const;

/** The `go` on the PATH, with the settings that decide which files it reads. */
export interface Toolchain {
  go: string;
  settings: Record<(typeof SETTINGS)[number], string>;
}

export async function findToolchain(host: Host): Promise<Toolchain> {
  const json = /^\{$.*^\}$/ms;
  const found = await host.onPath('go', ['env', '-json', ...SETTINGS], json);
  const settings = JSON.parse(json.exec(found?.output ?? '')?.[0] ?? '{}');
  if (!found || releaseOf(settings.GOVERSION) < OLDEST_RELEASE) throw missing(`Go 1.${OLDEST_RELEASE} or later`, 'go');
  return { go: found.program, settings };
}

/** Compiles the program in `indexers/go`, once for each version of Go. `other` is one that `go` can switch to. */
export async function compiled(host: Host, { go, settings }: Toolchain, other?: string): Promise<string> {
  const version = /go1[\w.-]+/.exec(other ?? settings.GOVERSION)?.[0] as string;
  const { texts, hash } = sources();
  const folder = await host.installed(NAME, `${version}-${hash}`, async (draft) => {
    // The version in go.mod decides how much of the language `go/types` knows.
    const manifest = `module ${NAME}\ngo 1.${releaseOf(version)}\n`;
    for (const [name, text] of [...texts, ['go.mod', manifest] as const])
      fs.writeFileSync(path.join(draft, name), text);
    // An empty variable would give way to what `go env -w` has set.
    const env = { GOFLAGS: '-buildvcs=false', GOOS: settings.GOHOSTOS, GOARCH: settings.GOHOSTARCH, GOWORK: 'off' };
    await host
      .run(go, ['build', '-o', executable(NAME)], { cwd: draft, env: { ...env, ...(other && { GOTOOLCHAIN: other }) } })
      .catch((error: unknown) => {
        throw new LodeError('UNAVAILABLE', `${version} could not compile ${NAME}: ${messageOf(error)}.`);
      });
  });
  return path.join(folder, executable(NAME));
}

let read: { texts: [name: string, text: string][]; hash: string } | undefined;

export function sources(): NonNullable<typeof read> {
  if (read) return read;
  const folder = packageFile('indexers/go/');
  const names = fs.readdirSync(folder).filter((name) => name.endsWith('.go'));
  const texts = names.sort().map((name): [string, string] => [name, fs.readFileSync(new URL(name, folder), 'utf8')]);
  read = { texts, hash: digest(JSON.stringify(texts)).slice(0, 8) };
  return read;
}

/** The 26 of `go1.26.8`. */
function releaseOf(version: string): number {
  return Number(/go1\.(\d+)/.exec(version)?.[1] ?? 0);
}
