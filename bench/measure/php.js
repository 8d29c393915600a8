import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { Lines } from '../../dist/core/graph/lines.js';
import { readIndexFile } from '../../dist/extract/formats/read.js';
import { extractLanguages } from '../../dist/extract/indexers/extract.js';
import { BUILT_INS } from '../../dist/extract/languages/php/resolver/built-in-data.js';
import { parserFor } from '../../dist/extract/languages/tree.js';
import { mapFiles } from '../../dist/extract/scip/map.js';
import { readTree } from '../../dist/workspace/files/tree.js';
import { temporaryFolder } from '../support/paths.js';
import { step } from '../support/report.js';

const TARGETS = { shared: 0.95, resolved: 0.9, contradicted: 0.005 };
const METHOD_CALL = /^(scoped|(nullsafe_)?member)_call_expression$/;

/** Notes, for each site that runs, whether its object or class was one of those whose method the graph has there. */
const PROBE = String.raw`<?php
$GLOBALS['lodeSites'] = json_decode(file_get_contents(__DIR__ . '/lode-sites.json'), true);
function lodeProbe($value, int $site) {
    $class = is_object($value) ? get_class($value) : $value;
    static $seen = [];
    if (!is_string($class) || isset($seen[$site][$class])) return $value;
    $seen[$site][$class] = true;
    $all = class_exists($class) || interface_exists($class) || trait_exists($class) ? [$class, ...array_values(class_parents($class)), ...array_values(class_implements($class))] : [];
    for ($at = 0; $at < count($all); $at++) array_push($all, ...array_values(class_uses($all[$at])));
    $names = array_map(fn ($name) => str_contains($name, '@anonymous') ? '(anonymous)' : strtolower($name), $all);
    $fits = array_intersect($GLOBALS['lodeSites'][$site], $names) ? 'fits' : strtok($class, "\0");
    file_put_contents(__DIR__ . '/lode-seen.txt', "$site $fits\n", FILE_APPEND);
    return $value;
}
`;

/**
 * `compared` are `{ root, index }`: sources, and scip-php's index of them. `projects` are checkouts with their `vendor/`.
 * One that has a `lode-run.php` is also copied, instrumented, and run by that script with the `php` on the PATH.
 */
export async function reportPhp(report, { compared = [], projects = [] }) {
  const [shares, resolved, runs, differences] = [[], [], [], []];
  const share = (part, whole) => `${((100 * part) / whole).toFixed(2)}%`;
  for (const { root, index } of compared) {
    const Project = path.basename(root);
    step(`Comparing ${Project} with scip-php`);
    const theirs = usesBetweenMethods([...mapFiles((await readIndexFile(index)).index)]);
    const ours = usesBetweenMethods(await graphOf(root));
    const [lacking, more] = [[...theirs].filter((use) => !ours.has(use)), [...ours].filter((use) => !theirs.has(use))];
    const both = theirs.size - lacking.length;
    shares.push({
      Project,
      'scip-php': theirs.size,
      'In both': both,
      Share: share(both, theirs.size),
      'Only ours': more.length,
    });
    differences.push(
      ...lacking.map((Entry) => ({ Project, What: 'Only scip-php', Entry })),
      ...more.map((Entry) => ({ Project, What: 'Only ours', Entry })),
    );
    report.target(
      `${Project}: 95% of scip-php's uses between methods`,
      share(both, theirs.size),
      both >= TARGETS.shared * theirs.size,
    );
  }
  for (const root of projects) {
    const Project = path.basename(root);
    step(`Resolving ${Project}`);
    const files = await graphOf(root);
    const sites = await methodCallsIn(files);
    const declared = methodNamesIn(root, files);
    const counted = sites.filter(({ name, targets }) => targets.length > 0 || declared.has(name.toLowerCase()));
    const found = sites.filter(({ targets }) => targets.length > 0);
    resolved.push({
      Project,
      'Method calls': sites.length,
      Resolved: share(found.length, sites.length),
      'Of those whose class may be present': share(found.length, counted.length),
      'Resolved, and also in doubt': found.filter(({ isUnsure }) => isUnsure).length,
    });
    report.target(
      `${Project}: 90% of method calls whose class is present`,
      share(found.length, counted.length),
      found.length >= TARGETS.resolved * counted.length,
    );
    if (!existsSync(path.join(root, 'lode-run.php'))) continue;
    step(`Running ${Project}`);
    const { ran, contradicted } = contradictionsIn(root, found);
    runs.push({
      Project,
      'Sites that ran': ran,
      Contradicted: contradicted.length,
      Share: share(contradicted.length, ran),
    });
    differences.push(...contradicted.map((Entry) => ({ Project, What: 'Contradicted', Entry })));
    report.target(
      `${Project}: a run contradicts under 0.5%`,
      share(contradicted.length, ran),
      ran > 0 && contradicted.length < TARGETS.contradicted * ran,
    );
  }
  report.section(
    'PHP',
    "A use is a pair of the project's methods. A call's class counts as absent only if no class in the project, in `vendor/` or in PHP has a method of that name. " +
      'A run contradicts a site if any object there is not of a class whose method the graph has.',
  );
  for (const rows of [shares, resolved, runs]) if (rows.length > 0) report.table(rows);
  return differences;
}

export async function graphOf(root) {
  const files = [];
  const control = { signal: new AbortController().signal, onStep() {} };
  const tree = await readTree(root);
  const sourceSets = tree.sourceSets.filter(({ language }) => language === 'PHP');
  for await (const file of extractLanguages({ ...tree, sourceSets }, {}, control, { redo: 'all' })) files.push(file);
  return files;
}

