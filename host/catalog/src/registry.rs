//! Plugins in OCI registries, in the CNCF's layout for Wasm artifacts, which `wkg` and Wassette use too.

use calzone_core::{Code, Digest, Error, Result, limits};
use docker_credential::DockerCredential;
use oci_client::client::{ClientConfig, ClientProtocol, Config, ImageLayer};
use oci_client::errors::OciDistributionError;
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciImageManifest};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference};
use serde_json::json;

use crate::download::{collect, root_cause};
use crate::package::Package;
use crate::source::{Progress, Source, apart, is_safe, parse_digest};

const CONFIG: &str = "application/vnd.wasm.config.v0+json";
const LAYER: &str = "application/wasm";
/// What older tools call that layer.
const OLDER_LAYERS: [&str; 2] =
    ["application/vnd.wasm.content.layer.v1+wasm", "application/vnd.bytecodealliance.wasm.component.layer.v0+wasm"];

pub async fn pull(reference: &Reference, progress: Progress<'_>) -> Result<Package> {
    let (client, auth) = connect(reference).await?;
    // The client checks the manifest against a digest in the reference.
    let (manifest, manifest_digest) = client.pull_image_manifest(reference, &auth).await.map_err(about(reference))?;
    let layer =
        manifest.layers.iter().find(|layer| layer.media_type == LAYER || OLDER_LAYERS.contains(&&*layer.media_type));
    let layer = layer.ok_or_else(|| {
        Code::Invalid
            .because(format!("{reference} holds no WebAssembly component."))
            .hint("A container image can't be a plugin.")
    })?;
    let blob = client.pull_blob_stream(reference, layer).await.map_err(about(reference))?;
    let bytes = collect(layer.size.try_into().ok(), blob.stream, limits::COMPONENT, progress).await?;
    let name = reference.repository().rsplit('/').next().unwrap_or_default().to_owned();
    let mut package = apart(move || Package::new(&name, bytes, None)).await?;
    if package.digest() != parse_digest(&layer.digest)? {
        return Err(Code::Conflict.because(format!("{reference} sent a component that doesn't match its digest.")));
    }
    package.digests.extend(parse_digest(&manifest_digest));
    Ok(package)
}

/// Gives the reference with the digest that pins it.
pub async fn push(package: &Package, to: &str) -> Result<String> {
    let Source::Registry(reference) = Source::parse(to)? else {
        return Err(Code::Invalid
            .because(format!("{to} is not an OCI reference."))
            .hint("Write it like registry.example/name:1.0."));
    };
    let (client, auth) = connect(&reference).await?;
    let (imports, exports) = package.interfaces()?;
    let config = json!({
        "created": jiff::Timestamp::now(), "architecture": "wasm", "os": "wasip2",
        "layerDigests": [format!("sha256:{}", package.digest())],
        "component": { "imports": imports, "exports": exports },
    });
    let (config, layers) = (
        Config::new(config.to_string(), CONFIG.into(), None),
        [ImageLayer::new(package.bytes.clone(), LAYER.into(), None)],
    );
    let manifest = OciImageManifest {
        media_type: Some(OCI_IMAGE_MEDIA_TYPE.into()),
        ..OciImageManifest::build(&layers, &config, None)
    };
    client.push(&reference, &layers, config, &auth, Some(manifest)).await.map_err(about(&reference))?;
    let digest: Digest =
        parse_digest(&client.fetch_manifest_digest(&reference, &auth).await.map_err(about(&reference))?)?;
    Ok(format!("{}/{}@sha256:{digest}", reference.registry(), reference.repository()))
}

/// Signs in as `docker login` did, if it has.
async fn connect(reference: &Reference) -> Result<(Client, RegistryAuth)> {
    let registry = reference.resolve_registry().to_owned();
    let is_here = format!("http://{registry}").parse().is_ok_and(|url| is_safe(&url));
    let protocol = if is_here { ClientProtocol::Http } else { ClientProtocol::Https };
    let config = ClientConfig {
        protocol,
        connect_timeout: Some(limits::CONNECT_TIME),
        user_agent: "Calzone",
        ..ClientConfig::default()
    };
    let auth = match apart(move || Ok(docker_credential::get_credential(&registry).ok())).await? {
        Some(DockerCredential::UsernamePassword(user, password)) => RegistryAuth::Basic(user, password),
        Some(DockerCredential::IdentityToken(_)) | None => RegistryAuth::Anonymous,
    };
    Ok((Client::try_from(config).map_err(about(reference))?, auth))
}

fn about(reference: &Reference) -> impl Fn(OciDistributionError) -> Error {
    move |error| match error {
        OciDistributionError::UnauthorizedError { .. }
        | OciDistributionError::AuthenticationFailure(_)
        | OciDistributionError::ServerError { code: 401 | 403, .. } => {
            let error = Code::Unavailable.because(format!(
                "{} wants you to sign in for {}, or has no such thing.",
                reference.registry(),
                reference.repository()
            ));
            error.hint(format!("Sign in with: docker login {}", reference.registry()))
        }
        other => Code::Unavailable
            .because(format!("{reference} can't be had: {}.", root_cause(&other)))
            .hint("Check the reference, and that the registry is up."),
    }
}
