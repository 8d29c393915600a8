import type { Framework } from '../framework.ts';
import { flattened, NONE, textOf } from '../values.ts';

export default {
  packages: ['github.com/spf13/cobra'],
  rules: {
    'github.com/spf13/cobra.Command'(call) {
      const name = textOf(call.named('Use'))?.split(' ')[0] ?? NONE;
      for (const run of flattened([call.named('Run'), call.named('RunE')])) call.entryPoint('command', name, run);
    },
  },
} satisfies Framework;
