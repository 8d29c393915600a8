/** The text of a GraphQL operation, with the types that scripts/generate.js worked out for it. */
export type TypedDocument<Data, Variables> = string & {
  /** Never there at run time. */
  readonly types: (variables: Variables) => Data;
};

/** The value of a GraphQL enum for a word that users write in lower case. */
export function enumValue<Word extends string>(word: Word): Uppercase<Word> {
  return word.toUpperCase() as Uppercase<Word>;
}
