; What Cucumber's glue is made of. Names are resolved afterwards, through the imports.

(package_declaration) @package
(import_declaration) @import

[
  (class_declaration)
  (interface_declaration)
  (enum_declaration)
  (record_declaration)
  (annotation_type_declaration)
] @type

(variable_declarator) @constant

[
  (annotation)
  (marker_annotation)
] @annotation

[
  (method_invocation)
  (object_creation_expression)
] @call
