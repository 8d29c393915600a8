import { expect, test } from 'vitest';
import { CLIENTS } from '../../../../src/clients/cli/setup/clients.ts';
import { json } from '../../../../src/clients/cli/setup/json.ts';
import { toml } from '../../../../src/clients/cli/setup/toml.ts';
import { SETTINGS } from '../../../../src/core/settings.ts';
import { seeded, times } from '../../../support/random.ts';
import { dedent } from '../../../support/repository.ts';

const PLAIN = { command: 'lode', args: [], flags: [], shell: 'lode' };
const LOCAL = { ...PLAIN, command: 'C:\\no de\\node.exe', args: ['/é/$&"#/lode.js'], home: '/h', shell: 'x' };
const edit = (client, text, wanted = {}, lineEnd = '\n') =>
  CLIENTS[client].edit(text, { ...PLAIN, ...wanted }, lineEnd);

test('JSON gains the entry in its own layout, and comments stay by their lines', () => {
  const before = '{\n\t"servers": {\n\t\t"a": {"url":"x"} // mine\n\t\t// "b": {}\n\t},\n\t"inputs": [],\n}';
  const entry = '\t\t"lodegraph": {\n\t\t\t"type": "stdio",\n\t\t\t"command": "lode",\n\t\t\t"args": ["mcp"]\n\t\t}\n';
  expect(edit('vscode', before)).toBe(
    `{\n\t"servers": {\n\t\t"a": {"url":"x"}, // mine\n\t\t// "b": {}\n${entry}\t},\n\t"inputs": [],\n}`,
  );
});

test("an outdated entry is updated in place, with the user's flags and variables", () => {
  const entry = (command, args, env) =>
    `{"mcpServers":{"lodegraph":{"type":"stdio","command":"${command}","args":${args},"env":{"A":"1"${env}}}}}`;
  const old = entry('node', '["/old/bin/lode.js","--project","p","mcp","--no-watch"]', '');
  expect(edit('claude', old, { home: '/h', flags: [['--project', 'q']] })).toBe(
    entry('lode', '["--project", "q", "mcp", "--no-watch"]', ', "LODE_HOME": "/h"'),
  );
});

test('a TOML section is updated in place, and text that looks like one is left alone', () => {
  const file = (command, args, home) =>
    dedent(`
      notes = """
      [mcp_servers.lodegraph]
      command = "in a string"
      """
      [ mcp_servers . "lodegraph" ] # ours
        command  =  ${command}  # why${args}

      # Its variables.
      [mcp_servers.lodegraph.env]
      A = "#1"${home}
    `);
  expect(edit('codex', file("'o#ld'", '', ''), { home: '/h' }).replace(/\n +env_vars = .*/, '')).toBe(
    file('"lode"', '\n        args = ["mcp"]', '\n      LODE_HOME = "/h"'),
  );
});

test("Codex is told to pass on every setting, after the user's own variables", () => {
  const before = '[mcp_servers.lodegraph]\nenv_vars = ["MINE", { name = "LODE_TOKEN", source = "local" }]\n';
  const after = edit('codex', before);
  const [first, second, ...added] = toml.parse(after).mcp_servers.lodegraph.env_vars;
  expect([first, second]).toEqual(['MINE', { name: 'LODE_TOKEN', source: 'local' }]);
  const wanted = [...Object.keys(SETTINGS), 'XDG_DATA_HOME', 'JAVA_HOME', 'https_proxy'];
  expect(wanted.filter((name) => !added.includes(name))).toEqual(['LODE_TOKEN']);
  expect(edit('codex', after)).toBe(after);
});

test('Cursor is told to pass its folder, once', () => {
  const { args } = json.parse(edit('cursor', edit('cursor', ''))).mcpServers.lodegraph;
  expect(args).toEqual(['mcp', '--folder', `\${workspaceFolder}`]);
});

test('the note has four lines, is replaced between its marks, and survives a formatter', () => {
  const note = edit('agents', '');
  expect(note.match(/^- /gm)).toHaveLength(4);
  expect(edit('agents', '# Rules')).toBe(`# Rules\n\n${note}`);
  expect(edit('agents', 'a\n<!-- lodegraph -->\nold\n<!-- /lodegraph -->\nb')).toBe(`a\n${note}b`);
  const spaced = note.replace('-->\n', '-->\n\n').replace(' before', '\n  before');
  expect(edit('agents', spaced)).toBe(spaced);
});

