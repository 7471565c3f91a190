//! Uses an app a little and resets it, many times over in one JVM, and prints what that costs.
//!
//! `cargo bench -p reprose-device --bench resets -- [--api N] [--events N] [--resets N] APK...`
//!
//! Every round sends the same inputs. A screen that differs from the first round's was carried over.

mod common;

use std::time::Instant;

use common::{Arguments, random_input};
use reprose_device::{Device, Observation};
use reprose_support::Result;

const SAMPLES: u32 = 10;

fn main() -> Result<()> {
    let arguments = Arguments::parse(3, 1000)?;
    for apk in &arguments.apks {
        println!(
            "{}\nresets\tMB in use\tresident MB\tJVMs\trounds that differ\tseconds",
            apk.display()
        );
        let began = Instant::now();
        let mut device = arguments.start(apk)?;
        let (mut process, mut processes) = (device.process_id(), 1);
        let (mut first, mut differing) = (None, 0);
        for round in 1..=arguments.resets {
            let mut dice = fastrand::Rng::with_seed(1);
            let mut seen = vec![device.reset()?];
            while let Some(last) = seen.last().filter(|last| last.failure.is_none())
                && seen.len() <= arguments.events as usize
            {
                seen.push(device.perform(&random_input(&last.screen, &mut dice))?);
            }
            let seen: Vec<_> =
                seen.into_iter().map(|Observation { screen, failure }| (screen, failure)).collect();
            differing += u32::from(*first.get_or_insert_with(|| seen.clone()) != seen);
            processes += u32::from(std::mem::replace(&mut process, device.process_id()) != process);
            if round % arguments.resets.div_ceil(SAMPLES) == 0 {
                let (used, resident) =
                    (device.bytes_in_use()? >> 20, common::kilobytes(process, "VmRSS:") >> 10);
                println!(
                    "{round}\t{used}\t{resident}\t{processes}\t{differing}\t{}",
                    began.elapsed().as_secs()
                );
            }
        }
    }
    Ok(())
}
