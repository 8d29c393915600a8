import {
  type DocumentNode,
  execute,
  type FormattedExecutionResult,
  type GraphQLDirective,
  getDirectiveValues,
  getOperationAST,
  parse,
  validate,
} from 'graphql';
import { attempt, LodeError } from '../../core/errors.ts';
import type { View } from '../../query/view.ts';
import { type FileContext, formatted, graphSchema } from '../graphql/graph-schema.ts';
import { checkQueryNesting, checkVariableNesting } from '../graphql/nesting.ts';
import type { RequestScope } from '../headers.ts';
import { DEFAULT_LIMITS } from '../services.ts';

/** A GraphQL query that needs a graph and nothing else. */
export class Question {
  /** Undefined for any other request, which only the whole API can answer or refuse. */
  static of(body: Buffer, headers: Partial<RequestScope>): Question | undefined {
    return attempt(() => {
      const { query, variables, operationName } = JSON.parse(body.toString());
      checkQueryNesting(query, DEFAULT_LIMITS.tokens);
      checkVariableNesting(variables);
      const document = parse(query, { maxTokens: DEFAULT_LIMITS.tokens });
      const operation = getOperationAST(document, operationName);
      if (operation?.operation !== 'query' || validate(graphSchema(), document).length > 0) return undefined;
      const named = getDirectiveValues(graphSchema().getDirective('scope') as GraphQLDirective, operation, variables);
      const given = Object.fromEntries(Object.entries(named ?? {}).filter(([, value]) => value !== null));
      // The headers' dataset and time are those of the headers' project.
      const isOther = given.project && headers.project && given.project !== headers.project;
      return new Question(document, variables, operationName, isOther ? given : { ...headers, ...given });
    });
  }

  private constructor(
    private readonly document: DocumentNode,
    private readonly variables: Record<string, unknown> | undefined,
    private readonly operationName: string | undefined,
    readonly choice: Partial<RequestScope>,
  ) {}

  /** Undefined if anything but the question itself was at fault, as the database may then do better. */
  async ask(view: View, checkNoRecords?: FileContext['checkNoRecords']): Promise<FormattedExecutionResult | undefined> {
    let results = 0;
    // One error for all fields, as making one for each would take long.
    const tooMany = new Error('The answer is too large.');
    const countResults = (more: number): void => {
      results += more;
      if (results > DEFAULT_LIMITS.results) throw tooMany;
    };
    const { data, errors } = await execute({
      schema: graphSchema(),
      document: this.document,
      variableValues: this.variables,
      operationName: this.operationName,
      contextValue: {
        operation: { scope: async () => ({ view }), countResults },
        checkNoRecords,
      } satisfies FileContext,
    });
    const isAnswer = (errors ?? []).every(
      ({ originalError: cause }) => cause instanceof LodeError && cause.code !== 'UNAVAILABLE',
    );
    return isAnswer ? { data, errors: errors?.map(formatted) } : undefined;
  }
}
