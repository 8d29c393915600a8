import type { Framework } from '../framework.ts';
import { marks } from '../rules.ts';
import { NONE } from '../values.ts';

export default {
  packages: ['click', 'typer'],
  rules: {
    '{click,typer.Typer()}.{command,group,callback}': marks('command', 0, 'name'),
    'typer.Typer': (call) => call.make('typer.Typer()'),
    // A function that is a group adds the commands under it.
    'any call'(call) {
      const group =
        /^(command|group)$/.test(call.name) && call.decorated !== NONE ? call.decoratorsOf(call.receiver) : [];
      if (group.some(({ name }) => name === 'group')) marks('command', 0, 'name')(call);
    },
  },
} satisfies Framework;
