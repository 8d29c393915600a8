import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { identify } from '../../../src/core/host/processes.ts';
import { useLocalCli } from '../../support/cli.ts';
import { check } from '../../support/graph.ts';
import { goIndexerStandIn, goScript, needs, runsOf, standIns } from '../../support/languages.ts';
import { repository, scratchFolder, worktree } from '../../support/repository.ts';

const GO = { 'go.mod': 'module example.test/m\ngo 1.21\n', 'm.go': 'package m\nfunc A() {}\nfunc B() { A() }\n' };
const RUST = {
  'Cargo.toml': '[package]\nname = "tiny"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': 'pub fn a() {}\npub fn b() { a() }\n',
};

/** `lode map` in a home of its own. */
function mapper(root, variables = {}) {
  const { json, lode, settings } = useLocalCli(root, variables);
  const output = path.join(scratchFolder(), 'sot.json');
  return {
    home: settings.LODE_HOME,
    lode: (...flags) => lode(['map', '.', '-o', output, ...flags]),
    gaps: async (flags: string[] = [], options = {}) =>
      (await json(['map', '.', '-o', output, ...flags], 0, options)).gaps,
    text: () => fs.readFileSync(output, 'utf8'),
  };
}

describe('Python', () => {
  test('projects find each other, their environment and the scripts beside them', async (context) => {
    needs(context, 'Python');
    const { packages, files } = await check(
      {
        'core/pyproject.toml': '[project]\nname = "shop-core"\n',
        'core/src/shop/__init__.py': 'def total():\n    pass\n',
        'app/setup.cfg': '',
        'app/app/main.py': 'import shop, left_pad\ndef run():\n    shop.total()\n    left_pad.pad()\n',
        'app/.venv/pyvenv.cfg': '',
        'app/.venv/lib/python3.11/site-packages/left_pad/__init__.py': 'def pad():\n    pass\n',
        'scripts/one.py': 'import two\ndef first():\n    two.second()\n',
        'scripts/two.py': 'def second():\n    pass\n',
        '.github/scripts/release.py': 'def release():\n    pass\n',
        'clients/json.py': 'def dumps(value):\n    pass\n',
        'clients/use.py': 'import json\ndef use():\n    json.dumps(1)\n',
      },
      `
        app.main.run -calls-> shop.total
        app.main.run -calls-> left_pad.pad
        Function scripts.release.release
        one.first -calls-> two.second
        not clients.use.use -calls-> clients.json.dumps
      `,
    );
    expect(packages).toEqual({ 'shop-core': 'core' });
    expect(files.filter((file) => file.path.includes('.venv'))).toEqual([]);
  });

  test('none of the programs or modules in a repository runs', async (context) => {
    needs(context, 'Python', 'Go');
    const mark = path.join(scratchFolder(), 'ran');
    const programs = ['python', 'python3', 'pyrefly', 'uv', 'go', 'lode-go'].map((name) => `.venv/bin/${name}`);
    const modules = ['json.py', 'sitecustomize.py', 'setup.py'];
    const { root } = repository({
      ...GO,
      ...Object.fromEntries(programs.map((file) => [file, `#!/bin/sh\necho $0 >> ${mark}\n`])),
      ...Object.fromEntries(modules.map((file) => [file, `open("${mark}", "a").write(__file__)\n`])),
      '.venv/pyvenv.cfg': '',
      'pyrefly.toml': 'python-interpreter-path = ".venv/bin/python"\n',
      'pyproject.toml': '[tool.pyrefly]\npython-interpreter-path = ".venv/bin/python"\n',
    });
    for (const file of programs) fs.chmodSync(path.join(root, file), 0o755);
    const activated = { PATH: `${root}/.venv/bin:.venv/bin:${process.env.PATH}`, PYTHONPATH: root };
    expect(await mapper(root, { ...activated, VIRTUAL_ENV: `${root}/.venv` }).gaps()).toEqual([]);
    expect(fs.existsSync(mark)).toBe(false);
  });
});

