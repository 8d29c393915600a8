// An expression: what the dataset `d` lies over, or null.
CASE WHEN d.baseScope IS NOT NULL THEN {name: d.baseName, scope: d.baseScope, snapshot: d.baseSnapshot} END
