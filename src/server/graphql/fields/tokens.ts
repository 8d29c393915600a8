import { checkLocal } from '../../../core/caller.ts';
import { LodeError } from '../../../core/errors.ts';
import type { Token } from '../../../core/generated/answers.ts';
import { isoTime, parseExpiry } from '../../../query/moment.ts';
import { createToken, listTokens, revokeToken, type Token as StoredToken } from '../../../store/tokens.ts';
import { checkName } from '../../../workspace/scope/names.ts';
import { sourceKey } from '../../../workspace/scope/scope.ts';
import type { Resolvers } from '../../generated/resolvers.ts';

const MAX_PROJECTS = 1000;
const MANAGING = 'Managing tokens';

export const tokenResolvers = {
  Query: {
    caller(_, __, { operation }) {
      const { caller } = operation.services;
      return {
        ...caller,
        projects: caller.projects && [...caller.projects],
        machine: caller.isLocal ? sourceKey('') : null,
      };
    },

    async tokens(_, __, { operation }) {
      checkLocal(operation.services.caller, MANAGING);
      return (await listTokens(operation.services.store)).map(describe);
    },
  },

  Mutation: {
    async createToken(_, args, { operation }) {
      const { caller, store } = operation.services;
      const { name, allProjects, write } = args;
      const projects = [...new Set(args.projects)];
      checkLocal(caller, MANAGING);
      checkName(name, "A token's name");
      for (const project of projects) checkName(project, 'A project');
      if (allProjects === projects.length > 0 || projects.length > MAX_PROJECTS)
        throw new LodeError('BAD_INPUT', `A token is either for all projects, or for 1 to ${MAX_PROJECTS} named ones.`);
      const expiresAt = args.expires === undefined ? undefined : parseExpiry(args.expires);
      return describe(await createToken(store, name, { projects: allProjects ? null : projects, write }, expiresAt));
    },

    async revokeToken(_, { id }, { operation }) {
      checkLocal(operation.services.caller, MANAGING);
      if (await revokeToken(operation.services.store, id)) return id;
      throw new LodeError('NOT_FOUND', 'No token has that id. `lode token list` shows them.');
    },
  },
} satisfies Resolvers;

function describe({ id, name, projects, write, createdAt, expiresAt, token }: StoredToken & { token?: string }): Token {
  const times = { createdAt: isoTime(createdAt), expiresAt: expiresAt === null ? null : isoTime(expiresAt) };
  return { id, name, projects: projects && [...projects], write, ...times, token };
}
