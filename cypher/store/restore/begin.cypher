// Marks a project's journal as being restored, so that the next restore may clear what this one leaves.
{{journal}}
SET j.restoring = true
