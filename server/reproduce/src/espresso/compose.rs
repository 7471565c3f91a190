//! The calls of Compose's test library for an event on a node of the semantics tree.

use reprose_device::{
    Check, Compose, Event, Gesture, Played, Role, Screen, Selector, Side, Touch, Widget,
};

use super::source::Source;
use crate::Language;

const PACKAGE: &str = "androidx.compose.ui.test";

/// What a node is found by.
#[derive(Clone, Copy)]
enum Trait<'a> {
    Tag(&'a str),
    Text(&'a str),
    Description(&'a str),
    Field,
    Scrolls,
    Toggles,
    Clicks,
}

impl<'a> Trait<'a> {
    fn of(screen: &'a Screen, index: usize) -> Self {
        let node = &screen.widgets[index];
        // The library's tree merges the texts inside a button or a row into it.
        let inside = || {
            let mut texts =
                screen.descendants(index).filter_map(|it| screen.widgets[it].fixed_text());
            texts.next().filter(|_| node.clickable)
        };
        let names = [
            node.id.as_deref().map(Self::Tag),
            node.fixed_text().or(node.hint.as_deref()).map(Self::Text),
            node.description.as_deref().map(Self::Description),
            inside().map(Self::Text),
        ];
        let names: Vec<_> = names.into_iter().flatten().collect();
        let unique = names.iter().find(|name| name.fitting(screen).count() == 1);
        let kinds = [Self::Field, Self::Scrolls, Self::Toggles, Self::Clicks];
        let kind = kinds.into_iter().find(|kind| kind.fits(node));
        let changing_text = Self::Text(node.text.as_deref().unwrap_or_default());
        unique.or(names.first()).copied().or(kind).unwrap_or(changing_text)
    }

    fn fits(self, node: &Widget) -> bool {
        let is = |actual: &Option<String>, wanted| actual.as_deref() == Some(wanted);
        match self {
            Self::Tag(tag) => is(&node.id, tag),
            Self::Text(text) => is(&node.text, text) || is(&node.hint, text),
            Self::Description(text) => is(&node.description, text),
            Self::Field => node.role == Role::Field,
            Self::Scrolls => node.container.is_some(),
            Self::Toggles => node.checked.is_some() && node.role != Role::Radio,
            Self::Clicks => node.clickable,
        }
    }

    fn fitting(self, screen: &Screen) -> impl Iterator<Item = usize> {
        (0..screen.widgets.len()).filter(move |&it| {
            screen.widgets[it].compose.is_some() && self.fits(&screen.widgets[it])
        })
    }
}

pub(super) fn is_testable(screen: &Screen) -> bool {
    screen.widgets.iter().any(|widget| widget.compose == Some(Compose::Testable))
}

/// The node that had to be scrolled, or may have been by an earlier event, to show this one.
pub(super) fn scroller(played: &Played, index: usize) -> Option<usize> {
    let widgets = &played.screen.widgets;
    played.screen.ancestors(index).find(|&it| {
        let list = &widgets[it];
        list.compose.is_some()
            && list.is_list()
            && (played.scrolled || list.scrolls_up || list.scrolls_left)
    })
}

impl Source<'_> {
    /// `None` if the library has no call for it.
    pub(super) fn on_compose(&mut self, event: &Event, played: &Played) -> Option<Vec<String>> {
        if let Event::Expect(check @ (Check::Shown | Check::Absent), on) = event {
            return self.check_presence(*check == Check::Shown, on, played);
        }
        let index = played.widget?;
        let widget = &played.screen.widgets[index];
        let mut screen = played.screen.clone();
        // What is checked must not be what the node is found by.
        screen.widgets[index].text.take_if(|_| {
            matches!(event, Event::Expect(Check::Says(_), _))
                && (widget.id.is_some() || widget.clickable)
        });
        let node = self.node(&screen, index);
        let calls = match event {
            Event::Touch(touch, _) => self.touch(*touch, &node),
            Event::Type(text, _) => {
                let text = self.string(text);
                vec![self.on_node(&node, "TextActionsKt.performTextReplacement", &[&text])]
            }
            Event::Gesture(gesture, _) => vec![self.stroke(*gesture, &node, &screen)?],
            Event::Expect(check, _) => vec![self.assertion(check, widget.role, &node)],
            _ => return None,
        };
        let scroll = scroller(played, index).map(|list| {
            let wanted = self.matcher(Trait::of(&screen, index));
            let list = self.node(&screen, list);
            self.on_node(&list, "ActionsKt.performScrollToNode", &[&wanted])
        });
        Some(scroll.iter().chain(&calls).map(|call| self.statement(call)).collect())
    }

    /// Compose's clock is the test's, and moves only when the test asks.
    pub(super) fn let_compose_run(&mut self, millis: u64) -> Vec<String> {
        let clock = self.either("getMainClock()", "mainClock");
        let rule = self.compose_rule();
        let ignoring = self.either(", false", "");
        let advance = format!("{rule}.{clock}.advanceTimeBy({millis}{ignoring})");
        let calls = [(millis > 0).then_some(advance), Some(format!("{rule}.waitForIdle()"))];
        calls.iter().flatten().map(|call| self.statement(call)).collect()
    }

    fn check_presence(
        &mut self,
        shown: bool,
        on: &Selector,
        played: &Played,
    ) -> Option<Vec<String>> {
        let name = [
            on.id.as_deref().map(Trait::Tag),
            on.text.as_deref().or(on.hint.as_deref()).map(Trait::Text),
            on.description.as_deref().map(Trait::Description),
        ];
        let name = name.into_iter().flatten().next();
        let name = name.or(played.widget.map(|it| Trait::of(&played.screen, it)))?;
        let matcher = self.matcher(name);
        let all =
            format!("{}.onAllNodes({matcher}{})", self.compose_rule(), self.either(", false", ""));
        let call = if shown {
            let first = self.on_node(&all, "SelectorsKt.onFirst", &[]);
            self.on_node(&first, "AssertionsKt.assertIsDisplayed", &[])
        } else {
            self.on_node(&all, "AssertionsKt.assertCountEquals", &["0"])
        };
        Some([self.let_compose_run(700), vec![self.statement(&call)]].concat())
    }

    fn touch(&mut self, touch: Touch, node: &str) -> Vec<String> {
        match (touch, self.language) {
            (Touch::Tap, _) => vec![self.on_node(node, "ActionsKt.performClick", &[])],
            (Touch::LongPress, Language::Kotlin) => {
                vec![self.fingers(node, &["longClick"], "longClick()")]
            }
            (Touch::DoubleTap, Language::Kotlin) => {
                vec![self.fingers(node, &["doubleClick"], "doubleClick()")]
            }
            // Java cannot name a function that takes one of Compose's offsets.
            (Touch::LongPress, Language::Java) => {
                let actions = self.class("androidx.compose.ui.semantics.SemanticsActions");
                let action = format!("{actions}.INSTANCE.getOnLongClick()");
                vec![self.on_node(node, "ActionsKt.performSemanticsAction", &[&action])]
            }
            (Touch::DoubleTap, Language::Java) => {
                let click = self.on_node(node, "ActionsKt.performClick", &[]);
                let pause = "compose.getMainClock().advanceTimeBy(100, false)".into();
                vec![click.clone(), pause, click]
            }
        }
    }

    fn stroke(&mut self, gesture: Gesture, node: &str, screen: &Screen) -> Option<String> {
        let (side, millis) = match gesture {
            Gesture::Swipe(side) => (side, 200),
            Gesture::Scroll(side) => (side.opposite(), 1000),
            Gesture::Drag(side) if self.language == Language::Java => (side, 1000),
            Gesture::Drag(side) => {
                let reach = screen.width.min(screen.height) / 4;
                let (x, y) = match side {
                    Side::Up => (0, -reach),
                    Side::Down => (0, reach),
                    Side::Left => (-reach, 0),
                    Side::Right => (reach, 0),
                };
                let offset = self.class("androidx.compose.ui.geometry.Offset");
                let code =
                    format!("down(center); move(750); moveBy({offset}({x}f, {y}f), 500); up()");
                return Some(self.fingers(node, &[], &code));
            }
            Gesture::ZoomIn | Gesture::ZoomOut => return None,
        };
        let (swipe, from, to) = match side {
            Side::Up => ("swipeUp", "Bottom", "Top"),
            Side::Down => ("swipeDown", "Top", "Bottom"),
            Side::Left => ("swipeLeft", "Right", "Left"),
            Side::Right => ("swipeRight", "Left", "Right"),
        };
        let code = self.either(
            &format!("TouchInjectionScopeKt.{swipe}(it, it.get{from}(), it.get{to}(), {millis})"),
            &format!("{swipe}(durationMillis = {millis})"),
        );
        Some(self.fingers(node, &[swipe], &code))
    }

    fn fingers(&mut self, node: &str, functions: &[&str], code: &str) -> String {
        if self.language == Language::Java {
            // Espresso's actions have the same names, so these go by their class.
            self.class(&format!("{PACKAGE}.TouchInjectionScopeKt"));
            let body = format!(
                "it -> {{\n    {code};\n    return {}.INSTANCE;\n}}",
                self.class("kotlin.Unit")
            );
            return self.on_node(node, "ActionsKt.performTouchInput", &[&body]);
        }
        for function in functions.iter().chain(&["performTouchInput"]) {
            self.function(function);
        }
        format!("{node}.performTouchInput {{ {code} }}")
    }

    fn assertion(&mut self, check: &Check, role: Role, node: &str) -> String {
        let name = match check {
            Check::Says(text) => {
                let text = self.string(text) + &self.either(", false, false", "");
                return self.on_node(node, "AssertionsKt.assertTextContains", &[&text]);
            }
            Check::Checked(true) if role == Role::Radio => "assertIsSelected",
            Check::Checked(false) if role == Role::Radio => "assertIsNotSelected",
            Check::Checked(true) => "assertIsOn",
            Check::Checked(false) => "assertIsOff",
            Check::Enabled(true) => "assertIsEnabled",
            Check::Enabled(false) => "assertIsNotEnabled",
            Check::Shown => "assertIsDisplayed",
            Check::Absent => "assertIsNotDisplayed",
        };
        self.on_node(node, &format!("AssertionsKt.{name}"), &[])
    }

    fn node(&mut self, screen: &Screen, index: usize) -> String {
        let name = Trait::of(screen, index);
        let mut matcher = self.matcher(name);
        // The library also looks in the windows that this one covers.
        let classes: Vec<_> =
            screen.ancestors(index).map(|it| screen.widgets[it].simple_class()).collect();
        let windows = [("DialogLayout", "isDialog"), ("PopupLayout", "isPopup")];
        if let Some((_, test)) =
            windows.iter().find(|(class, _)| classes.iter().any(|it| it.ends_with(class)))
        {
            let window = format!("{}()", self.function(&format!("FiltersKt.{test}")));
            let inside = format!("{}({window})", self.function("FiltersKt.hasAnyAncestor"));
            matcher = self
                .either(&format!("{matcher}.and({inside})"), &format!("{matcher} and {inside}"));
        }
        self.compose_rule();
        let position = name.fitting(screen).take_while(|&it| it < index).count();
        self.call_with_index("node", &matcher, position)
    }

    fn matcher(&mut self, name: Trait<'_>) -> String {
        let exactly = self.either(", false, false", "");
        let (function, argument) = match name {
            Trait::Tag(tag) => ("hasTestTag", self.string(tag)),
            Trait::Text(text) => ("hasText", self.string(text) + &exactly),
            Trait::Description(text) => ("hasContentDescription", self.string(text) + &exactly),
            Trait::Field => ("hasSetTextAction", String::new()),
            Trait::Scrolls => ("hasScrollAction", String::new()),
            Trait::Toggles => ("isToggleable", String::new()),
            Trait::Clicks => ("hasClickAction", String::new()),
        };
        format!("{}({argument})", self.function(&format!("FiltersKt.{function}")))
    }

    /// To Java, an extension function is a static method that takes its receiver first.
    fn on_node(&mut self, node: &str, function: &str, arguments: &[&str]) -> String {
        let name = self.function(function);
        match self.language {
            Language::Java => format!("{name}({})", [&[node], arguments].concat().join(", ")),
            Language::Kotlin => format!("{node}.{name}({})", arguments.join(", ")),
        }
    }

    /// Imports `File.function` of the library, and returns its name.
    fn function(&mut self, function: &str) -> String {
        let name = function.rsplit('.').next().unwrap_or(function);
        self.import_static(format!("{PACKAGE}.{}", self.either(function, name)));
        name.into()
    }
}
