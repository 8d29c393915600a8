/** The fields of SCIP that Lodegraph uses. Enums are plain numbers, since their lists grow. */
export const SCIP_SCHEMA = `
  edition = "2023";
  option features.field_presence = IMPLICIT;
  // One Latin-1 comment in an old source file must not cost the whole index.
  option features.utf8_validation = NONE;

  message Index {
    Metadata metadata = 1;
    repeated Document documents = 2;
    repeated SymbolInformation external_symbols = 3;
  }
  message Metadata {
    ToolInfo tool_info = 2;
  }
  message ToolInfo {
    string name = 1;
  }
  message Document {
    string relative_path = 1;
    repeated Occurrence occurrences = 2;
    repeated SymbolInformation symbols = 3;
    string text = 5;
    int32 position_encoding = 6;
  }
  message Occurrence {
    repeated int32 range = 1;
    string symbol = 2;
    int32 symbol_roles = 3;
    repeated int32 enclosing_range = 7;
    SingleLineRange single_line_range = 8;
    MultiLineRange multi_line_range = 9;
    SingleLineRange single_line_enclosing_range = 10;
    MultiLineRange multi_line_enclosing_range = 11;
  }
  message SingleLineRange {
    int32 line = 1;
    int32 start_character = 2;
    int32 end_character = 3;
  }
  message MultiLineRange {
    int32 start_line = 1;
    int32 start_character = 2;
    int32 end_line = 3;
    int32 end_character = 4;
  }
  message SymbolInformation {
    string symbol = 1;
    repeated string documentation = 3;
    repeated Relationship relationships = 4;
    int32 kind = 5;
    Signature signature_documentation = 7;
  }
  message Signature {
    string text = 5;
  }
  message Relationship {
    string symbol = 1;
    bool is_reference = 2;
    bool is_implementation = 3;
    bool is_type_definition = 4;
  }
`;
