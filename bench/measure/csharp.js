import path from 'node:path';
import { findRenames } from '../oracle/roslyn.js';
import { copyOf } from '../setup/editor.js';
import { Peer } from '../setup/peer.js';
import { count } from '../support/numbers.js';
import { step } from '../support/report.js';
import { askAboutRenames, scoreRenames } from './impact.js';

const SAMPLE = 20;
const TARGET = 0.98;

/**
 * Compares `impact` at depth 1, and CodeGraph's, with the files that the C# compiler rejects after a rename.
 * MSBuild evaluates the projects of the checkouts, so name only ones that you trust.
 */
export async function reportCsharp(report, service, roots) {
  const [rows, misses] = [[], []];
  for (const root of roots) {
    const name = path.basename(root);
    step(`Renaming ${SAMPLE} declarations of ${name}, and compiling it after each`);
    const { projects, errorsBefore, renames } = findRenames(root, SAMPLE);
    step(`Asking both tools about the renames in ${name}`);
    const { graph } = await service.index(copyOf(root));
    const peer = new Peer(root);
    await peer.index();
    const answers = await askAboutRenames(graph, peer, renames);
    const score = scoreRenames(name, answers);
    rows.push({ ...score.row, Projects: projects, 'Errors before': count(errorsBefore) });
    misses.push(...score.misses);
    report.target(
      `${name}: impact at depth 1 names 98% of the files that a rename breaks`,
      `${count(score.named)} of ${count(score.breaking)}`,
      score.named >= TARGET * score.breaking,
    );
  }
  if (rows.length === 0) return;
  report.section(
    'Renames in C#',
    'Each seeded type or member is renamed alone, and the compiler says which files get a new error. No package is ' +
      "restored. Both tools are asked at depth 1 on the unchanged code, and credited with the declaration's own file.",
  );
  report.table(rows);
  if (misses.length > 0) report.table(misses);
}
