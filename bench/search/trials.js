import { output } from '../support/programs.js';
import { step } from '../support/report.js';
import { baselinesOf } from './baselines.js';
import { codeIn } from './code.js';
import { commitQuestion, commitsAfter, featureQuestions } from './questions.js';
import { REPOSITORIES } from './repositories.js';

/** Each takes an index of its own. */
const AT_PARENT = 40;
/** All are asked of one snapshot, so there can be more. */
const AT_BASE = 120;
const CUT = 10;

/**
 * Indexes a clone at its base and then at each parent, and yields the questions of each `snapshot` while it is the newest.
 * A question has the right `files` and `ids`, and the reciprocal ranks of BM25 over all texts and over code alone.
 */
export async function* trialsOf(service, name, root) {
  const { base } = REPOSITORIES[name];
  const commits = commitsAfter(root, REPOSITORIES[name]);
  let code;
  async function visit(commit) {
    step(`Indexing ${name} at ${commit}`);
    output(root, 'git', 'checkout', '--quiet', '--detach', commit);
    const { project, snapshot, unfinished } = await service.lode(root, 'index', '--wait');
    if (unfinished) throw new Error(`${name} was not embedded: ${JSON.stringify(unfinished)}`);
    code = await codeIn(root, service.graphOf({ project }), code);
    const [all, alone] = [false, true].map((isCodeAlone) => baselinesOf(root, code, isCodeAlone));
    return (set, question) => {
      const [overAll, overCode] = [all, alone].map(({ files, declarations }) =>
        judged(question, files(question.text), declarations(question.text)),
      );
      return { ...question, repository: name, set, project, snapshot, overAll, overCode };
    };
  }

  const atBase = await visit(base);
  for (const question of featureQuestions(name, code)) yield atBase('features', question);
  const later = commits.flatMap((commit) => commitQuestion(root, base, code, commit) ?? []);
  for (const question of later.slice(0, AT_BASE)) yield atBase('later', question);

  for (const commit of commits.slice(0, AT_PARENT)) {
    const parent = `${commit.commit}^`;
    const atParent = await visit(parent);
    const question = commitQuestion(root, parent, code, commit);
    if (question) yield atParent('parent', question);
  }
}

/** The reciprocal ranks of the first right file and declaration, among the first ten that differ. */
export function judged({ files, ids }, rankedFiles, rankedIds) {
  const reciprocal = (ranked, right) => {
    const at = [...new Set(ranked)].slice(0, CUT).findIndex((key) => right.includes(key));
    return at < 0 ? 0 : 1 / (at + 1);
  };
  return { file: reciprocal(rankedFiles, files), declaration: reciprocal(rankedIds, ids) };
}
