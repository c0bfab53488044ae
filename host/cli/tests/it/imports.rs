//! No modules of a crate import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

use crate::harness::*;

type Imports = BTreeMap<String, BTreeSet<String>>;

/// For each top-level module, the others that it names by `crate::`.
fn imports_in(source: &Path) -> Imports {
    let (path, first_name) = (Regex::new(r"crate::(\{[^;]*|\w+)").unwrap(), Regex::new(r"(?:^|[{,]\s*)(\w+)").unwrap());
    let mut all = Imports::new();
    for file in tree(source).into_iter().filter(|it| it.ends_with(".rs")) {
        let (module, code) = (file.split(['/', '.']).next().unwrap().to_owned(), read(source.join(&file)));
        let paths = path.captures_iter(&code).map(|it| it[1].to_owned());
        let named: Vec<_> =
            paths.flat_map(|it| Vec::from_iter(first_name.captures_iter(&it).map(|it| it[1].to_owned()))).collect();
        all.entry(module.clone()).or_default().extend(named.into_iter().filter(|it| *it != module));
    }
    all
}

/// Takes away the modules that import none that is left, until only those remain that lie in a circle or import one.
fn tangled(mut imports: Imports) -> Vec<String> {
    while let Some(leaf) = imports.keys().find(|it| imports[*it].iter().all(|it| !imports.contains_key(it))).cloned() {
        imports.remove(&leaf);
    }
    imports.into_keys().collect()
}

#[test]
fn a_circle_is_found() {
    let folder = tempfile::tempdir().unwrap();
    for (file, code) in [("a.rs", "use crate::b::B;"), ("b/mod.rs", "use crate::{c, a::A};"), ("c.rs", "")] {
        write(folder.path().join(file), code);
    }
    assert_eq!(tangled(imports_in(folder.path())), ["a", "b"]);
}

#[test]
fn no_crate_has_a_circle() {
    let host = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let crates = host.read_dir().unwrap().map(|it| it.unwrap().path()).filter(|it| it.join("Cargo.toml").exists());
    let circles: BTreeMap<_, _> = crates.map(|it| (it.clone(), tangled(imports_in(&it.join("src"))))).collect();
    assert!(!circles.is_empty() && circles.values().all(Vec::is_empty), "{circles:#?}");
}
