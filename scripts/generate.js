// Writes the `generated` folders of src from schema.graphql and the clients' .graphql files. Git ignores them.
import fs from 'node:fs';
import path from 'node:path';
import { codegen } from '@graphql-codegen/core';
import * as typescript from '@graphql-codegen/typescript';
import * as operations from '@graphql-codegen/typescript-operations';
import * as resolvers from '@graphql-codegen/typescript-resolvers';
import { Neo4jGraphQL } from '@neo4j/graphql';
import * as graphql from 'graphql';
import { CORE_FIELDS, CORE_TYPES, PARENT_TYPES, RESOLVED_FIELDS } from './generated-types.js';

const { Kind } = graphql;
const CLIENTS = ['shared', 'cli', 'mcp', 'upload', 'web'];
const COMMON = { enumsAsTypes: true, useTypeImports: true, skipTypename: true, strictScalars: true };
const SCALARS = { ID: 'string', JSON: 'unknown' };
/** Fields that the schema calls a String, with the type of `core` that lists their values for the clients. */
const LISTED_VALUES = {
  'Gap.code': { name: 'GapCode', file: 'graph/gaps.ts' },
  'PossibleUse.reason': { name: 'PossibleReason', file: 'graph/mentions.ts' },
  'Session.state': { name: 'State', file: 'records/session-states.ts' },
};
// No key is optional, so that code which misses a nullable field or argument does not compile either.
// An argument is never null, as the server takes that for an absent one.
const STRICT_KEYS = {
  avoidOptionals: { field: true, inputValue: true, object: true },
  maybeValue: 'T | null | undefined',
  inputMaybeValue: 'T | undefined',
};

const typeDefs = parseFile('schema.graphql');
writeFrameworks();
await writeAnswers();
await writeResolvers();
// With `symbols` and its filters, which the library adds.
const wholeSchema = await new Neo4jGraphQL({
  typeDefs,
  validate: false,
  resolvers: { Symbol: placeholders('Symbol') },
  features: { authorization: { key: '-' } },
}).getSchema();
const clientSchema = withListedValues(wholeSchema);
for (const client of CLIENTS) await writeOperations(client);

/** What queries take and give. Where the schema has a Symbol, a query gives a node of the graph. */
async function writeAnswers() {
  const scalars = Object.keys(CORE_TYPES).flatMap((name) => graphql.parse(`scalar ${name}`).definitions);
  const types = typeDefs.definitions
    .filter(({ name }) => !(name?.value in CORE_TYPES))
    .map((type) =>
      type.kind === Kind.OBJECT_TYPE_DEFINITION
        ? { ...type, fields: type.fields.flatMap((field) => inAnswers(type, field)) }
        : type,
    );
  const config = { ...STRICT_KEYS, scalars: { ...SCALARS, ...CORE_TYPES } };
  write('src/core/generated/answers.ts', await generate(ownSchema([...scalars, ...types]), { typescript }, config));
}

/** The list of the frameworks' tables, so that adding one touches its own file alone. */
function writeFrameworks() {
  const files = fs.readdirSync('src/query/wiring/frameworks').sort();
  const imports = files.map((file, at) => `import table${at} from '../frameworks/${file}';`);
  const list = `export const FRAMEWORKS: readonly Framework[] = [${files.map((_, at) => `table${at}`).join(', ')}];`;
  write(
    'src/query/wiring/generated/frameworks.ts',
    ["import type { Framework } from '../framework.ts';", ...imports, list].join('\n'),
  );
}

function inAnswers(type, field) {
  const name = `${type.name.value}.${field.name.value}`;
  if (RESOLVED_FIELDS.includes(name)) return [];
  return name in CORE_FIELDS ? { ...field, type: graphql.parseType(CORE_FIELDS[name]) } : field;
}

async function writeResolvers() {
  const config = {
    ...STRICT_KEYS,
    scalars: SCALARS,
    mappers: PARENT_TYPES,
    mapperTypeSuffix: 'Parent',
    contextType: '../graphql/operation.ts#ServiceContext',
    rootValueType: 'unknown',
    makeResolverTypeCallable: true,
    resolverTypeWrapperSignature: 'T',
  };
  write('src/server/generated/resolvers.ts', await generate(ownSchema(), { typescript, resolvers }, config));
}

