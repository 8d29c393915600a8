import { type Expression, NONE, type Operand, UNKNOWN } from '../../sketch/expression.ts';
import { asWritten, quoted, type Sketcher, type SketchRules } from '../../sketch/sketcher.ts';
import { assign, type Form, item, member, NAME, NOTHING, type Table, through, words } from '../syntax.ts';
import type { Node } from '../tree.ts';

const PACKAGE = /\b(?:from|require\(|import\(?)\s*['"](?:node:)?((?:@[\w.-]+\/)?\w[\w.-]*)/g;
const SCRIPT = /(<script\b(?:"[^"]*"|'[^']*'|[^>"'])*>|^\s*---)([\s\S]*?)(?=<\/script>|\n---|$)|[^<]+|</g;

/** The scripts of a component, each in its place, with the rest blanked out. */
export function scriptsIn(text: string): string {
  const blank = (part: string): string => part.replace(/[^\r\n]/g, ' ');
  return text.replace(SCRIPT, (whole, opening?: string, code?: string) =>
    opening ? blank(opening) + code : blank(whole),
  );
}

const first = ({ children }: Node): Form => ({ is: 'through', values: children.slice(0, 1) });

/** The compiler makes the graph of a script, so only a sketch needs these. */
export const scriptForms: Table<Form> = {
  identifier: NAME,
  type_identifier: NAME,
  shorthand_property_identifier: NAME,
  this: () => ({ is: 'this' }),
  super: () => ({ is: 'super' }),
  member_expression: member('object', 'property'),
  nested_type_identifier: member('module', 'name'),
  subscript_expression: item('object'),
  call_expression: (node) => callOf(node, 'function'),
  new_expression: (node) => callOf(node, 'constructor'),
  ternary_expression: (node) => ({
    is: 'choice',
    detail: 'ternary_full',
    operands: ['condition', 'consequence', 'alternative'].flatMap((field) => node.all(field)),
  }),
  parenthesized_expression: through(),
  await_expression: through(),
  type_assertion: through(),
  type_annotation: first,
  as_expression: first,
  satisfies_expression: first,
  non_null_expression: first,
  generic_type: first,
  instantiation_expression: first,
  union_type: first,
  decorator: first,
  variable_declarator: assign('name', 'value', true),
  assignment_expression: assign('left', 'right'),
  object_pattern: ({ children }) => ({ is: 'through', values: children }),
  assignment_pattern: first,
  object_assignment_pattern: first,
  rest_pattern: first,
  shorthand_property_identifier_pattern: (name) => ({ is: 'take', name, pattern: name }),
  pair_pattern: (node) => ({ is: 'take', name: node.get('key') as Node, pattern: node.get('value') as Node }),
  return_statement: ({ children }) => ({ is: 'return', values: children }),
  function_declaration: functionOf,
  generator_function_declaration: functionOf,
  function_expression: functionOf,
  arrow_function: functionOf,
  method_definition: functionOf,
  interface_declaration: NOTHING,
  type_alias_declaration: NOTHING,
};

export const typescriptSketch: SketchRules = {
  packagesIn: (text) => [...text.matchAll(PACKAGE)].map((match) => match[1] as string),
  blocks: words('statement_block if_statement switch_case'),
  decoratorsOf(node) {
    const all = node.ofType('decorator');
    if (node.parent?.type === 'export_statement') all.push(...node.parent.ofType('decorator'));
    else for (let each = node.previous; each?.type === 'decorator'; each = each.previous) all.unshift(each);
    return all;
  },
  nodes: {
    string: (node, sketcher) => quoted(node, sketcher),
    template_string: (node, sketcher) => quoted(node, sketcher, 'template_substitution'),
    number: asWritten,
    true: asWritten,
    false: asWritten,
    undefined: () => NONE,
    null: () => NONE,
    binary_expression: (node, sketcher) => sketcher.sum(node),
    augmented_assignment_expression(node, sketcher) {
      const [left, right] = [node.get('left') as Node, sketcher.of(node.get('right'))];
      if (left.type === 'identifier' && node.get('operator')?.text === '+=')
        sketcher.rebind(left, { is: 'joined', parts: [sketcher.of(left), right] }, node);
      return UNKNOWN;
    },
    array: (node, sketcher) => sketcher.list(node.children, 'spread_element'),
    object: (node, sketcher) =>
      sketcher.record(
        node,
        node.children.map((each): Operand => {
          const key = each.get('key') ?? each.get('name') ?? each;
          if (each.type === 'spread_element') return sketcher.operand(each, each.type);
          if (each.type !== 'method_definition')
            return { name: unquoted(key), value: sketcher.of(each.get('value') ?? each) };
          const value = sketcher.of(each);
          // A method is no variable of the code around its object.
          sketcher.body.variables.get(key.text)?.pop();
          return { name: key.text, value };
        }),
      ),
    class_declaration: classOf,
    abstract_class_declaration: classOf,
    class: classOf,
    public_field_definition(node, sketcher) {
      const [value, type] = ['value', 'type'].map((field) => sketcher.of(node.get(field)));
      sketcher.bind(node.get('name') as Node, value as Expression, node, {
        type,
        decorators: sketcher.decorators(node),
      });
      return UNKNOWN;
    },
    method_definition(node, sketcher) {
      const parameters = node.get('name')?.text === 'constructor' ? (node.get('parameters')?.children ?? []) : [];
      for (const each of parameters)
        if (/\b(private|protected|public|readonly)\s/.test(each.text))
          sketcher.field(each.get('pattern') ?? each, UNKNOWN, each, sketcher.of(each.get('type')));
      return undefined;
    },
    enum_assignment(node, sketcher) {
      sketcher.field(node.get('name') ?? node, sketcher.of(node.get('value')), node);
      return UNKNOWN;
    },
    for_in_statement: (node, sketcher) =>
      sketcher.loop(node.get('left'), node.get('right'), () => sketcher.all(node.all('body'))),
    import_statement(node, sketcher) {
      const module = moduleAt(node.get('source') ?? node.children[0]?.get('source'));
      node.children[0]?.each((each) => {
        if (!module || (each.type !== 'identifier' && each.type !== 'import_specifier')) return true;
        const name = each.get('name')?.text ?? (each.parent?.type === 'import_clause' ? 'default' : undefined);
        sketcher.bind(each.get('alias') ?? each.get('name') ?? each, { ...module, name }, node);
        return false;
      });
      return UNKNOWN;
    },
    export_statement(node, sketcher) {
      const declaration = node.get('declaration') ?? node.get('value');
      const value = sketcher.of(declaration);
      const isDefault = node.get('value') || /^export\s+default\b/.test(node.text);
      if (declaration && isDefault) sketcher.bind({ text: 'default', start: declaration.start }, value, node);
      const exported = exportsOf(sketcher);
      if (isDefault) exported.add('default');
      else
        declaration?.each((each) => {
          if (
            /identifier(_pattern)?$/.test(each.type) &&
            each.field !== 'key' &&
            (each.field !== 'value' || each.parent?.type === 'pair_pattern')
          )
            exported.add(each.text);
          return each === declaration || each.field === 'name' || /declarator|pattern/.test(each.type);
        });
      const module = moduleAt(node.get('source'));
      if (module && node.children.length === 1) sketcher.sketch.reexports.push(module.at);
      for (const each of node.ofType('export_clause')[0]?.children ?? []) {
        exported.add((each.get('alias') ?? each.get('name') ?? each).text);
        const [name, alias] = [each.get('name') ?? each, each.get('alias')];
        if (module || alias)
          sketcher.bind(alias ?? name, module ? { ...module, name: name.text } : sketcher.of(name), node);
      }
      return UNKNOWN;
    },
    assignment_expression(node, sketcher) {
      const left = node.get('left') as Node;
      const [isExport, text = 'default'] = /^(?:module\.exports|(?:module\.)?exports\.(\w+))$/.exec(left.text) ?? [];
      if (!isExport) return undefined;
      exportsOf(sketcher).add(text);
      const value = sketcher.of(node.get('right'));
      sketcher.bind({ text, start: (left.get('property') ?? left).start }, value, node);
      return value;
    },
    call_expression: (node) =>
      /^(require|import)$/.test(node.children[0]?.text ?? '')
        ? moduleAt(node.get('arguments')?.children[0])
        : undefined,
    decorator: (node, sketcher) => sketcher.of(node.children[0]),
  },
};

function exportsOf({ sketch }: Sketcher): Set<string> {
  sketch.exports ??= new Set();
  return sketch.exports;
}

function callOf(node: Node, field: string): Form | undefined {
  const callee = node.get(field);
  const operands = (node.get('arguments')?.children ?? []).map((value) => ({
    value,
    isSpread: value.type === 'spread_element',
  }));
  return callee && { is: 'call', callee, operands };
}

function functionOf(node: Node): Form {
  const list = node.get('parameters')?.children ?? node.all('parameter');
  const parameters = list
    .filter((each) => each.get('pattern')?.type !== 'this')
    .map((each) => {
      const pattern = each.get('pattern') ?? each;
      const rest = pattern.type === 'rest_pattern' ? ('positional' as const) : undefined;
      return {
        node: each,
        name: rest ? pattern.children[0] : pattern,
        type: each.get('type'),
        fallback: each.get('value'),
        rest,
      };
    });
  const body = node.get('body');
  return { is: 'function', parameters, body, isExpression: body?.type !== 'statement_block' };
}

function classOf(node: Node, sketcher: Sketcher): Expression {
  const bases = node.ofType('class_heritage')[0]?.ofType('extends_clause')[0]?.all('value') ?? [];
  const members = node.get('body')?.children.filter(({ type }) => type !== 'decorator') ?? [];
  return sketcher.class(node, node.get('name'), bases, members);
}

function moduleAt(specifier: Node | undefined): (Expression & { is: 'import' }) | undefined {
  if (specifier?.type !== 'string') return undefined;
  return { is: 'import', path: unquoted(specifier).replace(/^node:/, ''), at: specifier.start + 1 };
}

function unquoted({ type, text }: Node): string {
  return type === 'string' ? text.slice(1, -1) : text;
}
