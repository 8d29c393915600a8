// Finds a File, declaration, Argument or external by id. `validTo` is left out, as it changes under readers.
CREATE INDEX lode_symbol_id IF NOT EXISTS FOR (n:Symbol) ON (n.scope, n.id)
