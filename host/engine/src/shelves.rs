//! The skills and MCP configs on the disk, and noticing when they change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use calzone_catalog::servers::{SERVERS_FILE, ServerEntry, make_passed_on_optional};
use calzone_catalog::shelf::{self, Found, Shelf};
use calzone_catalog::{Contents, bundle};
use calzone_core::{Digest, Error, Launch, PluginRef, Result, Transport};
use calzone_sandbox::blocking;
use calzone_sandbox::process::programs_of;
use calzone_store::{Blobs, Permits};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Engine;

/// A look works on every file system and through links. Whoever is about to need the answer looks first.
const LOOK_EVERY: Duration = Duration::from_secs(2);

/// Where a skill or a server comes from. An earlier one overrides a later.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    User,
    Plugin,
    Bundled,
    /// The specialist that stands for a server which no skill names.
    Server,
}

/// What one folder holds.
pub struct Stock {
    pub root: PathBuf,
    pub skills: Vec<Arc<Found>>,
    pub servers: Vec<ServerEntry>,
    /// Why its servers, or all of it, can't be read.
    pub trouble: Option<Error>,
    /// Where its links lead, and the programs that its servers run. Whoever could write there could widen their own reach.
    pub set_up: Vec<String>,
    /// Where those programs were when that was worked out.
    programs: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct Shelves {
    stamp: Digest,
    pub own: Arc<Stock>,
    bundles: BTreeMap<Digest, Arc<Stock>>,
    pub bundled: Arc<Stock>,
}

impl Stock {
    fn new(root: PathBuf, Shelf { skills, servers }: Shelf) -> Self {
        let (skills, trouble) = (skills.into_iter().map(Arc::new).collect(), servers.clone().err());
        Self { root, skills, trouble, servers: servers.unwrap_or_default(), set_up: Vec::new(), programs: Vec::new() }
    }

    fn find_programs(&self) -> Vec<PathBuf> {
        let launches = self
            .servers
            .iter()
            .filter_map(|it| if let Ok(Transport::Stdio(launch)) = &it.transport { Some(launch) } else { None });
        launches.flat_map(program_files).collect()
    }

    fn find_set_up(&mut self) {
        self.programs = self.find_programs();
        let skills = self.skills.iter().flat_map(|it| [Some(it.file.clone()), it.folder.clone()]).flatten();
        let paths = ["skills", "agents", SERVERS_FILE].map(|it| self.root.join(it)).into_iter().chain(skills);
        let elsewhere = paths
            .filter_map(|it| it.canonicalize().ok())
            .chain(self.programs.iter().cloned())
            .filter(|it| !it.starts_with(&self.root) && !self.root.starts_with(it));
        self.set_up = elsewhere.map(|it| it.display().to_string()).collect();
    }

    /// The blob is what was installed. Its folder is only a copy, which is made again if it is missing.
    fn of_bundle(root: PathBuf, digest: Digest, blobs: &Blobs) -> Self {
        let unpack = || Contents::of_zip(&blobs.get(digest)?)?.write(&root);
        let read = (if root.exists() { Ok(()) } else { unpack() }).and_then(|()| bundle::read(&root));
        let shelf = read.map_or_else(|error| Shelf { skills: Vec::new(), servers: Err(error) }, |(_, shelf)| shelf);
        let mut stock = Self::new(root, shelf);
        stock.servers.iter_mut().flat_map(|it| &mut it.transport).for_each(make_passed_on_optional);
        stock
    }
}

impl Shelves {
    /// Blocks. Takes over from `earlier` what has not changed.
    pub fn read(home: &Path, cache: &Path, blobs: &Blobs, permits: &Permits, earlier: Option<&Self>) -> Self {
        let stamp = Shelf::stamp(home);
        let own = earlier.filter(|it| it.is_current(stamp)).map(|it| it.own.clone()).unwrap_or_else(|| {
            let mut own = Stock::new(home.to_owned(), Shelf::in_folder(home));
            // A slip of the editor must not take down the servers that were running.
            if let Some(earlier) = earlier.filter(|_| own.trouble.is_some()) {
                own.servers.clone_from(&earlier.own.servers);
            }
            own.find_set_up();
            Arc::new(own)
        });
        let bundle = |digest: Digest| {
            let known = earlier.and_then(|it| it.bundles.get(&digest)).filter(|it| it.trouble.is_none()).cloned();
            (
                digest,
                known.unwrap_or_else(|| {
                    Arc::new(Stock::of_bundle(home.join("plugins").join(digest.to_string()), digest, blobs))
                }),
            )
        };
        let releases = permits.plugins.iter().map(|it| &it.release).filter(|it| it.bundle.is_some());
        let bundled = earlier.map(|it| it.bundled.clone()).unwrap_or_else(|| {
            let root = cache.join("skills").join(&*BUNDLED_DIGEST);
            let shelf = Shelf {
                skills: calzone_catalog::bundled_skills(&root),
                servers: Ok(calzone_catalog::bundled_servers()),
            };
            Arc::new(Stock::new(root, shelf))
        });
        Self { stamp, own, bundles: releases.map(|it| bundle(it.component)).collect(), bundled }
    }

