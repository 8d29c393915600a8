// Counts the passages that match a full-text query.
{{matches}}
RETURN count(*) AS count
