// Lists the paths of the Files.
MATCH (n:File) WHERE visible(n)
RETURN collect(n.fqn) AS files
