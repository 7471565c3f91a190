//! Follows a module's dependencies to the modules and jars that may hold its glue.

use std::{collections::VecDeque, path::PathBuf};

use rustc_hash::FxHashSet;

use super::{Artifact, Build, Dependency, Target};

/// Their artifacts hold no glue and lead to none, and they are most of any class path.
const GROUPS_WITHOUT_GLUE: &str = "androidx ch.qos com.amazonaws com.fasterxml com.google com.h2database com.mysql \
    com.squareup com.sun commons- io.dropwizard io.grpc io.micrometer io.mockk io.netty io.opentelemetry \
    io.projectreactor io.rest-assured io.swagger jakarta javax joda-time junit net.bytebuddy org.apache.activemq \
    org.apache.commons org.apache.hadoop org.apache.httpcomponents org.apache.kafka org.apache.logging org.apache.maven \
    org.apache.poi org.apache.spark org.apache.tomcat org.aspectj org.assertj org.awaitility org.bouncycastle \
    org.codehaus org.eclipse.jetty org.flywaydb org.glassfish org.hamcrest org.hibernate org.jetbrains org.json \
    org.junit org.liquibase org.mapstruct org.mockito org.ow2 org.postgresql org.projectlombok org.seleniumhq \
    org.slf4j org.springframework org.testcontainers org.testng org.yaml software.amazon";
const CUCUMBER_GROUPS: [&str; 2] = ["io.cucumber", "info.cukes"];
/// Those that are numbered with Cucumber-JVM itself, each after `cucumber-`.
const CUCUMBER_PARTS: [&str; 9] =
    ["java", "core", "junit", "testng", "spring", "picocontainer", "guice", "android", "bom"];

#[derive(Debug, Default)]
pub struct Classpath {
    /// The module itself comes first. With each, whether its test sources are seen.
    pub modules: Vec<(usize, bool)>,
    /// Those that may hold glue.
    pub glue_jars: Vec<PathBuf>,
    /// The rest, in which glue may find constants.
    pub other_jars: Vec<PathBuf>,
    /// Dependencies that might hold glue, but are not on the disk.
    pub missing: Vec<String>,
    pub cucumber_version: Option<String>,
}

pub(super) fn is_without_glue(Artifact { group, name, .. }: &Artifact) -> bool {
    let is_telling = ["cucumber", "step", "glue", "bdd"].iter().any(|word| name.contains(word));
    !is_telling && GROUPS_WITHOUT_GLUE.split(' ').any(|start| group.starts_with(start))
}

impl Build {
    /// Breadth first, because the nearest version of an artifact wins.
    pub fn classpath(&self, module: usize) -> Classpath {
        let mut classpath = Classpath::default();
        let start = Target::Module { folder: self.modules[module].folder.clone(), has_tests: true };
        let (mut queue, mut seen) = (VecDeque::from([(start, true)]), FxHashSet::default());
        while let Some((target, is_declared)) = queue.pop_front() {
            let unversioned = match &target {
                Target::Artifact(it) if !is_cucumber(it) => {
                    Target::Artifact(Artifact { version: String::new(), ..it.clone() })
                }
                other => other.clone(),
            };
            if !seen.insert(unversioned) {
                continue;
            }
            match target {
                Target::Module { folder, has_tests } => {
                    let Some(index) = self.module_at(&folder) else { continue };
                    classpath.modules.push((index, has_tests));
                    let passed = self.modules[index]
                        .dependencies
                        .iter()
                        .filter(|it| it.is_passed_on || has_tests);
                    queue.extend(passed.map(|it| (it.target.clone(), true)));
                }
                Target::Jar(path) if path.is_file() => classpath.glue_jars.push(path),
                Target::Jar(path) => classpath.missing.push(path.display().to_string()),
                Target::Artifact(artifact) => {
                    let inner =
                        self.add_artifact(artifact, is_declared, &mut classpath).into_iter();
                    queue.extend(inner.filter(|it| it.is_passed_on).map(|it| (it.target, false)));
                }
            }
        }
        classpath
    }

    /// Gives its own dependencies.
    fn add_artifact(
        &self,
        mut artifact: Artifact,
        is_declared: bool,
        classpath: &mut Classpath,
    ) -> Vec<Dependency> {
        if is_cucumber(&artifact) {
            let part = artifact.name.strip_prefix("cucumber-").unwrap_or_default();
            if CUCUMBER_PARTS.iter().any(|it| part.starts_with(it))
                && !part.contains("xml")
                && artifact.version.starts_with(char::is_numeric)
            {
                classpath.cucumber_version.get_or_insert(artifact.version);
            } else if artifact.group == "info.cukes" {
                classpath.cucumber_version.get_or_insert("1".into());
            }
            return Vec::new();
        }
        if is_without_glue(&artifact) {
            return Vec::new();
        }
        let repositories = &self.poms.repositories;
        let mut jar = repositories.find(&artifact, "jar");
        // The build may have chosen another version than the one that a library asks for.
        if jar.is_none() && !is_declared {
            artifact.version.clear();
            jar = repositories.find(&artifact, "jar");
        }
        let dependencies = self.poms.dependencies(&artifact).unwrap_or_default();
        let names_cucumber = |it: &Artifact| is_cucumber(it) || it.name.contains("cucumber");
        let uses = |test: &dyn Fn(&Artifact) -> bool| {
            dependencies.iter().any(|it| matches!(&it.target, Target::Artifact(it) if test(it)))
        };
        // One that was installed by hand lists nothing, and one of a family may get Cucumber through another.
        let may_hold_glue = uses(&names_cucumber)
            || is_declared && (dependencies.is_empty() || uses(&|it| it.group == artifact.group));
        match jar {
            Some(jar) if may_hold_glue => classpath.glue_jars.push(jar),
            Some(jar) => classpath.other_jars.push(jar),
            None if may_hold_glue
                && artifact.classifier != "pom"
                && !artifact.name.ends_with("bom") =>
            {
                classpath.missing.push(
                    format!("{}:{}:{}", artifact.group, artifact.name, artifact.version)
                        .trim_end_matches(':')
                        .into(),
                );
            }
            None => {}
        }
        dependencies
    }
}

fn is_cucumber(artifact: &Artifact) -> bool {
    CUCUMBER_GROUPS.contains(&artifact.group.as_str())
}
