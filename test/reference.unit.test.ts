// Three pages of the reference are made from the code. `npm run docs` writes them, and this fails if they are outdated.
import { expect, test } from 'vitest';
import { createProgram } from '../src/clients/cli/program.ts';
import { groupBy } from '../src/core/collections.ts';
import { GAPS, HIDDEN } from '../src/core/graph/gaps.ts';
import { SETTING_GROUPS } from '../src/core/settings.ts';

test.each([
  ['commands', 'src/clients/cli/program.ts', commands],
  ['settings', 'src/core/settings.ts', settings],
  ['gaps', 'src/core/graph/gaps.ts', gaps],
])('docs/reference/%s.md says what %s does', async (name, source, blocks) => {
  const page = [`<!-- Made from ${source} by \`npm run docs\`. -->`, ...blocks()].join('\n\n');
  await expect(`${page}\n`).toMatchFileSnapshot(`../docs/reference/${name}.md`);
});

function commands() {
  const program = createProgram();
  const all = (parent) => parent.commands.flatMap((command) => [command, ...all(command)]);
  // A flag that many commands have, with one meaning, is described once.
  const uses = groupBy(
    all(program).flatMap(({ options }) => options),
    flagRow,
  );
  const isCommon = (option) => uses.get(flagRow(option)).length >= 8;
  const common = [...uses.values()].map(([option]) => option).filter(isCommon);
  const flagTable = (options) => table(['Flag', 'Meaning'], options.map(flagRow));
  const section = (command) => {
    const own = command.options.filter((option) => !isCommon(option));
    const shared = command.options.filter(isCommon).map(({ long }) => `\`${long}\``);
    return [
      `### \`${usageOf(command)}\``,
      sentence(command.description()) + (shared.length > 0 ? ` It takes ${shared.join(', ')}.` : ''),
      ...(own.length > 0 ? [flagTable(own)] : []),
      ...command.commands.flatMap(section),
    ];
  };
  return [
    '# Commands',
    'This page lists every command and flag, as `lode <command> --help` does. [Queries and answers](answers.md) explains how to\nname a symbol, the JSON of each command, and exit statuses.',
    '## Common flags',
    'Every command takes these:',
    flagTable(program.options.filter(({ long }) => long !== '--version')),
    'Many take these, and say so below:',
    flagTable(common),
    ...[...groupBy(program.commands, (command) => command.helpGroup())].flatMap(([group, members]) => [
      `## ${group.replace(/( \(.*)?:$/, '')}`,
      ...members.flatMap(section),
    ]),
  ];
}

function usageOf(command) {
  if (!command.parent) return command.name();
  const words = command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? '...' : '');
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  return [usageOf(command.parent), command.name(), ...words].join(' ');
}

function flagRow({ flags, description, argChoices, defaultValue, mandatory }) {
  const notes = [
    argChoices && `It is one of ${argChoices.map((choice) => `\`${choice}\``).join(', ')}.`,
    defaultValue !== undefined && `The default is \`${defaultValue}\`.`,
    mandatory && 'It is required.',
  ];
  return `\`${flags}\` | ${[sentence(description), ...notes].filter(Boolean).join(' ')}`;
}

function settings() {
  const row = ([name, { default: value, about }]) => `\`${name}\` | ${value ? `\`${value}\`` : ''} | ${about}`;
  return [
    '# Settings',
    'Lodegraph is configured by environment variables, and needs none of them. The service reads them when it starts, so run\n`lode stop` after you change one. An empty variable counts as unset, and `lode doctor` names a bad value. A size is written\nas `512m` or `4g`.',
    ...Object.entries(SETTING_GROUPS).flatMap(([title, group]) => [
      `## ${title}`,
      table(['Variable', 'Default', 'Meaning'], Object.entries(group).map(row)),
    ]),
  ];
}

function gaps() {
  return [
    '# Gaps',
    'A gap is something that Lodegraph could not read or resolve. Answers list them in [`meta.gaps`](answers.md#reading-an-answer),\neach with a `code`, a `message` and often a `file`. An answer is marked incomplete only if a gap could change it.',
    ...[...groupBy(Object.entries(GAPS), ([, { hides }]) => hides)].flatMap(([hides, members]) => [
      `## Gaps that hide ${hides}`,
      HIDDEN[hides],
      table(
        ['Code', 'Meaning'],
        members.map(([code, { about }]) => `\`${code}\` | ${about}`),
      ),
    ]),
  ];
}

function table(head, rows) {
  return [head.join(' | '), head.map(() => '---').join(' | '), ...rows].map((row) => `| ${row} |`).join('\n');
}

function sentence(text) {
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}
