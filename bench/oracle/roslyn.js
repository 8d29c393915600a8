import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { copyOf } from '../setup/editor.js';
import { temporaryFolder } from '../support/paths.js';
import { SEED } from '../support/random.js';

const ENV = {
  ...process.env,
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_NOLOGO: '1',
  DOTNET_gcServer: '0',
  DOTNET_TieredPGO: '0',
};
const ROSLYN = ['Microsoft.CodeAnalysis.dll', 'Microsoft.CodeAnalysis.CSharp.dll'];

const dotnet = (cwd, ...args) => execFileSync('dotnet', args, { cwd, env: ENV, encoding: 'utf8', maxBuffer: 2 ** 28 });
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(ending))
    .sort()
    .map((file) => path.join(folder, file));

/**
 * Seeded renames in a C# checkout, each with the files that it breaks. MSBuild reads the projects, so that a fault in our own
 * reading of them shows. No package is restored, and the errors that follow from that are there before each rename too.
 */
export function findRenames(checkout, size) {
  const [root, scratch] = [copyOf(checkout), temporaryFolder()];
  // It may ask for another SDK.
  for (const file of filesIn(root, 'global.json')) rmSync(file);
  const [, version, sdks] = /(\S+) \[(.+)\]\s*$/.exec(dotnet(scratch, '--list-sdks'));
  const roslyn = path.join(sdks, version, 'Roslyn', 'bincore');
  const [runtime, web] = ['NETCore', 'AspNetCore'].map((name) => {
    const pack = path.join(sdks, '..', 'packs', `Microsoft.${name}.App.Ref`);
    return filesIn(
      path.join(
        pack,
        readdirSync(pack).find((each) => Number.parseInt(each, 10) === Number.parseInt(version, 10)),
        'ref',
      ),
      '.dll',
    );
  });
  for (const name of ROSLYN) copyFileSync(path.join(roslyn, name), path.join(scratch, name));
  copyFileSync(path.join(roslyn, 'csc.runtimeconfig.json'), path.join(scratch, 'Renames.runtimeconfig.json'));
  const references = [...ROSLYN, ...runtime].map((file) => `-r:${file}`);
  dotnet(
    scratch,
    path.join(roslyn, 'csc.dll'),
    '-optimize',
    ...references,
    fileURLToPath(new URL('Renames.cs', import.meta.url)),
    '-out:Renames.dll',
  );

  const projects = filesIn(root, '.csproj').map((file) => evaluated(root, file));
  writeFileSync(
    path.join(scratch, 'plan.json'),
    JSON.stringify({ root, size, seed: SEED, projects, libraries: [...runtime, ...web] }),
  );
  return { projects: projects.length, ...JSON.parse(dotnet(scratch, 'Renames.dll', 'plan.json')) };
}

function evaluated(root, file) {
  const ask = (...args) => JSON.parse(dotnet(root, 'msbuild', file, '-nodeReuse:false', ...args));
  const frameworks = Object.values(ask('-getProperty:TargetFramework,TargetFrameworks').Properties)
    .join(';')
    .split(';');
  const versionOf = (name) => Number(/^net(\d+\.\d+)/.exec(name)?.[1] ?? (name ? 0 : -1));
  const [newest] = frameworks.map((name) => name.trim()).sort((a, b) => versionOf(b) - versionOf(a));
  const { Properties, Items } = ask(
    `-p:TargetFramework=${newest}`,
    '-t:AddImplicitDefineConstants',
    '-getProperty:AssemblyName,DefineConstants',
    '-getItem:Compile,Using,ProjectReference',
  );
  const pathsOf = (items) =>
    items.filter(({ FullPath }) => existsSync(FullPath)).map(({ FullPath }) => path.relative(root, FullPath));
  const usingOf = ({ Identity, Alias, Static }) =>
    `global using ${Alias ? `${Alias} = ` : /true/i.test(Static) ? 'static ' : ''}${Identity};\n`;
  return {
    path: path.relative(root, file),
    name: Properties.AssemblyName,
    sources: [...new Set(pathsOf(Items.Compile))],
    symbols: Properties.DefineConstants.match(/\w+/g),
    usings: Items.Using.map(usingOf).join(''),
    needs: pathsOf(
      Items.ProjectReference.filter(({ ReferenceOutputAssembly }) => !/false/i.test(ReferenceOutputAssembly)),
    ),
  };
}
