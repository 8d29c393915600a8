// An expression: what ranking needs of the revision `passage`.
[
  passage.subjectId, passage.subjectKind, passage.subjectName, passage.subjectPath, passage.exported, passage.anchor,
  elementId(passage), passage.detail, size(passage.bodyTerms)
]
