//! The parts of the syntax that stand for one character: escapes and `[…]`.

use regex_syntax::hir::ClassUnicode;

use super::{parse::Parser, set};

pub(super) enum Single {
    Char(char),
    Class(ClassUnicode),
}

impl Parser<'_> {
    /// After the `[`.
    pub(super) fn class(&mut self) -> Result<ClassUnicode, String> {
        let is_negated = self.take("^");
        let (mut class, mut left, mut is_first) =
            (ClassUnicode::empty(), None::<ClassUnicode>, true);
        loop {
            self.skip_comments();
            let is_end = !is_first && self.take("]");
            is_first = false;
            if is_end || self.take("&&") {
                left.iter().for_each(|left| class.intersect(left));
                if is_end {
                    break;
                }
                left = Some(std::mem::replace(&mut class, ClassUnicode::empty()));
            } else if self.take("[") {
                class.union(&self.nested(Self::class)?);
            } else {
                class.union(&self.member()?);
            }
        }
        if is_negated {
            class.negate();
        }
        Ok(class)
    }

    fn member(&mut self) -> Result<ClassUnicode, String> {
        let first = match self.single()? {
            Single::Char(first) => first,
            Single::Class(class) => return Ok(class),
        };
        let is_range =
            !self.rest.starts_with("-]") && !self.rest.starts_with("-[") && self.take("-");
        let mut class = match if is_range { self.single()? } else { Single::Char(first) } {
            Single::Char(last) if first <= last => set::range(first, last),
            _ => return Err("illegal character range".into()),
        };
        if self.has('i') {
            set::fold(&mut class, self.has('u') || self.has('U'));
        }
        Ok(class)
    }

    fn single(&mut self) -> Result<Single, String> {
        match self.next().ok_or("unclosed character class")? {
            '\\' => self.escape(),
            other => Ok(Single::Char(other)),
        }
    }

    /// After the backslash.
    pub(super) fn escape(&mut self) -> Result<Single, String> {
        let letter = self.next().ok_or("it ends with a backslash")?;
        let illegal = || format!("illegal escape sequence `\\{letter}`");
        let class = match letter.to_ascii_lowercase() {
            'p' => {
                let name = match self.take("{") {
                    true => self.until('}')?.to_owned(),
                    false => self.next().ok_or_else(illegal)?.into(),
                };
                let unknown = || format!("unknown character property `{name}`");
                let mut class = set::property(&name, self.has('U')).ok_or_else(unknown)?;
                if self.has('i') {
                    set::fold(&mut class, true);
                }
                Some(class)
            }
            small => set::shorthand(small, self.has('U')),
        };
        if let Some(mut class) = class {
            if letter.is_uppercase() {
                class.negate();
            }
            return Ok(Single::Class(class));
        }
        let code = match letter {
            't' => Some(9),
            'n' => Some(10),
            'f' => Some(12),
            'r' => Some(13),
            'a' => Some(7),
            'e' => Some(27),
            'c' => self.next().map(|it| it as u32 ^ 64),
            '0' => {
                self.number(8, 1, if self.rest.starts_with(['0', '1', '2', '3']) { 3 } else { 2 })
            }
            'x' if self.take("{") => u32::from_str_radix(self.until('}')?, 16).ok(),
            'x' => self.number(16, 2, 2),
            'u' => match self.number(16, 4, 4) {
                Some(high @ 0xd800..0xdc00) if self.take("\\u") => self
                    .number(16, 4, 4)
                    .map(|low| 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff)),
                other => other,
            },
            // There is no table of names here, so any character is taken.
            'N' if self.take("{") => return self.until('}').map(|_| Single::Class(set::dot(true))),
            _ => (!letter.is_ascii_alphanumeric()).then_some(letter as u32),
        };
        let code = code.ok_or_else(illegal)?;
        Ok(Single::Char(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}
