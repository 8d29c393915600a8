import { args } from './questions.ts';

const VIOLATIONS = 'violations { policy severity message fix file }';
const MOVE = `version trigger from to time snapshot freshness checks { policy passed } ${VIOLATIONS} override reason
  compensation { plan status message ${VIOLATIONS} files changes { change fqn } savedRef invalidated snapshot }`;
const SESSION = `id state version task claimed completed checkpoint { snapshot ref } ${VIOLATIONS}`;

/** Starts a session in a repository of `app.indexed`, and makes the given moves. */
export async function startSession(repo, brief = {}, ...triggers) {
  const { id } = (await repo.ask(`mutation { startSession${args(brief)} { id } }`)).startSession;
  const trigger = async (trigger, more = {}) =>
    (
      await repo.ask(
        `mutation { trigger${args({ id, trigger, ...more })} { session { ${SESSION} } move { ${MOVE} } } }`,
      )
    ).trigger;
  for (const each of triggers) await trigger(each);
  return {
    id,
    trigger,
    refused: (name, more = {}) =>
      trigger(name, more).then(
        () => Promise.reject(new Error(`${name} was not refused`)),
        (error) => error,
      ),
    validate: (more = {}) =>
      repo.get(`validate${args({ id, ...more })} { passed checks { policy passed } ${VIOLATIONS} }`),
    show: () => repo.get(`session(id: "${id}") { ${SESSION} moves { ${MOVE} } }`),
    events: async () => (await repo.get(`events(session: "${id}") { items { type } }`)).items.map(({ type }) => type),
  };
}

export async function remember(repo, text, more = {}) {
  const fields = 'id isNew observation { type tags session commit about { fqn } }';
  return (await repo.ask(`mutation { remember${args({ text, ...more })} { ${fields} } }`)).remember;
}

/** Beads' export of these issues. `needs` maps the id of another to the type of the dependency. */
export function beads(...issues) {
  const time = '2026-01-05T10:00:00Z';
  const line = ({ needs = {}, ...issue }) => ({
    title: `Title of ${issue.id}`,
    priority: 2,
    created_at: time,
    updated_at: time,
    dependencies: Object.entries(needs).map(([depends_on_id, type]) => ({ issue_id: issue.id, depends_on_id, type })),
    ...issue,
  });
  return issues.map((issue) => `${JSON.stringify(line(issue))}\n`).join('');
}

/** Commits everything, and gives the hash. */
export function commitAs(repo, message, author = 'Test <test@example.invalid>') {
  repo.git('add', '-A');
  repo.git('commit', '-q', '--allow-empty', '--author', author, '-m', message);
  return repo.git('rev-parse', 'HEAD');
}
