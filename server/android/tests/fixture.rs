//! Reads the fixture app, whole and damaged.

use std::{
    fs,
    io::{Cursor, Read, Write},
    path::{Path, PathBuf},
};

use expect_test::{Expect, expect};
use reprose_android::{Apk, Entry};
use reprose_support::{Error, Result};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

type Members = Vec<(String, Vec<u8>)>;

fn fixture() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/app/buggy.apk")
}

fn apk() -> Apk {
    Apk::open(&fixture()).unwrap()
}

fn open_bytes(bytes: &[u8]) -> Result<Apk> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Apk::open(file.path())
}

fn open_changed(change: impl FnOnce(&mut Members)) -> Result<Apk> {
    let mut archive = ZipArchive::new(Cursor::new(fs::read(fixture()).unwrap())).unwrap();
    let mut members: Members = (0..archive.len())
        .map(|index| {
            let (mut member, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
            member.read_to_end(&mut bytes).unwrap();
            (member.name().into(), bytes)
        })
        .collect();
    change(&mut members);
    let mut changed = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, bytes) in members {
        changed.start_file(name, stored).unwrap();
        changed.write_all(&bytes).unwrap();
    }
    open_bytes(changed.finish().unwrap().get_ref())
}

fn member<'a>(members: &'a mut Members, name: &str) -> &'a mut Vec<u8> {
    &mut members.iter_mut().find(|member| member.0 == name).unwrap().1
}

#[track_caller]
fn check_group(entries: &[Entry], group: &str, expected: Expect) {
    let line = |entry: &Entry| {
        let Entry { label, id, description, hint, icon, .. } = entry;
        let parts =
            [("", label), ("#", id), ("about:", description), ("hint:", hint), ("icon:", icon)];
        let parts = parts.iter().filter_map(|(tag, it)| Some(format!("{tag}{}", it.as_ref()?)));
        let path: String = entry.path.iter().map(|title| title.clone() + " > ").collect();
        path + &parts.collect::<Vec<_>>().join(" ") + "\n"
    };
    let in_group = entries.iter().filter(|entry| entry.group.ends_with(group));
    expected.assert_eq(&in_group.map(line).collect::<String>());
}

#[track_caller]
fn check_refused(opened: Result<Apk>, cause: &str) {
    match opened {
        Err(Error::BadInput(message)) => assert!(message.contains(cause), "{message}"),
        other => panic!("{other:?}"),
    }
}

#[test]
fn reads_the_manifest() {
    let manifest = apk().manifest;
    assert_eq!(manifest.package, "org.reprose.notes");
    assert_eq!(manifest.label.as_deref(), Some("Notes"));
    assert_eq!((manifest.min_sdk, manifest.target_sdk), (19, 34));
    let launchers: Vec<_> = manifest.activities.iter().filter(|it| it.launcher).collect();
    assert_eq!(launchers.len(), 1);
    assert_eq!(launchers[0].class, "org.reprose.notes.NotesActivity");
    assert_eq!(manifest.activities[1].label.as_deref(), Some("Edit note"));
}

