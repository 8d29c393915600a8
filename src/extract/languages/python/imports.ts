import { folderOf } from '../../../core/paths.ts';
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
