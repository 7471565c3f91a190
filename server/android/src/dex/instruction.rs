//! Dalvik instructions, reduced to what moves a constant or names a class.

pub(crate) struct Instruction {
    /// In 16-bit units from the start of the method.
    pub address: usize,
    /// The register that it overwrites.
    pub writes: Option<u16>,
    pub operation: Operation,
}

pub(crate) enum Operation {
    Number(u32),
    /// By its index, as are the three below.
    String(u32),
    /// A class literal, or a new instance.
    Class(u32),
    StaticField(u32),
    Invoke {
        method: u32,
        arguments: Vec<u16>,
    },
    FilledArray(Vec<u16>),
    /// Takes what the call or filled array before it made.
    MoveResult,
    /// Copies a register, or an element of the array in it.
    Move {
        from: u16,
    },
    Store {
        value: u16,
        array: u16,
    },
    Goto(usize),
    /// Goes to one of these addresses, or on.
    Branch(Vec<usize>),
    /// A return or a throw.
    Exit,
    Other,
}

/// Stops at the end, or at the first instruction that is cut short.
pub(super) fn decode(bytes: &[u8]) -> Vec<Instruction> {
    let code: Vec<u16> = bytes.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit)).collect();
    let mut instructions = Vec::new();
    let mut address = 0;
    while let Some(units) = length(&code[address..]).and_then(|it| code.get(address..address + it))
    {
        let operation = operation(units, address, &code);
        instructions.push(Instruction { address, writes: destination(units), operation });
        address += units.len();
    }
    instructions
}

fn length(code: &[u16]) -> Option<usize> {
    let unit = |index: usize| code.get(index).copied().map(usize::from);
    Some(match code.first()?.to_le_bytes() {
        // The tables of the two switches and of fill-array-data stand among the instructions.
        [0, 1] => 4 + 2 * unit(1)?,
        [0, 2] => 2 + 4 * unit(1)?,
        [0, 3] => 4 + (unit(1)? * (unit(2)? | unit(3)? << 16)).div_ceil(2),
        [opcode, _] => match opcode {
            0x02 | 0x05 | 0x08 | 0x13 | 0x15 | 0x16 | 0x19 | 0x1a | 0x1c | 0x1f | 0x20 => 2,
            0x22 | 0x23 | 0x29 | 0x2d..=0x3d | 0x44..=0x6d | 0x90..=0xaf | 0xd0..=0xe2 => 2,
            0xfe | 0xff => 2,
            0x03 | 0x06 | 0x09 | 0x14 | 0x17 | 0x1b | 0x24..=0x26 | 0x2a..=0x2c => 3,
            0x6e..=0x72 | 0x74..=0x78 | 0xfc | 0xfd => 3,
            0xfa | 0xfb => 4,
            0x18 => 5,
            _ => 1,
        },
    })
}

fn destination(units: &[u16]) -> Option<u16> {
    let [opcode, high] = units[0].to_le_bytes();
    match opcode {
        0x03 | 0x06 | 0x09 => Some(units[1]),
        0x01
        | 0x04
        | 0x07
        | 0x12
        | 0x20
        | 0x21
        | 0x23
        | 0x52..=0x58
        | 0x7b..=0x8f
        | 0xb0..=0xd7 => Some((high & 0xf).into()),
        0x02 | 0x05 | 0x08 | 0x0a..=0x0d | 0x13..=0x1c | 0x22 | 0x2d..=0x31 | 0x44..=0x4a => {
            Some(high.into())
        }
        0x60..=0x66 | 0x90..=0xaf | 0xd8..=0xe2 | 0xfe | 0xff => Some(high.into()),
        _ => None,
    }
}

fn operation(units: &[u16], address: usize, code: &[u16]) -> Operation {
    let [opcode, high] = units[0].to_le_bytes();
    let target = |offset: i32| address.wrapping_add_signed(offset as isize);
    let listed = || {
        let registers = u32::from(units[2]) | u32::from(high & 0xf) << 16;
        (0..(high >> 4).min(5)).map(|index| (registers >> (4 * index) & 0xf) as u16).collect()
    };
    let ranged = || (units[2]..units[2].saturating_add(high.into())).collect();
    match opcode {
        0x01 | 0x07 => Operation::Move { from: (high >> 4).into() },
        0x02 | 0x08 => Operation::Move { from: units[1] },
        0x03 | 0x09 => Operation::Move { from: units[2] },
        0x44 | 0x46 => Operation::Move { from: units[1] & 0xff },
        0x0a | 0x0c => Operation::MoveResult,
        0x0e..=0x11 | 0x27 => Operation::Exit,
        0x14 => Operation::Number(wide(&units[1..])),
        0x15 => Operation::Number(u32::from(units[1]) << 16),
        0x1a => Operation::String(units[1].into()),
        0x1b => Operation::String(wide(&units[1..])),
        0x1c | 0x22 => Operation::Class(units[1].into()),
        0x24 => Operation::FilledArray(listed()),
        0x25 => Operation::FilledArray(ranged()),
        0x28 => Operation::Goto(target((high as i8).into())),
        0x29 => Operation::Goto(target((units[1] as i16).into())),
        0x2a => Operation::Goto(target(wide(&units[1..]) as i32)),
        0x2b | 0x2c => {
            let table = code.get(target(wide(&units[1..]) as i32)..).unwrap_or_default();
            let offsets = switch_offsets(table).unwrap_or_default().chunks_exact(2);
            Operation::Branch(offsets.map(|offset| target(wide(offset) as i32)).collect())
        }
        0x32..=0x3d => Operation::Branch(vec![target((units[1] as i16).into())]),
        0x4b | 0x4d => Operation::Store { value: high.into(), array: units[1] & 0xff },
        0x60 => Operation::StaticField(units[1].into()),
        0x6e..=0x72 => Operation::Invoke { method: units[1].into(), arguments: listed() },
        0x74..=0x78 => Operation::Invoke { method: units[1].into(), arguments: ranged() },
        _ => Operation::Other,
    }
}

/// Both kinds of table end with their targets.
fn switch_offsets(table: &[u16]) -> Option<&[u16]> {
    let end = length(table)?;
    table.get(end.checked_sub(2 * usize::from(*table.get(1)?))?..end)
}

fn wide(units: &[u16]) -> u32 {
    u32::from(units[0]) | u32::from(units[1]) << 16
}
