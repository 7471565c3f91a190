//! The steps that are done to the device or the app as a whole, and not to a widget.

use crate::{
    Action, Direction, Step, SystemStep, WidgetWord, lexicon,
    text::{among, pattern},
};

const APP: &str = "(?:app|application|apk|program)";
const PRESS: &str = "(?:tap|click|press|hit|touch|push|use|select|choose)(?: on)?";
const KEY: &str = "(?: (?:button|key|softkey|btn))";
const HARDWARE: &str =
    r"(?: (?:android|phone|device|system|hardware|physical|soft|keyboard)(?:'s)?)*";
const ON_DEVICE: &str = "(?: (?:on|of|in|from|to|at|until) .*)?$";

/// `clause` is the verb's lemma, then the plain words, with the app's name written "app".
pub(crate) fn read(clause: &str) -> Option<Vec<Step>> {
    let restarts =
        pattern!("^(?:restart|relaunch|reboot) (?:", APP, "|phone|device)$|^restart(?: it)?$");
    if restarts.is_match(clause) {
        return Some(vec![system(SystemStep::Kill), action(Action::Launch)]);
    }
    let away_and_back = pattern!(
        "^switch (?:between |away from |out of )?",
        APP,
        "s? and back|^switch between apps"
    );
    if away_and_back.is_match(clause) {
        return Some(vec![action(Action::Home), action(Action::Launch)]);
    }
    if let Some(steps) = rotation(clause) {
        return Some(steps);
    }
    let step = lifecycle(clause).or_else(|| key(clause)).or_else(|| wait(clause));
    step.or_else(|| setting(clause).map(system)).map(|step| vec![step])
}

/// Preparations that a fresh device has behind it.
pub(crate) fn is_needless(clause: &str) -> bool {
    pattern!(
        r"\bauto ?(?:matic )?(?:screen )?rotat|^(?:enable|allow|turn on) (?:screen )?rotation",
        r"|^(?:download|update|get|clone|use|run|start with|do|make|perform) .*\b(?:app|application|apk|f ?droid|play store",
        r"|version|latest|master|commit|repo\w*|install\w*|emulator|android \d|v\d)",
        r"|^(?:clear|wipe|delete) (?:all )?app(?:lication)?(?:'s)? (?:data|cache|storage)|^update to\b",
        r"|^(?:do|keep|read|take look|verify|confirm that|make sure|check (?:that|if|log\w*))(?: nothing| so| it)?$",
    )
    .is_match(clause)
}

pub(crate) fn action(action: Action) -> Step {
    Step { action, ..Step::default() }
}

fn system(system: SystemStep) -> Step {
    Step { system: Some(system), ..action(Action::System) }
}

fn rotation(clause: &str) -> Option<Vec<Step>> {
    let rotates = pattern!(
        r"^(?:rotate|tilt)(?:$| (?:it|back|to|from|into|in|while|and|\d+)\b)",
        r"|^(?:rotate|flip|tilt)\b.*\b(?:phone|device|screen|tablet|display|mobile|emulator|app|orientation|view|activity|dialog)\b",
        r"|^turn (?:phone|device|screen|tablet)(?: (?:sideways|around|\d+.*|horizontal\w*|vertical\w*))?$",
        r"|^(?:change|switch|toggle|do|perform|trigger)\b.*\b(?:orientation|rotation|configuration change)\b",
        r"|^(?:change|switch|turn|go|put|hold|set|enter|move|rotate|return)\b.*\b(?:landscape|portrait)\b",
    );
    if !rotates.is_match(clause) {
        return None;
    }
    let turn = |direction| Step { direction, ..action(Action::Rotate) };
    let goal = pattern!(r"from \w+").replace(clause, "");
    let named = pattern!(r"(landscape|horizontal)|portrait|vertical").captures(&goal);
    let direction = named.map(|found| match found.get(1) {
        Some(_) => Direction::Landscape,
        None => Direction::Portrait,
    });
    let returns =
        pattern!(r"back and forth|and back|\bdouble (?:screen )?(?:rotation|orientation)")
            .is_match(clause);
    Some([turn(direction)].into_iter().chain(returns.then(|| turn(None))).collect())
}

