//! Recognises drawings of our own, in the colours and on the plates that apps use.

use reprose_matching::{Matcher, Picture, Signal};
use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::{Options, Resolvers, Tree},
};

const PLUS: &str = r#"<path d="M24 16v16M16 24h16"/>"#;
const GEAR: &str = r#"<circle cx="24" cy="24" r="5.4" stroke-width="4"/>
    <circle cx="24" cy="24" r="8.3" stroke-width="3" stroke-dasharray="3.4 3.12"/>"#;

/// A 48 dp button with a drawing in `ink`, at twice the size.
fn picture(backdrop: &str, ink: &str, drawing: &str) -> Picture {
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 48">
        <rect width="48" height="48" fill="snow"/>{backdrop}
        <g fill="none" stroke="{ink}" stroke-width="2.4">{drawing}</g></svg>"#
    );
    let tree = Tree::from_str(&svg, &Options::default(), &Resolvers::default()).unwrap();
    let mut pixmap = Pixmap::new(96, 96).unwrap();
    resvg::render(&tree, Transform::from_scale(2.0, 2.0), &mut pixmap.as_mut());
    Picture::from_png(&pixmap.encode_png().unwrap()).unwrap()
}

#[track_caller]
fn check(drawing: &str, expected: Option<&str>) {
    for (backdrop, ink) in [
        ("", "dimgray"),
        (r#"<rect width="48" height="48" fill="navy"/>"#, "white"),
        (r#"<circle cx="24" cy="24" r="24" fill="crimson"/>"#, "white"),
        (r#"<circle cx="24" cy="24" r="20" fill="gold"/>"#, "black"),
        (r#"<rect x="4" y="6" width="40" height="36" rx="2" fill="lightgray"/>"#, "black"),
    ] {
        let found =
            Matcher::lexical().recognise_icon(&picture(backdrop, ink, drawing), (0, 0, 96, 96));
        assert_eq!(found.as_deref(), expected, "{drawing} in {ink} on {backdrop:?}");
    }
}

#[test]
fn names_common_icons_in_any_colours_and_on_any_plate() {
    check(PLUS, Some("add"));
    check(GEAR, Some("settings"));
    check(r#"<path d="M17 17l14 14M31 17L17 31"/>"#, Some("close"));
    check(r#"<path d="M16 24l5 6l12-12"/>"#, Some("check"));
    check(r#"<path d="M15 18h18M15 24h18M15 30h18"/>"#, Some("menu"));
    check(r#"<circle cx="22" cy="22" r="6"/><path d="M26 26l7 7"/>"#, Some("search"));
}

#[test]
fn refuses_what_is_no_icon() {
    check("", None);
    check(r#"<path d="M14 30q3-24 7-4t6-7t7 12"/>"#, None);
}

#[test]
fn a_region_may_lie_off_the_picture() {
    let picture = picture("", "black", PLUS);
    let recognise = |region| Matcher::lexical().recognise_icon(&picture, region);
    assert_eq!(recognise((-50, -50, 500, 500)).as_deref(), Some("add"));
    for region in [(200, 200, 300, 300), (50, 50, 10, 10), (0, 0, 1, 96), (i32::MIN, 0, 0, 0)] {
        assert_eq!(recognise(region), None);
    }
    assert_eq!(
        Matcher::lexical().without(Signal::Icon).recognise_icon(&picture, (0, 0, 96, 96)),
        None
    );
    assert!(Picture::from_png(b"\x89PNG cut short").is_none());
}
