import { once } from '../../../core/collections.ts';
import type { FileFixtures, Marks, Request, Requester } from '../fixtures.ts';
import type { Node, Tree } from '../tree.ts';
import { moduleNamed } from './imports.ts';

const FIXTURE = /(^|\.)(yield_|async_)?fixture$/;
const TEST_FILE = /(^|\/)(test[^/]*|[^/]*_tests?)\.py$|(^|\/)(tests?|testing)\//;
const NAME = /^[\p{L}\p{N}_-]+$/u;
const LATE = /(^|\.)(getfixturevalue|lazy_fixture|lf|fixture_ref)$/;

/** Reads pytest's fixtures, marks and tests. */
export function fixturesIn({ root, text }: Tree, path: string): FileFixtures {
  const found: FileFixtures = {
    fixtures: [],
    tests: [],
    marks: [],
    late: [],
    imports: [],
    plugins: [],
    isShared: /(^|\/)conftest\.py$/.test(path),
  };
  const variables = new Map<string, Node>();
  const allStrings = once(() => stringsIn(root));

  function marksOf(written: readonly Node[]): Marks {
    const all = written.flatMap((mark) => itemsOf(variables.get(mark.text) ?? mark));
    const calls = (name: RegExp): Node[] => all.filter((mark) => name.test(mark.get('function')?.text ?? ''));
    return {
      used: calls(/(^|\.)usefixtures$/).flatMap((call) => stringsIn(call.get('arguments'))),
      filled: [
        ...calls(/(^|\.)parametrize$/).flatMap(parametrized),
        ...calls(/(^|\.)given$/).flatMap((call) => operandsOf(call).flatMap((each) => each.get('name')?.text ?? [])),
      ],
    };
  }

  function visitFunction(node: Node, decorators: readonly Node[], inClass: boolean): void {
    const name = node.get('name') as Node;
    const fixture = decorators.find((each) => FIXTURE.test((each.get('function') ?? each).text));
    const isTest = !fixture && name.text.startsWith('test');
    const requester = (): Requester => {
      const hasSelf = inClass && !decorators.some(({ text }) => text === 'staticmethod');
      const parameters = requestsOf(node).slice(Number(hasSelf) + decorators.filter(passesMock).length);
      return { at: name.start, parameters, ...marksOf(decorators) };
    };
    if (fixture) {
      const [given] = stringsIn(keywordOf(fixture, 'name'));
      const isAutomatic = keywordOf(fixture, 'autouse')?.text === 'True';
      found.fixtures.push({ ...requester(), givenName: given?.name, isAutomatic });
    } else if (isTest && !found.isShared && (TEST_FILE.test(path) || /\bpytest\b/.test(text)))
      found.tests.push(requester());
    const whole = node.parent?.type === 'decorated_definition' ? node.parent : node;
    if (/getfixturevalue|fixture_ref|lazy_fixture|\blf\(/.test(whole.text)) visitLate(whole, decorators, name.start);
  }

  function visitLate(whole: Node, decorators: readonly Node[], ownerAt: number): void {
    whole.each((node) => {
      const [operand] = node.type === 'call' && LATE.test(node.get('function')?.text ?? '') ? operandsOf(node) : [];
      if (!operand) return true;
      // A computed name is most often one of the values that the function is parametrized with.
      const values = decorators.flatMap(valuesOf).flatMap((each) => stringsIn(variables.get(each.text) ?? each));
      const named = operand.type === 'string' ? stringsIn(operand) : values;
      for (const request of named) found.late.push({ ...request, ownerAt });
      for (const { name } of named.length === 0 ? allStrings() : [])
        found.late.push({ name, at: operand.start, ownerAt, isGuess: true });
      return true;
    });
  }

  function visitAssignment(node: Node, classAt: number | undefined): void {
    const [name, value] = [node.get('left')?.text ?? '', node.get('right')];
    if (!value) return;
    if (name === 'pytestmark') found.marks.push({ ...marksOf(itemsOf(value)), classAt });
    else if (name === 'pytest_plugins')
      for (const { name, at } of stringsIn(value, /^[\w.]+$/)) found.plugins.push({ ...moduleNamed(name, path), at });
    else if (classAt === undefined) variables.set(name, value);
  }

  function visit(node: Node, classAt: number | undefined): boolean {
    const decorators = (): Node[] =>
      node.parent?.ofType('decorator').flatMap(({ children }) => children.slice(0, 1)) ?? [];
    if (node.type === 'function_definition') visitFunction(node, decorators(), classAt !== undefined);
    else if (node.type === 'class_definition') {
      const at = node.get('name')?.start;
      found.marks.push({ ...marksOf(decorators()), classAt: at });
      node.get('body')?.each((inner) => visit(inner, at));
    } else if (node.type.endsWith('assignment')) visitAssignment(node, classAt);
    else if (node.type === 'import_from_statement' && classAt === undefined) {
      const module = moduleNamed(node.get('module_name')?.text ?? '', path);
      for (const each of [...node.all('name'), ...node.ofType('wildcard_import')]) {
        const name = (each.get('name') ?? each).text;
        found.imports.push({ module, name, local: each.get('alias')?.text ?? name, at: each.start });
      }
    } else return node.type !== 'decorator';
    return false;
  }

  root.each((node) => visit(node, undefined));
  found.marks = found.marks.filter(({ used, filled }) => used.length + filled.length > 0);
  return found;
}

/** The parameters that have no default and take no rest. */
function requestsOf(callable: Node): Request[] {
  return (callable.get('parameters')?.children ?? []).flatMap((parameter) => {
    const name = parameter.type === 'typed_parameter' ? parameter.children[0] : parameter;
    return name?.type === 'identifier' ? { name: name.text, at: name.start } : [];
  });
}

/** The names that a `parametrize` fills itself. An `indirect` one goes to the fixture of its name. */
function parametrized(call: Node): string[] {
  const names = stringsIn(keywordOf(call, 'argnames') ?? operandsOf(call)[0], /\S/).flatMap(({ name }) =>
    name.split(','),
  );
  const indirect = keywordOf(call, 'indirect');
  const passedOn = stringsIn(indirect).map(({ name }) => name);
  return indirect?.text === 'True' ? [] : names.map((name) => name.trim()).filter((name) => !passedOn.includes(name));
}

/** The values of a `parametrize`, or the `params` of a fixture. */
function valuesOf(decorator: Node): Node[] {
  const isMark = /parametrize$/.test(decorator.get('function')?.text ?? '');
  const values = isMark
    ? (keywordOf(decorator, 'argvalues') ?? operandsOf(decorator)[1])
    : keywordOf(decorator, 'params');
  return values ? [values] : [];
}

/** `patch` fills the first parameter that is left with its mock, unless it is given what to put in its place. */
function passesMock(decorator: Node): boolean {
  const [, ofObject] = /(?:^|\.)patch(\.object|)$/.exec(decorator.get('function')?.text ?? '') ?? [];
  const positional = operandsOf(decorator).filter(({ type }) => type !== 'keyword_argument');
  return ofObject !== undefined && positional.length <= (ofObject ? 2 : 1) && !keywordOf(decorator, 'new');
}

function operandsOf(call: Node): Node[] {
  return call.get('arguments')?.children ?? [];
}

function keywordOf(call: Node, name: string): Node | undefined {
  return operandsOf(call)
    .find((operand) => operand.type === 'keyword_argument' && operand.get('name')?.text === name)
    ?.get('value');
}

function itemsOf(node: Node): Node[] {
  return /^(list|tuple|expression_list)$/.test(node.type) ? node.children : [node];
}

/** The plain strings under a node that could be names. */
function stringsIn(top: Node | undefined, fits = NAME): Request[] {
  const strings: Request[] = [];
  top?.each(({ type, text, start, parent }) => {
    const isPlain = type === 'string_content' && parent?.ofType('interpolation').length === 0;
    if (isPlain && fits.test(text)) strings.push({ name: text, at: start });
    return true;
  });
  return strings;
}
