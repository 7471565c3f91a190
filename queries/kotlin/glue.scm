; What Cucumber's glue is made of. Names are resolved afterwards, through the imports.

(package_header) @package
(import) @import

[
  (class_declaration)
  (object_declaration)
] @type

(property_declaration) @constant

(annotation) @annotation

(call_expression) @call
