//! Joins the resource tables of an app's splits, as `ResourceTypes.h` lays them out.
//!
//! A resource has the same id in every split, so only the numbers of strings and keys change.

use std::collections::{BTreeMap, BTreeSet};

const POOL: u16 = 0x0001;
const PACKAGE: u16 = 0x0200;
const TYPE: u16 = 0x0201;
const TYPE_SPEC: u16 = 0x0202;
const UTF8: u32 = 0x100;
const STRING_VALUE: u8 = 0x03;

#[derive(Default)]
struct Pool {
    is_utf8: bool,
    /// Each as it is encoded, with its length and its terminator.
    strings: Vec<Vec<u8>>,
    /// Styles belong to the first strings, so only the first table keeps its own.
    style_offsets: Vec<u8>,
    styles: Vec<u8>,
}

#[derive(Default)]
struct Package {
    header: Vec<u8>,
    type_names: Pool,
    keys: Pool,
    /// For each type its specification, and its values in each configuration.
    types: BTreeMap<u8, (Vec<u8>, Vec<u8>)>,
    rest: Vec<u8>,
}

/// `None` if a table is damaged.
pub(crate) fn merge(tables: &[Vec<u8>]) -> Option<Vec<u8>> {
    let (mut values, mut packages) = (Pool::default(), Vec::<Package>::new());
    for table in tables {
        let mut first_value = 0;
        for chunk in children(table)? {
            match half(chunk, 0)? {
                POOL => first_value = values.append(Pool::read(chunk)?)?,
                PACKAGE => {
                    let id = word(chunk, 8)?;
                    if !packages.iter().any(|it| word(&it.header, 8) == Some(id)) {
                        let header = chunk.get(..usize::from(half(chunk, 2)?))?.into();
                        packages.push(Package { header, ..Package::default() });
                    }
                    packages
                        .iter_mut()
                        .find(|it| word(&it.header, 8) == Some(id))?
                        .add(chunk, first_value)?;
                }
                _ => {}
            }
        }
    }
    let header = [&[2, 0, 12, 0, 0, 0, 0, 0], &(packages.len() as u32).to_le_bytes()[..]].concat();
    let packages = packages.into_iter().map(Package::write).collect::<Option<Vec<_>>>()?;
    sized([header, values.write()?, packages.concat()].concat())
}

impl Package {
    fn add(&mut self, package: &[u8], first_value: u32) -> Option<()> {
        let pool = |at| Pool::read(package.get(word(package, at)? as usize..)?);
        let is_first = self.types.is_empty();
        let (names, first_key) = (pool(268)?, self.keys.append(pool(276)?)?);
        // A split has a placeholder, `?7`, for a type of which it has nothing.
        self.type_names.is_utf8 = names.is_utf8;
        for (index, name) in names.strings.into_iter().enumerate() {
            match self.type_names.strings.get_mut(index) {
                Some(known) if known.get(2) == Some(&b'?') => *known = name,
                Some(_) => {}
                None => self.type_names.strings.push(name),
            }
        }
        for chunk in children(package)? {
            match half(chunk, 0)? {
                TYPE_SPEC => {
                    let (known, _) = self.types.entry(*chunk.get(8)?).or_default();
                    let mut other = chunk.to_vec();
                    if other.len() > known.len() {
                        std::mem::swap(known, &mut other);
                    }
                    // The flags say with which parts of the configuration each entry varies.
                    known.iter_mut().zip(other).skip(16).for_each(|(flags, more)| *flags |= more);
                }
                TYPE => self.types.entry(*chunk.get(8)?).or_default().1.extend(renumber(
                    chunk,
                    first_key,
                    first_value,
                )?),
                kind if kind != POOL && is_first => self.rest.extend(chunk),
                _ => {}
            }
        }
        Some(())
    }

    fn write(mut self) -> Option<Vec<u8>> {
        let (names, start) = (self.type_names.write()?, self.header.len());
        put(&mut self.header, 268, start as u32)?;
        put(&mut self.header, 276, (start + names.len()) as u32)?;
        let types = self.types.into_values().flat_map(|(spec, values)| [spec, values].concat());
        sized([self.header, names, self.keys.write()?, types.collect(), self.rest].concat())
    }
}

