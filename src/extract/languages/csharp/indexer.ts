import path from 'node:path';
import type { Gap } from '../../../core/graph/gaps.ts';
import { Lines } from '../../../core/graph/lines.ts';
import { folderOf } from '../../../core/paths.ts';
import { listed } from '../../../core/wording.ts';
import type { Occurrence, ScipDocument, ScipRange } from '../../formats/scip.ts';
import type { Found, Indexer, Job } from '../indexer.ts';
import { DOTNET_ENV, findSdk, installProgram } from './sdk.ts';

const MAX_NAMED = 3;

/** As `indexers/csharp/Program.cs` and `Document.cs` describe it. */
interface Answer {
  documents: { path: string; symbols: string[]; occurrences: number[]; overrides: Record<string, string[]> }[];
  unrestored: string[];
  faults: Record<string, string>;
}

export const indexer: Indexer = {
  name: 'roslyn',
  builds: false,
  readsAll: false,
  leavesOut: 'Its project does not compile it.',
  errors: /\berror\b|^Unhandled exception|^Stack overflow/,

  // A project may compile files from anywhere, so only the program can tell what an edit affects.
  modules: ({ settings }) => [
    {
      folder: '',
      name: '',
      needs: [],
      packages: settings
        .filter((file) => file.endsWith('.csproj'))
        .map((file) => ({ folder: folderOf(file), name: path.posix.parse(file).name })),
    },
  ],

  async find(host) {
    const sdk = await findSdk(host);
    const { version, args } = await installProgram(host, sdk);
    const ask = async (job: Job, before?: Record<string, string>): Promise<Found> => {
      const resident = job.keep('roslyn', () => host.resident(sdk.dotnet, args, DOTNET_ENV));
      const request = { root: job.mirror, sources: job.sources, assets: Object.fromEntries(job.installs), before };
      const answer: Answer = JSON.parse(await host.exchange(resident, JSON.stringify(request)));
      return {
        documents: answer.documents.map((each) => documentOf(each, job.files.text(each.path))),
        gaps: gapsOf(answer),
      };
    };
    return {
      version,
      index: ask,
      async update(job, { edited, before }) {
        const found = await ask(job, Object.fromEntries(edited.map((file) => [file, before.text(file)])));
        return { ...found, isContained: true };
      },
    };
  },
};

/** The program gives offsets, as Roslyn ends lines at more characters than editors do. */
function documentOf(found: Answer['documents'][number], text: string): ScipDocument {
  const lines = new Lines(text);
  const occurrences: Occurrence[] = [];
  for (let at = 0; at < found.occurrences.length; at += 4) {
    const [start = 0, end = 0, symbol = 0, roles = 0] = found.occurrences.slice(at, at + 4);
    const range = lines.range(start, end).map((count) => count - 1) as ScipRange;
    occurrences.push({ symbol: found.symbols[symbol] as string, roles, range });
  }
  const symbols = Object.entries(found.overrides).map(([symbol, overridden]) => ({
    symbol,
    kind: 0,
    documentation: [],
    relationships: overridden.map((other) => ({
      symbol: other,
      isImplementation: true,
      isReference: false,
      isTypeDefinition: false,
    })),
  }));
  return { path: found.path, encoding: 'utf16', occurrences, symbols };
}

function gapsOf({ unrestored, faults }: Answer): Gap[] {
  const gaps = Object.entries(faults).map(
    ([file, fault]): Gap => ({ code: 'config_error', file, message: `${file} was not read. ${fault}` }),
  );
  const message = `Packages of ${listed(unrestored, MAX_NAMED)} are not restored, so their names are unresolved. Run \`dotnet restore\`.`;
  return unrestored.length > 0 ? [...gaps, { code: 'missing_dependency', message }] : gaps;
}