/** Each operation as a string that carries its types, so that no client loads a GraphQL library. */
async function writeOperations(client) {
  const own = definitionsIn(client);
  const borrowed =
    client === 'shared' ? [] : definitionsIn('shared').filter(({ kind }) => kind === Kind.FRAGMENT_DEFINITION);
  const document = { kind: Kind.DOCUMENT, definitions: [...own, ...borrowed] };
  const rules = graphql.specifiedRules.filter((rule) => rule !== graphql.NoUnusedFragmentsRule);
  const errors = graphql.validate(wholeSchema, document, rules);
  if (errors.length > 0) {
    console.error(errors.join('\n\n'));
    process.exitCode = 1;
    return;
  }
  const texts = Object.entries(graphql.separateOperations(document)).map(([name, operation]) => {
    const { operation: kind } = graphql.getOperationAST(operation);
    const type = name + kind[0].toUpperCase() + kind.slice(1);
    const text = JSON.stringify(graphql.stripIgnoredCharacters(graphql.print(operation)));
    return `export const ${name}Document = ${text} as TypedDocument<${type}, ${type}Variables>;`;
  });
  const listed = Object.values(LISTED_VALUES).map(({ name, file }) => [name, `../../../core/${file}#${name}`]);
  const config = { scalars: { ...SCALARS, ...Object.fromEntries(listed) }, namingConvention: 'keep' };
  const types = own.length > 0 ? await generate(clientSchema, { operations }, config, [{ document }]) : '';
  const imports = "import type { TypedDocument } from '../../shared/typed-document.ts';";
  write(`src/clients/${client}/generated/operations.ts`, [imports, types, ...texts].join('\n'));
}

/** A copy of the schema in which each field of `LISTED_VALUES` has a scalar of its own. */
function withListedValues(schema) {
  const scalars = Object.values(LISTED_VALUES).map(({ name }) => `scalar ${name}`);
  const copy = graphql.extendSchema(schema, graphql.parse(scalars.join(' ')));
  for (const [coordinate, { name }] of Object.entries(LISTED_VALUES)) {
    const [type, field] = coordinate.split('.');
    copy.getType(type).getFields()[field].type = new graphql.GraphQLNonNull(copy.getType(name));
  }
  return copy;
}

/** The library warns of each `@customResolver` that it is not given. */
function placeholders(name) {
  const { fields } = typeDefs.definitions.find((type) => type.name?.value === name);
  const custom = fields.filter(({ directives }) => directives.some(({ name }) => name.value === 'customResolver'));
  return Object.fromEntries(custom.map((field) => [field.name.value, () => null]));
}

function definitionsIn(client) {
  const folder = path.join('src/clients', client);
  const files = fs.readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.graphql'));
  return files.sort().flatMap((file) => parseFile(path.join(folder, file)).definitions);
}

/** The schema as it is written, without the directives of @neo4j/graphql. */
function ownSchema(all = typeDefs.definitions) {
  const definitions = all.filter(({ kind }) => kind !== Kind.SCHEMA_EXTENSION);
  const document = graphql.visit(
    { kind: Kind.DOCUMENT, definitions },
    {
      // GraphQL has filled in a default before any resolver runs, but the generator would make its argument optional.
      InputValueDefinition: (input) => ({ ...input, defaultValue: undefined }),
      // These are only there for the scope's filter, and the library hides them.
      FieldDefinition: ({ directives }) =>
        directives.some(({ name }) => name.value === 'selectable') ? null : undefined,
    },
  );
  return graphql.buildASTSchema(document, { assumeValidSDL: true });
}

function generate(schema, pluginMap, config, documents = []) {
  return codegen({
    filename: 'types.ts',
    schema: graphql.parse(graphql.printSchema(schema)),
    documents,
    skipDocumentsValidation: true,
    config: { ...COMMON, ...config },
    plugins: Object.keys(pluginMap).map((name) => ({ [name]: {} })),
    pluginMap,
  });
}

function parseFile(file) {
  return graphql.parse(new graphql.Source(fs.readFileSync(file, 'utf8'), file));
}

function write(file, code) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `// Generated by scripts/generate.js. Do not edit.\n${code}\n`);
}
