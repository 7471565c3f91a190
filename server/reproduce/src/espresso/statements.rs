//! The statements for one event.

use reprose_device::{
    Check, Container, Event, Foreground, Gesture, Key, Orientation, Played, Role, Screen, Selector,
    Setting, Side, Touch, WELL_SHOWN_PERCENT,
};

use super::{
    compose::is_testable,
    matchers::{Match, unique},
    source::{Source, comment},
};

const LINE_WIDTH: usize = 92;

/// How a test gets hold of a view: statements that reveal it, then a chain of calls.
#[derive(Default)]
struct Reach {
    before: Vec<String>,
    chain: Vec<String>,
    /// An action that scrolls to it.
    scroll: Option<String>,
}

impl Source<'_> {
    pub fn launch(&mut self) -> String {
        self.class("androidx.test.core.app.ActivityScenario");
        if self.language == crate::Language::Kotlin {
            self.class("android.app.Activity");
        }
        self.either(
            "ActivityScenario.launch(launcher);",
            "ActivityScenario.launch<Activity>(launcher)",
        )
    }

    pub fn settle(&mut self) -> Vec<String> {
        let runs_compose = self.uses_compose && !self.outlived_compose;
        let mut lines = if runs_compose { self.let_compose_run(1000) } else { Vec::new() };
        let call = self.call("onIdle", &[]);
        lines.push(self.statement(&call));
        lines
    }

    pub fn fail(&mut self, reason: &str) -> String {
        let call = self.call("fail", &[&self.string(reason)]);
        self.statement(&call)
    }

    pub fn statements(&mut self, event: &Event, played: &Played) -> Vec<String> {
        let widgets = &played.screen.widgets;
        let is_testable = is_testable(&played.screen) && !self.outlived_compose;
        self.outlived_compose |= *event == Event::Kill;
        // What is expected and not there would be a node, on a screen that has any.
        let on_node = match played.widget {
            Some(index) => widgets[index].compose.is_some(),
            None => event.selector().is_some() && widgets.iter().any(|it| it.compose.is_some()),
        };
        if on_node
            && is_testable
            && let Some(lines) = self.on_compose(event, played)
        {
            return lines;
        }
        let waited =
            if let Event::Wait { seconds } = event { u64::from(*seconds) * 1000 } else { 0 };
        let mut lines = if is_testable { self.let_compose_run(waited) } else { Vec::new() };
        let of_node = on_node.then(|| self.by_automator(event, played)).flatten();
        lines.extend(of_node.unwrap_or_else(|| self.on_views(event, played)));
        lines
    }

    fn on_views(&mut self, event: &Event, played: &Played) -> Vec<String> {
        let in_app = matches!(played.screen.foreground, Foreground::Activity(_));
        let package = self.package_name();
        match event {
            Event::Touch(_, on) if !in_app => self.touch_outside(on),
            Event::Touch(touch, _) => {
                let (method, tap) = match touch {
                    Touch::Tap => ("click", "Tap.SINGLE"),
                    Touch::LongPress => ("longClick", "Tap.LONG"),
                    Touch::DoubleTap => ("doubleClick", "Tap.DOUBLE"),
                };
                let action =
                    match played.widget.is_some_and(|it| played.screen.widgets[it].is_turned) {
                        true => self.call("whereDrawn", &[tap]),
                        false => self.call(method, &[]),
                    };
                self.perform(played, action)
            }
            Event::Type(text, _) => {
                let action = self
                    .call("replaceText", &[&self.string(played.typed.as_ref().unwrap_or(text))]);
                self.perform(played, action)
            }
            Event::Gesture(gesture, _) => {
                let action = self.gesture(*gesture, played);
                self.perform(played, action)
            }
            Event::Key(key) => self.key(*key, played, in_app),
            Event::Rotate(Orientation::Landscape) => self.on_device("setOrientationLeft()"),
            Event::Rotate(Orientation::Portrait) => self.on_device("setOrientationNatural()"),
            Event::Home => self.on_device("pressHome()"),
            Event::Launch => {
                let start = self.statement(
                    "app.startActivity(launcher.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK))",
                );
                [vec![start], self.on_device("waitForIdle()")].concat()
            }
            Event::Kill => {
                let note = comment(
                    "On a phone this test shares the app's process, which Android will not end. Run it with `reprose replay`.",
                );
                [
                    vec![note],
                    self.on_device("pressHome()"),
                    self.shell(&format!("am kill {package}")),
                ]
                .concat()
            }
            Event::Wait { .. } if !in_app => self.on_device("waitForIdle()"),
            Event::Wait { seconds } => {
                let wait = format!("ui.loopMainThreadForAtLeast({})", u64::from(*seconds) * 1000);
                let body = self.either(
                    &format!(", (ui, view) -> {wait})"),
                    &format!(") {{ ui, _ -> {wait} }}"),
                );
                let call = self.call("action", &[&format!("\"let {seconds} s pass\"")]);
                self.on_root(&format!("{}{body}", call.trim_end_matches(')')))
            }
            Event::Set(Setting::AirplaneMode(on)) => self.shell(&format!(
                "cmd connectivity airplane-mode {}",
                if *on { "enable" } else { "disable" }
            )),
            Event::Set(Setting::DarkMode(on)) => {
                self.shell(&format!("cmd uimode night {}", if *on { "yes" } else { "no" }))
            }
            Event::Set(Setting::Language(tag)) => {
                self.shell(&format!("cmd locale set-app-locales {package} --locales {tag}"))
            }
            Event::PushFile { path, contents } => {
                self.device();
                let call = self.call("putOnStorage", &[&self.string(path), &self.string(contents)]);
                vec![self.statement(&call)]
            }
            Event::Expect(check, on) => self.check(check, on, played),
        }
    }

    fn key(&mut self, key: Key, played: &Played, in_app: bool) -> Vec<String> {
        let widgets = &played.screen.widgets;
        let field = widgets
            .iter()
            .position(|it| it.focused && it.role == Role::Field && it.compose.is_none());
        // Espresso's keys refuse a screen whose tabs are activities of their own.
        let in_app =
            in_app && widgets.iter().filter(|it| it.class.ends_with("DecorView")).count() <= 1;
        match key {
            Key::Back if in_app => {
                let call = self.call("pressBackUnconditionally", &[]);
                vec![self.statement(&call)]
            }
            Key::Menu if in_app => {
                let action = self.call("pressMenuKey", &[]);
                self.on_root(&action)
            }
            Key::Enter if field.is_some() => {
                let actions = [self.call("click", &[]), self.call("pressImeActionButton", &[])];
                self.perform(&Played { widget: field, ..played.clone() }, actions.join(", "))
            }
            Key::Back => self.on_device("pressBack()"),
            Key::Menu => self.on_device("pressMenu()"),
            Key::Enter => self.on_device("pressEnter()"),
            Key::Notifications => self.on_device("openNotification()"),
        }
    }

    fn gesture(&mut self, gesture: Gesture, played: &Played) -> String {
        let is_drawer = played
            .widget
            .is_some_and(|it| played.screen.widgets[it].container == Some(Container::Drawer));
        let swipe = |side| match side {
            Side::Up => "swipeUp",
            Side::Down => "swipeDown",
            Side::Left => "swipeLeft",
            Side::Right => "swipeRight",
        };
        match gesture {
            Gesture::Swipe(Side::Right) if is_drawer => self.call("swipeFromTheEdge", &[]),
            Gesture::Swipe(side) => self.call(swipe(side), &[]),
            Gesture::Scroll(side) => self.call(swipe(side.opposite()), &[]),
            Gesture::Drag(Side::Up) => self.call("drag", &["0", "-1"]),
            Gesture::Drag(Side::Down) => self.call("drag", &["0", "1"]),
            Gesture::Drag(Side::Left) => self.call("drag", &["-1", "0"]),
            Gesture::Drag(Side::Right) => self.call("drag", &["1", "0"]),
            Gesture::ZoomIn => self.call("pinch", &["0.25f", "0.9f"]),
            Gesture::ZoomOut => self.call("pinch", &["0.9f", "0.25f"]),
        }
    }

    fn perform(&mut self, played: &Played, action: String) -> Vec<String> {
        let Some(index) = played.widget else { return self.on_root(&action) };
        let Reach { mut before, mut chain, scroll } = self.reach(played, index);
        let is_partly_shown = played.screen.widgets[index].shown_percent < WELL_SHOWN_PERCENT;
        let is_one_action = !action.starts_with("click(), ");
        let action = if is_partly_shown && is_one_action {
            self.call("evenIfPartlyShown", &[&action])
        } else {
            action
        };
        let actions: Vec<String> = scroll.into_iter().chain([action]).collect();
        chain.push(format!("perform({})", actions.join(", ")));
        before.push(self.chained(&chain));
        before
    }

    fn check(&mut self, check: &Check, on: &Selector, played: &Played) -> Vec<String> {
        let (mut lines, mut chain) = match (check, played.widget) {
            (Check::Shown | Check::Absent, _) | (_, None) => {
                let matcher = by_selector(on).and(Match::Displayed).write(self);
                (Vec::new(), vec![self.call("onView", &[&matcher])])
            }
            (_, Some(index)) => {
                // What is checked must not be what the view is found by.
                let mut played = played.clone();
                played.screen.widgets[index].text.take_if(|_| matches!(check, Check::Says(_)));
                let reach = self.reach(&played, index);
                (reach.before, reach.chain)
            }
        };
        let state = match check {
            Check::Absent => None,
            Check::Shown => Some(self.call("isDisplayed", &[])),
            Check::Checked(on) => {
                Some(self.call(if *on { "isChecked" } else { "isNotChecked" }, &[]))
            }
            Check::Enabled(true) => Some(self.call("isEnabled", &[])),
            Check::Enabled(false) => {
                let enabled = self.call("isEnabled", &[]);
                Some(self.call("not", &[&enabled]))
            }
            Check::Says(text) => Some(self.call("withText", &[&self.string(text)])),
        };
        let assertion = match state {
            Some(state) => self.call("matches", &[&state]),
            None => self.call("doesNotExist", &[]),
        };
        chain.push(format!("check({assertion})"));
        lines.push(self.chained(&chain));
        lines
    }

    fn reach(&mut self, played: &Played, index: usize) -> Reach {
        let screen = &played.screen;
        let everywhere = 0..screen.widgets.len();
        let row = screen.row_of(index);
        let list = row.and_then(|row| screen.widgets[row].parent);
        let moves = |it: usize| {
            let holder = &screen.widgets[it];
            holder.scrolls_up || holder.scrolls_down || holder.scrolls_left || holder.scrolls_right
        };
        self.has_scrolled |= played.scrolled;
        let is_well_shown = screen.widgets[index].shown_percent >= WELL_SHOWN_PERCENT;
        let may_be_moved = self.has_scrolled && is_well_shown;
        let needs_scroll = |list: usize| played.scrolled || may_be_moved && moves(list);
        let mut reach = Reach::default();
        let holds = |it: usize, kind| screen.widgets[it].container == Some(kind);
        let scroller =
            screen.ancestors(index).find(|&it| holds(it, Container::ScrollView) && moves(it));
        let shown = if scroller.is_some() { Match::Visible } else { Match::Displayed };
        let matcher = unique(screen, index, everywhere.clone(), &shown);
        let is_by_text =
            matches!(matcher, Match::Text(_)) || screen.widgets[index].fixed_text().is_some();
        let in_root = in_root(self, screen, index);

        if let (Some(row), Some(list)) = (row, list)
            && holds(list, Container::AdapterView)
            && (needs_scroll(list) || screen.widgets[list].scrolls_up || !is_by_text)
        {
            let anything = self.call("anything", &[]);
            let adapter = unique(screen, list, everywhere, &Match::Displayed).write(self);
            reach.chain = vec![self.call("onData", &[&anything])];
            reach.chain.extend(in_root);
            reach.chain.push(format!("inAdapterView({adapter})"));
            reach.chain.push(format!("atPosition({})", screen.widgets[row].row.unwrap_or(0)));
            if row != index {
                let part = unique(screen, index, row..screen.descendants(row).end, &Match::Visible);
                reach.chain.push(format!("onChildView({})", part.write(self)));
            }
            return reach;
        }
        let matcher = matcher.write(self);
        if let Some(list) = screen.ancestors(index).find(|&it| {
            holds(it, Container::RecyclerView)
                && needs_scroll(it)
                && screen.widgets[it].compose.is_none()
        }) {
            let holder = unique(screen, list, everywhere, &Match::Displayed).write(self);
            let scroll = self.call("scrollUntilShown", &[&matcher]);
            let chain = [self.call("onView", &[&holder]), format!("perform({scroll})")];
            reach.before.push(self.chained(&chain));
        }
        // Espresso's own action knows the scroll views of Android and AndroidX only.
        reach.scroll = scroller.map(|it| {
            let is_stock = screen.widgets[it].class.starts_with("android.widget.");
            self.call(if is_stock { "scrollTo" } else { "bringIntoView" }, &[])
        });
        reach.chain = vec![self.call("onView", &[&matcher])];
        reach.chain.extend(in_root);
        reach
    }

    /// Espresso sees only the app's own windows.
    fn touch_outside(&mut self, on: &Selector) -> Vec<String> {
        let (by, until) = (
            self.class("androidx.test.uiautomator.By"),
            self.class("androidx.test.uiautomator.Until"),
        );
        let id = on.id.as_deref().unwrap_or_default();
        let found = match (
            &on.text,
            ["permission_allow", "permission_deny"].iter().find(|it| id.starts_with(**it)),
        ) {
            (Some(text), None) => format!("{by}.text({})", self.string(text)),
            // The package and the end of the id differ between versions of Android.
            (_, button) => {
                let pattern = button
                    .map_or(format!(".*:id/{id}"), |button| format!(".*:id/{button}.*button"));
                format!(
                    "{by}.res({}.compile({}))",
                    self.class("java.util.regex.Pattern"),
                    self.string(&pattern)
                )
            }
        };
        let chain = [
            format!("{}.wait({until}.findObject({found}), 5000)", self.device()),
            "click()".into(),
        ];
        vec![self.chained(&chain)]
    }

    fn on_root(&mut self, action: &str) -> Vec<String> {
        let root = self.call("isRoot", &[]);
        let chain = [self.call("onView", &[&root]), format!("perform({action})")];
        vec![self.chained(&chain)]
    }

    fn on_device(&mut self, call: &str) -> Vec<String> {
        let device = self.device();
        vec![self.statement(&format!("{device}.{call}"))]
    }

    fn shell(&mut self, command: &str) -> Vec<String> {
        self.on_device(&format!("executeShellCommand({})", self.string(command)))
    }

    fn chained(&self, calls: &[String]) -> String {
        let line = calls.join(".");
        let indent = self.either("\n        .", "\n    .");
        self.statement(&if line.chars().count() <= LINE_WIDTH { line } else { calls.join(&indent) })
    }
}

/// Espresso looks in the focused window unless it is told otherwise.
fn in_root(source: &mut Source<'_>, screen: &Screen, index: usize) -> Option<String> {
    let is_focused = screen.windows.get(screen.widgets[index].window).is_none_or(|it| it.focused);
    (!is_focused).then(|| format!("inRoot({})", source.call("isPlatformPopup", &[])))
}

fn by_selector(selector: &Selector) -> Match {
    let parts = [
        selector.id.clone().map(Match::Id),
        selector.text.clone().map(Match::Text),
        selector.description.clone().map(Match::Description),
        selector.hint.clone().map(Match::Hint),
        selector.class.clone().map(Match::Class),
    ];
    Match::All(parts.into_iter().flatten().collect())
}
