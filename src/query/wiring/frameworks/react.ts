import type { Framework } from '../framework.ts';
import { later } from '../values.ts';

/** A wrapper of requests is often made by a hook. These only keep what they are given. */
export default {
  rules: {
    'react.useCallback': (call) => call.at(0),
    'react.useMemo': (call) => later(() => call.invoke(call.at(0))),
  },
} satisfies Framework;