    /// Blocks. A build can make a program lead elsewhere while its config stays as it is.
    fn is_current(&self, stamp: Digest) -> bool {
        self.stamp == stamp && self.own.programs == self.own.find_programs()
    }

    pub fn of_bundle(&self, digest: Digest) -> Option<&Stock> {
        self.bundles.get(&digest).map(|it| &**it)
    }

    /// Each with whoever stands behind it, in the order of precedence.
    pub fn all<'a>(&'a self, permits: &'a Permits) -> impl Iterator<Item = (Origin, PluginRef, &'a Stock)> {
        let plugins = permits
            .plugins
            .iter()
            .filter_map(|it| Some((Origin::Plugin, it.plugin.clone(), self.of_bundle(it.release.component)?)));
        [(Origin::User, PluginRef::host(), &*self.own)].into_iter().chain(plugins).chain([(
            Origin::Bundled,
            PluginRef::host(),
            &*self.bundled,
        )])
    }

    /// Blocks. Removes the copies of bundles that are no longer installed.
    pub fn tidy(&self) {
        for folder in shelf::entries(&self.own.root.join("plugins")) {
            let digest = folder.file_name().unwrap_or_default().to_string_lossy().parse::<Digest>();
            if digest.is_ok_and(|digest| !self.bundles.contains_key(&digest)) {
                let _ = std::fs::remove_dir_all(folder);
            }
        }
    }

    /// Blocks. The cache may be deleted at any time.
    pub fn unpack_bundled(&self) -> Result<()> {
        let root = &self.bundled.root;
        let unpacked = if root.exists() { Ok(()) } else { calzone_catalog::bundled_skill_files().write(root) };
        unpacked.or_else(|error| if root.exists() { Ok(()) } else { Err(error) })
    }
}

/// Those that a config names whatever its other variables are, and whether or not they exist yet.
pub fn program_files(launch: &Launch) -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    let filled = |path: PathBuf| {
        ["${HOME}", "${env:HOME}", "${userHome}"]
            .iter()
            .find_map(|it| Some(home.join(path.strip_prefix(it).ok()?)))
            .unwrap_or(path)
    };
    programs_of(launch).map(filled).filter(|it| it.is_absolute()).filter_map(|it| resolved(&it)).collect()
}

/// With links resolved as far as the path exists.
fn resolved(path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|above| {
        let mut real = above.canonicalize().ok()?;
        real.extend(path.strip_prefix(above).ok()?);
        Some(real)
    })
}

static BUNDLED_DIGEST: LazyLock<String> = LazyLock::new(|| {
    let files = calzone_catalog::bundled_skill_files().files;
    let each: String = files.iter().map(|(path, (bytes, _))| format!("{path}{}", Digest::of(bytes))).collect();
    format!("{:.16}", Digest::of(each).to_string())
});

impl Engine {
    /// Returns once what was on the disk when it was called is in force.
    pub(crate) async fn look_at_disk(self: &Arc<Self>) {
        let asked = Instant::now();
        let mut looked = self.looked_at_disk.lock().await;
        if *looked < asked {
            let (began, home, registry) = (Instant::now(), self.home.clone(), self.registry());
            if blocking(move || Ok(registry.shelves.is_current(Shelf::stamp(&home)))).await.is_ok_and(|it| !it) {
                let _ = self
                    .change_permits(|_, _| Ok(()))
                    .await
                    .inspect_err(|it| tracing::error!(cause = %it, "Skills can't be reloaded."));
            }
            *looked = began;
        }
    }
}

pub async fn watch(engine: Arc<Engine>) {
    loop {
        tokio::time::sleep(LOOK_EVERY).await;
        engine.look_at_disk().await;
    }
}
