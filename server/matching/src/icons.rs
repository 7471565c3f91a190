//! Names an icon from its pixels.

mod glyph;
mod picture;

use std::sync::LazyLock;

pub use self::{glyph::Glyph, picture::Picture};
use crate::network::{Network, softmax};

/// A wrong name misleads a search more than no name does.
const SURE: f32 = 0.7;

/// One output for each of [`icon_classes`], and a last one for any other picture.
static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    Network::from_bytes(include_bytes!("../weights/icons.bin")).expect("the weights are whole")
});

/// Each icon's name, with the names of the files that show it.
pub fn icon_classes() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    (include_str!("../data/icons.txt").lines())
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(": "))
        .map(|(name, files)| (name, files.split(' ').collect()))
}

pub(crate) fn recognise(picture: &Picture, region: (i32, i32, i32, i32)) -> Option<&'static str> {
    picture.glyphs(region).iter().find_map(|glyph| {
        let chances = softmax(&NETWORK.predict(&glyph.features()?));
        Some(icon_classes().nth(chances.iter().position(|&chance| chance >= SURE)?)?.0)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_weights_fit_the_table() {
        assert_eq!(super::NETWORK.outputs, super::icon_classes().count() + 1);
        assert_eq!(super::NETWORK.inputs, super::Glyph::FEATURES);
    }
}