fn lifecycle(clause: &str) -> Option<Step> {
    let launches = pattern!(
        r"^(?:open|reopen|start|launch|run|load|resume|enter|bring|(?:go|switch|come|return|navigate)(?: back)?(?: to| into)?)",
        r"(?: up| back)?(?: \S+){0,3}? ",
        APP,
        r"(?: (?:up|for|from|on|in|with|after|back|to|via|first|normally|as)\b.*)?$",
        r"|^(?:launch|relaunch|start ?up)(?: it)?$",
    );
    let leaves = pattern!(
        r"^(?:minimi[sz]e|background|leave|hide|pause|switch(?: away| out)?(?: from| of)?) ",
        APP,
        r"s?$|^(?:minimi[sz]e|switch away)(?: it)?$|\b(?:to|in|into) background$",
        r"|^(?:switch|go|open|change|use)(?: to)? (?:another|other|different|some other|any other) app",
        r"|^(?:go|return|switch|navigate|exit)(?: back)?(?: to)? (?:home$|(?:android|phone|device|system)(?:'s)? (?:home|main)|launcher|desktop)",
        r"|^(?:go|switch|exit)(?: to)? home ?screen|^open recent(?:s| apps)|^",
        PRESS,
        HARDWARE,
        " (?:home|recents|recent apps)",
        KEY,
        "?",
        ON_DEVICE,
    );
    let kills = pattern!(
        r"^(?:kill|close|exit|quit|stop|shut down|force (?:stop|close|quit|kill))(?: from| out of)? (?:",
        APP,
        r"|process)\b|^(?:force (?:stop|kill)|kill)(?: it)?$|^(?:swipe|remove|clear)\b.* from (?:recent|task)",
    );
    let is_inside = pattern!(r"\b(?:of|in|from|on|about|an|any) app").is_match(clause);
    if leaves.is_match(clause) {
        Some(action(Action::Home))
    } else if kills.is_match(clause) {
        Some(system(SystemStep::Kill))
    } else {
        (launches.is_match(clause) && !is_inside).then(|| action(Action::Launch))
    }
}

fn key(clause: &str) -> Option<Step> {
    let up = pattern!(
        "^",
        PRESS,
        r" (?:(?:top |upper |left |tool ?bar |action ?bar )*(?:back|up) (?:arrow|icon|caret|navigation)|up button|navigate up|<|←",
        r"|(?:tool ?bar|action ?bar|(?:in[ -])?app)(?:'s)? back|back button (?:in|on|at|from) (?:tool ?bar|action ?bar|app bar|top|upper))(?: .*)?$|^navigate up$",
    );
    let back = pattern!(
        "^",
        PRESS,
        HARDWARE,
        " (?:back|backbutton|return button)",
        KEY,
        "?",
        ON_DEVICE,
        r"|^(?:go|navigate|move|step|head|get|come|switch|swipe) back\b|^back(?: out.*| button| key| to .*)?$|^return(?: back)?(?: to .*)?$",
        r"|^(?:leave|exit|close|dismiss)(?: \w+){0,3} (?:screen|activity|page|view|dialog|popup|menu|settings|preferences)$",
        r"|^(?:tap|click|touch|press) (?:\w+ )?outside\b|^(?:close|hide|dismiss) (?:soft )?keyboard",
    );
    let enter = pattern!(
        "^",
        PRESS,
        HARDWARE,
        r" (?:(?:enter|return)",
        KEY,
        r"?(?: on .*)?|\w+ (?:button |key )?(?:on|in|of|from) (?:soft |virtual )?keyboard)$",
    );
    if enter.is_match(clause) && !clause.contains("return button") {
        Some(system(SystemStep::Enter))
    } else if up.is_match(clause) {
        Some(Step {
            target: Some("navigate up".into()),
            other_targets: vec!["back".into()],
            widget: Some(WidgetWord::Icon),
            ..action(Action::Tap)
        })
    } else {
        // Only a keyboard that is up takes the key.
        let optional = clause.ends_with("keyboard") || clause == "return";
        back.is_match(clause).then(|| Step { optional, ..action(Action::Back) })
    }
}

