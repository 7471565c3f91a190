[
  (feature_keyword)
  (rule_keyword)
  (background_keyword)
  (scenario_keyword)
  (examples_keyword)
  (step_keyword)
] @keyword

(language) @keyword.directive
(comment) @comment
(description) @comment.documentation
(name) @markup.heading
(tag) @attribute

(string) @string
(number) @number
(placeholder) @variable.parameter

(header (cell) @property)
(row (cell) @string)

(delimiter) @punctuation.special
(media_type) @label
(content) @string

[":" "|"] @punctuation.delimiter
