import { same } from '../collections.js';
import { descriptorOf, scopeOf, typeName, variableIn, withoutVersion } from './keys.js';

const MAX_TEXT = 1000;
const OPERATORS = {
  __proto__: null,
  coalesce: '??',
  ternary: '?:',
  ternary_full: '?:',
  match: 'match',
  access_array: '[]',
};

const isAnonymous = (key) => /anon-class-\d+#/.test(key);
const isOfClosure = (symbol) => /anon-func-\d+\(\)\./.test(symbol);
const isVariable = ({ detail }) => detail === 'parameter' || detail === 'local';

/** By what differs: the fault, and the check that must hold for it to be the cause. */
export const NODE_RULES = {
  extra: [
    [10, isNamedExternal],
    [2, ({ key, mine }, evidence) => evidence.recorded.isShared(key) && same(mine, bodyNode(key, evidence))],
    [7, isPromotedArgument],
    [7, isAnonymousClass],
  ],
  missing: [
    // A closure is no node, so its parameter is a Value of the declaration around it.
    [
      4,
      ({ key, theirs }, evidence) => theirs.kind === 'Argument' && valueOfClosureParameter(key, evidence) !== undefined,
    ],
  ],
  kind: [
    [
      7,
      ({ key, theirs, mine }, { declared }) =>
        theirs.kind === 'EnumCase' && mine.kind === 'Const' && /^(?!case )./.test(declared.signatureOf(key)),
    ],
  ],
  name: [
    [8, ({ theirs, mine }) => theirs.kind === 'Function' && theirs.name === `${mine.name}().`],
    [16, asRecorded('name')],
  ],
  fqn: [
    [8, ({ key, theirs, mine }) => !key.includes('#') && theirs.fqn.replace('().', '()') === mine.fqn],
    [4, ({ key, mine }, { declared }) => isAnonymous(key) && mine.fqn === declared.fqnOf(key)],
    [4, (pair, evidence) => /anon-(func|class)-\d/.test(pair.theirs.fqn) && asRecorded('fqn')(pair, evidence)],
    [16, (pair, evidence) => !isVariable(pair.theirs) && asRecorded('fqn')(pair, evidence)],
  ],
  range: [
    [1, (pair, evidence) => isVariable(pair.theirs) && asRecorded('range')(pair, evidence)],
    [16, asRecorded('range')],
  ],
  extent: [[1, asRecorded('extent')]],
  type: [[2, (pair, evidence) => evidence.recorded.isShared(pair.key) && asRecorded('type')(pair, evidence)]],
  documentation: [
    [17, ({ theirs, mine }) => same(plainDocumentation(theirs, Infinity), mine.documentation)],
    ['limit', ({ theirs, mine }) => same(plainDocumentation(theirs, MAX_TEXT), mine.documentation)],
  ],
};

function asRecorded(field) {
  return ({ key, mine }, evidence) => {
    const expected = bodyNode(key, evidence);
    return expected !== undefined && same(mine[field], expected[field]);
  };
}

/** The Call or Value that a record of the index describes. */
function bodyNode(key, evidence) {
  const record = evidence.recordOf(key);
  if (!record) return undefined;
  const { file, line, col } = record.location;
  const owner = evidence.declared.fqnOf(evidence.ownerOf(key));
  const link = evidence.recorded.links.get(key);
  const start = [line - 1, col];
  const common = { file, symbol: '', documentation: [] };
  if (link) {
    const range = link.named?.range ?? [...start, ...start];
    const place = { ...common, range, extent: [...start, ...range.slice(2)] };
    const fqn = `${owner}@${range[0] + 1}:${range[1] + 1}`;
    if (key.startsWith('call '))
      return { ...place, kind: 'Call', name: callName(record), fqn, detail: record.kind, type: undefined };
    const type = typeName(record.return_type);
    return { ...place, kind: 'Value', name: '(result)', fqn: `${fqn}:(result)`, detail: 'result', type };
  }
  const descriptor = descriptorOf(record.symbol ?? '');
  const variable = variableIn(descriptor);
  const name = variable ?? (record.kind === 'constant' && descriptor ? lastName(descriptor) : `(${record.kind})`);
  const range = [...start, line - 1, col + (variable?.length ?? 0)];
  const fqn = !variable
    ? `${owner}@${line}:${col + 1}:${name}`
    : record.kind === 'local'
      ? `${owner}.local${name}@${line}`
      : `${owner}.${name}${isOfClosure(descriptor) ? `@${line}` : ''}`;
  const symbol = withoutVersion(record.symbol ?? '');
  const type = typeName(record.type);
  return { ...common, kind: 'Value', name, fqn, symbol, range, extent: range, detail: record.kind, type };
}

function callName({ kind, kind_type, callee }) {
  if (OPERATORS[kind]) return OPERATORS[kind];
  const name = callee ? lastName(descriptorOf(callee)).replace(/^\$/, '') : '(call)';
  return kind_type === 'invocation' ? `${name}()` : name;
}

function lastName(descriptor) {
  return /([^/#]*?)(\(\))?[.#]?$/.exec(descriptor)[1];
}

/** An external is right if some edge of ours leads to it, as each of those is checked against the index. */
function isNamedExternal({ key, mine }, { ourTargets }) {
  return key.startsWith('external ') && mine.file === null && ourTargets.has(key);
}

function isPromotedArgument({ key, mine }, evidence) {
  const property = evidence.promotedBy(key);
  const found = [mine.kind, mine.fqn, mine.file, mine.range];
  return property && same(found, ['Argument', evidence.declared.fqnOf(key), property.file, property.range]);
}

function isAnonymousClass({ key, mine }, { declared }) {
  const [first] = /anon-class-\d+#$/.test(key) ? declared.membersOf(key) : [];
  const found = [mine.kind, mine.fqn, mine.file, mine.range?.[0]];
  return first && same(found, ['Class', declared.fqnOf(key), first.file, (first.enclosing ?? first.range)[0]]);
}

/** The key of our Value for upstream's Argument of a closure. */
export function valueOfClosureParameter(key, { declared, ours }) {
  const definition = isOfClosure(scopeOf(key) ?? '') ? declared.definitions.get(key) : undefined;
  const value = definition && `value ${definition.file}:${definition.range[0] + 1}:${definition.range[1]}`;
  return ours.nodes.get(value)?.detail === 'parameter' ? value : undefined;
}

/** The declaration on one line, and the doc comment with real line breaks. */
function plainDocumentation({ documentation: [fenced = '', ...rest] }, limit) {
  const cut = (text) => (text.length > limit ? `${text.slice(0, limit - 1)}…` : text);
  const declaration = fenced.slice('```php\n'.length, -'\n```'.length).replace(/\s*\n\s*/g, ' ');
  const comment = rest.join('\n').replaceAll('<br>', '\n').trim();
  return [`\`\`\`php\n${cut(declaration.trim())}\n\`\`\``, ...(comment ? [cut(comment)] : [])];
}