/// A copy of a type's chunk, whose keys and strings start at these numbers.
fn renumber(chunk: &[u8], first_key: u32, first_value: u32) -> Option<Vec<u8>> {
    const SPARSE: u8 = 1;
    const SHORT_OFFSETS: u8 = 2;
    const COMPLEX: u16 = 1;
    const COMPACT: u16 = 8;
    let (flags, index, start) =
        (*chunk.get(9)?, usize::from(half(chunk, 2)?), word(chunk, 16)? as usize);
    let mut entries = BTreeSet::new();
    for number in 0..word(chunk, 12)? as usize {
        let short = |at| half(chunk, at).map(|it| (it != u16::MAX).then_some(u32::from(it) * 4));
        let offset = match flags {
            _ if flags & SPARSE != 0 => short(index + number * 4 + 2)?,
            _ if flags & SHORT_OFFSETS != 0 => short(index + number * 2)?,
            _ => Some(word(chunk, index + number * 4)?).filter(|it| *it != u32::MAX),
        };
        entries.extend(offset.map(|offset| start + offset as usize));
    }
    let mut copy = chunk.to_vec();
    let mut shift = |at: usize, by: u32| put(&mut copy, at, word(chunk, at)?.checked_add(by)?);
    for entry in entries {
        let (size, flags) = (half(chunk, entry)?, half(chunk, entry + 2)?);
        // Where each value begins. Its type is its fourth byte, and its data follows.
        let values: Vec<usize> = if flags & COMPACT != 0 {
            u16::try_from(u32::from(size) + first_key).ok()?;
            shift(entry, first_key)?;
            vec![entry]
        } else {
            shift(entry + 4, first_key)?;
            let body = entry + usize::from(size);
            let count = || Some(word(chunk, entry + 12)?.min(chunk.len() as u32) as usize);
            if flags & COMPLEX == 0 {
                vec![body]
            } else {
                (0..count()?).map(|it| body + it * 12 + 4).collect()
            }
        };
        for value in values {
            if *chunk.get(value + 3)? == STRING_VALUE {
                shift(value + 4, first_value)?;
            }
        }
    }
    Some(copy)
}

impl Pool {
    fn read(chunk: &[u8]) -> Option<Self> {
        let chunk = chunk.get(..word(chunk, 4)? as usize)?;
        let at = |place| Some(word(chunk, place)? as usize);
        let (index, count, style_count) = (usize::from(half(chunk, 2)?), at(8)?, at(12)?);
        let is_utf8 = word(chunk, 16)? & UTF8 != 0;
        let string = |number| {
            let rest = chunk.get(at(20)? + at(index + number * 4)?..)?;
            Some(rest.get(..encoded_length(rest, is_utf8)?)?.to_vec())
        };
        Some(Self {
            is_utf8,
            strings: (0..count).map(string).collect::<Option<_>>()?,
            style_offsets: chunk.get(index + count * 4..index + (count + style_count) * 4)?.into(),
            styles: if style_count == 0 { Vec::new() } else { chunk.get(at(24)?..)?.into() },
        })
    }

    /// Returns the number that the other's first string gets.
    fn append(&mut self, other: Self) -> Option<u32> {
        let first = self.strings.len() as u32;
        if first == 0 {
            *self = other;
        } else if self.is_utf8 == other.is_utf8 || other.strings.is_empty() {
            self.strings.extend(other.strings);
        } else {
            return None;
        }
        Some(first)
    }

    fn write(&self) -> Option<Vec<u8>> {
        let (mut offsets, mut data) = (Vec::new(), Vec::<u8>::new());
        for string in &self.strings {
            offsets.extend((data.len() as u32).to_le_bytes());
            data.extend(string);
        }
        data.resize(data.len().next_multiple_of(4), 0);
        let start = 28 + offsets.len() + self.style_offsets.len();
        let styles_start = if self.styles.is_empty() { 0 } else { start + data.len() };
        let flags = if self.is_utf8 { UTF8 as usize } else { 0 };
        let header = [
            1 | 28 << 16,
            0,
            self.strings.len(),
            self.style_offsets.len() / 4,
            flags,
            start,
            styles_start,
        ];
        let header: Vec<u8> = header.iter().flat_map(|it| (*it as u32).to_le_bytes()).collect();
        sized([&header[..], &offsets, &self.style_offsets, &data, &self.styles].concat())
    }
}

/// A length takes two units if the top bit of its first is set. UTF-8 gives characters, then bytes.
fn encoded_length(string: &[u8], is_utf8: bool) -> Option<usize> {
    let unit = |at: usize| {
        if is_utf8 {
            string.get(at).map(|it| usize::from(*it))
        } else {
            half(string, at * 2).map(usize::from)
        }
    };
    let bits = if is_utf8 { 8 } else { 16 };
    let length = |at: usize| match unit(at)?.checked_sub(1 << (bits - 1)) {
        Some(high) => Some((high << bits | unit(at + 1)?, at + 2)),
        None => Some((unit(at)?, at + 1)),
    };
    let (units, start) = length(if is_utf8 { length(0)?.1 } else { 0 })?;
    Some((start + units + 1) * bits / 8)
}

fn children(chunk: &[u8]) -> Option<Vec<&[u8]>> {
    let mut rest = chunk.get(usize::from(half(chunk, 2)?)..word(chunk, 4)? as usize)?;
    let mut children = Vec::new();
    while !rest.is_empty() {
        let (child, after) =
            rest.split_at_checked(word(rest, 4).filter(|size| *size >= 8)? as usize)?;
        children.push(child);
        rest = after;
    }
    Some(children)
}

fn sized(mut chunk: Vec<u8>) -> Option<Vec<u8>> {
    let size = u32::try_from(chunk.len()).ok()?;
    put(&mut chunk, 4, size).map(|()| chunk)
}

fn half(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn put(bytes: &mut [u8], at: usize, value: u32) -> Option<()> {
    bytes.get_mut(at..at + 4).map(|place| place.copy_from_slice(&value.to_le_bytes()))
}
