import { DEFAULT_RULES, type Rules } from '../rules.ts';

export const rubyRules: Rules = { ...DEFAULT_RULES, self: 'self' };
