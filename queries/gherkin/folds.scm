[
  (feature)
  (rule)
  (background)
  (scenario)
  (examples)
  (table)
  (doc_string)
] @fold