describe('Go', () => {
  test('modules reach each other, and what the indexer passes over is a gap', async (context) => {
    needs(context, 'Go');
    const { gaps } = await check(
      {
        'go.work': 'go 1.21\nuse (\n\t./a\n\t./b\n)\n',
        'a/go.mod': 'module example.test/a\ngo 1.21\n',
        'a/a.go': 'package a\nfunc A() { generated().Run() }\n',
        'a/a_plan9.go': 'package a\nfunc Other() { A() }\n',
        'a/generated.go': 'package a\nfunc generated() Job { return Job{} }\n',
        'a/job.go': 'package a\ntype Job struct{}\nfunc (Job) Run() {}\n',
        'a/testdata/input.go': 'not Go',
        'b/go.mod': 'module example.test/b\ngo 1.21\n',
        'b/b.go': 'package b\nimport "example.test/a"\nfunc B() { a.A() }\n',
        'c/go.mod': 'module example.test/c\ngo 1.21\nrequire example.test/a v0.0.0\nreplace example.test/a => ../a\n',
        'c/c.go': 'package c\nimport "example.test/a"\nfunc C() { a.A() }\n',
        'stray.go': 'package stray\n',
        '.lodeignore': 'generated.go\n',
      },
      `
        example.test/b.B -calls-> example.test/a.A
        example.test/c.C -calls-> example.test/a.A
        example.test/a.A -calls-> example.test/a.Job.Run
        example.test/a.Other -calls-> example.test/a.A
        not File a/generated.go
      `,
    );
    expect(gaps.map(({ code, file }) => `${code} ${file}`)).toEqual([
      'file_left_out a/a_plan9.go',
      'file_left_out stray.go',
    ]);
  });

  test('sources without a manifest are told the fix', async () => {
    const { root } = repository({ 'm.go': GO['m.go'] });
    expect(await mapper(root).gaps()).toEqual([
      { code: 'indexer_failed', file: 'm.go', message: expect.stringContaining('go mod init') },
    ]);
  });
});

describe('builds', () => {
  test('Maven indexes modules and their tests, and leaves the tree as it was', async (context) => {
    needs(context, 'Java');
    const pom = (name, rest) =>
      `<project><modelVersion>4.0.0</modelVersion><artifactId>${name}</artifactId>${rest}</project>`;
    const ours = '<groupId>test</groupId><version>1</version>';
    const parent = `<parent>${ours}<artifactId>all</artifactId></parent>`;
    const level = '<maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target>';
    const modules = '<modules><module>a</module><module>b</module></modules>';
    const repo = repository({
      '.gitignore': 'target\n',
      'pom.xml': pom('all', `${ours}<packaging>pom</packaging><properties>${level}</properties>${modules}`),
      'a/pom.xml': pom('a', parent),
      'a/src/main/java/a/A.java': 'package a;\npublic class A { public static void run() {} }\n',
      'a/src/main/java/a/package-info.java': '/** The first. */\npackage a;\n',
      'a/target/mine.txt': '',
      'b/pom.xml': pom(
        'b',
        `${parent}<dependencies><dependency>${ours}<artifactId>a</artifactId></dependency></dependencies>`,
      ),
      'b/src/test/java/b/BTest.java': 'package b;\nclass BTest { void test() { a.A.run(); } }\n',
    });
    repo.commit();
    const { gaps, text } = mapper(repo.root);
    expect(await gaps(['--allow-build'])).toEqual([]);
    expect(text()).toContain('b.BTest.test');
    expect(repo.git('status', '--short', '--ignored')).toBe('!! a/target/');
    expect(fs.readdirSync(path.join(repo.root, 'a/target'))).toEqual(['mine.txt']);
  });

  test('Cargo indexes a workspace at once, and leaves the tree as it was', async (context) => {
    needs(context, 'Rust');
    const repo = repository({
      'Cargo.toml': '[workspace]\nmembers = ["tiny", "user"]\nresolver = "2"\n',
      'tiny/Cargo.toml': RUST['Cargo.toml'],
      'tiny/src/lib.rs': RUST['src/lib.rs'],
      'tiny/src/orphan.rs': 'fn lost() {}\n',
      'tiny/src/empty.rs': '\n',
      'user/Cargo.toml': `${RUST['Cargo.toml'].replace('tiny', 'user')}[dependencies]\ntiny = { path = "../tiny" }\n`,
      'user/src/lib.rs': 'pub fn c() { tiny::a() }\n',
    });
    repo.commit();
    const { gaps, home } = mapper(repo.root);
    expect(await gaps(['--allow-build'])).toMatchObject([{ code: 'file_left_out', file: 'tiny/src/orphan.rs' }]);
    expect(runsOf(home)).toEqual(['rust-analyzer .']);
    expect(repo.git('status', '--short', '--ignored')).toBe('');
  });

  test('permission is remembered for a project and its worktrees, until it is taken back', async () => {
    const repo = repository(RUST);
    repo.commit();
    const { gaps, home } = mapper(repo.root, standIns({ cargo: '', 'rust-analyzer': '' }));
    const codes = async (flags: string[], cwd = repo.root) => (await gaps(flags, { cwd })).map(({ code }) => code);
    expect(await gaps()).toMatchObject([
      { code: 'build_not_allowed', message: expect.stringContaining('--allow-build') },
    ]);
    expect(runsOf(home)).toEqual([]);
    // The stand-in writes no index.
    expect(await codes(['--allow-build'])).toEqual(['indexer_failed']);
    const branch = worktree(repo).root;
    expect(await codes([], branch)).toEqual(['indexer_failed']);
    const copy = repository({ ...RUST, '.git': fs.readFileSync(path.join(branch, '.git'), 'utf8') }, { git: false });
    expect(await codes([], copy.root)).toEqual(['build_not_allowed']);
    expect(await codes(['--no-allow-build'], branch)).toEqual(['build_not_allowed']);
    expect(await codes([])).toEqual(['build_not_allowed']);
  });
});

