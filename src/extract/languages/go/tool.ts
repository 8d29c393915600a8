import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { digest } from '../../../core/graph/ids.ts';
import { joined } from '../../../core/paths.ts';
import type { Occurrence, ScipDocument, SymbolInformation } from '../../formats/scip.ts';
import type { Edits, Found, Host, Job, Tool, Update } from '../indexer.ts';
import { compiled, findToolchain, sources, type Toolchain } from './program.ts';
import { workspaceOf } from './workspace.ts';

/** What the program writes, as `indexers/go/main.go` describes it. */
interface Answer {
  toolchain?: string;
  isContained: boolean;
  parts: Part[];
}

/** A list that is null is as it was before the edits. */
interface Part {
  path: string;
  occurrences: Occurrence[] | null;
  symbols: { symbol: string; kind: number; implements: string[] }[] | null;
}

/** Runs our own program, the same one for a whole module and for an edit. */
export class GoTool implements Tool {
  static async find(host: Host): Promise<GoTool> {
    const toolchain = await findToolchain(host);
    return new GoTool(host, toolchain, await compiled(host, toolchain));
  }

  readonly version: string;

  private constructor(
    private readonly host: Host,
    private readonly toolchain: Toolchain,
    private readonly program: string,
  ) {
    this.version = JSON.stringify([sources().hash, toolchain.settings]);
  }

  async index(job: Job): Promise<Found> {
    return { documents: (await this.ask(job)).parts.map((part) => documentOf(part)) };
  }

  async update(job: Job, { edited, before, documents }: Edits): Promise<Update | undefined> {
    const texts = Object.fromEntries(edited.map((file) => [inModule(job, file), before.text(file)]));
    const { parts, isContained } = await this.ask(job, texts);
    const earlier = parts.map((part) => documents.get(joined(job.module.folder, part.path))?.[0]);
    const expected = (isContained ? edited : job.sources).filter((file) => documents.has(file));
    // A file has entered or left the build.
    if (earlier.includes(undefined) || parts.length !== expected.length) return undefined;
    return { isContained, documents: parts.map((part, at) => documentOf(part, earlier[at])) };
  }

  private async ask(job: Job, before?: Record<string, string>): Promise<Answer> {
    const { host, toolchain, version } = this;
    const { module, mirror, scratch, cwd } = job;
    const [request, output] = [path.join(scratch, 'request.json'), path.join(scratch, 'answer.json')];
    const listing = path.join(scratch, `packages-${digest(module.folder)}.json`);
    const workspace = workspaceOf(job.files, module.folder);
    const env = { GOWORK: workspace ? path.join(mirror, workspace) : 'off' };
    const own = job.sources.map((file) => inModule(job, file));
    const key = version + env.GOWORK;
    fs.writeFileSync(request, JSON.stringify({ go: toolchain.go, root: mirror, listing, key, sources: own, before }));

    // A go.mod can ask for another version of Go than the one on the PATH.
    const chosen = job.keep<{ toolchain?: string }>(`toolchain of ${module.folder}`, () => ({}));
    const run = async (): Promise<Answer> => {
      const program = chosen.toolchain ? await compiled(host, toolchain, chosen.toolchain) : this.program;
      await host.run(program, ['--request', request, '--output', output], { cwd, env });
      return readAnswer(output).finally(() => fs.rmSync(output, { force: true }));
    };
    const first = await run();
    if (!first.toolchain) return first;
    chosen.toolchain = first.toolchain;
    const second = await run();
    if (second.toolchain) throw new Error(`go does not switch to ${second.toolchain}`);
    return second;
  }
}

async function readAnswer(file: string): Promise<Answer> {
  const values = [];
  for await (const line of readline.createInterface({ input: fs.createReadStream(file) }))
    values.push(JSON.parse(line));
  return { ...values[0], parts: values.slice(1) };
}

function documentOf({ path, occurrences, symbols }: Part, earlier?: ScipDocument): ScipDocument {
  const informations = symbols?.map(
    ({ symbol, kind, implements: implemented }): SymbolInformation => ({
      symbol,
      kind,
      documentation: [],
      relationships: implemented.map((other) => ({ symbol: other, ...IMPLEMENTS })),
    }),
  );
  return {
    path,
    encoding: 'utf8',
    occurrences: occurrences ?? earlier?.occurrences ?? [],
    symbols: informations ?? earlier?.symbols ?? [],
  };
}

const IMPLEMENTS = { isImplementation: true, isReference: false, isTypeDefinition: false };

function inModule({ module: { folder } }: Job, file: string): string {
  return folder ? file.slice(folder.length + 1) : file;
}
