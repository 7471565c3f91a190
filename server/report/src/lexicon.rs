//! The words that reports use for what a person does, and for what an app does.

use std::{collections::HashMap, sync::LazyLock};

use crate::text::among;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Class {
    Tap,
    LongPress,
    DoubleTap,
    Choose,
    Open,
    Type,
    Set,
    Toggle(Option<bool>),
    Scroll,
    Swipe,
    Drag,
    Pinch,
    /// Something to achieve in the app or with the device.
    Goal,
    /// A person does it, but it is no event: looking, thinking, installing.
    Idle,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Base,
    Third,
    Past,
    Gerund,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Verb {
    pub lemma: &'static str,
    pub class: Class,
    pub form: Form,
}

impl Verb {
    /// It can only mean a touch, and is hardly ever a noun or the app's own doing.
    pub fn is_gesture(self) -> bool {
        use Class::*;
        matches!(self.class, Tap | LongPress | DoubleTap | Choose | Swipe | Pinch)
    }
}

const VERBS: &[(Class, &str)] = &[
    (Class::Tap, "tap click press hit touch push clic klick retap reclick"),
    (Class::LongPress, "hold longpress longclick longtap longtouch"),
    (Class::DoubleTap, "doubletap doubleclick"),
    (Class::Choose, "select choose pick reselect highlight chose"),
    (Class::Open, "open go goto navigate visit access view browse reopen expand head use bring"),
    (Class::Type, "type enter input write fill paste put insert specify provide retype reenter"),
    (Class::Set, "set change modify adjust replace alter switch turn"),
    (Class::Toggle(Some(true)), "enable activate check tick reenable recheck"),
    (Class::Toggle(Some(false)), "disable deactivate uncheck untick deselect unselect unmark"),
    (Class::Toggle(None), "toggle"),
    (Class::Scroll, "scroll"),
    (Class::Swipe, "swipe fling flick slide pull"),
    (Class::Drag, "drag"),
    (Class::Pinch, "pinch zoom spread"),
    (
        Class::Goal,
        "accept add agree allow answer append apply approve archive ask assign attach authorize
         back background backup ban begin block bookmark calculate call cancel capture clear clone
         close collapse come comment complete compose compress configure confirm connect continue
         convert copy create crop customize cut decline decrease decrypt define delete deny
         disconnect discard dismiss do download draw drop duplicate edit empty encrypt end erase
         execute exit export extract favorite favourite fetch filter finish flag flip follow force
         format forward generate give grant group hide import increase invite join keep kill launch
         leave link load lock log login logout make mark maximize merge minimise minimize move
         mute name order pair pause perform pin place play plot plug post preview print proceed
         publish purge query quit rate read receive record redo refresh refuse register reject
         relaunch reload remove rename reorder repeat reply request reset resize restart restore
         resume retry return revoke rotate run save scan schedule search seek send setup share
         show shuffle shut sign skip snooze solve sort split star start stop store submit subscribe
         swap sync synchronize tag take tilt track translate trigger trim unarchive undo unfollow
         unlock unmute unpin unplug unsubscribe update upload upvote validate verify vote wait
         wipe",
    ),
    (
        Class::Idle,
        "see observe notice note look watch get expect think guess believe suspect know find hope
         install reinstall uninstall upgrade downgrade build compile checkout test reproduce fix
         debug investigate wonder suggest understand enjoy love thank experience encounter
         report mean consider remember realize assume hear feel prompt",
    ),
];

const IRREGULAR_PAST: &str = "went:go gone:go chosen:choose held:hold wrote:write written:write
    took:take taken:take made:make left:leave sent:send ran:run came:come did:do done:do gave:give
    given:give began:begin drew:draw hid:hide kept:keep slid:slide saw:see seen:see got:get
    found:find thought:think built:build brought:bring";

static FORMS: LazyLock<HashMap<String, Verb>> = LazyLock::new(|| {
    let mut forms = HashMap::new();
    for &(class, lemmas) in VERBS {
        for lemma in lemmas.split_ascii_whitespace() {
            let last = &lemma[lemma.len() - 1..];
            let (stem, without_y) = (lemma.trim_end_matches('e'), lemma.trim_end_matches('y'));
            // Both spellings of each ending are taken: people misspell, and no wrong one is a word.
            let spellings = [
                (Form::Third, vec![format!("{lemma}s"), format!("{lemma}es")]),
                (Form::Third, vec![format!("{without_y}ies")]),
                (Form::Past, vec![format!("{stem}ed"), format!("{lemma}{last}ed")]),
                (Form::Past, vec![format!("{without_y}ied")]),
                (Form::Gerund, vec![format!("{stem}ing"), format!("{lemma}{last}ing")]),
                (Form::Gerund, vec![format!("{lemma}ing")]),
            ];
            for (form, words) in spellings {
                for word in words {
                    forms.entry(word).or_insert(Verb { lemma, class, form });
                }
            }
            forms.insert(lemma.to_owned(), Verb { lemma, class, form: Form::Base });
        }
    }
    for (word, lemma) in IRREGULAR_PAST.split_ascii_whitespace().filter_map(|p| p.split_once(':')) {
        forms.insert(word.to_owned(), Verb { form: Form::Past, ..forms[lemma] });
    }
    forms
});

pub(crate) fn verb(word: &str) -> Option<Verb> {
    FORMS.get(word).copied()
}

pub(crate) fn verb_forms() -> impl Iterator<Item = &'static str> {
    FORMS.keys().map(String::as_str)
}

