// Finds symbols by name, and lists those of a dataset.
CREATE INDEX lode_symbol_name IF NOT EXISTS FOR (n:Symbol) ON (n.scope, n.name)
