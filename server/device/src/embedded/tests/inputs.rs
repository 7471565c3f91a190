use super::*;
use crate::{Container, Foreground, Role, WindowKind};

const SKETCH: &str = r#"menu; tap text="Sketch""#;
const ASK_FOR_LOCATION: &str = "tap id=disc; tap id=add_location";

#[test]
fn every_level_takes_every_input() {
    let _turn = exclusive();
    for &api in api_levels() {
        eprintln!("API {api}");
        let device = &mut start("buggy", api);
        check_screen(device, api);
        check_gestures(device);
        check_lifecycle(device);
        check_system(device, api);
    }
}

fn check_screen(device: &mut Embedded, api: u32) {
    let welcome = device.reset().unwrap().screen;
    assert_eq!(welcome.windows[0].kind, WindowKind::Dialog);

    let screen = check_completes(device, "");
    assert_eq!(screen.foreground, Foreground::Activity("org.reprose.notes.NotesActivity".into()));
    assert!(screen.has_menu);
    let plus = screen.widgets.iter().find(|it| it.id.as_deref() == Some("disc")).unwrap();
    assert_eq!((plus.role, plus.icon.as_deref()), (Role::Button, Some("shape_a")));
    assert_eq!(plus.touch, Some(plus.bounds.centre()));
    assert!(plus.clickable && plus.handlers[0].starts_with("org.reprose.notes."));
    let list = screen.widgets.iter().find(|it| it.container == Some(Container::AdapterView));
    assert_eq!(list.unwrap().rows, Some(3));
    let png = device.screenshot().unwrap();
    assert_eq!(png.is_some_and(|png| png.starts_with(b"\x89PNG")), api >= 26);

    let settings = check_completes(device, "tap id=corner");
    assert_eq!(settings.fragments, ["org.reprose.notes.SettingsFragment"]);
    assert_eq!(check_completes(device, "menu").windows[0].kind, WindowKind::Popup);

    let save = r#"tap id=disc; type "Tea" into id=title; tap id=save; expect shown text="4 notes""#;
    check_completes(device, &save.replace("tap id=save", "enter; tap id=save; kill; launch"));
    assert_eq!(device.reset().unwrap().screen, welcome, "a reset carries nothing over");
}

fn check_gestures(device: &mut Embedded) {
    let gestures = [
        ("swipe left on", "Swiped left"),
        ("drag up on", "Dragged up"),
        ("zoom in on", "Zoomed in"),
        ("double-tap", "Double tapped"),
    ];
    let steps = gestures.map(|(gesture, said)| {
        format!("{gesture} description=\"Canvas\"; expect text \"{said}\" in id=gesture")
    });
    check_completes(device, &format!("{SKETCH}; {}", steps.join("; ")));
}

fn check_lifecycle(device: &mut Embedded) {
    let steps = r#"long-press text="Groceries"; tap text="Rename"; rotate landscape"#;
    check_crashes(device, steps, "IllegalStateException", "RenameDialog.onCreateDialog");

    let steps = r#"tap id=disc; type "Kept" into id=title; rotate landscape; kill; launch"#;
    let screen = check_completes(device, &format!("{steps}; expect text \"Kept\" in id=title"));
    assert!(screen.width > screen.height);

    let steps = r#"tap id=corner; tap text="Reopen last note"; kill; launch"#;
    check_crashes(device, steps, "NumberFormatException", "NotesApp.restoreSession");
    let steps = r#"tap id=corner; tap text="Back up now"; wait 2"#;
    check_crashes(device, steps, "NegativeArraySizeException", "BackupService.pack");
    assert_eq!(check_completes(device, "back").foreground, Foreground::Home);
}

fn check_system(device: &mut Embedded, api: u32) {
    check_completes(device, r#"language "de"; expect shown text="Notizen""#);
    let steps = r#"airplane-mode on; menu; tap text="Tools"; tap text="Sync now""#;
    check_crashes(device, steps, "NoSuchElementException", "Sync.pickRoute");
    if api >= 23 {
        let allowed = format!("{ASK_FOR_LOCATION}; tap id=permission_allow_button");
        assert_eq!(check_completes(device, &allowed).toasts, ["Location added"]);
        let denied = format!("{ASK_FOR_LOCATION}; tap id=permission_deny_button");
        check_crashes(device, &denied, "SecurityException", "EditorActivity.addLocation");
    }
}
