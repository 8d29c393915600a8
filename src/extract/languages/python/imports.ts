import { folderOf, joined } from '../../../core/paths.ts';
import type { ModuleName } from '../fixtures.ts';
import type { ComputedImport } from '../syntax.ts';
import type { Node } from '../tree.ts';

/** Any folder above a file can be on the path, so `src/shop/cart.py` is `src.shop.cart` as well as `shop.cart`. */
export function moduleNames(path: string): string[] {
  if (path.endsWith('.pyi')) return [];
  const parts = path.replace(/(\/__init__)?\.py$/, '').split('/');
  return parts.slice(0, Math.max(1, parts.length - 1)).map((_, at) => parts.slice(at).join('.'));
}

/** The names of a `from … import`. A script finds the modules in its own folder first. */
export function importedNames(node: Node, path: string): { name: Node; local: string; fqns: string[] }[] {
  const [, dots = '', module] = /^(\.*)(.*)$/s.exec(node.get('module_name')?.text ?? '') ?? [];
  if (node.type !== 'import_from_statement') return [];
  const folders = folderOf(path).split('/').filter(Boolean);
  const base = folders.slice(0, folders.length - Math.max(0, dots.length - 1));
  return node.all('name').map((each) => {
    const name = (each.get('name') ?? each).children[0] ?? each;
    const beside = [...base, module, name.text].filter(Boolean).join('.');
    return {
      name,
      local: each.get('alias')?.text ?? name.text,
      fqns: dots ? [beside] : [beside, `${module}.${name.text}`],
    };
  });
}

/** The files that a module's name may mean in a file. Any folder above that may be on the path. */
export function moduleNamed(written: string, path: string): ModuleName {
  const [, dots = '', name = ''] = /^(\.*)(.*)$/s.exec(written) ?? [];
  const folders = folderOf(path).split('/').filter(Boolean);
  const depths = dots ? [folders.length + 1 - dots.length] : Array.from(['', ...folders].keys()).reverse();
  const stems = depths.map((depth) => joined(...folders.slice(0, Math.max(0, depth)), ...name.split('.')));
  return { paths: stems.flatMap((stem) => [joined(stem, '__init__.py'), `${stem}.py`]), name: dots ? undefined : name };
}

/** Reads a call of `import_module` whose name has a fixed start. Each variable in it stands for one part of the name. */
export function computedImport(call: Node, path: string): ComputedImport | undefined {
  const [written, from] = call.get('arguments')?.children ?? [];
  const callee = call.get('function');
  if (!written || (callee?.get('attribute') ?? callee)?.text !== 'import_module') return undefined;
  const own = path.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.');
  const textOf = (node: Node): string => {
    const parts = node.children.filter(({ type }) => type !== 'string_start' && type !== 'string_end');
    if (node.type === 'string_content') return node.text.replace(/%s|\{\w*\}/g, '*');
    if (node.type === 'string' || node.type === 'interpolation') return parts.map(textOf).join('');
    if (node.type === 'binary_operator')
      return (parts[1]?.text === '%' ? parts.slice(0, 1) : parts.filter(({ field }) => field !== 'operator'))
        .map(textOf)
        .join('');
    const formatted = node.get('function')?.get('attribute')?.text === 'format' && node.get('function')?.get('object');
    if (formatted) return textOf(formatted);
    return node.text === '__name__' ? own : node.text === '__package__' ? folderOf(path).replaceAll('/', '.') : '*';
  };
  const name = textOf(written);
  const whole = /^\.[^.]/.test(name) && from ? textOf(from.get('value') ?? from) + name : name;
  if (!/^\w+(\.[\w*]+)*$/.test(whole)) return undefined;
  const modules = new RegExp(`^${whole.replaceAll('.', '\\.').replace(/\*+/g, '\\w+')}$`);
  return { at: written, modules, taken: takenFrom(call) };
}

/** The names that are taken from what a call gives: at once, or through the variable that it is put in. */
function takenFrom(call: Node): Node[] {
  const { parent } = call;
  if (parent?.type === 'attribute') return parent.all('attribute');
  const variable = parent?.type === 'assignment' ? parent.get('left')?.text : undefined;
  const names: Node[] = [];
  (variable ? call.within('function_definition')?.get('body') : undefined)?.each((node) => {
    const isTaken = node.type === 'attribute' && node.start > call.end && node.get('object')?.text === variable;
    if (isTaken) names.push(...node.all('attribute'));
    return !node.type.endsWith('_definition');
  });
  return names;
}
