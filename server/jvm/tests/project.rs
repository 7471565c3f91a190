#![cfg(unix)]

use std::fs;

use reprose_jvm::{BuildOptions, test_class_path};
use reprose_support::Job;

const POM: &str = "<project><modelVersion>4.0.0</modelVersion>
  <groupId>a</groupId><artifactId>a</artifactId><version>1</version>
  <build><plugins><plugin>
    <artifactId>maven-enforcer-plugin</artifactId><version>3.5.0</version>
    <executions><execution><goals><goal>enforce</goal></goals><configuration><rules>
      <requireMavenVersion><version>99</version></requireMavenVersion>
    </rules></configuration></execution></executions>
  </plugin></plugins></build></project>";

#[test]
fn a_project_that_refuses_the_installed_maven_is_built_by_its_wrapper() {
    let project = tempfile::tempdir().unwrap();
    let root = project.path();
    fs::write(root.join("pom.xml"), POM).unwrap();
    fs::create_dir_all(root.join("src/main/resources")).unwrap();
    fs::write(root.join("src/main/resources/a.txt"), "").unwrap();
    let build = || test_class_path(root, root, BuildOptions::default(), &Job::silent());
    let refusal = build().unwrap_err().to_string();
    assert!(refusal.contains("Detected Maven Version"), "{refusal}");

    // It is not executable, as after unpacking a zip file.
    fs::write(root.join("mvnw"), r#"exec mvn -Denforcer.skip "$@""#).unwrap();
    assert_eq!(build().unwrap(), [root.join("target/classes")]);
}
