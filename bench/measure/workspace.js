import { groupBy } from '../../dist/core/collections.js';
import { generateWorkspace } from '../setup/workspace.js';
import { count, gigabytes, seconds, times } from '../support/numbers.js';
import { step } from '../support/report.js';
import { memoryTarget } from '../support/usage.js';

const SIZES = [60, 120];
const MAX_LISTED = 10;

export async function reportWorkspace(report, service) {
  const runs = [];
  for (const size of SIZES) {
    step(`Indexing a workspace of ${size} packages`);
    const workspace = generateWorkspace(size);
    const result = await service.index(workspace.root);
    runs.push({ size, ...workspace, ...result, ...(await verify(workspace, result)) });
  }

  const rows = runs.map((run) => {
    const name = `${run.size} packages`;
    const crossing = run.calls.filter(({ crosses }) => crosses);
    const missing = new Set(run.callFaults.missing);
    const found = `${count(crossing.filter((call) => !missing.has(keyOf(call))).length)} of ${count(crossing.length)}`;
    const judge = (what, { missing, extra }) => {
      const measured = `${count(missing.length)} missing, ${count(extra.length)} extra`;
      report.target(`${name}: ${what}`, measured, missing.length + extra.length === 0);
    };
    judge('each file and function indexed once', run.nodeFaults);
    judge('exactly the generated calls', run.callFaults);
    memoryTarget(report, name, run.usage);
    return {
      Packages: run.size,
      Files: count(run.files),
      'Longest inference': `${run.longestInference} packages`,
      'Calls across packages': found,
      '`lode index`': seconds(run.seconds),
      'Node and checker': gigabytes(run.usage.peak),
    };
  });
  report.section(
    'A generated workspace',
    'Unbuilt packages in one dependency chain, each with its own tsconfig, `exports` into `dist` and an `@/*` alias. ' +
      'No return type is written, so a callee is often known only by inference through many packages.',
  );
  report.table(rows);
  const growth = (of) => times(of(runs.at(-1)) / of(runs[0]));
  report.text(
    `${growth(({ files }) => files)} the files take ${growth((run) => run.seconds)} the time ` +
      `and ${growth(({ usage }) => usage.peak)} the peak memory.`,
  );
  const faults = runs.flatMap(({ size, nodeFaults, callFaults }) =>
    [nodeFaults, callFaults]
      .flatMap(Object.entries)
      .flatMap(([Fault, keys]) => keys.slice(0, MAX_LISTED).map((What) => ({ Packages: size, Fault, What }))),
  );
  if (faults.length > 0) report.table(faults);
}

/** Reads the whole graph's calls in pages, which is far quicker than `callers` for each function. */
async function verify({ scripts, functions, calls }, { graph }) {
  const place = ({ file, line }) => `${file}:${line}`;
  const files = await graph.symbols(['File'], 'file');
  const fields =
    'file line detail edges(type: USES, direction: IN, limit: 100000) { items { sites { file line role } } }';
  const nodes = (await graph.symbols(['Function', 'Method'], fields)).filter(({ detail }) => detail !== 'constructor');
  const found = nodes.flatMap((node) =>
    node.edges.items
      .flatMap(({ sites }) => sites.filter(({ role }) => role === 'call'))
      .map((site) => ({ site: place(site), callee: place(node) })),
  );
  return {
    nodeFaults: difference([...scripts, ...functions], [...files.map(({ file }) => file), ...nodes.map(place)]),
    callFaults: difference(calls.map(keyOf), found.map(keyOf)),
  };
}

function keyOf({ site, callee }) {
  return `${site} calls ${callee}`;
}

/** Of two multisets, so that a second copy of anything is extra. */
function difference(expected, found) {
  const left = groupBy(found, (key) => key);
  const missing = expected.filter((key) => left.get(key)?.pop() === undefined);
  return { missing, extra: [...left.values()].flat() };
}
