import { performance } from 'node:perf_hooks';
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
import { overHeaders, type RequestScope } from '../headers.ts';
import { DEFAULT_LIMITS } from '../services.ts';

/** Leaves the question to the database. */
async function across(): Promise<never> {
  throw new LodeError('UNAVAILABLE', 'Only the database has the other projects.');
}

/** A GraphQL query that is asked without the database. */
export class Question {
  private readonly start = performance.eventLoopUtilization();
  // One error for all fields, as making one for each would take long.
  private readonly tooLarge = new Error('The answer is too large.');

  /** Undefined for any other request, which only the whole API can answer or refuse. */
  static of(body: Buffer, headers: Partial<RequestScope>): Question | undefined {
    return attempt(() => {
      const { query, variables, operationName } = JSON.parse(body.toString());
      checkQueryNesting(query, DEFAULT_LIMITS.tokens);
      checkVariableNesting(variables);
      const document = parse(query, { maxTokens: DEFAULT_LIMITS.tokens });
      const operation = getOperationAST(document, operationName);
      if (operation?.operation !== 'query') return undefined;
      const named = getDirectiveValues(graphSchema().getDirective('scope') as GraphQLDirective, operation, variables);
      const given = Object.fromEntries(Object.entries(named ?? {}).filter(([, value]) => value !== null));
      return new Question(document, variables, operationName, overHeaders(given, headers));
    });
  }

  private constructor(
    private readonly document: DocumentNode,
    private readonly variables: Record<string, unknown> | undefined,
    private readonly operationName: string | undefined,
    readonly choice: Partial<RequestScope>,
  ) {}

  /** Whether it is about the present, and needs a graph and nothing else. */
  get needsOnlyGraph(): boolean {
    const { at, session } = this.choice;
    return at === undefined && session === undefined && validate(graphSchema(), this.document).length === 0;
  }

  /** Throws once it has had a query's time. What it spent waiting for the compiler does not count. */
  readonly checkTime = (): void => {
    if (performance.eventLoopUtilization(this.start).active > DEFAULT_LIMITS.timeMs) throw this.tooLarge;
  };

  /** Undefined if anything but the question itself was at fault, as the database may then do better. */
  async ask(
    view: View,
    mayHaveObservations: NonNullable<FileContext['mayHaveObservations']>,
  ): Promise<FormattedExecutionResult | undefined> {
    let results = 0;
    const countResults = (more: number): void => {
      results += more;
      if (results > DEFAULT_LIMITS.results) throw this.tooLarge;
      this.checkTime();
    };
    const { data, errors } = await execute({
      schema: graphSchema(),
      document: this.document,
      variableValues: this.variables,
      operationName: this.operationName,
      contextValue: {
        operation: { scope: async () => ({ view }), across, countResults },
        mayHaveObservations,
      } satisfies FileContext,
    });
    const isAnswer = (errors ?? []).every(
      ({ originalError: cause }) => cause instanceof LodeError && cause.code !== 'UNAVAILABLE',
    );
    return isAnswer ? { data, errors: errors?.map(formatted) } : undefined;
  }
}
