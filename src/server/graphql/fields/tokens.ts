import { checkLocal } from '../../../core/caller.ts';
import { LodeError } from '../../../core/errors.ts';
import { createToken, listTokens, revokeToken } from '../../../store/tokens.ts';
import { checkName } from '../../../workspace/scope/names.ts';
import { sourceKey } from '../../../workspace/scope/scope.ts';
import type { Operation } from '../operation.ts';
import type { Resolver } from './graph.ts';

const MAX_PROJECTS = 1000;
const MANAGING = 'Managing tokens';

export const tokenQueries: Record<string, Resolver<unknown, Operation>> = {
  caller(_, __, { lode }) {
    const { caller } = lode.services;
    return { ...caller, machine: caller.isLocal ? sourceKey('') : null };
  },

  tokens(_, __, { lode }) {
    checkLocal(lode.services.caller, MANAGING);
    return listTokens(lode.services.store);
  },
};

export const tokenMutations: Record<string, Resolver<unknown, Operation>> = {
  createToken(_, args: { name: string; projects?: string[] | null; allProjects: boolean; write: boolean }, { lode }) {
    const { caller, store } = lode.services;
    const { name, allProjects, write } = args;
    const projects = [...new Set(args.projects)];
    checkLocal(caller, MANAGING);
    checkName(name, "A token's name");
    for (const project of projects) checkName(project, 'A project');
    if (allProjects === projects.length > 0 || projects.length > MAX_PROJECTS)
      throw new LodeError('BAD_INPUT', `A token is either for all projects, or for 1 to ${MAX_PROJECTS} named ones.`);
    return createToken(store, name, { projects: allProjects ? null : projects, write });
  },

  async revokeToken(_, { id }: { id: string }, { lode }) {
    checkLocal(lode.services.caller, MANAGING);
    if (await revokeToken(lode.services.store, id)) return id;
    throw new LodeError('NOT_FOUND', 'No token has that id. `lode token list` shows them.');
  },
};
