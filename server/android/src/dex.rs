//! As much of the dex format as is needed to follow constants. Any offset in it may be wrong.

mod instruction;

use std::borrow::Cow;

pub(crate) use self::instruction::{Instruction, Operation};

const STRINGS: usize = 0x38;
const TYPES: usize = 0x40;
const FIELDS: usize = 0x50;
const METHODS: usize = 0x58;
const CLASSES: usize = 0x60;

const LIBRARY_PACKAGES: &[&str] = &[
    "android.",
    "androidx.",
    "java.",
    "javax.",
    "j$.",
    "kotlin.",
    "kotlinx.",
    "okhttp3.",
    "okio.",
    "com.google.android.gms.",
    "com.google.android.material.",
    "com.google.common.",
    "com.google.firebase.",
    "com.google.gson.",
    "com.google.protobuf.",
    "com.actionbarsherlock.",
    "com.fasterxml.",
    "io.reactivex.",
    "org.apache.",
    "org.bouncycastle.",
    "rx.",
];

pub(crate) struct Dex<'a>(&'a [u8]);

pub(crate) struct Class {
    pub name: String,
    pub superclass: Option<String>,
    data: usize,
}

pub(crate) struct Member<'a> {
    pub class: String,
    pub name: Cow<'a, str>,
}

impl<'a> Dex<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// Leaves out well-known libraries, and the `R` classes, which name every resource.
    pub(crate) fn app_classes(&self) -> impl Iterator<Item = Class> {
        self.classes()
            .filter(|class| !is_library(&class.name) && !outer(&class.name).ends_with(".R"))
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = Class> {
        let class = |at| {
            Some(Class {
                name: self.class_name(self.u32(at)?)?,
                superclass: self.class_name(self.u32(at + 8)?),
                data: self.u32(at + 24)? as usize,
            })
        };
        (0..).map_while(|index| self.item(CLASSES, index, 32)).filter_map(class)
    }

    /// Each method that has code, by its index.
    pub(crate) fn methods(&self, class: &Class) -> Vec<(u32, Vec<Instruction>)> {
        let mut methods = Vec::new();
        if class.data != 0 && self.read_methods(class.data, &mut methods).is_none() {
            tracing::debug!("the code of {} is damaged", class.name);
        }
        methods
    }

    fn read_methods(&self, mut at: usize, all: &mut Vec<(u32, Vec<Instruction>)>) -> Option<()> {
        let mut next = || self.leb128(&mut at);
        let [static_fields, fields, direct, virtuals] = [next()?, next()?, next()?, next()?];
        for _ in 0..2 * (u64::from(static_fields) + u64::from(fields)) {
            next()?;
        }
        for count in [direct, virtuals] {
            let mut index = 0u32;
            for _ in 0..count {
                let [step, _access, code] = [next()?, next()?, next()?];
                index = index.checked_add(step)?;
                if code != 0 {
                    let start = code as usize + 16;
                    let bytes = self.0.get(start..start + 2 * self.u32(start - 4)? as usize)?;
                    all.push((index, instruction::decode(bytes)));
                }
            }
        }
        Some(())
    }

    pub(crate) fn string(&self, index: u32) -> Option<Cow<'a, str>> {
        let mut at = self.u32(self.item(STRINGS, index, 4)?)? as usize;
        self.leb128(&mut at)?;
        let bytes = self.0.get(at..)?.split(|&byte| byte == 0).next()?;
        Some(str::from_utf8(bytes).map_or_else(|_| modified_utf8(bytes).into(), Cow::Borrowed))
    }

    /// `None` for an array or a primitive type.
    pub(crate) fn class_name(&self, index: u32) -> Option<String> {
        let descriptor = self.string(self.u32(self.item(TYPES, index, 4)?)?)?;
        Some(descriptor.strip_prefix('L')?.strip_suffix(';')?.replace('/', "."))
    }

    pub(crate) fn method(&self, index: u32) -> Option<Member<'a>> {
        self.member(self.item(METHODS, index, 8)?)
    }

    /// `string/save` for the field `R$string.save`, which stands for an id that is not inlined.
    pub(crate) fn resource_of_field(&self, index: u32) -> Option<String> {
        let field = self.member(self.item(FIELDS, index, 8)?)?;
        Some(format!("{}/{}", field.class.rsplit_once(".R$")?.1, field.name))
    }

    fn member(&self, at: usize) -> Option<Member<'a>> {
        let class = self.class_name(self.u32(at)? & 0xffff)?;
        Some(Member { class, name: self.string(self.u32(at + 4)?)? })
    }

    /// The offset of a row of the table whose length and offset the header has at `table`.
    fn item(&self, table: usize, index: u32, size: usize) -> Option<usize> {
        let at = self.u32(table + 4)? as usize + index as usize * size;
        (index < self.u32(table)? && at + size <= self.0.len()).then_some(at)
    }

    fn u32(&self, at: usize) -> Option<u32> {
        Some(u32::from_le_bytes(*self.0.get(at..)?.first_chunk()?))
    }

    fn leb128(&self, at: &mut usize) -> Option<u32> {
        let mut value = 0;
        for shift in (0..32).step_by(7) {
            let byte = *self.0.get(*at)?;
            *at += 1;
            value |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }
}

pub(crate) fn outer(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}

pub(crate) fn is_library(class: &str) -> bool {
    LIBRARY_PACKAGES.iter().any(|package| class.starts_with(package))
}

/// Dex encodes each UTF-16 unit on its own, so an emoji is not valid UTF-8.
fn modified_utf8(bytes: &[u8]) -> String {
    let units = bytes.chunk_by(|_, next| next & 0xc0 == 0x80).map(|sequence| {
        let lead = sequence[0] & if sequence.len() == 1 { 0x7f } else { 0x1f };
        sequence[1..].iter().fold(u16::from(lead), |unit, next| unit << 6 | u16::from(next & 0x3f))
    });
    String::from_utf16_lossy(&units.collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    #[test]
    fn decodes_surrogate_pairs() {
        assert_eq!(super::modified_utf8(b"a\xc3\xa9\xed\xa0\xbd\xed\xb8\x80"), "aé😀");
    }
}