function usesBetweenMethods(files) {
  const methods = new Map(
    files.flatMap(({ nodes }) => nodes.flatMap(({ id, kind, fqn }) => (kind === 'Method' ? [[id, fqn]] : []))),
  );
  const uses = files.flatMap(({ edges }) =>
    edges.filter(({ type, source, target }) => type === 'uses' && methods.has(source) && methods.has(target)),
  );
  return new Set(uses.map(({ source, target }) => `${methods.get(source)} -> ${methods.get(target)}`));
}

/** The calls are counted in the syntax, so that one which the graph lacks counts against it. */
export async function methodCallsIn(files) {
  const parse = await parserFor('php');
  return files.flatMap(({ path: file, text, nodes, edges, targets, unresolved }) => {
    const lines = new Lines(text);
    const known = new Map([...nodes, ...targets].map((node) => [node.id, node]));
    const uses = edges.flatMap(({ target, sites = [] }) =>
      sites.map(([line, column]) => ({ at: lines.offset(line, column), node: known.get(target) })),
    );
    const byPlace = groupBy(
      uses.filter(({ node }) => node.kind === 'Method'),
      ({ at }) => at,
    );
    const unsure = new Set(
      unresolved.flatMap(({ sites }) => sites.map(([line, column]) => lines.offset(line, column))),
    );
    const sites = [];
    parse(text).root.each((call) => {
      const name = METHOD_CALL.test(call.type) && call.get('name');
      if (name?.type !== 'name') return true;
      const holder = call.children[0];
      // Brackets would end the short circuit of `?->`, and a string cannot hold them.
      const canProbe = !holder.text.includes('?->') && !call.within('encapsed_string', 'heredoc');
      sites.push({
        file,
        line: lines.at(name.start)[0],
        name: name.text,
        targets: (byPlace.get(name.start) ?? []).map(({ node }) => node.fqn),
        isUnsure: unsure.has(name.start),
        probe:
          canProbe &&
          (call.get('scope')
            ? holder.type !== 'variable_name' &&
              holder.children.every(({ type }) => /name|\\/.test(type)) && {
                start: call.start,
                end: call.end,
                scope: holder.text,
              }
            : { start: holder.start, end: holder.end }),
      });
      return true;
    });
    return sites;
  });
}

function methodNamesIn(root, files) {
  const vendor = spawnSync('grep', ['-RhoiE', '--include=*.php', String.raw`^\s*(\w+ )+function &?\w+`, 'vendor'], {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const own = files.flatMap(({ nodes }) => nodes.flatMap(({ kind, name }) => (kind === 'Method' ? name : [])));
  const builtIn = BUILT_INS.replace(/^(function|const) .*/gm, '').match(/\w+(?=\()/g);
  return new Set([...(vendor.stdout.match(/\w+$/gm) ?? []), ...own, ...builtIn].map((name) => name.toLowerCase()));
}

function contradictionsIn(root, resolved) {
  const copy = path.join(temporaryFolder(), 'project');
  cpSync(root, copy, { recursive: true, filter: (file) => path.basename(file) !== '.git' });
  const sites = resolved.filter(({ probe }) => probe);
  for (const [file, own] of groupBy([...sites.entries()], ([, { file }]) => file)) {
    // A site comes before those inside it.
    const marks = own.flatMap(
      ([
        id,
        {
          probe: { start, end, scope },
        },
      ]) => [
        {
          at: start,
          order: id + 1,
          text: scope ? `(\\lodeProbe(${scope}::class, ${id}) === null ? null : ` : '\\lodeProbe(',
        },
        { at: end, order: -id - 1, text: scope ? ')' : `, ${id})` },
      ],
    );
    const text = readFileSync(path.join(copy, file), 'utf8').replace(/^\uFEFF/, '');
    marks.sort((a, b) => a.at - b.at || a.order - b.order);
    const parts = marks.map((mark, at) => text.slice(marks[at - 1]?.at ?? 0, mark.at) + mark.text);
    writeFileSync(path.join(copy, file), parts.join('') + text.slice(marks.at(-1).at));
  }
  const classOf = (fqn) =>
    fqn
      .replace(/::[^:]*$/, '')
      .replace(/^.*\(anonymous\)$/, '(anonymous)')
      .toLowerCase();
  writeFileSync(path.join(copy, 'lode-sites.json'), JSON.stringify(sites.map(({ targets }) => targets.map(classOf))));
  writeFileSync(path.join(copy, 'lode-probe.php'), PROBE);
  writeFileSync(path.join(copy, 'lode-seen.txt'), '');
  // Failed tests do not matter, as long as the code runs.
  const { error, stdout } = spawnSync(
    'php',
    ['-d', `auto_prepend_file=${path.join(copy, 'lode-probe.php')}`, 'lode-run.php'],
    { cwd: copy, encoding: 'utf8', maxBuffer: 2 ** 28 },
  );
  if (error) throw error;
  step(stdout.trim().split('\n').at(-1));
  const seen = groupBy(
    [...readFileSync(path.join(copy, 'lode-seen.txt'), 'utf8').matchAll(/^(\d+) (.*)/gm)],
    ([, id]) => id,
  );
  const contradicted = [...seen].flatMap(([id, all]) => {
    const [, , other] = all.find(([, , verdict]) => verdict !== 'fits') ?? [];
    const { file, line, targets } = sites[id];
    return other ? `${file}:${line} ran on ${other}, not ${targets.join(' or ')}` : [];
  });
  return { ran: seen.size, contradicted };
}
