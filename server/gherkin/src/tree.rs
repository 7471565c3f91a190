//! The syntax tree. A node holds only spans, and the document holds the text.

use std::{borrow::Cow, ops::Index, sync::Arc};

use crate::{Dialect, Flavor, Span, StepType, SyntaxError, Token, lexer};

#[derive(Debug)]
pub struct Document {
    pub source: Arc<str>,
    pub flavor: Flavor,
    pub dialect: &'static Dialect,
    pub feature: Option<Group>,
    pub lines: Vec<Line>,
    pub errors: Vec<SyntaxError>,
}

/// What the parser took a line for.
#[derive(Debug, Clone, Copy)]
pub struct Line {
    /// Without the line's end.
    pub span: Span,
    /// `None` if it does not belong where it stands.
    pub token: Option<Token>,
    /// How many levels it is nested, from 0 for the feature.
    pub depth: u8,
}

/// A feature, or one of its rules.
#[derive(Debug, Default)]
pub struct Group {
    pub heading: Heading,
    pub background: Option<Scenario>,
    pub scenarios: Vec<Scenario>,
    pub rules: Vec<Group>,
}

#[derive(Debug, Default)]
pub struct Heading {
    /// All that the heading stands over, from its first tag.
    pub span: Span,
    /// With their `@`.
    pub tags: Vec<Span>,
    /// Without the colon.
    pub keyword: Span,
    pub name: Span,
    /// Whole lines.
    pub description: Vec<Span>,
}

/// A scenario, an outline, or a background.
#[derive(Debug, Default)]
pub struct Scenario {
    pub heading: Heading,
    pub steps: Vec<Step>,
    pub examples: Vec<Examples>,
}

#[derive(Debug, Default)]
pub struct Examples {
    pub heading: Heading,
    /// The header comes first.
    pub table: Vec<Row>,
}

#[derive(Debug)]
pub struct Step {
    /// With its table and doc string.
    pub span: Span,
    pub keyword: Span,
    pub step_type: StepType,
    pub text: Span,
    pub table: Vec<Row>,
    pub doc_string: Option<Box<DocString>>,
}

#[derive(Debug)]
pub struct Row {
    pub span: Span,
    /// As written. [`Document::cell`] gives the value.
    pub cells: Vec<Span>,
}

#[derive(Debug)]
pub struct DocString {
    pub span: Span,
    pub delimiter: Span,
    pub media_type: Span,
    /// Each without the delimiter's indentation.
    pub lines: Vec<Span>,
    pub is_closed: bool,
}

impl Index<Span> for Document {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self.source[span.range()]
    }
}

impl Document {
    /// The feature, and then its rules.
    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.feature.iter().flat_map(|feature| [feature].into_iter().chain(&feature.rules))
    }

    /// With the backgrounds, in the order of the text.
    pub fn scenarios(&self) -> impl Iterator<Item = &Scenario> {
        self.groups().flat_map(|group| group.background.iter().chain(&group.scenarios))
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.scenarios().flat_map(|scenario| &scenario.steps)
    }

    pub fn headings(&self) -> impl Iterator<Item = &Heading> {
        let inner = self.scenarios().flat_map(|scenario| {
            [&scenario.heading].into_iter().chain(scenario.examples.iter().map(|it| &it.heading))
        });
        self.groups().map(|group| &group.heading).chain(inner)
    }

    /// Data tables and examples that have a row.
    pub fn tables(&self) -> impl Iterator<Item = &[Row]> {
        let all = self.scenarios().flat_map(|scenario| {
            let examples = scenario.examples.iter().map(|examples| &examples.table[..]);
            scenario.steps.iter().map(|step| &step.table[..]).chain(examples)
        });
        all.filter(|table| !table.is_empty())
    }

    /// The index into [`Self::lines`].
    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.span.start <= offset).saturating_sub(1)
    }

    pub fn cell(&self, cell: Span) -> Cow<'_, str> {
        lexer::unescape_cell(&self[cell])
    }

    pub fn content(&self, doc_string: &DocString) -> String {
        let lines: Vec<&str> = doc_string.lines.iter().map(|line| &self[*line]).collect();
        let (content, delimiter) = (lines.join("\n"), &self[doc_string.delimiter]);
        if self.flavor == Flavor::Markdown {
            return content;
        }
        let escaped: String = delimiter.chars().flat_map(|it| ['\\', it]).collect();
        content.replace(&escaped, delimiter)
    }

    pub fn description(&self, heading: &Heading) -> String {
        let mut lines: Vec<&str> = heading.description.iter().map(|line| &self[*line]).collect();
        while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
        lines.join("\n")
    }
}

impl Heading {
    /// The keyword and the name.
    pub fn title(&self) -> Span {
        Span::new(self.keyword.start, self.name.end)
    }
}

impl Scenario {
    /// Each row of examples, with its header.
    pub fn rows(&self) -> impl Iterator<Item = (&Examples, &Row, &Row)> {
        self.examples.iter().flat_map(|examples| {
            examples.table.iter().skip(1).map(move |row| (examples, &examples.table[0], row))
        })
    }
}

impl Step {
    /// The keyword and the text.
    pub fn line(&self) -> Span {
        Span::new(self.keyword.start, self.text.end)
    }

    /// How many arguments its table and doc string add.
    pub fn attachments(&self) -> usize {
        usize::from(!self.table.is_empty()) + usize::from(self.doc_string.is_some())
    }
}
