import { groupBy } from '../../dist/core/collections.js';
import { ts } from './project.js';

const MIN_WORDS = 6;

/**
 * Questions after CodeSearchNet's protocol: the first sentence of a doc comment must find the declaration that it was on.
 * `main` has those of exported functions, classes and public methods, and `others` those of any other declaration.
 * `blanked` is each file with its comments turned into spaces.
 */
export function findQuestions(project) {
  const ask = (declarationsIn) =>
    unique(project.sources.flatMap((source) => questionsOf(project, [...declarationsIn(source)])));
  const blanked = project.sources.map((source) => [project.placeOf(source).file, blankComments(source)]);
  return { main: ask(exported), others: ask(others), blanked };
}

/** Overloads share a key. */
function* exported(source) {
  const has = (node, flags) => (ts.getCombinedModifierFlags(node) & flags) !== 0;
  for (const statement of source.statements) {
    const nodes = ts.isVariableStatement(statement)
      ? statement.declarationList.declarations.filter(holdsFunction)
      : [statement].filter((node) => ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node));
    for (const node of nodes.filter((each) => isNamed(each) && has(each, ts.ModifierFlags.Export))) {
      yield [node.name.text, node];
      for (const member of node.members ?? []) {
        if (!ts.isMethodDeclaration(member) || !isNamed(member)) continue;
        if (has(member, ts.ModifierFlags.NonPublicAccessibilityModifier)) continue;
        yield [node.name.text + (has(member, ts.ModifierFlags.Static) ? '.' : '#') + member.name.text, member];
      }
    }
  }
}

/** Types, constants, fields and whatever is not exported, at the top of a file or one level in. */
function* others(source) {
  const taken = new Set([...exported(source)].map(([, node]) => node));
  for (const statement of source.statements) {
    const nodes = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [statement];
    for (const node of nodes.filter(isNamed)) {
      if (!taken.has(node)) yield [node.name.text, node];
      for (const member of node.members ?? [])
        if (isNamed(member) && !taken.has(member)) yield [`${node.name.text}.${member.name.text}`, member];
    }
  }
}

function isNamed({ name }) {
  return name !== undefined && ts.isIdentifier(name);
}

function holdsFunction({ initializer, type }) {
  if (initializer && (ts.isArrowFunction(initializer) || ts.isFunctionExpression(initializer))) return true;
  if (!type) return false;
  return (
    ts.isFunctionTypeNode(type) || (ts.isTypeLiteralNode(type) && type.members.some(ts.isCallSignatureDeclaration))
  );
}

/** One for each key. Among overloads, the comment of the implementation wins. */
function questionsOf(project, declarations) {
  return [...groupBy(declarations, ([key]) => key).values()].flatMap((group) => {
    const nodes = group.map(([, node]) => node);
    const { name } = nodes[0];
    const sentence = [...nodes.filter(({ body }) => body), ...nodes].map(firstSentence).find(Boolean) ?? '';
    const query = withoutMarkup(sentence);
    if (query.split(' ').length < MIN_WORDS || givesAway(sentence, name.text)) return [];
    const { file, line } = project.placeOf(name);
    return { query, file, name: name.text, line };
  });
}

function firstSentence(node) {
  const comment = ts.getJSDocCommentsAndTags(node).findLast(ts.isJSDoc)?.comment;
  const [paragraph] = (ts.getTextOfJSDocComment(comment) ?? '').trim().split(/\n\s*\n|```/);
  return paragraph
    .replace(/\s+/g, ' ')
    .split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.) /)[0]
    .trim();
}

/** Whether it has the name as code, or spelt like no English word. The plain word "filter" does not count. */
function givesAway(sentence, name) {
  const isPlain = /^[A-Za-z][a-z]*$/.test(name);
  const code = isPlain ? (sentence.match(/`[^`]*`|\{@link[^}]*\}|[\w$]+\(/g) ?? []).join(' ') : sentence;
  return new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`).test(code);
}

function withoutMarkup(sentence) {
  return sentence
    .replace(/\{@link\w*\s+([^\s|}]+)[\s|]*([^}]*)\}/g, (_, target, label) => label || target)
    .replace(/\[([^\]]+)\]\([^)]*\)/g, '$1')
    .replace(/<\/?(?:a|span|code)\b[^>]*>|`|\*\*/g, '');
}

/** A sentence that several declarations share has no single answer. */
function unique(questions) {
  const groups = groupBy(questions, ({ query }) => query.toLowerCase().replace(/\.$/, ''));
  return [...groups.values()].filter(({ length }) => length === 1).flat();
}

/** Comments lie between tokens, so blanking those gaps cannot harm a string. */
function blankComments(source) {
  let result = '';
  const visit = (node) => {
    if (ts.isJSDoc(node)) return;
    if (!ts.isToken(node)) return node.getChildren(source).forEach(visit);
    result += source.text.slice(result.length, node.getStart(source)).replace(/[^\r\n]/g, ' ') + node.getText(source);
  };
  visit(source);
  return result;
}