#[test]
fn reads_layouts_menus_and_preferences_in_english() {
    let entries = apk().ontology().entries;
    check_group(
        &entries,
        "layout/notes",
        expect![[r#"
        #count
        #corner icon:shape_b
        #notes
        #disc icon:shape_a
    "#]],
    );
    check_group(
        &entries,
        "layout/editor",
        expect![[r#"
        #title hint:Title
        #body hint:Text
        #folder
        Choose folder #choose_folder
        Highlight #highlight
        Bigger text #bigger_text
        Add location #add_location
        Save and exit #save
    "#]],
    );
    check_group(
        &entries,
        "menu/notes",
        expect![[r#"
        Templates #templates
        Checklist #checklist
        Sketch #sketch
        Vault #vault
        Sort by #sort_by
        Sort by > Title #by_title
        Sort by > Newest first #by_age
        Tools #tools
        Tools > Import from web #import_from_web
        Tools > Sync now #sync_now
        Tools > Statistics #statistics
        Tools > Diagnostics #diagnostics
        About #about
    "#]],
    );
    check_group(
        &entries,
        "xml/settings",
        expect![[r#"
        Writing
        Show word count #word_count
        Check spelling #spelling
        Capitalise sentences #capitals
        Font #font
        Font > Sans
        Font > Serif
        Font > Monospace
        Signature #signature
        Start-up
        Reopen last note #reopen
        Show tips #tips
        Raise the keyboard #keyboard
        Lists
        Show previews #previews
        Show dates #dates
        Draw dividers #dividers
        Compact rows #compact
        Alerts
        Play a sound #sound
        Vibrate #vibrate
        Data
        Storage #storage
        Storage > Rebuild index #rebuild about:Makes searching quicker
        Back up now #backup
    "#]],
    );
    check_group(
        &entries,
        "array/folders",
        expect![[r#"
        Inbox #folders
        Work #folders
        Archive #folders
    "#]],
    );
}

#[test]
fn labels_are_short_and_distinct() {
    let labels = apk().ontology().labels();
    assert_eq!(labels.iter().filter(|label| *label == "Save and exit").count(), 1);
    assert!(labels.iter().all(|label| !label.contains('%') && !label.starts_with("Everything")));
}

#[test]
fn follows_labels_through_the_code() {
    let entries = apk().code_labels();
    check_group(
        &entries,
        "ChecklistActivity",
        expect![[r#"
        Each ticked item is %d%% of the bag #share_each
        Weigh the bag
    "#]],
    );
    check_group(
        &entries,
        "RenameDialog",
        expect![[r#"
        Rename #rename
        Cancel
        OK
    "#]],
    );
    // "Zoomed in" and "Zoomed out" reach one call along two branches.
    check_group(
        &entries,
        "SketchView",
        expect![[r#"
        Double tapped
        Swiped
        Tapped
        Zoomed in
        Zoomed out
        Dragged
    "#]],
    );
}

#[test]
fn maps_resources_and_classes_to_their_users() {
    let map = apk().code_map();
    let short = |classes: Vec<String>| classes.join(" ").replace("org.reprose.notes.", "");
    let using = |group| short(map.classes_using(group));
    let naming = |class| short(map.classes_naming(&format!("org.reprose.notes.{class}")));
    assert_eq!(using("layout/list"), "FolderActivity TemplatesActivity");
    assert_eq!(using("xml/settings"), "SettingsFragment");
    assert_eq!(using("string/get_started"), "NotesActivity");
    assert_eq!(using("string/save_and_exit"), "EditorActivity");
    assert_eq!(using("org.reprose.notes.Sync"), "Sync");
    assert_eq!(using("layout/absent"), "");
    assert_eq!(naming("EditorActivity"), "NotesActivity TemplatesActivity");
    assert_eq!(naming("SettingsFragment"), "SettingsActivity");
    assert_eq!(naming("RenameDialog"), "NotesActivity");
}

#[test]
fn says_why_a_file_is_no_app() {
    let without = |name: &str| open_changed(|members| members.retain(|member| member.0 != name));
    let only = |name: &str| open_changed(|members| *members = vec![(name.into(), Vec::new())]);
    let cut = |name: &str| open_changed(|members| member(members, name).truncate(20));
    check_refused(Apk::open(&fixture().with_extension("absent")), "cannot read");
    check_refused(Apk::open(fixture().parent().unwrap()), "holds several apps");
    check_refused(open_bytes(b""), "no zip archive");
    check_refused(open_bytes(b"version https://git-lfs"), "git lfs pull");
    check_refused(open_bytes(&fs::read(fixture()).unwrap()[..5000]), "cut short");
    check_refused(without("AndroidManifest.xml"), "has no AndroidManifest.xml");
    check_refused(without("classes.dex"), "has no code");
    check_refused(only("BundleConfig.pb"), "bundletool");
    check_refused(only("base.apk"), "archive of APKs");
    check_refused(cut("AndroidManifest.xml"), "damaged AndroidManifest.xml");
    check_refused(cut("resources.arsc"), "damaged resources.arsc");
    let no_launcher = open_changed(|members| {
        let manifest = member(members, "AndroidManifest.xml");
        let at = manifest.windows(7).position(|bytes| bytes == b"M\0A\0I\0N").unwrap();
        manifest[at] = b'R';
    });
    check_refused(no_launcher, "no launcher activity");
}

#[test]
fn a_damaged_file_costs_only_itself() {
    let damaged = open_changed(|members| member(members, "res/menu/note.xml").truncate(30));
    let mut expected = apk().ontology().entries;
    expected.retain(|entry| entry.group != "menu/note");
    assert_eq!(damaged.unwrap().ontology().entries, expected);
}

#[test]
fn random_damage_to_one_member_spares_the_others() {
    let mut random = fastrand::Rng::with_seed(7);
    let whole = apk().ontology().entries;
    for name in ["classes.dex", "res/menu/notes.xml"].repeat(25) {
        let apk = open_changed(|members| {
            let bytes = member(members, name);
            for _ in 0..bytes.len() / 100 {
                let at = random.usize(..bytes.len());
                bytes[at] = random.u8(..);
            }
        })
        .unwrap();
        let (entries, _, _) = (apk.ontology().entries, apk.code_labels(), apk.code_map());
        assert!(whole.iter().all(|it| it.group == "menu/notes" || entries.contains(it)));
    }
}
