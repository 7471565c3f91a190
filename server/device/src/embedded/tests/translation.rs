use std::process::Command;

use super::{
    super::agent::{Agent, QUICK_START, javac, joined},
    *,
};

#[track_caller]
fn output(command: &mut Command) -> String {
    let finished = reprose_jvm::run(command, &Job::silent()).unwrap();
    assert!(finished.success, "{}", finished.output);
    finished.output
}

#[test]
fn translated_dex_computes_what_its_source_does() {
    let _turn = exclusive();
    let (cache, job) = (Cache::locate().unwrap(), Job::silent());
    let agent = Agent::ensure(&cache, &job).unwrap();
    let r8 = reprose_jvm::artifact("com.android.tools:r8:8.5.35", &cache, &job).unwrap();
    let work = tempfile::tempdir().unwrap();
    let file = |name: &str| work.path().join(name);
    let java = || {
        let mut java = agent.jdk.tool("java");
        java.current_dir(work.path()).args(QUICK_START);
        java
    };
    let class_path = [&[file("runner"), agent.jar()], &agent.class_path[..]].concat();
    output(javac(&agent.jdk, &class_path, &file("runner")).unwrap().arg(source("RunDex.java")));
    let mut compile = javac(&agent.jdk, &[], &file("sample")).unwrap();
    output(compile.arg("-XDstringConcat=inline").arg(source("Sample.java")));
    let expected = output(java().args(["-cp", "sample", "Sample"]));
    assert!(expected.lines().count() > 100);

    let keep = "-keep class Sample { public static void main(...); }\n-allowaccessmodification\n\
        -keep,allowobfuscation class Sample$Flat, Sample$Shape { *; }";
    fs::write(file("rules"), keep).unwrap();
    for (tool, options) in [
        ("D8", &["--debug", "--min-api", "26", "--no-desugaring"][..]),
        ("R8", &["--release", "--min-api", "26", "--pg-conf", "rules"]),
    ] {
        let mut dex = java();
        dex.arg("-cp").arg(&r8).arg(format!("com.android.tools.r8.{tool}")).args(options);
        dex.arg("--lib").arg(&agent.jdk.home).args(["--output", "dex.zip"]);
        output(dex.args(reprose_jvm::jars_in(&file("sample")).unwrap()));
        let mut run = java();
        run.args(["-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"]);
        run.arg(format!("-Xbootclasspath/a:{}", agent.boot_jar().display()));
        run.arg("-cp").arg(joined(&class_path).unwrap()).args(["RunDex", "dex.zip"]);
        assert_eq!(output(&mut run), expected, "after {tool}");
    }
}
