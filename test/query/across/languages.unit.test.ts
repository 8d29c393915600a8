import { beforeAll, describe, expect, test } from 'vitest';
import { dependencyTree } from '../../../src/query/dependencies.ts';
import { needs } from '../../support/languages.ts';
import { dedent, repository } from '../../support/repository.ts';
import { among, DEFAULTS, indexed, parsed } from './support.ts';

const pom = (artifact, more = '') => `
  <project>
    <modelVersion>4.0.0</modelVersion><groupId>com.acme</groupId><artifactId>${artifact}</artifactId><version>2.0.0</version>
    ${more}
  </project>`;
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

const PYTHON = {
  'money/__init__.py': 'from ._core import fmt as format_money, Wallet',
  'money/_core.py': 'def fmt(n): ...\nclass Wallet:\n    def add(self, n): ...',
};
const GO = {
  'go.mod': 'module example.com/acme/money/v2\n\ngo 1.21\n',
  'money.go': 'package money\nfunc Format(n int) {}\ntype Wallet struct{}\nfunc (w Wallet) Add(n int) {}',
};
const RUST = {
  'Cargo.toml': '[package]\nname = "acme-money"\nversion = "2.0.0"\nedition = "2021"',
  'src/lib.rs': 'mod inner;\npub use inner::{fmt as format_money, Wallet};',
  'src/inner.rs': 'pub fn fmt(_n: i32) {}\npub struct Wallet;\nimpl Wallet { pub fn add(&self, _n: i32) {} }',
};

/** In each application, lines 4 and 5 call the function, line 6 calls the method, and line 7 calls a namesake. */
const ECOSYSTEMS = [
  {
    language: 'Python',
    name: 'acme-money',
    symbols: ['fmt', 'Wallet.add'],
    library: { 'pyproject.toml': '[project]\nname = "acme-money"\nversion = "2.0.0"', ...under('src', PYTHON) },
    manifest: { 'requirements.txt': 'Acme_Money==1.4.0' },
    versions: 'asks for acme-money ==1.4.0, and 2.0.0 is indexed',
    installed: () => ({
      'requirements.txt': 'acme-money==1.4.0',
      '.gitignore': '.venv',
      '.venv/pyvenv.cfg': '',
      ...under('.venv/lib/python3/site-packages', {
        ...PYTHON,
        'acme_money-1.4.0.dist-info/METADATA': 'Name: acme-money\nVersion: 1.4.0\n',
        'acme_money-1.4.0.dist-info/RECORD': 'money/__init__.py,,\nmoney/_core.py,,\n',
      }),
    }),
    file: 'a.py',
    text: `
      import money, other
      from money import format_money as f, Wallet

      def pay(): f(1)
      def whole(): money.format_money(2)
      def fill(wallet: Wallet): wallet.add(1)
      def far(): other.format_money(3)`,
  },
  {
    language: 'Go',
    name: 'example.com/acme/money/v2',
    symbols: ['Format', 'Wallet.Add'],
    library: GO,
    manifest: { 'go.mod': 'module example.com/shop\n\ngo 1.21\n\nrequire example.com/acme/money/v2 v2.0.1\n' },
    installed: (folder) => ({
      'go.mod': `module example.com/shop\ngo 1.21\nrequire example.com/acme/money/v2 v2.0.1\nreplace example.com/acme/money/v2 => ${folder}`,
    }),
    file: 'a.go',
    text: `
      package shop
      import "example.com/acme/money/v2"
      import m "example.com/acme/money/v2"
      func Pay() { money.Format(1) }
      func Whole() { m.Format(2) }
      func Fill(wallet money.Wallet) { wallet.Add(1) }
      func Far(Format func(int)) { Format(3) }`,
  },
  {
    language: 'Java',
    name: 'com.acme:money',
    symbols: ['Wallet.format', 'Wallet.add'],
    library: {
      'pom.xml': pom('money'),
      'src/main/java/com/acme/money/Wallet.java':
        'package com.acme.money;\npublic class Wallet { public static void format(int n) {}\npublic void add(int n) {} }',
    },
    manifest: { 'build.gradle': "dependencies { implementation 'com.acme:money:1.4.0' }" },
    versions: 'asks for com.acme:money 1.4.0, and 2.0.0 is indexed',
    file: 'A.java',
    text: `
      import com.acme.money.Wallet;
      import static com.acme.money.Wallet.format;
      class A {
        void pay() { format(1); }
        void whole() { com.acme.money.Wallet.format(2); }
        void fill(Wallet wallet) { wallet.add(1); }
        void far() { java.text.MessageFormat.format(""); } }`,
  },
  {
    language: 'Rust',
    name: 'acme-money',
    symbols: ['fmt', 'Wallet::add'],
    library: RUST,
    manifest: {
      'Cargo.toml': '[package]\nname = "shop"\n[dependencies]\ncash = { package = "acme-money", version = "1" }',
    },
    versions: 'asks for acme-money 1, and 2.0.0 is indexed',
    installed: (folder) => ({
      'Cargo.toml': `[package]\nname = "shop"\nedition = "2021"\n[dependencies]\ncash = { package = "acme-money", path = "${folder}" }`,
    }),
    file: 'src/lib.rs',
    text: `
      use cash::{format_money as f, Wallet};


      pub fn pay() { f(1) }
      pub fn whole() { cash::format_money(2) }
      pub fn fill(wallet: Wallet) { wallet.add(1) }
      pub fn far() { other::format_money(3) }`,
  },
];

