use calzone_core::Digest;

pub struct Bundled {
    pub id: &'static str,
    pub bytes: &'static [u8],
    pub digest: Digest,
    /// Its manifest as TOML, and what its `describe` returns, which a test keeps true. With these,
    /// listing the tools needs no compile. Absent for the interpreter, which is no plugin.
    pub plugin: Option<(&'static str, &'static str)>,
}

macro_rules! guest {
    ($id:literal, $plugin:expr) => {
        Bundled {
            id: $id,
            bytes: include_bytes!(concat!(env!("OUT_DIR"), "/", $id, ".wasm")),
            digest: Digest(*include_bytes!(concat!(env!("OUT_DIR"), "/", $id, ".sha256"))),
            plugin: $plugin,
        }
    };
    ($id:literal) => {
        guest!(
            $id,
            Some((
                include_str!(concat!("../../../plugins/", $id, "/calzone.toml")),
                include_str!(concat!("../../../plugins/", $id, "/description.json")),
            ))
        )
    };
}

pub static INTERPRETER: Bundled = guest!("js", None);
pub static BUNDLED: [&Bundled; 4] = [&guest!("tidy"), &guest!("documents"), &guest!("fetch"), &INTERPRETER];
