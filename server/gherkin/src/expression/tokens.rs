use super::Error;
use crate::Span;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// Without escapes.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    WhiteSpace,
    BeginOptional,
    EndOptional,
    BeginParameter,
    EndParameter,
    Alternation,
    Text,
}

pub fn tokenize(expression: &str) -> Result<Vec<Token>, Error> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut characters = expression.char_indices();
    while let Some((start, mut character)) = characters.next() {
        let mut kind = kind_of(character);
        if character == '\\' {
            let Some((at, escaped)) = characters.next() else {
                return Err(Error::new(
                    Span::new(start, start + 1),
                    "The end of line can not be escaped",
                    r"You can use '\\' to escape the '\'",
                ));
            };
            if kind_of(escaped) == TokenKind::Text && escaped != '\\' {
                return Err(Error::new(
                    Span::new(at, characters.offset()),
                    r"Only the characters '{', '}', '(', ')', '\', '/' and whitespace can be escaped",
                    r"If you did mean to use an '\' you can use '\\' to escape it",
                ));
            }
            (character, kind) = (escaped, TokenKind::Text);
        }
        let end = characters.offset();
        match tokens.last_mut() {
            Some(last)
                if last.kind == kind && matches!(kind, TokenKind::Text | TokenKind::WhiteSpace) =>
            {
                last.text.push(character);
                last.span.end = end;
            }
            _ => tokens.push(Token { kind, span: Span::new(start, end), text: character.into() }),
        }
    }
    Ok(tokens)
}

fn kind_of(character: char) -> TokenKind {
    match character {
        '(' => TokenKind::BeginOptional,
        ')' => TokenKind::EndOptional,
        '{' => TokenKind::BeginParameter,
        '}' => TokenKind::EndParameter,
        '/' => TokenKind::Alternation,
        _ if character.is_whitespace() => TokenKind::WhiteSpace,
        _ => TokenKind::Text,
    }
}
