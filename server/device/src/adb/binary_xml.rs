//! Writes a manifest in the binary form that Android reads, as `ResourceTypes.h` lays it out.

const NAMESPACE: &str = "http://schemas.android.com/apk/res/android";
/// Android finds an attribute by its id, and wants those of an element in this order.
const ATTRIBUTES: [(&str, u32); 5] = [
    ("name", 0x0101_0003),
    ("exported", 0x0101_0010),
    ("targetPackage", 0x0101_0021),
    ("minSdkVersion", 0x0101_020c),
    ("targetSdkVersion", 0x0101_0270),
];
const NONE: u32 = u32::MAX;

pub(super) struct Element<'a> {
    pub tag: &'a str,
    pub attributes: Vec<(&'a str, Value<'a>)>,
    pub children: Vec<Element<'a>>,
}

pub(super) enum Value<'a> {
    Text(&'a str),
    Number(u32),
    True,
}

struct Writer {
    strings: Vec<String>,
    body: Vec<u8>,
}

pub(super) fn write(root: &Element) -> Vec<u8> {
    let mut writer = Writer { strings: ATTRIBUTES.map(|it| it.0.into()).into(), body: Vec::new() };
    let namespace = [writer.string("android"), writer.string(NAMESPACE)];
    writer.node(0x0100, &namespace);
    writer.element(root);
    writer.node(0x0101, &namespace);

    let (mut offsets, mut data) = (Vec::new(), Vec::new());
    for string in &writer.strings {
        offsets.push(data.len() as u32);
        let units: Vec<u16> = string.encode_utf16().collect();
        data.extend(
            [&[units.len() as u16], &units[..], &[0]]
                .concat()
                .iter()
                .flat_map(|it| it.to_le_bytes()),
        );
    }
    data.resize(data.len().next_multiple_of(4), 0);
    let count = offsets.len() as u32;
    let pool = chunk(0x0001, &[count, 0, 0, 28 + 4 * count, 0], &[bytes(&offsets), data].concat());
    let ids = chunk(0x0180, &[], &bytes(&ATTRIBUTES.map(|it| it.1)));
    chunk(0x0003, &[], &[pool, ids, writer.body].concat())
}

impl Writer {
    fn string(&mut self, text: &str) -> u32 {
        self.strings.iter().position(|it| it == text).unwrap_or_else(|| {
            self.strings.push(text.into());
            self.strings.len() - 1
        }) as u32
    }

    fn element(&mut self, element: &Element) {
        let tag = self.string(element.tag);
        // The attributes start after 20 bytes, and each takes 20.
        let mut words = vec![NONE, tag, 20 | 20 << 16, element.attributes.len() as u32, 0];
        for (name, value) in &element.attributes {
            let name = self.string(name);
            let namespace =
                if (name as usize) < ATTRIBUTES.len() { self.string(NAMESPACE) } else { NONE };
            let (raw, kind, data) = match value {
                Value::Text(text) => (self.string(text), 0x03, self.string(text)),
                Value::Number(number) => (NONE, 0x10, *number),
                Value::True => (NONE, 0x12, NONE),
            };
            words.extend([namespace, name, raw, 8 | kind << 24, data]);
        }
        self.node(0x0102, &words);
        element.children.iter().for_each(|child| self.element(child));
        self.node(0x0103, &[NONE, tag]);
    }

    /// Its header is a line number and no comment.
    fn node(&mut self, kind: u32, words: &[u32]) {
        self.body.extend(chunk(kind, &[1, NONE], &bytes(words)));
    }
}

fn chunk(kind: u32, header: &[u32], body: &[u8]) -> Vec<u8> {
    let header_size = 8 + 4 * header.len() as u32;
    [&bytes(&[kind | header_size << 16, header_size + body.len() as u32]), &bytes(header), body]
        .concat()
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
