use std::time::Duration;

/// How the project is built and its scenarios are run.
#[derive(Debug, Clone)]
pub struct RunOptions {
    /// A tag expression, in place of the project's own.
    pub tags: Option<String>,
    pub profiles: Vec<String>,
    pub properties: Vec<(String, String)>,
    pub environment: Vec<(String, String)>,
    /// A step that takes longer hangs.
    pub patience: Duration,
    /// The JVM waits on this loopback port for a Java debugger.
    pub debug_port: Option<u16>,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            tags: None,
            profiles: Vec::new(),
            properties: Vec::new(),
            environment: Vec::new(),
            patience: Duration::from_secs(120),
            debug_port: None,
        }
    }
}
