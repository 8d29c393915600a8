/** The text of a GraphQL operation, with the types that scripts/generate.js worked out for it. */
export type TypedDocument<Data, Variables> = string & {
  /** Never there at run time. */
  readonly types: (variables: Variables) => Data;
};
