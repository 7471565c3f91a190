//! The fixture that is made of today's libraries, as it is and after R8's full optimisation.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

use super::*;
use crate::{Compose, Container, Role};

const TOOLS: &str = "tap text=Tools";
const RECIPES: &str = "tap text=Recipes";

fn start_on(name: &str, api: u32, network: &Network) -> Embedded {
    let (cache, job) = (Cache::locate().unwrap(), Job::silent());
    Embedded::start_with(&fixture(&format!("../modern/{name}")), api, network, &cache, &job)
        .unwrap()
}

fn end_of(device: &mut Embedded, steps: &str) -> (End, Screen) {
    play_from_launch(device, &steps.replace('\'', "\""))
}

#[track_caller]
fn check(device: &mut Embedded, steps: &str) -> Screen {
    let (end, screen) = end_of(device, steps);
    let texts: Vec<_> = screen.widgets.iter().filter_map(|widget| widget.text.as_ref()).collect();
    assert_eq!(end, End::Completed, "{steps}\nended with {texts:?}");
    screen
}

#[track_caller]
fn check_fails(device: &mut Embedded, steps: &str, part: &str) {
    let said = match end_of(device, steps).0 {
        End::Failed(Failure::Crash(crash)) => format!("crash: {}", crash.cause.exception),
        End::Failed(Failure::Device { reason }) if reason.contains("--device") => reason,
        other => panic!("{steps}\nended with {other:?}"),
    };
    assert!(said.contains(part), "{steps}\nended with {said}");
}

fn fetch(url: &str, client: &str, status: &str) -> String {
    format!(
        "type '{url}' into id=url; tap text='Fetch {client}'; expect text '{status}' in id=status"
    )
}

#[test]
fn both_builds_do_the_same() {
    let _turn = exclusive();
    let replies = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/modern/replies.toml");
    let network = Network::canned(&replies).unwrap();
    for (name, api, reach) in [("debug", 35, Compose::Testable), ("release", 26, Compose::Shrunk)] {
        eprintln!("{name}");
        let device = &mut start_on(name, api, &network);
        check_views(device);
        check_compose(device, reach);
        check_phone(device, api);
        check_canned_replies(device);
    }
}

fn check_views(device: &mut Embedded) {
    check(
        device,
        "type Jam into hint='New item'; tap id=store; type '' into id=name; tap text=Jam; \
         tap text=Eat; expect shown text=Eaten; kill; launch; expect text '31 items' in id=count; \
         tap text=Tips; swipe left on id=pages; expect shown text='Keep it dry'; \
         tap text='Tip 3'; expect shown text='Keep it dark'; back; expect shown id=count",
    );
    let twice = "type 'Jar 1' into id=name; tap id=store";
    check_fails(device, twice, "crash: android.database.sqlite.SQLiteConstraintException");
}

fn check_compose(device: &mut Embedded, reach: Compose) {
    let screen = check(
        device,
        &format!(
            "{RECIPES}; expect disabled text=Add; type Stew into hint=Title; enter; \
             type Pie into hint=Title; tap text=Add; expect text '32 recipes' in id=total; \
             tap class=CheckBox row=2; expect checked class=CheckBox row=2"
        ),
    );
    let add = screen.widgets.iter().find(|it| it.text.as_deref() == Some("Add")).unwrap();
    assert_eq!((add.role, add.clickable, add.compose), (Role::Button, true, Some(reach)));
    assert_eq!(
        screen.widgets[screen.main_list().unwrap()].container,
        Some(Container::RecyclerView)
    );

    let end = check(device, &format!("{RECIPES}; expect enabled text='Soup 30'"));
    assert_eq!(end.widgets.iter().filter_map(|widget| widget.row).max(), Some(29));
    let last = format!("{RECIPES}; long-press text='Soup 30'; tap text=Remove");
    check_fails(device, &last, "crash: java.lang.IndexOutOfBoundsException");
    let options = format!(
        "{RECIPES}; tap description='More options'; tap text=Preferences; expect shown text=Ready; \
         tap id=metric; rotate landscape; expect checked id=metric; rotate portrait; \
         swipe left on id=courses; expect shown text='Course 2'; tap text=Classic; \
         expect shown text='Classic share'; type 0 into hint=Servings; tap text=Divide"
    );
    check_fails(device, &options, "crash: java.lang.ArithmeticException");
}

fn check_phone(device: &mut Embedded, api: u32) {
    let allow = if api >= 33 { "tap text=Allow; " } else { "" };
    check(
        device,
        &format!(
            "{TOOLS}; airplane-mode on; tap text='Sync later'; wait 30; \
             expect text Idle in id=status; airplane-mode off; wait 10; \
             expect text Synced in id=status; \
             tap text='Set a timer'; wait 11; expect text Rang in id=status; \
             tap text=Scan; tap text=Allow; wait 1; expect text 'Scanned 320 wide' in id=status; \
             tap text='Remind me'; {allow}notifications; tap text=Snooze; \
             expect text Snoozed in id=status; kill; notifications; tap text='Time to cook'; \
             expect shown id=total; notifications; expect absent text='Time to cook'"
        ),
    );
    check_fails(device, &format!("{TOOLS}; tap text=Weigh"), "needs a native library");
    check_fails(device, &format!("{TOOLS}; tap text=Help"), "needs the content of a WebView");
}

fn check_canned_replies(device: &mut Embedded) {
    let steps = [
        TOOLS.into(),
        fetch("https://pantry.test/prices/jam?new", "with OkHttp", "Got 3 coins"),
        fetch("https://pantry.test/other", "plainly", "Failed: FileNotFoundException"),
        fetch("http://pantry.test/old", "plainly", "Got 3 coins"),
        fetch("https://other.test", "with OkHttp", "Failed: UnknownHostException"),
        fetch("https://pantry.test/prices/jam", "plainly", "Got 3 coins"),
        "airplane-mode on".into(),
        fetch("https://pantry.test/prices/jam", "plainly", "Failed: UnknownHostException"),
    ];
    check(device, &steps.join("; "));
}

#[test]
fn an_allowed_network_is_reached_also_from_a_spare_jvm() {
    let _turn = exclusive();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", server.local_addr().unwrap());
    thread::spawn(move || {
        let (mut client, _) = server.accept().unwrap();
        BufReader::new(&client).lines().map(Result::unwrap).find(String::is_empty);
        client.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nreal").unwrap();
    });
    let mut first = start_on("release", 26, &Network::Allowed);
    first.keep_spare();
    first.reset().unwrap();
    let spare = spare::process_id();
    let device = &mut start_on("release", 26, &Network::Allowed);
    assert_eq!((Some(device.process_id()), spare::process_id()), (spare, None));
    check(device, &format!("{TOOLS}; {}", fetch(&url, "with OkHttp", "Got real")));
}
