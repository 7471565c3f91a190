//! Brings the two models and ONNX Runtime into the cache.

use std::{
    env,
    fs::File,
    io,
    path::{Path, PathBuf},
};

use reprose_support::{Cache, Error, IoContext, Job, Result};

use super::download::download;

const RUNTIME_VERSION: &str = "1.29.0";

pub(super) struct Model {
    repository: &'static str,
    /// Each file's path in the repository, and its SHA-256. The network comes first.
    files: [(&'static str, &'static str); 5],
}

pub(super) const EMBEDDER: Model = Model {
    repository: "Xenova/all-MiniLM-L6-v2",
    files: [
        (
            "onnx/model_quantized.onnx",
            "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        ),
        ("tokenizer.json", "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
        ("config.json", "7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7"),
        (
            "special_tokens_map.json",
            "b6d346be366a7d1d48332dbc9fdf3bf8960b5d879522b7799ddba59e76237ee3",
        ),
        (
            "tokenizer_config.json",
            "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
        ),
    ],
};

pub(super) const CROSS_ENCODER: Model = Model {
    repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
    files: [
        (
            "onnx/model_quint8_avx2.onnx",
            "c80a8b34256ea453093d612e3ac48d3d965a0c0a48c7906709af8b8e28461bf9",
        ),
        ("tokenizer.json", "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
        ("config.json", "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"),
        (
            "special_tokens_map.json",
            "3c3507f36dff57bce437223db3b3081d1e2b52ec3e56ee55438193ecb2c94dd6",
        ),
        (
            "tokenizer_config.json",
            "a5c2e5a7b1a29a0702cd28c08a399b5ecc110c263009d17f7e3b415f25905fd8",
        ),
    ],
};

/// Downloads what [`crate::Matcher::load`] needs, unless the cache has it.
pub fn fetch(cache: &Cache, job: &Job) -> Result<()> {
    EMBEDDER.fetch(cache, job)?;
    CROSS_ENCODER.fetch(cache, job)?;
    fetch_runtime(cache, job).map(drop)
}

pub fn is_fetched(cache: &Cache) -> bool {
    let has_runtime = match runtime_override() {
        Some(library) => library.is_file(),
        None => runtime_platform().is_ok_and(|(name, _)| cache.get(&runtime_entry(name)).is_some()),
    };
    has_runtime && [EMBEDDER, CROSS_ENCODER].iter().all(|model| cache.get(&model.entry()).is_some())
}

impl Model {
    fn entry(&self) -> String {
        format!("models/{}-{}", self.repository.replace('/', "-"), &self.files[0].1[..12])
    }

    /// The folder with its files, among which the network is `model.onnx`.
    pub(super) fn fetch(&self, cache: &Cache, job: &Job) -> Result<PathBuf> {
        cache.ensure(&self.entry(), job, |folder| {
            job.progress(&format!("Downloading {} (24 MB)", self.repository));
            let hub = env::var("HF_ENDPOINT").ok().filter(|hub| !hub.is_empty());
            let hub = hub.as_deref().unwrap_or("https://huggingface.co").trim_end_matches('/');
            self.files.iter().try_for_each(|(path, sha256)| {
                // Mirrors of the hub may hold only the main branch. The checksum pins the file.
                let url = format!("{hub}/{}/resolve/main/{path}", self.repository);
                let name = if path.ends_with(".onnx") { "model.onnx" } else { path };
                download(&url, sha256, &folder.join(name), job)
            })
        })
    }
}

/// The path of ONNX Runtime's shared library.
pub(super) fn fetch_runtime(cache: &Cache, job: &Job) -> Result<PathBuf> {
    if let Some(library) = runtime_override() {
        return Ok(library);
    }
    let (platform, library) = runtime_platform()?;
    let folder = cache.ensure(&runtime_entry(platform), job, |folder| {
        let coordinates = format!("com.microsoft.onnxruntime:onnxruntime:{RUNTIME_VERSION}");
        let jar = reprose_jvm::artifact(&coordinates, cache, job)?;
        let member = format!("ai/onnxruntime/native/{platform}/{library}");
        extract(&jar, &member, &folder.join(library)).own_path("unpack", &jar)
    })?;
    Ok(folder.join(library))
}

fn runtime_override() -> Option<PathBuf> {
    env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()).map(PathBuf::from)
}

fn runtime_entry(platform: &str) -> String {
    format!("models/onnxruntime-{RUNTIME_VERSION}-{platform}")
}

fn runtime_platform() -> Result<(&'static str, &'static str)> {
    match (env::consts::OS, env::consts::ARCH) {
        ("linux", "x86_64") => Ok(("linux-x64", "libonnxruntime.so")),
        ("linux", "aarch64") => Ok(("linux-aarch64", "libonnxruntime.so")),
        ("macos", "aarch64") => Ok(("osx-aarch64", "libonnxruntime.dylib")),
        ("windows", "x86_64") => Ok(("win-x64", "onnxruntime.dll")),
        (system, processor) => Err(Error::Missing(format!(
            "ONNX Runtime has no build for {system} on {processor}. Install one, and set ORT_DYLIB_PATH to its library."
        ))),
    }
}

fn extract(archive: &Path, member: &str, to: &Path) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(File::open(archive)?)?;
    io::copy(&mut archive.by_name(member)?, &mut File::create(to)?).map(drop)
}
