//! Real Cucumbers of three generations judge the same steps as `reprose check`.

use std::{collections::BTreeMap, fs};

use reprose_jvm::{Jdk, Library};
use reprose_support::{Cache, Job};
use serde_json::Value;

use crate::common::{Scratch, reprose};

/// Java expressions. Each goes on a method of its own.
const PATTERNS: &str = r#"A + "cat"
"a {word}"
"I tap \"OK\""
"^(\\d++) " + "dogs$"
"/(\\d+) geese/"
"^the (\\p{Alpha}+) swims$"
"^(?i)LOUD (?<what>\\w+)(?<!s)$"
"ends with dollar$"
"{int} owl(s) hoot/screech"
"it weighs {float} kg"
"I say {string} and {string}"
"anything {} goes"
"half \\(or so) of 1\\/2"
"{word} costs $5. Really?"
"^\\Qa+b\\E is [a-z&&[^x]]{2,3}$""#;
const STEPS: &str = r#"a cat|a dog|a big dog|A cat|I tap "OK"|I tap OK|3 dogs|3 dogs bark|٣ dogs|4 geese|the duck swims|the émeu swims
loud noise|loud noises|ends with dollar|it ends with dollar|1 owl hoot|-2 owls screech|٣ owls hoot|1.5 owls hoot|2 owl(s) hoot
it weighs 1.5 kg|it weighs 2 kg|it weighs .5 kg|it weighs -1,000.5 kg|it weighs 1E3 kg|it weighs 1. kg|it weighs much kg
I say "a" and 'b'|I say "a \" b" and ""|I say a and b|anything  goes|anything at all goes|half (or so) of 1/2|half or so of 1/2
tea costs $5. Really?|tea costs $5! Really?|a+b is abc|a+b is ax|12 eggs|(\d+) eggs|left / right|a RED hat|a green hat|on/off  switch"#;

#[test]
fn check_agrees_with_a_dry_run() {
    let color = r#"@io.cucumber.java.ParameterType("(?i)red|blue") public String color(String s) { return s; } @Given("a {color} hat") public void hat() {}"#;
    for (version, main, more) in [
        ("7.34.8", "io.cucumber.core.cli.Main", color.to_owned()),
        (
            "6.11.0",
            "io.cucumber.core.cli.Main",
            format!(
                r#"{color} @Given("left / right") public void a() {{}} @Given("(\\d+) eggs") public void b() {{}}"#
            ),
        ),
        ("4.8.1", "cucumber.api.cli.Main", r#"@Given("(\\d+) eggs") public void b() {}"#.into()),
    ] {
        let scratch = Scratch::new();
        let methods = PATTERNS
            .lines()
            .enumerate()
            .map(|(index, it)| format!("@Given({it}) public void m{index}() {{}}\n"));
        let class = format!(
            "package glue; import io.cucumber.java.en.*; public class Steps {{ static final String A = \"a \";\n{}{more} }}",
            methods.collect::<String>()
        );
        let source = scratch.write("glue/Steps.java", class);
        let scenarios: String =
            STEPS.split(['|', '\n']).map(|step| format!("Scenario:\nGiven {step}\n")).collect();
        let feature = scratch.write("a.feature", format!("Feature: f\n{scenarios}"));
        scratch.write(
            "build.gradle",
            format!("dependencies {{ implementation 'io.cucumber:cucumber-java:{version}' }}"),
        );

        let diagnostics = reprose(&["check", &feature]).json["diagnostics"].take();
        let verdicts = diagnostics.as_array().unwrap().iter().filter_map(|it| {
            Some((it["line"].as_u64()?, it["code"].as_str()?.strip_suffix("-step")?.to_owned()))
        });
        let judged = dry_run(&scratch, version, main, &source, &feature);
        assert!(
            judged.values().any(|it| it == "ambiguous")
                && judged.len() < STEPS.split(['|', '\n']).count() - 15,
            "{judged:?}"
        );
        assert_eq!(
            verdicts.collect::<BTreeMap<_, _>>(),
            judged,
            "Cucumber {version} on\n{scenarios}"
        );
    }
}

/// The lines of the steps that are undefined or ambiguous.
fn dry_run(
    scratch: &Scratch,
    version: &str,
    main: &str,
    source: &str,
    feature: &str,
) -> BTreeMap<u64, String> {
    let coordinates = format!("io.cucumber:cucumber-java:{version}");
    let library = Library {
        name: &format!("Cucumber {version}"),
        with_dependencies: &[&coordinates],
        alone: &[],
    };
    let jars = library.ensure(&Cache::locate().unwrap(), &Job::silent()).unwrap();
    let (jdk, classpath) = (Jdk::locate().unwrap(), format!("{}/*:.", jars.display()));
    let run = |tool: &str, arguments: &[&str]| {
        jdk.tool(tool)
            .args(["-cp", &classpath])
            .args(arguments)
            .current_dir(scratch.path(""))
            .env("LC_ALL", "C.UTF-8")
            .output()
            .unwrap()
    };
    let compiled = run("javac", &["-encoding", "UTF-8", "-proc:none", source]);
    assert!(compiled.status.success(), "{compiled:?}");
    let output = run(
        "java",
        &[
            "-Dcucumber.publish.enabled=false",
            main,
            "--dry-run",
            "--glue",
            "glue",
            "--plugin",
            "json:report.json",
            feature,
        ],
    );
    let report: Value = serde_json::from_slice(&fs::read(scratch.path("report.json")).unwrap())
        .unwrap_or_else(|_| panic!("{output:?}"));
    let steps =
        report[0]["elements"].as_array().unwrap().iter().map(|scenario| &scenario["steps"][0]);
    let verdicts = steps.filter_map(|step| {
        Some((step["line"].as_u64()?, step["result"]["status"].as_str()?.to_owned()))
    });
    verdicts.filter(|(_, status)| status == "undefined" || status == "ambiguous").collect()
}