fn wait(clause: &str) -> Option<Step> {
    if !pattern!(r"^wait\b").is_match(clause) {
        return None;
    }
    let time = pattern!(r"(?:\b(\d+) ?|(\w+) )(s\b|sec|min|hour)").captures(clause);
    let seconds = time.map(|found| {
        let count = found.get(1).or(found.get(2)).map_or("", |count| count.as_str());
        let count = lexicon::number(count).unwrap_or(if count == "few" { 3 } else { 1 });
        let unit = match &found[3] {
            "min" => 60,
            "hour" => 3600,
            _ => 1,
        };
        u32::try_from(count).unwrap_or(u32::MAX).saturating_mul(unit)
    });
    Some(Step { seconds, ..action(Action::Wait) })
}

fn setting(clause: &str) -> Option<SystemStep> {
    let verb = clause.split(' ').next()?;
    let is_off = among(verb, "disable deactivate disconnect cut leave exit")
        || pattern!(r"\boff\b").is_match(clause);
    let switches = among(
        verb,
        "enable disable activate deactivate turn switch set put toggle go enter change connect disconnect cut leave exit",
    );
    let on_device = pattern!(r"\b(?:system|device|phone|android|os)\b").is_match(clause);
    let network = pattern!(
        r"^\w+(?: on| off| from| to| all)* (?:wi ?fi|network|internet|mobile data|data connection|connectivity)",
        r"(?: (?:connection|connectivity|access|back|on|off|and .*))*$",
    );
    let file = pattern!(
        r"^(?:put|copy|place|push|create|have)\b.*? (\S+\.[a-z0-9]{2,5})\b.* (?:on|to|in|into|onto) .*(?:sd ?card|storage|device|phone|downloads?)\b"
    );
    let outside = pattern!(
        r"^(?:receive|answer) .*\b(?:call|sms|mms|notification|message)\b|^(?:plug|unplug)\b",
        r"|^(?:lock|unlock|turn o(?:n|ff)|switch o(?:n|ff)) (?:screen|phone|device)$|^turn screen o(?:n|ff)",
        r"|^(?:enable|disable|connect|disconnect|turn o(?:n|ff)) (?:bluetooth|gps|headphones|headset|nfc|talkback)$",
        r"|^(?:use|open) (?:web )?browser\b|^(?:pull|swipe) down notification|^press (?:power|volume)",
    );
    if pattern!(r"\bpermissions?\b|^\w+ (?:\w+ )?access\b").is_match(clause) {
        if among(verb, "deny refuse reject decline revoke disable") {
            return Some(SystemStep::DenyPermission);
        } else if among(verb, "allow grant accept give approve") {
            return Some(SystemStep::AllowPermission);
        }
    }
    if switches && pattern!(r"\b(?:air ?plane|aeroplane|flight) mode").is_match(clause) {
        Some(SystemStep::AirplaneMode(!is_off))
    } else if switches && network.is_match(clause)
        || among(clause.trim_start_matches("go "), "offline online")
    {
        Some(SystemStep::AirplaneMode(is_off || clause.ends_with("offline")))
    } else if switches && on_device && pattern!(r"\b(?:dark|night|light)\b").is_match(clause) {
        Some(SystemStep::DarkMode(!is_off && !clause.contains("light")))
    } else if switches
        && (on_device || clause.contains("locale"))
        && let Some(tag) = language(clause)
    {
        Some(SystemStep::Language(tag.to_owned()))
    } else if let Some(found) = file.captures(clause) {
        Some(SystemStep::File(found[1].to_owned()))
    } else {
        outside.is_match(clause).then_some(SystemStep::Other)
    }
}

fn language(clause: &str) -> Option<&'static str> {
    const TAGS: &str = "arabic:ar bulgarian:bg catalan:ca chinese:zh czech:cs danish:da dutch:nl
        english:en farsi:fa finnish:fi french:fr german:de greek:el hebrew:he hindi:hi hungarian:hu
        indonesian:id italian:it japanese:ja korean:ko norwegian:nb persian:fa polish:pl
        portuguese:pt romanian:ro russian:ru slovak:sk spanish:es swedish:sv thai:th turkish:tr
        ukrainian:uk vietnamese:vi";
    let tags = || TAGS.split_ascii_whitespace().filter_map(|entry| entry.split_once(':'));
    clause.rsplit(' ').find_map(|word| tags().find(|(name, _)| *name == word)).map(|(_, tag)| tag)
}
