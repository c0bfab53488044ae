use tauri_build::{AppManifest, Attributes};

fn main() {
    // A command that is listed here is open to a page only through a capability.
    let commands = AppManifest::new().commands(&["choice", "choose", "pick_folder"]);
    tauri_build::try_build(Attributes::new().app_manifest(commands)).expect("tauri.conf.json is not usable");
}