describe.each(ECOSYSTEMS)('$language', ({ language, name, symbols: [free, method], file, text, ...fixture }) => {
  const at = (...lines) => lines.map((line) => `shop ${file}:${line}`);
  const ofShop = (lines) => lines.filter((line) => line.startsWith('shop'));
  let [library, shop] = [];
  beforeAll(async () => {
    library = await parsed('money', fixture.library, name);
    shop = await parsed('shop', { ...fixture.manifest, [file]: text });
  });

  test('the imports lead to a function, and a method only may be meant', async () => {
    const projects = among(library, shop);
    expect(ofShop(await projects.callers(free))).toEqual(at(4, 5));
    expect(await projects.callers(method)).toEqual(at('6?'));
    expect(await projects.versions(free)).toEqual([fixture.versions]);
  });

  test("the package's name gives its users", async () => {
    expect(await among(shop, library).callers(name)).toEqual(at(4, 5));
    const symbol = language === 'Python' ? 'money' : name;
    const { items, meta } = await dependencyTree(shop, 'in', { ...DEFAULTS, symbol });
    const lines = items.flatMap(({ sites }) => sites.map(({ line }) => line));
    expect(lines).toEqual(expect.arrayContaining([4, 5]));
    expect([lines.includes(7), meta.complete]).toEqual([false, false]);
  });

  test('files that Windows saved give the same', async () => {
    const saved = (files) =>
      Object.fromEntries(
        Object.entries(files).map(([path, each]) => [path, `\uFEFF${dedent(each).replaceAll('\n', '\r\n')}`]),
      );
    const projects = among(
      await parsed('money', saved(fixture.library), name),
      await parsed('shop', saved({ ...fixture.manifest, [file]: text })),
    );
    expect(ofShop(await projects.callers(free))).toEqual(at(4, 5));
    expect(await projects.versions(free)).toEqual([fixture.versions]);
  });

  if (fixture.installed)
    test('once it is installed, the method is sure too', async (context) => {
      needs(context, language);
      const projects = among(
        library,
        await indexed('shop', { ...fixture.installed(repository(fixture.library).root), [file]: text }),
      );
      expect(ofShop(await projects.callers(free))).toEqual(at(4, 5));
      expect(await projects.callers(method)).toEqual([...at(6), 'complete']);
    });
});

