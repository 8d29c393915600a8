import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt, LodeError } from '../../../core/errors.ts';
import { digest } from '../../../core/graph/ids.ts';
import { packageFile } from '../../../core/host/package.ts';
import { type Host, missing } from '../indexer.ts';

/** A line of `dotnet --list-sdks` for .NET 8 or later. That option runs no SDK, and reads no `global.json`. */
const SDK = /^((?:[89]|\d{2,})\.\S+) \[(.+)\]\s*$/m;
const ROSLYN = ['Microsoft.CodeAnalysis.dll', 'Microsoft.CodeAnalysis.CSharp.dll'];
const PROGRAM = 'Lodegraph.Roslyn';

/** These keep the runtime from needing ICU, from opening a debugger's pipes, and from taking a heap for each core. */
export const DOTNET_ENV = {
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  DOTNET_EnableDiagnostics: '0',
  DOTNET_gcServer: '0',
  // By default, the runtime spends half of each edit on optimizing Roslyn's code again. The count is hexadecimal.
  DOTNET_TieredPGO: '0',
  DOTNET_TC_CallCountThreshold: '4000',
};

export interface Sdk {
  dotnet: string;
  version: string;
  /** The folder of the compiler. */
  roslyn: string;
  /** The folder of the frameworks' reference assemblies. */
  packs: string;
}

/** The newest SDK of the first `dotnet` on the PATH that has one. */
export async function findSdk(host: Host): Promise<Sdk> {
  const found = await host.onPath('dotnet', ['--list-sdks'], SDK);
  const listed = [...(found?.output.matchAll(new RegExp(SDK, 'gm')) ?? [])];
  const [, version, sdks] = listed.at(-1) ?? [];
  if (!found || !version || !sdks) throw missing('the .NET SDK, version 8 or later,', 'dotnet');
  const roslyn = path.join(sdks, version, 'Roslyn', 'bincore');
  if (fs.existsSync(roslyn)) return { dotnet: found.program, version, roslyn, packs: path.join(sdks, '..', 'packs') };
  throw new LodeError(
    'UNAVAILABLE',
    `The .NET SDK ${version} has been replaced, or lacks its compiler. Run \`lode stop\`.`,
  );
}

/** Compiles our program in `indexers/csharp` once for each SDK. It gives the version of the two, and the arguments for `dotnet`. */
export async function installProgram(host: Host, sdk: Sdk): Promise<{ version: string; args: string[] }> {
  const sources = filesIn(fileURLToPath(packageFile('indexers/csharp/')), '.cs');
  const version = `${sdk.version}-${digest(sources.map((file) => fs.readFileSync(file, 'utf8')).join())}`;
  const folder = await host.installed('roslyn', version, async (draft) => {
    for (const name of ROSLYN) fs.copyFileSync(path.join(sdk.roslyn, name), path.join(draft, name));
    // It runs on the runtime that the compiler does.
    fs.copyFileSync(path.join(sdk.roslyn, 'csc.runtimeconfig.json'), path.join(draft, `${PROGRAM}.runtimeconfig.json`));
    const references = [...ROSLYN, ...referenceAssemblies(sdk)].map((file) => `-reference:"${file}"`);
    const options = ['-nologo', '-optimize', '-langversion:12', '-nullable:enable', '-warn:0', `-out:${PROGRAM}.dll`];
    const lines = [...options, ...references, ...sources.map((file) => `"${file}"`)];
    fs.writeFileSync(path.join(draft, 'csc.rsp'), lines.join('\n'));
    const csc = path.join(sdk.roslyn, 'csc.dll');
    await host.run(sdk.dotnet, [csc, '-noconfig', '@csc.rsp'], { cwd: draft, env: DOTNET_ENV });
  });
  return { version, args: [path.join(folder, `${PROGRAM}.dll`), sdk.packs] };
}

/** Those of the .NET that the SDK came with. */
export function referenceAssemblies({ version, packs }: Sdk): string[] {
  const [pack, major] = [path.join(packs, 'Microsoft.NETCore.App.Ref'), Number.parseInt(version, 10)];
  const own = attempt(() => fs.readdirSync(pack))?.find((name) => name.startsWith(`${major}.`));
  if (own) return filesIn(path.join(pack, own, 'ref', `net${major}.0`), '.dll');
  throw new LodeError(
    'UNAVAILABLE',
    `The .NET SDK ${version} lacks its reference assemblies. Install its targeting pack, such as dotnet-targeting-pack-${major}.0.`,
  );
}

function filesIn(folder: string, extension: string): string[] {
  const names = fs.readdirSync(folder).filter((name) => name.endsWith(extension));
  return names.sort().map((name) => path.join(folder, name));
}
