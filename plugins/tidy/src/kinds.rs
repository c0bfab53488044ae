//! What a name says about a file or a folder.

/// Second copies go into this folder.
pub const DUPLICATES: &str = "Duplicates";

const KINDS: &[(&str, &str)] = &[
    ("Documents", "pdf doc docx odt rtf txt md pages tex eml msg html htm ics vcf"),
    ("Spreadsheets", "xls xlsx xlsm ods csv tsv numbers"),
    ("Presentations", "ppt pptx odp key"),
    ("Books", "epub mobi azw3 djvu cbz cbr"),
    ("Images", "jpg jpeg png gif webp avif heic heif bmp tif tiff svg ico psd ai dng cr2 cr3 nef arw xmp aae"),
    ("Audio", "mp3 m4a wav flac ogg opus aac aiff wma"),
    ("Video", "mp4 mov mkv avi webm m4v wmv mpg mpeg srt vtt"),
    ("Archives", "zip tar gz tgz bz2 xz zst 7z rar jar"),
    ("Installers", "dmg pkg exe msi deb rpm appimage apk iso flatpakref"),
    ("Fonts", "ttf otf woff woff2"),
    ("Code", "py js ts rs go c h cpp java rb php sh ps1 sql css ipynb patch diff"),
    ("Data", "json jsonl xml yaml yml toml sqlite db parquet log"),
];

const UNFINISHED: &[&str] = &["part", "partial", "crdownload", "download", "opdownload", "aria2", "!qb", "tmp"];
/// A file with one of these endings lies beside a download that is under way, or a database that is open.
const COMPANIONS: &[&str] = &[".part", ".aria2", "-wal", "-shm", "-journal"];
const VERSION_CONTROL: &[&str] = &[".git", ".hg", ".svn", ".jj"];
const BUILD_FILES: &[&str] = &[
    "Cargo.toml",
    "package.json",
    "pyproject.toml",
    "setup.py",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "CMakeLists.txt",
    "Makefile",
    "Gemfile",
];

/// Returns the name of the folder for files like this one.
pub fn kind_of(name: &str) -> &'static str {
    let extension = extension(name);
    let listed = |(_, list): &&(&str, &str)| list.split(' ').any(|it| it == extension);
    KINDS.iter().find(listed).map_or("Other", |(kind, _)| kind)
}

/// Returns whether moving the file would get in a program's way. `exists` looks up the file's neighbours.
pub fn must_stay(name: &str, exists: impl Fn(&str) -> bool) -> bool {
    let (stem, _) = split(name);
    let extension = extension(name);
    let of_the_system = matches!(&*name.to_lowercase(), "desktop.ini" | "thumbs.db" | "icon\r");
    // Word drops up to two letters of a long name for its lock file.
    let mut lock_names = (0..3).map(|dropped| format!("~${}", name.chars().skip(dropped).collect::<String>()));
    let in_an_office = name.starts_with("~$") || lock_names.any(|it| exists(&it)) || exists(&format!(".~lock.{name}#"));
    let has_company = |end: &&str| exists(&format!("{name}{end}")) || name.strip_suffix(end).is_some_and(&exists);
    let in_use = UNFINISHED.contains(&&*extension) || COMPANIONS.iter().any(has_company);
    let saved_page = extension.starts_with("htm") && exists(&format!("{stem}_files"));
    name.starts_with('.') || of_the_system || in_an_office || in_use || saved_page
}

pub fn is_version_control(name: &str) -> bool {
    VERSION_CONTROL.contains(&name)
}

/// Returns whether an entry with this name makes its folder look like a project.
pub fn marks_a_project(name: &str) -> bool {
    is_version_control(name) || BUILD_FILES.contains(&name)
}

/// Tries `name`, then `name (2)` and so on, and returns the first path that is not `taken`.
pub fn free_name(path: &str, taken: impl Fn(&str) -> bool) -> String {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let (stem, ending) = split(name);
    let mut candidate = path.to_owned();
    let mut number = 1;
    while taken(&candidate) {
        number += 1;
        candidate = format!("{folder}{stem} ({number}){ending}");
    }
    candidate
}

/// Returns whether a destination is the file's new name. People who edit a plan write `Taxes`, `Dr. Smith` or `v1.2`
/// for "into that folder", and keep a file's ending when they rename it.
pub fn is_a_name_for(file: &str, destination: &str) -> bool {
    let [file, name] = [file, destination].map(|path| path.rsplit('/').next().unwrap_or(path));
    match split(file) {
        (whole, "") => name.starts_with(whole),
        _ => extension(name) == extension(file) || (kind_of(name) == kind_of(file) && kind_of(file) != "Other"),
    }
}

/// Splits a name into its stem and its ending, so `backup.tar.gz` gives `backup` and `.tar.gz`.
fn split(name: &str) -> (&str, &str) {
    let dot = name.rfind('.').filter(|&dot| dot > 0).unwrap_or(name.len());
    name.split_at(name[..dot].strip_suffix(".tar").map_or(dot, str::len))
}

fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or_else(String::new, |(_, it)| it.to_lowercase())
}