test('a Python module of a package that a project does not ask for only may be that one', async () => {
  const [{ library, text }] = ECOSYSTEMS;
  const lines = await among(await parsed('money', library), await parsed('shop', { 'a.py': text })).callers('fmt');
  expect(lines.filter((line) => line.startsWith('shop'))).toEqual(['shop a.py:2?', 'shop a.py:4?', 'shop a.py:5?']);
});

test.each([
  ['Python', 'fmt', 'import money\ngetattr(money, name)()'],
  ['Python', 'fmt', 'import money\nmoney.__dict__[name]()'],
  ['Python', 'fmt', 'import money._core\ngetattr(money._core, name)()'],
  ['Python', 'fmt', 'import importlib\nrun(importlib.import_module("money"))'],
  ['Python', 'fmt', 'import importlib\nimportlib.import_module(f"money.{name}")'],
  ['Python', 'fmt', 'from money import *\nglobals()[name]()'],
  ['Python', 'Wallet.add', 'from money import Wallet\ngetattr(Wallet(), name)()'],
  ['Go', 'Wallet.Add', 'package a\nfunc A(v Value) { v.MethodByName(name) }\nimport "example.com/acme/money/v2"'],
  ['Java', 'Wallet.add', 'import com.acme.money.Wallet;\nclass A { void a() { Wallet.class.getMethod(name); } }'],
])('in %s, %s may be picked by a computed name: %j', async (language, symbol, text) => {
  const { library, name, manifest, file } = ECOSYSTEMS.find((each) => each.language === language);
  const projects = among(await parsed('money', library, name), await parsed('shop', { ...manifest, [file]: text }));
  expect(await projects.callers(symbol)).toContain(`shop ${file}:2?`);
});

test('a Go module that replaces another has its callers', async () => {
  const shop = await parsed('shop', {
    'go.mod': 'module shop\nrequire old.org/money v1.0.0\nreplace old.org/money => example.com/acme/money/v2 v2.0.0',
    'a.go': 'package shop\nimport "old.org/money"\nfunc Pay() { money.Format(1) }',
  });
  expect(await among(await parsed('money', GO, ECOSYSTEMS[1].name), shop).callers('Format')).toContain('shop a.go:3');
});

test('a Python package whose name is computed goes by its folder', async () => {
  const library = await parsed('money', { 'setup.py': 'setup(name=about["title"])', ...under('src', PYTHON) });
  const shop = await parsed('shop', { 'requirements.txt': 'money', 'a.py': ECOSYSTEMS[0].text });
  expect(await among(library, shop).callers('fmt')).toEqual(expect.arrayContaining(['shop a.py:4', 'shop a.py:5']));
});

test.each([
  ['django.db', 'a.py', 'from django.db import models\nfrom django import db\nimport django.http', [1, 2]],
  ['django.db.models', 'a.py', 'from django.db.models import Q\nimport django.db', [1]],
  ['org.acme', 'A.java', 'import org.acme.web.Page;\nimport org.other.web.Form;\nclass A {}', [1]],
  ['example.com/chi/v5/log', 'a.go', 'package a\nimport "example.com/chi/v5/log"\nimport "example.com/chi/v5"', [2]],
  ['serde', 'src/lib.rs', '// #[serde::x]\n#[derive(Debug, serde::Serialize)]\nstruct A;', [2]],
])('%s has its users by the name that is imported', async (symbol, file, text, lines) => {
  const { items } = await dependencyTree(await parsed('shop', { [file]: text }), 'in', { ...DEFAULTS, symbol });
  expect([...new Set(items.flatMap(({ sites }) => sites.map(({ line }) => line)))]).toEqual(lines);
});

test('a class that is imported is no library without users', async () => {
  const view = await parsed('shop', { 'A.java': 'import org.acme.Page;\nclass A { Page page; }' });
  await expect(dependencyTree(view, 'in', { ...DEFAULTS, symbol: 'org.acme.Page' })).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
});
