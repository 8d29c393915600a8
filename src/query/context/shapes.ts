/** The JSON of `context`. The keys are kloc-cli's, which is why they come in two spellings. */

export type ReceiverKind = 'property' | 'param' | 'local' | 'self';

/** What an entry says, apart from its place in the tree. */
export interface Facts {
  /** Of the node that `fqn` names, or of the Call when its callee is unknown. */
  id: string;
  fqn: string;
  kind: string;
  /** Where the reference is. */
  file: string | null;
  line?: number | null;
  /** In place of `line`, when the entry stands for several references. */
  sites?: { method: string; line: number }[];
  signature?: string;

  member_ref?: MemberRef;
  arguments?: PassedArgument[];
  entry_type?: 'call' | 'local_variable';
  variable_name?: string;
  variable_symbol?: string;
  variable_type?: string;
  source_call?: Entry;
  via_interface?: true;
  crossed_from?: string;
  /** What a caller passes for the parameter in `crossed_from`, or what an assignment stores. */
  expression?: string;
  /** The access writes the property. What it stores is its one argument, if that is known. */
  write?: true;
  /** The class after `new`, where it inherits the constructor. */
  instantiates?: string;

  refType?: string;
  callee?: string;
  on?: string;
  onKind?: ReceiverKind;
  args?: Record<string, string>;
  via?: string;
  property?: string;
  accessCount?: number;
  methodCount?: number;
}

export interface Entry extends Facts {
  depth: number;
  children: Entry[];
  /** With `impl`, what overrides the callee. */
  implementations?: Entry[];
  /** Calls of the project's own code that give this call its receiver or an argument. */
  folded?: Entry[];
}

export interface MemberRef {
  target_name: string;
  target_fqn: string;
  target_kind: string;
  file: string | null;
  line: number | null;
  reference_type: string;
  access_chain?: string;
  access_chain_symbol?: string;
  on_kind?: ReceiverKind;
  on_file?: string | null;
  on_line?: number | null;
}

export interface PassedArgument {
  position: number;
  param_name: string | null;
  value_expr: string;
  value_source: string | null;
  value_type?: string;
  param_fqn?: string;
  value_ref_symbol?: string;
  source_chain?: SourceStep[];
}

export interface SourceStep {
  fqn: string;
  kind: string;
  reference_type?: string;
  on?: string;
  on_kind?: ReceiverKind;
  on_file?: string | null;
  on_line?: number | null;
}

export interface PropertyFacts {
  type?: string;
  visibility?: string;
  promoted?: true;
  readonly?: true;
  static?: true;
}

export interface Definition extends Omit<PropertyFacts, 'type'> {
  fqn: string;
  kind: string;
  file: string | null;
  line: number | null;
  signature?: string;
  /** The declaration's text, for what is not called. */
  declaration?: string;
  doc?: string;
  declaredIn?: { fqn: string; file: string | null; line: number | null };

  arguments?: { name: string; position: number | null; type?: string }[];
  returnType?: { fqn: string; name: string };

  properties?: ({ name: string } & PropertyFacts)[];
  methods?: { name: string; signature?: string; tags?: string[] }[];
  /** The other declarations directly inside it. */
  members?: { name: string; kind: string; line: number | null }[];
  extends?: string;
  /** Every parent, when `extends` cannot hold them. */
  extendsAll?: string[];
  implements?: string[];
  uses_traits?: string[];
  constructorDeps?: { name: string; type?: string }[];

  /** Text for a Property, and a class for a Value. */
  type?: string | { fqn: string; name: string };
  value_kind?: string;
  source?: { call_fqn: string; method_fqn: string; method_name: string; file: string | null; line: number | null };
}
