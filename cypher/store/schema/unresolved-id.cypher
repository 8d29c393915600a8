// Finds the node that stands for the unknown targets of a name.
CREATE INDEX lode_unresolved_id IF NOT EXISTS FOR (n:Unresolved) ON (n.scope, n.id)