test.each([
  ['claude', '{\n"a": 1\n"b": 2}', 'line 3 is not valid JSON (comma expected)'],
  ['claude', '[]', 'it is not a set of keys'],
  ['claude', '{"mcpServers": null}', '`mcpServers` is not a set of keys'],
  ['claude', '{"mcpServers": {}, "mcpServers": {}}', 'it has `mcpServers` twice'],
  ['claude', '{"mcpServers": {"lodegraph": {"url": "x"}}}', 'has a `url`'],
  ['claude', '{"mcpServers": {"lodegraph": {"args": ["x" /* why */]}}}', 'would lose a comment'],
  ['codex', 'a = 1\ntoken = secret', /^line 2 is not valid TOML \([^\n]*\)$/],
  ['codex', 'mcp_servers = { a = { command = "a" } }', 'is an inline table'],
  ['codex', '[[mcp_servers]]', 'is not a set of keys'],
  ['codex', '[mcp_servers.lodegraph]\nargs = [\n"x", # why\n]', 'would lose a comment'],
  ['agents', '<!-- lodegraph -->\nmine', 'must lie between'],
])('%s refuses %j', (client, text, cause) => {
  expect(() => edit(client, text)).toThrow(cause);
});

/** Settings in any layout, with each comment and foreign value numbered so that its loss shows. */
function someJson({ below, pick }) {
  let count = 0;
  const gap = () => pick(['', ' ', '\n', '\n\t', '\n    ', ` /* keep${count++}, } */`, ` // keep${count++}, "\n`]);
  const object = (pairs) => {
    const kept = pairs.filter(() => below(4) > 0).map(([key, value]) => `${gap()}"${key}":${gap()}${value}${gap()}`);
    return `{${kept.join(',')}${kept.length > 0 ? pick(['', ',']) : ''}${gap()}}`;
  };
  const foreign = () => [`k${count}`, pick([`"keep${count++} //"`, `[ 1.0,"keep${count++}" ]`])];
  const env = object([foreign(), ['LODE_HOME', '"/old"']]);
  const entry = object([['command', '"old"'], foreign(), ['args', '["mcp"]'], ['env', env]]);
  return gap() + object([foreign(), ['servers', object([foreign(), ['lodegraph', entry], foreign()])]]) + gap();
}

function someToml({ below, pick }) {
  let count = 0;
  const values = () => [
    `'keep${count++} # ='`,
    `"""\n[keep${count++}]\n"""`,
    `[\n [1.0], # keep${count++}\n]`,
    '1979-05-27',
  ];
  const foreign = () => `k${count} = ${pick(values())}`;
  const some = (lines) => lines.filter(() => below(4) > 0);
  const keys = (prefix, env) =>
    some(['command = "old"', foreign(), 'args = [\n"mcp",\n]', ...env]).map((line) => prefix + line);
  const entry = pick([
    () => [],
    () => ['[mcp_servers.lodegraph]', ...keys('', [pick(['env = { "A b" = 1.0 }', 'env.A = "1"'])])],
    () => [
      ...some([["[mcp_servers.'lodegraph']", ...keys('  ', [])]]).flat(),
      '[mcp_servers.lodegraph.env]',
      foreign(),
    ],
    () => ['[mcp_servers]', ...keys('lodegraph.', ['env.LODE_HOME = "/old"'])],
    () => ['[mcp_servers]', 'lodegraph = { command = "old", timeout = 10, env = {} }'],
  ])();
  const others = (name) => some([[pick([`[mcp_servers.${name}]`, `[[${name}]]`]), foreign()]]).flat();
  const lines = [...some([foreign()]), ...others('a'), ...entry, ...others('b')];
  return lines.map((line) => line + pick(['', '\n', ` # keep${count++}`])).join('\n');
}

test.each([
  ['vscode', someJson, json, 'servers'],
  ['codex', someToml, toml, 'mcp_servers'],
])('%s: any file keeps what it holds, and a second edit changes nothing', (client, make, format, key) => {
  for (const random of times(300, seeded)) {
    const lineEnd = random.pick(['\n', '\r\n']);
    const before = make(random).replaceAll('\n', lineEnd);
    const after = edit(client, before, LOCAL, lineEnd);
    expect(format.parse(after)[key].lodegraph, before).toMatchObject({
      command: LOCAL.command,
      args: [...LOCAL.args, 'mcp'],
      env: { LODE_HOME: '/h' },
    });
    expect(after.match(/keep\d+|1\.0/g), before).toEqual(before.match(/keep\d+|1\.0/g));
    expect(after.replaceAll(lineEnd, ''), before).not.toMatch(/[\r\n]/);
    expect(edit(client, after, LOCAL, lineEnd), before).toBe(after);
  }
});