describe('when an indexer cannot do its work', () => {
  test('a missing toolchain costs only the references of its language', async () => {
    const { root } = repository({ ...GO, 'a.ts': 'export function typed() {}' });
    const { gaps, text } = mapper(root, standIns({}));
    expect(await gaps()).toEqual([
      { code: 'indexer_missing', file: 'm.go', message: expect.stringMatching(/Install Go.*lode stop/) },
    ]);
    for (const fqn of ['a.ts:typed', 'example.test/m.B']) expect(text()).toContain(fqn);
  });

  test('a Go that is too old is told the fix', async () => {
    const { gaps } = mapper(repository(GO).root, standIns({ go: goScript('', 'go1.19.8') }));
    expect(await gaps()).toMatchObject([
      { code: 'indexer_missing', message: expect.stringContaining('Install Go 1.21 or later') },
    ]);
  });

  test('a module that asks for another Go has the indexer compiled with that', async () => {
    const { PATH: programs } = standIns({
      old: `echo '{"toolchain": "go1.30.1"}' > "$4"`,
      new: `printf '{}\\n{"path": "m.go", "occurrences": [], "symbols": []}' > "$4"`,
    });
    const go = goScript(`[ "$GOTOOLCHAIN" = go1.30.1 ] && made=new\n/bin/cp ${programs}/\${made:-old} lode-go`);
    const { gaps } = mapper(repository(GO).root, { ...standIns({ go }), LODE_CACHE: scratchFolder() });
    expect(await gaps()).toEqual([]);
  });

  test('a failure is told in its own words, without the paths of this machine', async () => {
    const script = 'echo Loading; echo "error: $PWD/m.go:2: no good" >&2; echo Bye; exit 1';
    const { gaps, home } = mapper(repository(GO).root, goIndexerStandIn(script));
    expect((await gaps())[0].message).toBe(
      'The references in m.go are not resolved. lode-go failed in the root: error: m.go:2: no good. ' +
        'The log is logs/lode-go.log in LODE_HOME. Fix that, then run: lode index',
    );
    expect(fs.readFileSync(path.join(home, 'logs/lode-go.log'), 'utf8')).toContain('Bye');
  });

  test('a damaged index is a failure', async () => {
    const analyzer = '[ "$1" = --version ] && exit\nfor last; do :; done; echo nonsense > "$last"';
    const { gaps } = mapper(repository(RUST).root, standIns({ cargo: '', 'rust-analyzer': analyzer }));
    expect(await gaps(['--allow-build'])).toMatchObject([
      { code: 'indexer_failed', message: expect.stringContaining('cannot be read') },
    ]);
  });

  test('at the time limit it is ended, with all that it started', async () => {
    const pid = path.join(scratchFolder(), 'pid');
    const programs = goIndexerStandIn(`sleep 300 & echo $! > ${pid}; wait`);
    const { gaps } = mapper(repository(GO).root, { ...programs, LODE_INDEXER_TIMEOUT: '1' });
    expect(await gaps()).toMatchObject([{ code: 'indexer_failed', message: expect.stringContaining('after 1 s') }]);
    await expect.poll(() => identify(Number(fs.readFileSync(pid, 'utf8')))).toBeNull();
  });

  test('an install says so, is done once for two at a time, and leaves nothing if it fails', async () => {
    const [cache, notes] = [scratchFolder(), scratchFolder()];
    const go = goScript(`printf '#!/bin/sh\\n' > lode-go; chmod +x lode-go
      [ -e ${notes}/room ] || { echo "go: no space left"; exit 1; }
      echo >> ${notes}/installs; sleep 1`);
    const variables = { ...standIns({ go }), LODE_CACHE: cache };
    const [one, other] = [0, 1].map(() => mapper(repository(GO).root, variables));
    expect(await one.gaps()).toMatchObject([
      { code: 'indexer_missing', message: expect.stringContaining('no space left') },
    ]);
    expect(fs.readdirSync(path.join(cache, 'indexers'))).toEqual([]);

    fs.writeFileSync(path.join(notes, 'room'), '');
    const both = await Promise.all([one.lode(), other.lode()]);
    expect(both.map(({ stderr }) => stderr).join()).toMatch(/Installing lode-go go1\.25\.0-\w+, once/);
    expect(fs.readFileSync(path.join(notes, 'installs'), 'utf8')).toBe('\n');
    expect(fs.readdirSync(path.join(cache, 'indexers'))).toEqual([expect.stringMatching(/^lode-go-go1\.25\.0-/)]);
  });
});
