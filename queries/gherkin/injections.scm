; A doc string's media type, such as `json`, names its language.
(doc_string
  (media_type) @injection.language
  (content) @injection.content)

((comment) @injection.content
  (#set! injection.language "comment"))
