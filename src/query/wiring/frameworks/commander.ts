import type { Framework } from '../framework.ts';
import { NONE } from '../values.ts';

export default {
  packages: ['commander', 'cac'],
  rules: {
    '{commander.Command,commander.createCommand,cac,cac.cac,type commander.Command}': (call) =>
      call.make('commander.command', { base: call.at(0) }),
    'commander.{program,command}.command': (call) => call.make('commander.command', { base: call.at(0) }),
    'commander.{program,command}.{name,description,summary,alias,version,usage,option,requiredOption,addOption,argument,arguments,addArgument,allowUnknownOption,addHelpText}':
      (call) => call.receiver,
    'commander.{program,command}.action'(call) {
      call.entryPoint('command', call.state.base ?? NONE, call.at(0));
      return call.receiver;
    },
  },
} satisfies Framework;
