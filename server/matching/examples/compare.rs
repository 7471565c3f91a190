//! Shows how a phrase scores against labels: `cargo run -p reprose-matching --example compare -- PHRASE LABEL...`

use reprose_matching::{Candidate, Kind, Matcher, Query};
use reprose_support::{Cache, Error, Job, Result};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let phrase = arguments.next().ok_or(Error::BadInput("give a phrase, then labels".into()))?;
    let button = |text| Candidate { text, kind: Kind::Button, ..Candidate::default() };
    let candidates: Vec<Candidate> = arguments.map(button).collect();
    let (matcher, warning) = Matcher::load(&Cache::locate()?, &Job::new(|it| eprintln!("{it}")));
    warning.inspect(|warning| eprintln!("{warning}"));
    let query = Query::new(phrase);
    let [full, lexical] = [matcher, Matcher::lexical()].map(|it| it.scores(&query, &candidates));
    println!("score\tlexical\tlabel");
    for ((full, lexical), candidate) in full.iter().zip(lexical).zip(&candidates) {
        println!("{full:.2}\t{lexical:.2}\t{}", candidate.text);
    }
    Ok(())
}
