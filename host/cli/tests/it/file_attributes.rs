//! What a file has besides its bytes stays through a change, and comes back with an undo.

#![cfg(target_os = "linux")]

use std::fs::{File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use crate::harness::*;

const ACL: &str = "system.posix_acl_access";

/// The owner and user 1234 may read and write, and the file's group nothing. The mode then reads 0660.
fn private_acl() -> Vec<u8> {
    let entries: [(u16, u16, u32); 5] = [(1, 6, !0), (2, 6, 1234), (4, 0, !0), (16, 6, !0), (32, 0, !0)];
    let bytes =
        entries.map(|(tag, rights, id)| [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat());
    [2_u32.to_le_bytes().to_vec(), bytes.concat()].concat()
}

fn described(path: &Path) -> String {
    let it = path.metadata().unwrap();
    let extended = [ACL, "user.tag"].map(|name| xattr::get(path, name).unwrap());
    format!("{:o} {}:{} {extended:?}", it.mode(), it.uid(), it.gid())
}

fn decorate(path: &Path, mode: u32) {
    // Only root can give a file away. For anyone else, the owner stays as it is.
    let _ = std::os::unix::fs::chown(path, Some(1234), Some(1234));
    xattr::set(path, ACL, &private_acl()).unwrap();
    xattr::set(path, "user.tag", b"red").unwrap();
    std::fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    File::open(path).unwrap().set_modified("2020-01-01T00:00:00Z".parse::<jiff::Timestamp>().unwrap().into()).unwrap();
}

fn editing(name: &str) -> (&'static str, Value) {
    ("edit_file", json!({ "file_path": format!("/local/docs/{name}"), "old_string": "old", "new_string": "new" }))
}

#[tokio::test]
async fn an_edit_keeps_the_acl_the_owner_and_the_hard_links() {
    let calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "write").await;
    for name in ["single", "linked"] {
        write(docs.join(name), "old");
        decorate(&docs.join(name), 0o660);
    }
    std::fs::hard_link(docs.join("linked"), docs.join("twin")).unwrap();
    let before = described(&docs.join("single"));
    let id = calzone.ask([calls([editing("single"), editing("linked")])]).await;
    calzone.reply(&id).await;
    let all = || ["single", "linked", "twin"].map(|name| (read(docs.join(name)), described(&docs.join(name))));
    assert_eq!(all(), [(); 3].map(|()| ("new".to_owned(), before.clone())));
    calzone.run(&["undo", &id]).await;
    assert_eq!(all(), [(); 3].map(|()| ("old".to_owned(), before.clone())));
}

#[tokio::test]
async fn undo_gives_back_times_extended_attributes_setgid_and_the_owner() {
    let calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "write").await;
    let paths = ["edited", "shared/deleted", "shared"].map(|name| docs.join(name));
    paths[..2].iter().for_each(|path| write(path, "old"));
    paths.iter().for_each(|path| decorate(path, 0o2770));
    let all = || paths.each_ref().map(|path| (described(path), path.metadata().unwrap().mtime()));
    let before = all();
    let id = calzone.ask([calls([editing("edited"), ("delete", json!({ "file_path": "/local/docs/shared" }))])]).await;
    calzone.reply(&id).await;
    assert_eq!((tree(&docs), paths[0].metadata().unwrap().mode() & 0o7777), (vec!["edited".into()], 0o770));
    calzone.run(&["undo", &id]).await;
    assert_eq!(all(), before);
}
