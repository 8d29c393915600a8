import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { projectId } from '../../dist/workspace/scope/ids.js';
import { findScope } from '../../dist/workspace/scope/scope.js';
import { privateEnvironment } from '../setup/service.js';
import { milliseconds, percentile } from '../support/numbers.js';
import { temporaryFolder } from '../support/paths.js';

const RUNS = 200;
const DEPTH = 8;

export function reportScope(report) {
  const env = privateEnvironment();
  const parent = temporaryFolder();
  // Every call gets a repository of its own, so that no cache can answer.
  const places = Array.from({ length: RUNS }, (_, number) => {
    const root = path.join(parent, `project-${number}`);
    const folder = path.join(root, ...Array(DEPTH).fill('folder'));
    mkdirSync(folder, { recursive: true });
    mkdirSync(path.join(root, '.git'));
    return { root, folder };
  });
  const findRoot = ({ root, folder }) => {
    if (findScope({ path: folder, env }).root !== root) throw new Error(`The scope of ${folder} is not ${root}.`);
  };
  const jobs = [
    { work: 'Making a project id', limit: 1, run: ({ root }) => projectId(root) },
    { work: 'Finding a scope', limit: 50, run: findRoot },
  ];

  const rows = jobs.map(({ work, limit, run }) => {
    const timings = places.map((place) => {
      const started = performance.now();
      run(place);
      return performance.now() - started;
    });
    const p95 = percentile(timings, 95);
    report.target(`${work}: under ${limit} ms at p95`, milliseconds(p95), p95 < limit);
    return {
      Work: work,
      'First call': milliseconds(timings[0]),
      Median: milliseconds(percentile(timings, 50)),
      p95: milliseconds(p95),
    };
  });
  report.section('Scopes', `${RUNS} repositories, each found from ${DEPTH} folders below its root.`);
  report.table(rows);
}
