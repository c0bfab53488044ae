//! The fuzz targets, on their first inputs and on all that ever broke one.

use std::path::Path;

use calzone_fuzz::{Reflection, TARGETS};

use crate::harness::*;

fn corpus(name: &str) -> impl Iterator<Item = String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz/corpus").join(name);
    let files = tree(&folder);
    assert!(!files.is_empty());
    files.into_iter().map(move |file| {
        println!("{}", folder.join(&file).display());
        String::from_utf8_lossy(&std::fs::read(folder.join(file)).unwrap()).into_owned()
    })
}

#[tokio::test]
async fn the_parsers_hold_on_their_corpora() {
    for (name, target) in TARGETS {
        corpus(name).for_each(|input| target(&input));
    }
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compiled");
    let reflection = Reflection::new(env!("CARGO_BIN_EXE_calzone").into(), guest("plain"), cache).await;
    for input in corpus(Reflection::CORPUS) {
        reflection.check(&input).await;
    }
}
