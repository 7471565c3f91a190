//! What sentences come to as steps.

use expect_test::{Expect, expect};
use reprose_report::{parse, parse_selection};

fn shown(steps: &[reprose_report::Step]) -> String {
    steps.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn check_with(labels: &[&str], report: &str, expected: Expect) {
    let labels: Vec<String> = labels.iter().map(|label| label.to_string()).collect();
    expected.assert_eq(&shown(&parse(report, &labels).steps));
}

#[track_caller]
fn check(report: &str, expected: Expect) {
    check_with(&[], report, expected);
}

/// Each line is read as a list of one step.
#[track_caller]
fn check_each(lines: &[&str], expected: Expect) {
    let read =
        |line| format!("{line} => {}\n", shown(&parse(&format!("Steps:\n1. {line}"), &[]).steps));
    expected.assert_eq(&lines.iter().map(read).collect::<String>());
}

#[test]
fn clauses_come_in_the_order_of_doing() {
    check_each(
        &[
            "Tap Edit, then tap Done",
            "Library -> Albums -> Sort",
            "Library > Albums",
            "Tap Done after tapping Edit",
            "Before tapping Done, tap Edit",
            "Rotate the phone while viewing the map screen",
            "Choose Export from the overflow menu",
            "In the Accounts screen tap Add",
            "Add a recipe by tapping +",
            "On the cover photo, long-press",
            "Enable Sync in the settings of Jotter",
            "Open the app, menu, preferences",
        ],
        expect![[r#"
            Tap Edit, then tap Done => tap "Edit"; tap "Done"
            Library -> Albums -> Sort => tap "Library"; tap "Albums"; do "sort"
            Library > Albums => tap "Library"; tap "Albums"
            Tap Done after tapping Edit => tap "Edit"; tap "Done"
            Before tapping Done, tap Edit => tap "Edit"; tap "Done"
            Rotate the phone while viewing the map screen => tap "map"; rotate
            Choose Export from the overflow menu => menu (optional); tap "Export"
            In the Accounts screen tap Add => tap "Accounts" (optional); tap "Add"
            Add a recipe by tapping + => tap "+" or "add recipe"
            On the cover photo, long-press => long-press "cover photo"
            Enable Sync in the settings of Jotter => tap "settings" (optional); turn on "Sync"
            Open the app, menu, preferences => launch; menu; tap "preferences"
        "#]],
    );
}

#[test]
fn targets() {
    check_each(
        &[
            "Hold the first note",
            "Press and hold any photo",
            "Double-tap the last row",
            "Tap the gear icon in the top right corner",
            "Tap the + button",
            "Untick all boxes",
            "Select the last three songs",
            "Press \"Skip\" or \"Later\"",
            "Tap the checkbox next to Milk",
            "Click Move to trash",
            "Turn vibration off",
            "Turn sync off and on",
            "Go to Settings/Display",
            "Press 1 + 2 =",
            "Tap OK without any input",
            "Start or pause the timer",
            "Delete the recipe \"Soup\"",
        ],
        expect![[r#"
            Hold the first note => long-press "note" (1st)
            Press and hold any photo => long-press any "photo"
            Double-tap the last row => double-tap list item (last)
            Tap the gear icon in the top right corner => tap "gear" (top right)
            Tap the + button => tap "+"
            Untick all boxes => turn off checkbox (all)
            Select the last three songs => tap "songs" (last 3)
            Press "Skip" or "Later" => tap "Skip" or "Later"
            Tap the checkbox next to Milk => tap "Milk"
            Click Move to trash => tap "Move to trash"
            Turn vibration off => turn off "vibration"
            Turn sync off and on => turn off "sync"; turn on "sync"
            Go to Settings/Display => tap "Settings"; tap "Display"
            Press 1 + 2 = => tap "1"; tap "+"; tap "2"; tap "="
            Tap OK without any input => type "" (optional); tap "OK"
            Start or pause the timer => do "start timer" or "pause timer"
            Delete the recipe "Soup" => do "delete recipe"
        "#]],
    );
}

#[test]
fn values() {
    check_each(
        &[
            "Type \"abc\" into the Title field",
            "Enter 5 as amount",
            "Enter \"-1\" for the count and \"x\" for the name",
            "Enter a very long name",
            "Enter an invalid URL (e.g. \"htp:/x\")",
            "Set the port to a number with more than 9 digits",
            "Enter a nickname. For example \"Zoë\".",
            "Type \"abc\" or nothing",
            "Leave the title blank",
            "Tap Save without entering a name",
            "Change the theme to Sepia",
            "Add a tag named Work",
            "Search for \"tea\"",
        ],
        expect![[r#"
            Type "abc" into the Title field => type "abc" into "Title"
            Enter 5 as amount => type "5" into "amount"
            Enter "-1" for the count and "x" for the name => type "-1" into "count"; type "x" into "name"
            Enter a very long name => type <very long> into "name"
            Enter an invalid URL (e.g. "htp:/x") => type "htp:/x" or <invalid> into "URL"
            Set the port to a number with more than 9 digits => type <10 digits> into "port"
            Enter a nickname. For example "Zoë". => type "Zoë" into "nickname"
            Type "abc" or nothing => type "abc" or ""
            Leave the title blank => type "" into "title"
            Tap Save without entering a name => type "" into "name" (optional); tap "Save"
            Change the theme to Sepia => tap "theme" (optional); tap "Sepia"
            Add a tag named Work => do "add tag" with "Work"
            Search for "tea" => do "search" with "tea"
        "#]],
    );
}

#[test]
fn the_device() {
    check_each(
        &[
            "Start the application",
            "Press the hardware back key",
            "Tap the back arrow",
            "Tap the app's back button",
            "Orientation Change",
            "Perform a double rotation",
            "Display > Screen rotation",
            "Press home and come back",
            "Restart the app",
            "Switch to landscape",
            "Tap the three dots",
            "Tap the three dots next to a song",
            "Open the hamburger menu",
            "Turn off wifi",
            "Deny the camera permission",
            "Set the system language to French",
            "Enable dark mode on the device",
            "Put \"data.csv\" on the SD card",
            "Hit enter",
            "Wait 2 minutes",
            "Receive a call",
            "Swipe the second row to the left",
            "Scroll to the bottom",
            "Pinch to zoom out",
        ],
        expect![[r#"
            Start the application => launch
            Press the hardware back key => back
            Tap the back arrow => tap "navigate up" or "back"
            Tap the app's back button => tap "navigate up" or "back"
            Orientation Change => rotate
            Perform a double rotation => rotate; rotate
            Display > Screen rotation => tap "Display"; tap "Screen rotation"
            Press home and come back => home; launch
            Restart the app => kill; launch
            Switch to landscape => rotate landscape
            Tap the three dots => menu
            Tap the three dots next to a song => tap "song menu" or "more options"
            Open the hamburger menu => tap "navigation drawer"
            Turn off wifi => airplane mode on
            Deny the camera permission => deny permission
            Set the system language to French => language fr
            Enable dark mode on the device => dark mode on
            Put "data.csv" on the SD card => file "data.csv"
            Hit enter => press enter
            Wait 2 minutes => wait 120 s
            Receive a call => outside the app
            Swipe the second row to the left => swipe list item left (2nd)
            Scroll to the bottom => scroll down
            Pinch to zoom out => pinch out
        "#]],
    );
}

#[test]
fn what_is_no_step() {
    check_each(
        &[
            "Install version 2.1 from F-Droid",
            "A dialog pops up",
            "The app crashes",
            "Observe that the list is empty",
            "Enable auto-rotate",
            "Click on '....'",
            "Edit dialog opens",
        ],
        expect![[r#"
            Install version 2.1 from F-Droid => 
            A dialog pops up => 
            The app crashes => 
            Observe that the list is empty => 
            Enable auto-rotate => 
            Click on '....' => 
            Edit dialog opens => 
        "#]],
    );
}

#[test]
fn repeats_and_references() {
    check(
        "Steps:\n1. Open the app\n2. Tap a photo\n3. Go back\n4. Do 2-3 again",
        expect![[r#"launch; tap any "photo"; back; tap any "photo" (as in step 2); back"#]],
    );
    check(
        "Steps:\n1. Tap Shuffle\n2. Repeat 2 times",
        expect![[r#"tap "Shuffle"; tap "Shuffle" (as in step 1); tap "Shuffle" (as in step 1)"#]],
    );
    check(
        "Steps:\n1. Rotate twice\n2. Tap Play quickly several times",
        expect![[r#"rotate; rotate; tap "Play" (rapidly)"#]],
    );
    check(
        "Steps:\n1. Tap a city\n2. Go back\n3. Long-press the same city",
        expect![[r#"tap any "city"; back; long-press "city" (as in step 1)"#]],
    );
    check(
        "Steps:\n1. Create an alarm\n2. Hold it\n3. Delete it",
        expect![[r#"do "create alarm"; long-press any "alarm"; do "delete""#]],
    );
}

#[test]
fn prose() {
    check(
        "I opened the cart and removed an item, then the app crashed.",
        expect![[r#"tap "cart"; do "remove item""#]],
    );
    check(
        "Saving a recipe without a title crashes the app",
        expect![[r#"do "save recipe" with """#]],
    );
    check(
        "I tap Export and it quits. Same happens when I tap Share.",
        expect![[r#"tap "Export"; tap "Share" (optional)"#]],
    );
    check("Crash on account deletion", expect![[r#"do "delete account""#]]);
    check(
        "Crash when the History tab is opened with sync enabled",
        expect![[r#"turn on "sync"; tap "History""#]],
    );
    check(
        "Crash on export\n\nWhen I open a trip and tap Export it dies. I think you should add a check.",
        expect![[r#"tap any "trip"; tap "Export""#]],
    );
    check(
        "Crash after rotating\n\nI open the player.",
        expect![[r#"tap "player"; rotate (optional)"#]],
    );
}

#[test]
fn a_section_goes_before_a_list_and_a_list_before_prose() {
    let list = "Crash when I tap Title\n\n- tap Left\n- tap Right\n";
    check(list, expect![[r#"tap "Left"; tap "Right""#]]);
    check(
        &format!("{list}\n## How to reproduce\nMake sure Sync is on in Settings. Tap Go."),
        expect![[r#"tap "Settings" (optional); turn on "Sync"; tap "Go""#]],
    );
}

#[test]
fn labels_hold_a_phrase_together() {
    let report = "Steps:\n1. Tap Save and exit\n2. Shopping list\n3. Save and exit";
    check(
        report,
        expect![[r#"tap "Save"; do "exit"; do "Shopping list" (optional); do "save"; do "exit""#]],
    );
    let labels = ["Save and exit", "Shopping list"];
    check_with(
        &labels,
        report,
        expect![[r#"tap "Save and exit"; tap "Shopping list"; do "Save and exit""#]],
    );
    let steps = parse(report, &labels.map(String::from)).steps;
    assert!(steps.iter().all(|step| step.exact));
}

#[test]
fn a_selection_gives_only_its_steps_but_the_whole_trace() {
    let text = "Crash\n\n1. Tap One\n2. Tap Two\n3. Tap Three\n\njava.lang.IllegalStateException\n at a.B.c(B.java:1)";
    let report = parse_selection(text, text.find("2.").unwrap()..text.find("\n3.").unwrap(), &[]);
    assert_eq!(shown(&report.steps), "tap \"Two\"");
    assert_eq!((report.steps[0].line, &text[report.steps[0].span.clone()]), (4, "Tap Two"));
    assert_eq!(report.trace.unwrap().chain[0].frames, ["a.B.c"]);
}

#[test]
fn slips_of_the_finger_lose_no_step() {
    check_with(
        &["Sample"],
        "Steps:\n1. Noow clcik the Sammple buton\n2. Thenn type \"clcik\"",
        expect![[r#"tap "Sample" or "Sammple"; type "clcik""#]],
    );
}

#[test]
fn a_story_in_the_past_keeps_its_steps_apart_and_in_order() {
    check(
        "I hit the plus and typed \"abc\" into Title. I killed the app and opened it again. It crashes.",
        expect![[r#"tap "plus"; type "abc" into "Title"; kill; launch"#]],
    );
}
