// An expression: whether the revision `passage` is still wanted when the files $without and all tests are not.
($without IS NULL OR NOT (passage.subjectPath IN $without OR coalesce(passage.detail, '') IN ['test', 'suite']))
