import { groupBy } from '../../dist/core/collections.js';
import { shuffled } from '../support/random.js';
import { ts } from './project.js';

/**
 * The ground truth for "what breaks": seeded declarations, each with the files that get a new error when it alone is
 * renamed. The kinds take turns, and each declaration is named in another file, since its own is trivial to list.
 */
export function findRenames(project, size) {
  const used = usedElsewhere(project);
  const candidates = project.sources
    .flatMap(declarationsOf)
    .filter(({ nodes }) => nodes.some((node) => used.has(node)));
  const sample = [...groupBy(candidates, ({ kind }) => kind).values()]
    .flatMap((ofKind) => shuffled(ofKind).map((candidate, turn) => ({ ...candidate, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, size);

  // A rename adds no line, so an error that was there before has the same place after.
  const keyOf = ({ file, line, code }) => `${file}:${line}:${code}`;
  const before = groupBy(project.errors(), keyOf);
  return sample.map(({ kind, nodes }) => {
    const source = nodes[0].getSourceFile();
    const text = nodes.reduceRight(
      (held, { name }) => `${held.slice(0, name.end)}_renamed${held.slice(name.end)}`,
      source.text,
    );
    const added = [...groupBy(project.errors({ source, text }), keyOf)].flatMap(([key, errors]) =>
      errors.slice(before.get(key)?.length ?? 0),
    );
    const broken = [...groupBy(added, ({ file }) => file).values()].map(([first]) => first);
    const { name } = nodes.find(({ body }) => body) ?? nodes[0];
    return { kind, name: name.text, ...project.placeOf(name), broken };
  });
}

/** What is declared at the top of a file, or in a class or interface there. Overloads are one declaration. */
function declarationsOf(source) {
  const top = source.statements.flatMap((statement) =>
    ts.isVariableStatement(statement) ? statement.declarationList.declarations : [statement],
  );
  const owners = top.filter((node) => ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node));
  const isStatic = (node) => (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Static) !== 0;
  return [top, ...owners.map(({ members }) => members)].flatMap((siblings) => {
    const named = siblings.filter((node) => kindOf(node) && node.name && ts.isIdentifier(node.name));
    const groups = groupBy(named, (node) => `${kindOf(node)} ${isStatic(node)} ${node.name.text}`);
    return [...groups.values()].map((nodes) => ({ kind: kindOf(nodes[0]), nodes }));
  });
}

function kindOf(node) {
  if (ts.isFunctionDeclaration(node)) return 'function';
  if (ts.isClassDeclaration(node)) return 'class';
  if (ts.isInterfaceDeclaration(node)) return 'interface';
  if (ts.isTypeAliasDeclaration(node)) return 'type alias';
  if (ts.isVariableDeclaration(node) && node.parent.flags & ts.NodeFlags.Const) return 'constant';
  if (ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return 'method';
  return ts.isPropertyDeclaration(node) || ts.isPropertySignature(node) ? 'property' : undefined;
}

function usedElsewhere(project) {
  const used = new Set();
  for (const source of project.sources) {
    const visit = (node) => {
      if (!ts.isIdentifier(node)) return void ts.forEachChild(node, visit);
      for (const declaration of project.declarationsAt(node))
        if (declaration.getSourceFile() !== source) used.add(declaration);
    };
    visit(source);
  }
  return used;
}
