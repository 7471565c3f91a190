//! Builds what runs on the device, with D8 and apksig and without the Android SDK.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use reprose_jvm::{Jdk, artifact};
use reprose_support::{Cache, Error, IoContext, Job, Result, sha256_hex};

use crate::embedded::{self, QUICK_START};

const R8: &str = "com.android.tools:r8:8.5.35";
const APKSIG: &str = "com.android.tools.build:apksig:8.5.2";
/// Espresso needs this one interface of Guava's.
pub(super) const FUTURE: &str = "com.google.guava:listenablefuture:1.0";
const SERVER: [(&str, &str); 3] = [
    ("Main.java", include_str!("../../../agents/phone/reprose/phone/Main.java")),
    ("Dump.java", include_str!("../../../agents/phone/reprose/phone/Dump.java")),
    ("Fingers.java", include_str!("../../../agents/phone/reprose/phone/Fingers.java")),
];
const SIGNER: &str = include_str!("../../../agents/signer/Sign.java");
/// The key guards nothing: Android only wants a test and its app to have the same one.
const PASSWORD: &str = "reprose";

/// Downloads all that a connected device needs.
pub fn fetch(cache: &Cache, job: &Job) -> Result<()> {
    [R8, APKSIG, FUTURE].iter().try_for_each(|each| artifact(each, cache, job).map(drop))
}

/// The fast channel's server, as a jar of dex.
pub(super) fn server(cache: &Cache, job: &Job) -> Result<PathBuf> {
    let key = sha256_hex(format!("{SERVER:?}{R8}").as_bytes());
    let folder = cache.ensure(&format!("phones/server-{}", &key[..16]), job, |folder| {
        let classes = compile_server(folder, &["-nowarn"], cache, job)?;
        dex(&class_files(&classes), &[], &folder.join("server.jar"), cache, job)
    })?;
    Ok(folder.join("server.jar"))
}

fn compile_server(folder: &Path, flags: &[&str], cache: &Cache, job: &Job) -> Result<PathBuf> {
    let android = embedded::android_api(cache, job)?;
    job.progress("Compiling the fast channel (only once)");
    let mut javac = Jdk::locate()?.tool("javac");
    javac.current_dir(folder).args(["--release", "11", "-proc:none", "-d", "."]).args(flags);
    javac.arg("-cp").arg(android);
    for (name, source) in SERVER {
        fs::write(folder.join(name), source).own_path("write to", folder)?;
        javac.arg(name);
    }
    run(&javac, "compile the fast channel", job).map(|()| folder.join("reprose"))
}

pub(super) fn class_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let files = paths.flat_map(|path| if path.is_dir() { class_files(&path) } else { vec![path] });
    files.filter(|file| file.extension().is_some_and(|it| it == "class")).collect()
}

/// Turns classes and jars into a jar of dex files. `known` are the libraries that they use.
pub(super) fn dex(
    inputs: &[PathBuf],
    known: &[PathBuf],
    to: &Path,
    cache: &Cache,
    job: &Job,
) -> Result<()> {
    let jdk = Jdk::locate()?;
    let mut d8 = jdk.tool("java");
    d8.args(QUICK_START).arg("-cp").arg(artifact(R8, cache, job)?);
    d8.args(["com.android.tools.r8.D8", "--min-api", "21", "--lib"]).arg(&jdk.home);
    d8.arg("--lib").arg(embedded::android_api(cache, job)?);
    for library in known {
        d8.arg("--classpath").arg(library);
    }
    run(d8.arg("--output").arg(to).args(inputs), "make dex code", job)
}

/// Signs each APK into the folder, with a key that is made once, and returns the new files.
pub(super) fn sign(
    apks: &[PathBuf],
    into: &Path,
    cache: &Cache,
    job: &Job,
) -> Result<Vec<PathBuf>> {
    let jdk = Jdk::locate()?;
    let keys = cache.ensure("phones/key", job, |folder| {
        let mut keytool = jdk.tool("keytool");
        keytool.args(["-genkeypair", "-keyalg", "RSA", "-keysize", "2048", "-validity", "10000"]);
        keytool.args(["-alias", "reprose", "-dname", "CN=reprose", "-storepass", PASSWORD]);
        run(keytool.arg("-keystore").arg(folder.join("key.p12")), "make a key", job)
    })?;
    let source = into.join("Sign.java");
    fs::write(&source, SIGNER).own_path("write", &source)?;
    let mut java = jdk.tool("java");
    java.args(QUICK_START).arg("-cp").arg(artifact(APKSIG, cache, job)?);
    java.arg(source).arg(keys.join("key.p12")).arg(PASSWORD);
    let signed: Vec<_> =
        (0..apks.len()).map(|index| into.join(format!("signed-{index}.apk"))).collect();
    java.args(apks.iter().zip(&signed).flat_map(|(from, to)| [from, to]));
    run(&java, "sign the app and its test", job).map(|()| signed)
}

fn run(command: &Command, doing: &str, job: &Job) -> Result<()> {
    let finished = reprose_jvm::run(command, job)?;
    if finished.success {
        return Ok(());
    }
    let lines: Vec<&str> = finished.output.lines().collect();
    let first = lines.iter().position(|line| line.to_lowercase().starts_with("error")).unwrap_or(0);
    let said = lines[first..lines.len().min(first + 6)].join("\n");
    Err(Error::Missing(format!("cannot {doing}. Set JAVA_HOME to another JDK. It said:\n{said}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_java_compiles_without_a_warning() {
        let (cache, job) = (Cache::locate().unwrap(), Job::silent());
        let folder = tempfile::tempdir().unwrap();
        let flags = ["-Xlint:all,-classfile,-options", "-Werror"];
        compile_server(folder.path(), &flags, &cache, &job).unwrap();
        fs::write(folder.path().join("Sign.java"), SIGNER).unwrap();
        let mut javac = Jdk::locate().unwrap().tool("javac");
        javac
            .current_dir(folder.path())
            .args(flags)
            .arg("-cp")
            .arg(artifact(APKSIG, &cache, &job).unwrap());
        run(javac.arg("Sign.java"), "compile the signer", &job).unwrap();
    }
}
