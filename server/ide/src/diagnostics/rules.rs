use crate::Severity;

#[derive(Debug)]
pub struct Rule {
    pub code: &'static str,
    /// Unless the settings give another.
    pub severity: Severity,
    pub description: &'static str,
}

macro_rules! rules {
    ($($name:ident $code:literal $severity:ident $description:literal)*) => {
        $(pub(crate) const $name: Rule = Rule { code: $code, severity: Severity::$severity, description: $description };)*
        pub const RULES: &[Rule] = &[$($name),*];
    };
}

rules! {
    SYNTAX "syntax" Error "Cucumber cannot parse the feature"
    UNDEFINED_STEP "undefined-step" Error "No definition matches the step"
    AMBIGUOUS_STEP "ambiguous-step" Error "Several definitions match the step"
    PARAMETER_COUNT "parameter-count" Error "A definition takes more or fewer parameters than it is given"
    INVALID_PATTERN "invalid-pattern" Error "The project's Cucumber refuses the pattern"
    UNDEFINED_PARAMETER_TYPE "undefined-parameter-type" Error "The pattern names a type that the glue does not have"
    DUPLICATE_DEFINITION "duplicate-definition" Error "Two definitions that run together have one pattern"
    INVALID_TAG_EXPRESSION "invalid-tag-expression" Error "Cucumber cannot parse a hook's tags"
    SLOW_PATTERN "slow-pattern" Warning "The pattern backtracks so much that it was cut off"
    UNREADABLE_FILE "unreadable-file" Warning "A file or a jar is damaged, or cannot be opened"
    DUPLICATE_NAME "duplicate-name" Warning "Two scenarios or two rules have one name"
    DUPLICATE_COLUMN "duplicate-column" Warning "Two columns of examples have one name"
    UNUSED_COLUMN "unused-column" Warning "No placeholder uses this column of examples"
    MISSING_COLUMN "missing-column" Warning "The examples have no column for this placeholder"
    EMPTY_BACKGROUND "empty-background" Warning "The background has no steps"
    EMPTY_EXAMPLES "empty-examples" Warning "The examples have no rows, so nothing runs"
    STEP_IN_DESCRIPTION "step-in-description" Warning "A step with a misspelt keyword is read as a description"
    MISSING_DEPENDENCY "missing-dependency" Information "A dependency that may hold glue is not on this machine"
    UNREADABLE_PATTERN "unreadable-pattern" Information "Part of the pattern is known only in a run"
    UNANCHORED_REGEX "unanchored-regex" Hint "What looks like a regex is read as a Cucumber expression"
    UNUSED_DEFINITION "unused-definition" Hint "No step uses the definition"
}
