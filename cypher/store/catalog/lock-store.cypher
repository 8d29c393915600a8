// Finds or creates the store's node, and takes its lock until the commit. Services that migrate take turns here.
MERGE (s:LodeStore {name: 'lodegraph'}) ON CREATE SET s.scopes = 0
SET s.locked = true
REMOVE s.locked
