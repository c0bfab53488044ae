//! What a user may type to name a plugin.

use std::path::PathBuf;

use calzone_core::{Destination, Digest, Error, Result, err, limits, text};
use oci_client::Reference;
use reqwest::Url;

/// A callback that is told how many bytes have arrived, and the total if that is known.
pub type Progress<'a> = &'a (dyn Fn(u64, Option<u64>) + Send + Sync);

pub enum Source {
    Local(PathBuf),
    Url(Url),
    Registry(Reference),
}

impl Source {
    pub fn parse(typed: &str) -> Result<Self> {
        let shown = text::clip(typed, 200);
        let typed = typed.trim();
        let invalid = |why: &str| {
            let error = err!(Invalid, "{shown:?} is no source of a plugin: {why}.");
            error.hint("Give the absolute path of a .wasm, ZIP or folder, an https URL, or a reference like registry.example/name:1.0.")
        };
        if typed.len() > limits::PATH.bytes() {
            return Err(invalid(&format!("it is over the limit of {}", limits::PATH)));
        }
        let first = typed.split('/').next().unwrap_or_default();
        let is_file = typed.starts_with('.') || typed.ends_with(".wasm") || typed.ends_with(".zip");
        match typed.split_once("://") {
            _ if first == "~" => {
                Ok(Self::Local(std::env::home_dir().unwrap_or_default().join(typed[1..].trim_start_matches('/'))))
            }
            _ if typed.starts_with('/') => Ok(Self::Local(typed.into())),
            Some(("oci", reference)) => {
                reference.parse().map(Self::Registry).map_err(|error| invalid(&error.to_string()))
            }
            Some(_) => match Url::parse(typed).map_err(|error| invalid(&error.to_string()))? {
                url if url.password().is_some() => {
                    Err(err!(Invalid, "The URL holds a password, which would be stored.")
                        .hint("Download the file, and install that."))
                }
                url if is_safe(&url) => Ok(Self::Url(url)),
                _ => Err(invalid("only https is safe to install from")),
            },
            // Without its registry's name, a reference would go to one that the user never chose.
            None if is_file || first == typed || !(first.contains(['.', ':']) || first == "localhost") => {
                Err(invalid("it is not an absolute path"))
            }
            None => Self::parse(&format!("oci://{typed}")),
        }
    }
}

/// Allows HTTPS to any host, and plain HTTP only to this computer.
pub(crate) fn is_safe(url: &Url) -> bool {
    let to = url.host_str().and_then(|host| Destination::new(host, None, false));
    let is_here = |to: Destination| {
        to.host.to_string() == "localhost"
            || calzone_core::hosts::address_of(&to.host).is_some_and(|it| it.is_loopback())
    };
    url.scheme() == "https" || (url.scheme() == "http" && to.is_some_and(is_here))
}

pub(crate) fn parse_digest(typed: &str) -> Result<Digest> {
    let invalid = |_| {
        err!(Invalid, "{:?} is no digest.", text::clip(typed, 100)).hint("Write sha256: and 64 hexadecimal digits.")
    };
    typed.trim().trim_start_matches("sha256:").parse::<Digest>().map_err(invalid)
}

pub(crate) async fn run_blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)?
}
