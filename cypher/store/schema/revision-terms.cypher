// The full-text index. Its terms come split and stemmed.
CREATE FULLTEXT INDEX lode_revision_terms IF NOT EXISTS FOR (n:Revision)
ON EACH [n.nameTerms, n.placeTerms, n.signatureTerms, n.docTerms, n.bodyTerms, n.compoundTerms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}
