//! SARIF 2.1.0, which code-scanning services read.

use std::path::Path;

use reprose_ide::RULES;
use serde_json::{Value, json};

use crate::check::Diagnostic;

pub fn log(diagnostics: &[Diagnostic]) -> Value {
    let rules: Value = RULES
        .iter()
        .map(|it| json!({ "id": it.code, "shortDescription": { "text": it.description } }))
        .collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "reprose", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.iter().map(result).collect::<Value>(),
        }],
    })
}

fn result(it: &Diagnostic) -> Value {
    let region = json!({ "startLine": it.line, "startColumn": it.column, "endLine": it.end_line, "endColumn": it.end_column });
    json!({
        "ruleId": it.code,
        "level": if matches!(it.severity, "error" | "warning") { it.severity } else { "note" },
        "message": { "text": it.message },
        "locations": [{ "physicalLocation": { "artifactLocation": { "uri": uri(&it.file) }, "region": region } }],
    })
}

fn uri(path: &str) -> String {
    let encode = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/._-~".contains(&byte) => (byte as char).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let encoded: String =
        path.replace(std::path::MAIN_SEPARATOR, "/").bytes().map(encode).collect();
    if Path::new(path).is_absolute() {
        format!("file:///{}", encoded.trim_start_matches('/'))
    } else {
        encoded
    }
}
