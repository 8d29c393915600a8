// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Kotlin's templates
import { expect, test } from 'vitest';
import { once } from '../../../src/core/collections.ts';
import { languageOf } from '../../../src/extract/languages/all.ts';
import { mapSources } from '../../../src/extract/syntax/map.ts';
import { readTextFiles } from '../../../src/extract/texts/text-file.ts';
import { doubtsAbout } from '../../../src/query/possible/possible.ts';
import { metaOf } from '../../../src/query/view.ts';
import { readTree } from '../../../src/workspace/files/tree.ts';
import { graphIn } from '../../support/graph.ts';
import { indexed } from '../../support/indexed.ts';
import { repository } from '../../support/repository.ts';
import { viewOf } from '../../support/view.ts';

const lines = (...all: string[]) => all.join('\n');

const KOTLIN = {
  'cart.kt': lines(
    'package shop',
    'class Cart(val total: Int) {',
    '  constructor() : this(0)',
    '  operator fun plus(other: Cart) = check()',
    '  private fun check() = this',
    '  fun get(at: Int) = at',
    '}',
    'fun price() = 1',
    'fun Cart.ship() = price()',
    '@JvmName("wipe") fun clear() {}',
    'typealias Basket = Cart',
  ),
  'same.kt': lines('package shop', 'fun a(price: Int) = price + price()', 'fun b(x: X) = x.price() ?: check()'),
  'other.kt': lines('package other', 'fun c(x: X) = price() ?: x.ship() ?: x[0]', 'fun d() = shop.price()'),
  'alias.kt': lines('import shop.price as cost', 'fun e() = "${cost()}"'),
  'star.kt': lines('import shop.*', 'fun f(c: Cart) = c.ship()', 'val g = ::price', 'val h = Basket(total = 1)'),
  'till.kt': lines('import till.Till', 'fun i(t: Till) {', '  t.isOpen = t.urlCount', '  t.lock(t.isOpen)', '}'),
  'job.kt': 'class Nightly : till.Job { override fun work() {} }',
};

/** As its compiler sees it, to which Kotlin's symbols are a library's. */
const JAVA = indexed('semanticdb maven . . ', {
  'Till.java': [
    'package till;',
    'public class «Till=till/Till#» {',
    '  public int «getURLCount=till/Till#getURLCount().»() { return 0; }',
    '  public void «setOpen=till/Till#setOpen().»() {}',
    '  public void «get=till/Till#get().»() {}',
    '  private void «lock=till/Till#lock().»() {}',
    '  void a() { cart.«getTotal|shop/Cart#getTotal().»(); «price|shop/CartKt#price().»(); }',
    '  void b() { «wipe|shop/CartKt#wipe().»(); new «Cart|shop/Cart#`<init>`().»(); }',
    '  void c() { bill.«price|org/other/Bill#price().»(); job.«work|till/Job#work().»(); }',
    '  void d() { unknown.ship(); }',
    '  public void «invoke=till/Till#invoke().»() {}',
    '  public void «idle=till/Till#idle().»() {}',
    '}',
    'interface «Job=till/Job#» { void «work=till/Job#work().»(); }',
  ],
});

const mixed = once(async () => {
  const repo = repository({ ...KOTLIN, 'build.gradle.kts': 'ship()' });
  const graph = await graphIn(repo.root);
  const [[path, text]] = Object.entries<string>(JAVA.sources);
  const source = { path, text, module: { folder: '', name: '' }, documents: JAVA.documents };
  for await (const file of mapSources(languageOf(path), [source])) graph.files.push(file);
  repo.write(JAVA.sources);
  return viewOf({ ...graph, texts: readTextFiles(await readTree(repo.root)).texts });
});

test.for([
  [
    'packages, imports and variables decide',
    'shop.price',
    'Till.java:7 alias.kt:2 cart.kt:9 other.kt:3 same.kt:2 star.kt:3',
  ],
  ['an extension must be imported', 'shop.ship', 'Till.java:10 build.gradle.kts:1 star.kt:2'],
  ['what is private stays in its file', 'shop.Cart.check', 'cart.kt:4'],
  ['an operator calls its function', 'shop.Cart.plus', 'same.kt:2'],
  ['but none that is no operator', 'shop.Cart.get', ''],
  [
    'a constructor runs through `this` and an alias',
    'shop.Cart.constructor',
    'Till.java:8 cart.kt:11 cart.kt:3 star.kt:4',
  ],
  ['Java reads a property through its accessor', 'shop.Cart.total', 'Till.java:7 star.kt:4'],
  ['Java calls a function by its JVM name', 'shop.clear', 'Till.java:8'],
  ['Java calls an override through its own interface', 'Nightly.work', 'Till.java:9'],
  ['Kotlin reads a getter as a property', 'till.Till.getURLCount', 'till.kt:3'],
  ['Kotlin writes to a setter', 'till.Till.setOpen', 'till.kt:3'],
  ['any method of Java can be an operator', 'till.Till.get', 'other.kt:2'],
  ['any call of a value may run `invoke`', 'till.Till.invoke', ''],
  ['Java that no Kotlin names is complete', 'till.Till.idle', 'complete'],
])('%s', async ([, fqn, expected]) => {
  const view = await mixed();
  const [node] = (await view.reader.named([fqn.split('.').at(-1)])).filter((each) => each.fqn === fqn && each.file);
  const doubts = await doubtsAbout(view, [node]);
  const places = [...new Set(doubts.possible.map(({ file, line }) => `${file}:${line}`))].sort();
  const { complete } = await metaOf({ ...view, subjects: [node.file] }, 'callers', doubts);
  expect([...places, ...(complete ? ['complete'] : [])].join(' ')).toBe(expected);
});
