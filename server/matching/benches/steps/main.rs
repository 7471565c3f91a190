//! Step to widget, on apps left out of training.
//!
//! `cargo bench -p reprose-matching --bench steps -- LABELS REPORTS_FOLDER EXPLORED_FOLDER`
//!
//! Each app's steps are ranked by a scorer trained on all the other packages in `EXPLORED_FOLDER`.
//! A tie counts against the right widget. Each case's ranks go to standard error.

mod cases;

use std::{collections::BTreeMap, env, error::Error, fs, path::PathBuf, time::Instant};

use cases::Case;
use reprose_matching::{
    Candidate, Matcher, Signal,
    training::{App, fit_scorer, lessons, read_apps},
};
use reprose_support::{Cache, Job};

/// For each package, a matcher that has not seen it.
type Matchers<'a> = BTreeMap<&'a str, Matcher>;

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> =
        env::args().skip(1).filter(|it| it != "--bench").map(PathBuf::from).collect();
    let [labels, reports, explored] = &paths[..] else {
        println!("skipped: give LABELS REPORTS_FOLDER EXPLORED_FOLDER");
        return Ok(());
    };
    let cases = cases::read(labels, reports, explored)?;
    let mut files: Vec<_> =
        fs::read_dir(explored)?.flatten().map(|it| it.path().join("screens.jsonl")).collect();
    files.retain(|file| file.exists());
    files.sort();
    let apps = read_apps(&files)?;
    let (matcher, warning) = Matcher::load(&Cache::locate()?, &Job::silent());
    warning.map_or(Ok(()), Err)?;
    time_new_screens(&matcher, &cases);

    let full = leave_each_out(&matcher, &apps, &cases)?;
    let found = cases.iter().filter(|case| rank_in_app(&full, case).is_some()).count();
    println!(
        "{} steps; the right widget was explored for {found}; {} apps",
        cases.len(),
        apps.len()
    );
    println!("\tin the app: Hit@1\tHit@5\ton its screen: Hit@1\tHit@5");
    let without =
        |signal| full.iter().map(|(&app, it)| (app, it.clone().without(signal))).collect();
    print_hits("everything", &full, &cases);
    print_hits("no context", &without(Signal::Context), &cases);
    print_hits("no icon", &without(Signal::Icon), &cases);
    print_hits("no models", &leave_each_out(&Matcher::lexical(), &apps, &cases)?, &cases);
    for case in &cases {
        let ranks = [rank_in_app(&full, case), rank_on_screen(&full, case)];
        let [in_app, on_screen] = ranks.map(|rank| rank.map_or("-".into(), |it| it.to_string()));
        let phrases: Vec<_> = case.queries.iter().map(|query| &query.phrase).collect();
        eprintln!("{in_app}\t{on_screen}\t{}\t{phrases:?}", case.name);
    }
    Ok(())
}

fn leave_each_out<'a>(
    matcher: &Matcher,
    apps: &[App],
    cases: &'a [Case],
) -> Result<Matchers<'a>, &'static str> {
    let lessons: Vec<_> = apps.iter().map(|app| (&app.package, lessons(matcher, app))).collect();
    let mut matchers = Matchers::new();
    for app in cases.iter().filter_map(|case| case.app.as_deref()) {
        if !matchers.contains_key(app.package.as_str()) {
            let others = lessons.iter().filter(|(package, _)| **package != app.package);
            let scorer = fit_scorer(&Vec::from_iter(others.flat_map(|(_, lessons)| lessons)));
            let scorer = scorer.ok_or("at least two apps must be explored")?;
            matchers.insert(&app.package, matcher.clone().with_scorer(scorer));
        }
    }
    Ok(matchers)
}

fn print_hits(name: &str, matchers: &Matchers, cases: &[Case]) {
    print!("{name}");
    for rank in [rank_in_app, rank_on_screen] {
        let ranks: Vec<usize> = cases.iter().filter_map(|case| rank(matchers, case)).collect();
        for k in [1, 5] {
            print!("\t{}", ranks.iter().filter(|&&rank| rank <= k).count());
        }
    }
    println!();
}

fn rank_in_app(matchers: &Matchers, case: &Case) -> Option<usize> {
    let widgets = case.app.as_ref()?.widgets().into_iter().map(|(widget, _)| widget.clone());
    rank(matchers, case, &widgets.collect::<Vec<_>>())
}

/// On the fullest screen that has the right widget.
fn rank_on_screen(matchers: &Matchers, case: &Case) -> Option<usize> {
    let screens = case.app.as_ref()?.screens.iter();
    let holders = screens.filter(|screen| screen.iter().any(|widget| case.is_right(widget)));
    rank(matchers, case, holders.max_by_key(|screen| screen.len())?)
}

fn rank(matchers: &Matchers, case: &Case, widgets: &[Candidate]) -> Option<usize> {
    let matcher = &matchers[case.app.as_ref()?.package.as_str()];
    let scores = (case.queries.iter().map(|query| matcher.scores(query, widgets)))
        .reduce(|a, b| a.iter().zip(b).map(|(a, b)| a.max(b)).collect())?;
    let scored =
        |right| (widgets.iter().zip(&scores)).filter(move |it| case.is_right(it.0) == right);
    let best = scored(true).map(|(_, &score)| score).reduce(f32::max)?;
    Some(1 + scored(false).filter(|&(_, &score)| score >= best).count())
}

/// Ten steps against each screen in turn, with nothing memoised but the screens before it.
fn time_new_screens(matcher: &Matcher, cases: &[Case]) {
    let apps = cases.iter().filter_map(|case| case.app.as_deref());
    let apps: BTreeMap<_, _> = apps.map(|app| (&app.package, app)).collect();
    let mut times = Vec::new();
    for (package, app) in apps {
        let is_own = |case: &Case| case.app.as_ref().is_some_and(|it| it.package == *package);
        let steps = cases.iter().cycle().skip_while(|case| !is_own(case)).take(10);
        for screen in &app.screens {
            let start = Instant::now();
            steps.clone().for_each(|case| drop(matcher.scores(&case.queries[0], screen)));
            times.push(start.elapsed());
        }
    }
    times.sort();
    if let [Some(median), Some(slow)] = [50, 90].map(|it| times.get(times.len() * it / 100)) {
        println!(
            "ten steps on a new screen: median {median:.1?}, 90th percentile {slow:.1?}, of {}",
            times.len()
        );
    }
}
