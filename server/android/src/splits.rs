//! An app that comes as several APKs: finds its parts, and makes one APK of them.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use reprose_support::{Cache, Error, IoContext, Job, Result, sha256_hex};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{apk::MANIFEST, archive::Archive, resources::TABLE, table};

/// Folders of bundletool's archive that hold the app once more, for other kinds of device.
const OTHER_DEVICES: [&str; 3] = ["standalones/", "instant/", "system/"];

struct Part {
    file: PathBuf,
    /// The package and the version.
    app: (Option<String>, Option<String>),
    split: Option<String>,
}

impl Part {
    fn read(file: PathBuf) -> Option<Self> {
        let root = Archive::new(fs::read(&file).ok()?).ok()?.xml(MANIFEST)?;
        let said = |name| root.attr(name).filter(|it| !it.is_empty()).map(String::from);
        Some(Self { app: (said("package"), said("versionCode")), split: said("split"), file })
    }
}

/// The base APK, then its splits. Empty if the folder holds none.
pub(crate) fn in_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut parts = parts_in(folder);
    parts.extend(parts_in(&folder.join("splits")));
    let bases: Vec<&Part> = parts.iter().filter(|part| part.split.is_none()).collect();
    // bundletool repeats the base, with a number, for later versions of Android.
    let is_another = |part: &&&Part| !part.file.to_string_lossy().contains("base-master_");
    match bases[..] {
        [] => Ok(Vec::new()),
        [base, ref rest @ ..] if !rest.iter().any(|part| is_another(&part)) => {
            Ok(with_splits(base, &parts))
        }
        _ => {
            let names: Vec<_> =
                bases.iter().filter_map(|it| it.file.file_name()?.to_str()).take(6).collect();
            Err(Error::BadInput(format!(
                "the folder {} holds several apps: {}. Give one of them.",
                folder.display(),
                names.join(", ")
            )))
        }
    }
}

/// The base APK, then the splits that lie beside it.
pub(crate) fn beside(base: &Path) -> Vec<PathBuf> {
    let folder = base.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    Part::read(base.into()).map_or_else(Vec::new, |base| with_splits(&base, &parts_in(folder)))
}

/// The parts in an `.apks`, `.xapk` or `.apkm` file, unpacked into the cache.
pub(crate) fn in_archive(archive: &Archive, sha256: &str) -> Result<Vec<PathBuf>> {
    let folder = Cache::locate()?.ensure(
        &format!("splits/{}", &sha256[..32]),
        &Job::silent(),
        |folder| {
            let is_wanted = |name: &&str| match archive.has("universal.apk") {
                true => *name == "universal.apk",
                false => {
                    name.ends_with(".apk") && !OTHER_DEVICES.iter().any(|it| name.starts_with(it))
                }
            };
            archive.names().filter(is_wanted).try_for_each(|name| {
                let file = folder.join(
                    name.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "_"),
                );
                fs::write(&file, archive.read(name).unwrap_or_default()).own_path("write", &file)
            })
        },
    )?;
    in_folder(&folder)
}

fn parts_in(folder: &Path) -> Vec<Part> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|it| it == "apk")).collect();
    files.sort();
    files.into_iter().filter_map(Part::read).collect()
}

fn with_splits(base: &Part, parts: &[Part]) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    let splits = parts
        .iter()
        .filter(|it| it.app == base.app && it.split.is_some() && seen.insert(&it.split));
    std::iter::once(base).chain(splits).map(|part| part.file.clone()).collect()
}

/// One unsigned APK in the cache, with the code, files and resources of all the parts.
pub(crate) fn merge(parts: &[PathBuf]) -> Result<PathBuf> {
    let hash = |part: &PathBuf| Ok(sha256_hex(&fs::read(part).user_path("read", part)?));
    let key = sha256_hex(parts.iter().map(hash).collect::<Result<String>>()?.as_bytes());
    let folder = Cache::locate()?.ensure(&format!("splits/merged-{}", &key[..32]), &Job::silent(), |folder| {
        write(parts, &folder.join("app.apk")).or_else(|error| match error.kind() {
            io::ErrorKind::InvalidData => Err(Error::BadInput(format!(
                "cannot join {} with its splits: {error}. Make a single APK with `bundletool build-apks --mode=universal`.",
                parts[0].display()
            ))),
            _ => Err(error).own_path("write to", folder),
        })
    })?;
    Ok(folder.join("app.apk"))
}

fn write(parts: &[PathBuf], to: &Path) -> io::Result<()> {
    let mut merged = ZipWriter::new(File::create(to)?);
    let (mut names, mut tables, mut dex_files) = (HashSet::new(), Vec::new(), 0);
    for part in parts {
        let mut part = ZipArchive::new(File::open(part)?)?;
        for index in 0..part.len() {
            let mut name = part.name_for_index(index).unwrap_or_default().to_owned();
            if name == TABLE {
                let mut table = Vec::new();
                io::copy(&mut part.by_index(index)?, &mut table)?;
                tables.push(table);
                continue;
            } else if name.starts_with("classes") && name.ends_with(".dex") {
                dex_files += 1;
                name = if dex_files == 1 {
                    "classes.dex".into()
                } else {
                    format!("classes{dex_files}.dex")
                };
            }
            if names.insert(name.clone()) {
                merged.raw_copy_file_rename(part.by_index_raw(index)?, name)?;
            }
        }
    }
    if !tables.is_empty() {
        let table = table::merge(&tables)
            .ok_or(io::Error::new(io::ErrorKind::InvalidData, "a table of resources is damaged"))?;
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        merged.start_file(TABLE, options.with_alignment(4))?;
        merged.write_all(&table)?;
    }
    merged.finish().map(drop).map_err(Into::into)
}
