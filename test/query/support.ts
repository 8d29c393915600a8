/* The fixtures and questions that are used both in memory and on the store. */

import { args, META } from '../support/questions.ts';
import { chains, short } from '../support/view.ts';

/** Two folders that use each other, one way only for a type. */
export const LAYERS = {
  // A package that is named like a folder which is not its own.
  'package.json': { name: 'src' },
  'src/core/money.ts': `
    import type { Cart } from '../ui/cart';
    export function round(cents: number): number { return cents > 9 ? round(cents - 9) : cents }
    export function total(cart: Cart) { return round(cart.size) + round(1) }`,
  'src/core/tax.ts': `
    import { round } from './money';
    export const tax = () => round(2);`,
  'src/ui/cart.ts': `
    import { round } from '../core/money';
    import {
      tax,
    } from '../core/tax';
    export class Cart { size = round(3); price() { return tax() + round(this.size) } }`,
  'src/ui/index.ts': `export { Cart } from './cart';`,
  'src/main.ts': `
    import { Cart } from './ui';
    export const cart = new Cart();`,
};

const marks = (item, ...names) => names.filter((name) => item[name]);

/** An `architecture` with a line for each part and link. */
export async function shown(view, given = {}) {
  const { parts, links, ...rest } = await view.get(`architecture${args(given)} {
      path total truncated
      parts { name kind files cycle usesOutside usedOutside }
      links { from to weight typeOnly inCycle closes }
    }`);
  return {
    ...rest,
    parts: parts.map(
      (part) => `${part.kind} ${part.name} ${part.files} #${part.cycle} out ${part.usesOutside} in ${part.usedOutside}`,
    ),
    links: links.map((link) =>
      [link.from, link.to, link.weight, ...marks(link, 'typeOnly', 'inCycle', 'closes')].join(' '),
    ),
  };
}

/** A line for each pair of files that `imports` lists. */
export async function listed(view, given) {
  const { items } = await view.get(`imports${args(given)} { items { from to typeOnly sites { line role } } }`);
  return items.map((item) =>
    [item.from, item.to, ...marks(item, 'typeOnly'), ...item.sites.map(({ line, role }) => `${line}:${role}`)].join(
      ' ',
    ),
  );
}

/** A line for each symbol that `mostUsed` ranks. */
export const ranked = async (view, given = {}) =>
  (await view.get(`mostUsed${args(given)} { items { symbol { name } users files } }`)).items.map(
    ({ symbol, users, files }) => `${symbol.name} ${users} ${files}`,
  );

/** Each reference in a source as the text that it covers, its role and what it stands for. */
export async function covered(view, symbol) {
  const { text, startLine, startColumn, references } = await view.get(`source${args({ symbol })} {
      text startLine startColumn references { line column length role symbol { name } }
    }`);
  const lines = (' '.repeat(startColumn - 1) + text).split(/\r?\n/);
  return references.map(
    ({ line, column, length, role, symbol }) =>
      `${lines[line - startLine].slice(column - 1, column - 1 + length)} ${role} ${symbol.name}`,
  );
}

export const CART = `
  import { tax } from './tax';
  export class Cart {
    total() { return tax(1) }
    static total() { return 0 }
    clear() {}
  }
  export function keep() {}`;
/** What the tests of `diff` edit. */
export const TILL = {
  'tax.ts': 'export function tax(n: number) { return n }\nexport function fee() { return 1 }\n',
  'cart.ts': CART,
  'page.ts': "import { Cart } from './cart';\nexport function show(cart: Cart) { return cart.total() }\n",
};

/** What the tests of `impact` edit. */
export const TAXES = {
  'tax.ts': `
    /** The rate. */
    export function tax(n: number) { return n * 2 }
    export function legacy() { return 0 }`,
  'index.ts': "export { tax, legacy } from './tax';\nexport * from './flags';\n",
  'flags.ts': 'export const ON = true;\n',
  'roles.ts': 'export enum Role { Admin, User }\nexport const user = () => Role.User;\nconsole.log(`\n# title\n`);',
  '.lodeignore': 'made.ts',
  'made.ts': '',
  'cart.ts': `
    import { legacy, tax } from './index';
    export class Base { empty() { return 0 } }
    export class Cart extends Base {
      /** All of it. */
      total() { return tax(1) }
      old() { return legacy() }
      empty() { return 1 }
    }
    export interface Item { id: string }
    export function add(item: Item) { return item.id }`,
  'shop.ts': `
    import { add, Cart } from './cart';
    export const pay = (cart: Cart) => cart.total();
    export const clear = (cart: Cart) => cart.empty();
    export const fill = () => add({ id: 'a' });`,
  'shop.test.ts': "import { pay } from './shop';\nconsole.log(pay, 1);\n",
};

const SELECTION = `since targets { change symbol { fqn source } } tests { file } ${META}
  items { symbol { fqn } depth dynamic structural test path { type to { fqn source } sites { file line } } }`;
export const impactOf = (project, diff = 'HEAD') =>
  project.get(`impact(diff: ${JSON.stringify(diff)}, depth: 2) { ${SELECTION} }`);
export const summary = (answer) => [
  ...answer.targets.map(({ change, symbol }) => `${change} ${short(symbol)}`),
  ...chains(answer),
];

/** The files to write for these edits, each of which is a whole file or `[old, new]`. */
export function replaced(project, edits) {
  const files = Object.entries<string[] | string | null>(edits).map(([file, edit]) => [
    file,
    Array.isArray(edit) ? project.read(file).replace(edit[0], edit[1]) : edit,
  ]);
  return Object.fromEntries(files);
}
