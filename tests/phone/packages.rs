//! Installing, and running a test by instrumentation.

use std::{
    fs,
    io::{self, Cursor},
    path::PathBuf,
};

use apk_info_axml::AXML;
use reprose_device::{Failure, embedded::TestOutcome};
use zip::ZipArchive;

use super::Android;

pub struct Package {
    /// It holds `base.apk` and any splits.
    pub folder: PathBuf,
    /// The name of its signature's file, which stands for the key.
    pub signer: String,
    /// Its runner, and the package that it tests.
    instruments: Option<(String, String)>,
}

fn members(zip: &[u8], wanted: impl Fn(&str) -> bool) -> Vec<(String, Vec<u8>)> {
    let mut archive = ZipArchive::new(Cursor::new(zip)).unwrap();
    let names: Vec<String> =
        archive.file_names().filter(|it| wanted(it)).map(String::from).collect();
    let read = |name: String| {
        let mut bytes = Vec::new();
        io::copy(&mut archive.by_name(&name).unwrap(), &mut bytes).unwrap();
        (name, bytes)
    };
    names.into_iter().map(read).collect()
}

pub fn defines(zip: &[u8], class: &str) -> bool {
    let descriptor = format!("L{};", class.replace('.', "/"));
    members(zip, |name| name.ends_with(".dex"))
        .iter()
        .any(|(_, dex)| String::from_utf8_lossy(dex).contains(&descriptor))
}

impl Android {
    pub(super) fn package_manager(&mut self, words: &[&str], input: Vec<u8>) -> Option<String> {
        match *words {
            ["install", .., file] if input.is_empty() => {
                return Some(self.install(&[self.files[file].clone()]));
            }
            ["install", ..] => return Some(self.install(&[input])),
            ["install-create", ..] => return Some("Success: created install session [7]\n".into()),
            ["install-write", ..] => self.staged.push(input),
            ["install-commit", "7"] => {
                let apks = std::mem::take(&mut self.staged);
                return Some(self.install(&apks));
            }
            ["clear" | "uninstall", package] if !self.packages.contains_key(package) => {
                return Some("Failed\n".into());
            }
            [verb @ ("clear" | "uninstall"), package] => {
                self.stop();
                self.has_run = false;
                self.packages.retain(|name, _| verb == "clear" || name != package);
            }
            ["list", "instrumentation"] => {
                let line = |(name, it): (&String, &Package)| {
                    let (runner, target) = it.instruments.as_ref()?;
                    Some(format!("instrumentation:{name}/{runner} (target={target})\n"))
                };
                return Some(self.packages.iter().filter_map(line).collect());
            }
            ["resolve-activity", ..] => {
                return Some("priority=0 preferredOrder=0\norg.desk/.Desk\n".into());
            }
            _ => return None,
        }
        Some("Success\n".into())
    }

    fn install(&mut self, apks: &[Vec<u8>]) -> String {
        let manifest = members(&apks[0], |name| name == "AndroidManifest.xml").remove(0).1;
        let root = AXML::new(&mut &manifest[..], None).unwrap().root;
        let name = root.attr("package").unwrap();
        let is_key = |name: &str| name.ends_with(".RSA") || name.ends_with(".EC");
        let Some((signer, _)) = members(&apks[0], is_key).pop() else {
            return "Failure [INSTALL_PARSE_FAILED_NO_CERTIFICATES]\n".into();
        };
        if self.packages.get(name).is_some_and(|old| old.signer != signer) {
            return format!(
                "Failure [INSTALL_FAILED_UPDATE_INCOMPATIBLE: Existing package {name} signatures do not match newer version; ignoring!]\n"
            );
        }
        let folder = tempfile::tempdir_in(&self.folder).unwrap().keep();
        for (index, apk) in apks.iter().enumerate() {
            fs::write(
                folder.join(if index == 0 {
                    "base.apk".into()
                } else {
                    format!("split_{index}.apk")
                }),
                apk,
            )
            .unwrap();
        }
        let instrumentation = root.childrens().find(|it| it.name() == "instrumentation");
        let instruments = instrumentation
            .and_then(|it| Some((it.attr("name")?.into(), it.attr("targetPackage")?.into())));
        self.packages.insert(name.into(), Package { folder, signer, instruments });
        "Success\n".into()
    }

    /// It checks the test's APK as Android would, then runs the source that the APK was made of.
    pub(super) fn instrument(&mut self, test: &str, component: &str) -> String {
        let ((package, runner), (class, method)) =
            (component.split_once('/').unwrap(), test.split_once('#').unwrap());
        let refuse = |cause| {
            format!("INSTRUMENTATION_STATUS: Error={cause}\nINSTRUMENTATION_STATUS_CODE: -1\n")
        };
        let Some(Package { folder, signer, instruments: Some((declared, target)) }) =
            self.packages.get(package)
        else {
            return refuse("Unable to find instrumentation info");
        };
        let apk = fs::read(folder.join("base.apk")).unwrap();
        if *signer != self.packages[target].signer {
            return refuse("Permission Denial: no signature matching the target");
        } else if self.is_automated {
            return refuse("UiAutomationService already registered!");
        } else if declared != runner
            || ![runner, class, "androidx.test.espresso.Espresso"]
                .iter()
                .all(|it| defines(&apk, it))
        {
            return "INSTRUMENTATION_RESULT: shortMsg=Process crashed.\nINSTRUMENTATION_CODE: 0\n"
                .into();
        }
        let name = format!("{}.java", class.rsplit('.').next().unwrap());
        let mut sources =
            fs::read_dir(&self.folder).unwrap().flatten().map(|it| it.path().join(&name));
        let (Some(source), target) = (sources.find(|it| it.is_file()), target.clone()) else {
            return refuse("all is in order, but a stand-in cannot run dex code");
        };
        let run = self.device(&target).run_test(&source).unwrap();
        self.stop();
        let status = |code: i32, more: &str| {
            format!(
                "INSTRUMENTATION_STATUS: class={class}\n{more}INSTRUMENTATION_STATUS: test={method}\nINSTRUMENTATION_STATUS_CODE: {code}\n"
            )
        };
        let end = match run.tests.into_iter().find(|it| it.name == method).unwrap().outcome {
            TestOutcome::Passed => status(0, ""),
            TestOutcome::Failed { exception, message, line } => status(
                -2,
                &format!(
                    "INSTRUMENTATION_STATUS: stack={exception}: {message}\n\tat {class}.{method}({name}:{})\n\n",
                    line.unwrap_or(0)
                ),
            ),
            TestOutcome::AppFailed(Failure::Crash(crash)) => {
                self.log_crash(&target, &crash);
                return status(1, "")
                    + "INSTRUMENTATION_RESULT: shortMsg=Process crashed.\nINSTRUMENTATION_CODE: 0\n";
            }
            TestOutcome::AppFailed(_) => {
                "INSTRUMENTATION_RESULT: shortMsg=keyDispatchingTimedOut\n".into()
            }
        };
        status(1, "") + &end + "INSTRUMENTATION_CODE: -1\n"
    }
}
