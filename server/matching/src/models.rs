//! The two language models: a sentence embedder, and a cross-encoder that reads a pair at once.

mod download;
mod files;

use std::{
    fmt::Display,
    fs,
    path::Path,
    sync::{Arc, Mutex},
};

use fastembed::{
    InitOptionsUserDefined, Pooling, RerankInitOptionsUserDefined, TextEmbedding, TextRerank,
    TokenizerFiles, UserDefinedEmbeddingModel, UserDefinedRerankingModel,
};
use ort::environment::Environment;
use reprose_support::{Cache, Error, IoContext, Job, Result};

pub use self::files::{fetch, is_fetched};
use crate::{
    memo::{Memo, lock},
    network::dot,
};

const MOST_TOKENS: usize = 32;
/// A batch is padded to its longest text, so small batches of like texts are the quickest.
const BATCH: usize = 8;

pub(crate) struct Models {
    embedder: Mutex<TextEmbedding>,
    cross_encoder: Mutex<TextRerank>,
    embeddings: Memo<String, Arc<[f32]>>,
    relevances: Memo<(String, String), f32>,
}

impl Models {
    pub(crate) fn load(cache: &Cache, job: &Job) -> Result<Self> {
        let embedder = files::EMBEDDER.fetch(cache, job)?;
        let cross_encoder = files::CROSS_ENCODER.fetch(cache, job)?;
        let environment = environment(&files::fetch_runtime(cache, job)?)?;
        Ok(Self {
            embedder: Mutex::new(load_embedder(&embedder, environment.clone())?),
            cross_encoder: Mutex::new(load_cross_encoder(&cross_encoder, environment)?),
            embeddings: Memo::default(),
            relevances: Memo::default(),
        })
    }

    /// Embeds in batches those that are new, which is three times as quick as one by one.
    pub(crate) fn prepare<'a>(&self, texts: impl IntoIterator<Item = &'a str>) {
        let mut new: Vec<&str> =
            texts.into_iter().filter(|text| self.embeddings.get(*text).is_none()).collect();
        new.sort_unstable_by_key(|text| (text.len(), *text));
        new.dedup();
        for batch in new.chunks(BATCH) {
            match lock(&self.embedder).embed(batch, None) {
                Ok(vectors) => {
                    for (text, vector) in batch.iter().zip(vectors) {
                        self.embeddings.insert((*text).into(), vector.into());
                    }
                }
                Err(error) => tracing::warn!("cannot embed {batch:?}: {error}"),
            }
        }
    }

    pub(crate) fn cosine(&self, a: &str, b: &str) -> f32 {
        self.prepare([a, b]);
        let (Some(a), Some(b)) = (self.embeddings.get(a), self.embeddings.get(b)) else {
            return 0.0;
        };
        dot(&a, &b)
    }

    /// The cross-encoder's logit: about -11 for an unrelated text, and up to 10.
    pub(crate) fn relevance(&self, query: &str, text: &str) -> Option<f32> {
        let key = (query.to_owned(), text.to_owned());
        self.relevances.get(&key).or_else(|| {
            let ranked = lock(&self.cross_encoder).rerank(query, [text], false, None);
            let ranked =
                ranked.inspect_err(|error| tracing::warn!("cannot rank {text:?}: {error}"));
            Some(self.relevances.insert(key, ranked.ok()?.first()?.score))
        })
    }
}

/// A process can have only one.
fn environment(library: &Path) -> Result<Environment> {
    static SHARED: Mutex<Option<Environment>> = Mutex::new(None);
    let unusable = |error: &dyn Display| {
        Error::Missing(format!(
            "cannot load ONNX Runtime from {}: {error}. Set ORT_DYLIB_PATH to a library of version 1.24 or later.",
            library.display()
        ))
    };
    let mut shared = lock(&SHARED);
    if let Some(environment) = &*shared {
        return Ok(environment.clone());
    }
    let builder = ort::init_from(library).map_err(|error| unusable(&error))?;
    let environment = builder.with_telemetry(false).build().map_err(|error| unusable(&error))?;
    Ok(shared.insert(environment).clone())
}

// With one thread there is no pool, so nothing spins while the caller does other work.
fn load_embedder(folder: &Path, environment: Environment) -> Result<TextEmbedding> {
    let model = UserDefinedEmbeddingModel::new(read(folder, "model.onnx")?, tokenizer(folder)?);
    let options = InitOptionsUserDefined::new()
        .with_environment(environment)
        .with_intra_threads(1)
        .with_max_length(MOST_TOKENS);
    TextEmbedding::try_new_from_user_defined(model.with_pooling(Pooling::Mean), options)
        .map_err(|error| damaged(folder, &error))
}

fn load_cross_encoder(folder: &Path, environment: Environment) -> Result<TextRerank> {
    let model = UserDefinedRerankingModel::new(folder.join("model.onnx"), tokenizer(folder)?);
    let options = RerankInitOptionsUserDefined::new()
        .with_environment(environment)
        .with_intra_threads(1)
        .with_max_length(MOST_TOKENS);
    TextRerank::try_new_from_user_defined(model, options).map_err(|error| damaged(folder, &error))
}

fn tokenizer(folder: &Path) -> Result<TokenizerFiles> {
    Ok(TokenizerFiles {
        tokenizer_file: read(folder, "tokenizer.json")?,
        config_file: read(folder, "config.json")?,
        special_tokens_map_file: read(folder, "special_tokens_map.json")?,
        tokenizer_config_file: read(folder, "tokenizer_config.json")?,
    })
}

fn read(folder: &Path, name: &str) -> Result<Vec<u8>> {
    let path = folder.join(name);
    fs::read(&path).own_path("read", &path)
}

fn damaged(folder: &Path, error: &dyn Display) -> Error {
    Error::Missing(format!(
        "cannot load the model in {}: {error}. Delete that folder, and it is downloaded again.",
        folder.display()
    ))
}