/// The verb behind a noun such as "deletion".
pub(crate) fn nominalized(word: &str) -> Option<Verb> {
    let stem = ["ation", "ition", "ion", "al"].into_iter().filter_map(|end| word.strip_suffix(end));
    stem.flat_map(|stem| [format!("{stem}e"), stem.to_owned()]).find_map(|lemma| verb(&lemma))
}

pub(crate) fn starts_with_gesture(text: &str) -> bool {
    let word = text.split([' ', '-']).next().unwrap_or_default().to_lowercase();
    among(&word, "long double rotate")
        || verb(&word).is_some_and(|verb| {
            verb.form == Form::Base && !matches!(verb.class, Class::Goal | Class::Idle)
        })
}

pub(crate) const DETERMINERS: &str =
    "the a an any some my your our its their his her this that these those another each every";

pub(crate) const PERSONS: &str = "i i'm im i've ive we you you're you've u user users one someone";

pub(crate) const PREPOSITIONS: &str = "in into inside within on onto from at under underneath of
    for with without to near next beside besides below above via through using as by over";

/// Words that may stand before a verb without changing what is done.
pub(crate) const FILLERS: &str = "now then just simply please first firstly next finally lastly
    also either again and so but afterwards later immediately directly quickly rapidly manually
    optionally accidentally explicitly actually only always usually sometimes even try tries tried
    trying attempt attempts attempted attempting to am are have has had was were been already
    subsequently eventually randomly repeatedly maybe second secondly third";

pub(crate) const AUXILIARIES: &str = "is are was were isn't aren't wasn't has hasn't will won't
    would should shouldn't does doesn't doesnt didn't can't cannot gets got it's there's they're that's";

/// What an app does when it fails.
pub(crate) const FAILURES: &str = "crash crashes crashed crashing crashs chrashes fc fcs fc's
    fail fails failed freezes froze hangs dies died throws breaks quits";

/// What an app does, in the form that follows its subject.
pub(crate) const OUTCOMES: &str = "appears appear appeared disappears disappear disappeared pops
    opens closes closed stops stopped shows displays causes cause caused leads results gives makes
    happens occurs occurred works remains remain stays becomes comes goes returns says seems looks
    takes produces triggers keeps starts exits restarts brings yields kills loses resets";

pub(crate) fn number(word: &str) -> Option<usize> {
    let names = "zero one two three four five six seven eight nine ten eleven twelve";
    word.parse().ok().or_else(|| names.split(' ').position(|name| name == word))
}

pub(crate) fn ordinal(word: &str) -> Option<usize> {
    let names = "first second third fourth fifth sixth seventh eighth ninth tenth";
    let digits = ["st", "nd", "rd", "th"].into_iter().find_map(|end| word.strip_suffix(end));
    (names.split(' ').position(|name| name == word).map(|index| index + 1))
        .or_else(|| digits?.parse().ok().filter(|&number| number > 0))
}
