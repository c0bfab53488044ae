//! Granting and revoking folders.

use std::sync::Arc;

use calzone_core::{Access, Code, Folder, Grant, Need, Result, limits, text};
use calzone_sandbox::blocking;
use calzone_sandbox::files::HostFolder;
use calzone_store::Permits;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Engine;
use crate::giving::{check_declared, check_slot};
use crate::registry::plugin_of;

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewGrant {
    /// On the server: absolute, or starting with `~`.
    pub path: String,
    /// By default the folder's own name.
    pub name: Option<String>,
    pub access: Access,
    /// Every change needs approval.
    pub ask: Option<bool>,
    /// The id of the one plugin or skill that it is for.
    pub to: Option<String>,
    /// The slot of that plugin's manifest to bind it to.
    pub slot: Option<String>,
}

impl Engine {
    pub fn grants(&self) -> Vec<Grant> {
        self.registry().permits.grants.clone()
    }

    /// The folders in one of the server's, to choose one to grant.
    pub async fn browse(&self, path: String) -> Result<HostFolder> {
        let disk = self.disk.clone();
        blocking(move || disk.browse(&path)).await
    }

    /// The folder's absolute path, with links resolved. Blocks.
    pub(crate) fn grantable(&self, typed: &str) -> Result<String> {
        match self.disk.grantable(typed)? {
            path if let Some(rule) = self.registry().patterns.hidden.rule_for(&path) => {
                let error = Code::Invalid.because(format!("{typed} can't be granted: {rule} hides it."));
                Err(error.hint("The user can see and change the patterns with: calzone rules"))
            }
            path => Ok(path),
        }
    }

    /// Granting a folder again changes its grant.
    pub async fn grant(self: &Arc<Self>, NewGrant { path, name, access, ask, to, slot }: NewGrant) -> Result<Grant> {
        let engine = self.clone();
        let path = blocking(move || engine.grantable(&path)).await?;
        self.change_permits(move |permits, registry| {
            let holder = to.as_deref().map(|id| registry.plugin(plugin_of(id))).transpose()?;
            let skill = to.as_deref().filter(|id| *id != plugin_of(id)).map(|id| registry.skill(id)).transpose()?;
            let is_same = |grant: &Grant| grant.folder.path == path && grant.to == to;
            let name = match (name, permits.grants.iter().find(|grant| is_same(grant))) {
                (Some(name), _) => checked_name(name)?,
                (None, Some(same)) => same.folder.name.clone(),
                (None, None) => free_name(&path, &permits.grants.iter().map(|it| &*it.folder.name).collect::<Vec<_>>()),
            };
            if let Some(other) = permits.grants.iter().find(|grant| grant.folder.name == name && !is_same(grant)) {
                let error = Code::Conflict
                    .because(format!("The name {name} is taken by another grant, of {}.", other.folder.path));
                return Err(error.hint("Choose another name, or remove that grant."));
            }
            if slot.is_some() && (holder.is_none() || skill.is_some()) {
                return Err(Code::Invalid.because("Only a grant to a plugin can be bound to a slot."));
            }
            if let Some(plugin) = holder {
                slot.iter().try_for_each(|slot| check_slot(plugin, slot))?;
                check_declared(
                    registry,
                    &plugin.who,
                    &Need::Folder { name: slot.clone().unwrap_or_default(), access },
                )?;
                let reach = permits.reach.entry(plugin.who.installation.clone()).or_default();
                reach.folders.extend(skill.is_none().then(|| (name.clone(), access)));
                reach.slots.extend(slot.map(|slot| (slot, name.clone())));
            }
            let grant = Grant { folder: Folder { name, path, access, ask: ask.unwrap_or(false) }, to };
            permits.grants.retain(|other| other.folder.name != grant.folder.name);
            permits.grants.push(grant.clone());
            permits.grants.sort_by(|a, b| a.folder.name.cmp(&b.folder.name));
            Ok(grant)
        })
        .await
    }

    pub async fn revoke(self: &Arc<Self>, name: String) -> Result<()> {
        self.change_permits(move |permits, _| {
            find_grant(permits, &name)?;
            permits.grants.retain(|grant| grant.folder.name != name);
            Ok(())
        })
        .await
    }
}

pub fn find_grant<'a>(permits: &'a Permits, name: &str) -> Result<&'a Grant> {
    let missing = || {
        Code::NotFound
            .because(format!("There is no grant {}.", text::line(name, 100)))
            .hint("List them with: calzone grant list")
    };
    permits.grants.iter().find(|grant| grant.folder.name == name).ok_or_else(missing)
}

fn checked_name(name: String) -> Result<String> {
    let odd = name.trim() != name
        || matches!(&*name, "" | "." | "..")
        || name.contains(|it: char| it == '/' || it.is_control());
    if odd || name.chars().count() > limits::NAME_CHARS {
        let rule =
            format!("A grant's name is one folder name of 1 to {} characters, without a slash.", limits::NAME_CHARS);
        return Err(Code::Invalid.because(rule));
    }
    Ok(name)
}

/// The folder's own name, with a number if that is taken.
pub fn free_name(path: &str, taken: &[&str]) -> String {
    let own = text::head(path.rsplit('/').next().unwrap_or_default(), limits::NAME_CHARS - 4);
    let base = checked_name(own.trim().to_owned()).unwrap_or_else(|_| "folder".into());
    let mut names = std::iter::once(base.clone()).chain((2..).map(|number: u32| format!("{base}-{number}")));
    names.find(|name| !taken.contains(&&**name)).unwrap_or_default()
}
