import type { GraphNode } from '../../../core/graph/model.ts';
import { COMPOSED, type Outlining, ownerOf } from '../outlined/outlining.ts';

/** A name that is looked up at run time, from a string with code in it or from any other expression. */
const LOOKED_UP =
  /\b(?:(?:public_)?send|__send__|try|(?:public_|instance_)?method|const_get|instance_variable_[gs]et)(?:\(\s*| +)(?::?"(?<text>[^"\n]*#\{[^\n]*?)"|(?!(?:if|unless|and|or|do|end|then|rescue)\b)[a-z_@*])|\b(?:safe_)?constantize\b/g;

export const rubyOutlining: Outlining = {
  indexer: { name: 'scip-ruby', scheme: 'scip-ruby' },
  templates: /\.erb$/,
  mentionsIn: (text) =>
    [...text.matchAll(LOOKED_UP)]
      .filter(
        ({ index }) =>
          !/(^|\s)#(?!\{).*$|\bdef (self\.)?$/.test(/.*$/.exec(text.slice(Math.max(0, index - 200), index))?.[0] ?? ''),
      )
      .map(({ index, groups }) => [index, COMPOSED, 'composed', groups?.text?.replace(/#\{.*\}|#\{.*/, '*') ?? '*']),
  spellingsOf(node) {
    const { name, detail } = node;
    if (name === 'initialize') return [name, 'new', ownerOf(node)];
    return /\w=$/.test(name) ? [name, name.slice(0, -1)] : detail === 'attribute' ? [name, `${name}=`] : [name];
  },
  isSame: (node, other) =>
    node.fqn === other.fqn && (isNamespace(node) ? isNamespace(other) : isSingleton(node) === isSingleton(other)),
  isPart: isNamespace,
  meant(matches, asked) {
    // `Cart.total` is the class's own method, and `Cart#total` that of its objects.
    const [, mark] = /([.#])[^.#:]*$/.exec(asked) ?? [];
    const fitting = matches.filter((node) => !mark || isSingleton(node) === (mark === '.'));
    const all = fitting.length > 0 ? fitting : matches;
    const parts = all.filter(isNamespace).sort((a, b) => weightOf(a) - weightOf(b));
    const homes = new Map(parts.map((part) => [part.fqn, part]));
    return all.filter((node) => !isNamespace(node) || homes.get(node.fqn) === node);
  },
  scopes: async (lookups) => new (await import('./scopes.ts')).RubyScopes(lookups),
};

/** A class or a module, which any file can open again. */
export function isNamespace({ kind }: GraphNode): boolean {
  return kind === 'Class' || kind === 'Trait';
}

export function isSingleton({ detail }: GraphNode): boolean {
  return detail === 'singleton method';
}

/** Of the parts of a class, one that an index has counts most, and then one in the file that is named after it. */
function weightOf({ symbol, file, name }: GraphNode): number {
  return (symbol ? 2 : 0) + Number(`/${file}`.replaceAll('_', '').endsWith(`/${name.toLowerCase()}.rb`));
}
