import { DEFAULT_DIALECT, type Dialect } from '../dialect.ts';

export const csharpDialects: Dialect[] = [{ ...DEFAULT_DIALECT, scheme: 'scip-dotnet', language: 'c#' }];
