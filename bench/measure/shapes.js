import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { count, exactSeconds, gigabytes, times } from '../support/numbers.js';
import { LODE, PEAK, temporaryFolder } from '../support/paths.js';
import { commitAll, timed } from '../support/programs.js';
import { step } from '../support/report.js';

/** How much faster than N a figure may grow, for noise and sorting. */
const SLACK = 1.5;

const lines = (size, line) => Array.from({ length: size }, (_, at) => `${line(at)}\n`).join('');

const SHAPES = [
  {
    shape: 'N implementations, N callers',
    sizes: [200, 1000, 2000],
    commands: ['impact Job.run'],
    text: (size) =>
      'export interface Job { run(x: number): number }\n' +
      lines(size, (at) => `export class C${at} implements Job { run(x: number) { return x + ${at}; } }`) +
      lines(size, (at) => `export function f${at}(job: Job) { return job.run(${at}); }`),
  },
  {
    shape: 'A chain of N classes that call `super`',
    sizes: [250, 500, 1000],
    commands: ['impact C0.run'],
    text: (size) =>
      'export class C0 { run() { return 0; } }\n' +
      lines(size - 1, (at) => `export class C${at + 1} extends C${at} { run(): number { return super.run(); } }`),
  },
  {
    shape: 'A function with N callers',
    sizes: [2500, 10_000],
    commands: ['flow hub.x', 'context hub'],
    text: (size) =>
      'export function hub(x: number) { return x; }\n' +
      lines(size, (at) => `export function f${at}(y: number) { return hub(y); }`),
  },
];

const UNION = {
  sizes: [30, 300, 600],
  text: (size) =>
    lines(size, (at) => `export interface I${at} { kind: 'k${at}'; value: number }`) +
    `export type Any =\n${lines(size, (at) => `  | I${at}`)}` +
    lines(size, (at) => `export function f${at}(one: Any) { return one.kind + one.value; }`),
};

/** How the work grows on code whose parts could each be paired with every other. */
export async function reportShapes(report, service) {
  const rows = [];
  for (const { shape, sizes, commands, text } of SHAPES) {
    const projects = [];
    for (const size of sizes) {
      step(`Indexing: ${shape}, N = ${count(size)}`);
      const project = await mapped(text(size));
      await service.index(project.root);
      projects.push({ size, ...project });
    }
    for (const command of commands) {
      const runs = [];
      for (const project of projects) runs.push(await ask(service, project, command.split(' ')));
      checkGrowth(report, `${shape}: \`${command}\``, runs, ({ served }) => served.seconds);
      checkGrowth(report, `${shape}: \`${command} --sot\``, runs, ({ alone }) => alone.seconds);
      for (const { size, served, alone } of runs)
        rows.push({
          Shape: shape,
          Command: `\`${command}\``,
          N: count(size),
          Service: exactSeconds(served.seconds),
          'CPU: Node': exactSeconds(served.usage.cpu.service),
          'CPU: Neo4j': exactSeconds(served.usage.cpu.neo4j),
          '`--sot`': exactSeconds(alone.seconds),
          'Memory: `--sot`': gigabytes(alone.bytes),
        });
    }
  }
  report.section(
    'Shapes that could grow with the square',
    'Whole commands are timed. The service has answered each once before.',
  );
  report.table(rows, 'shapes');
  await reportUnion(report);
}

async function reportUnion(report) {
  step('Mapping unions');
  const runs = [];
  for (const size of UNION.sizes) runs.push({ size, ...(await mapped(UNION.text(size))) });
  checkGrowth(report, 'A union of N interfaces: edges', runs, ({ edges }) => edges);
  report.text('`lode map` of a union of N interfaces, and N functions that read two of its properties:');
  report.table(
    runs.map(({ size, nodes, edges, seconds, bytes }) => ({
      N: count(size),
      Nodes: count(nodes),
      Edges: count(edges),
      Time: exactSeconds(seconds),
      Memory: gigabytes(bytes),
    })),
    'union',
  );
}

function checkGrowth(report, what, runs, figureOf) {
  const [first, last] = [runs[0], runs.at(-1)];
  const [growth, limit] = [figureOf(last) / figureOf(first), (SLACK * last.size) / first.size];
  report.target(
    `${what}, at most ${limit}× from N = ${count(first.size)} to ${count(last.size)}`,
    times(growth),
    growth <= limit,
  );
}

/** A repository of one file, with its sot.json and what making that took. */
async function mapped(text) {
  const [root, sot] = [temporaryFolder(), path.join(temporaryFolder(), 'sot.json')];
  writeFileSync(path.join(root, 'shape.ts'), text);
  commitAll(root);
  return { ...(await withoutService('map', root, '--sources', '-o', sot)), root, sot };
}

async function ask(service, { size, root, sot }, command) {
  await service.lode(root, ...command);
  const served = await service.usage(() => service.lode(root, ...command));
  return { size, served, alone: await withoutService(...command, '--sot', sot) };
}

/** What a command printed, with its `seconds` and the `bytes` that it held at its peak. */
async function withoutService(...command) {
  const { stdout, seconds } = await timed(process.execPath, ['--import', PEAK, LODE, ...command, '--json']);
  const end = stdout.trimEnd().lastIndexOf('\n');
  return { ...JSON.parse(stdout.slice(0, end)), seconds, bytes: Number(stdout.slice(end)) };
}
