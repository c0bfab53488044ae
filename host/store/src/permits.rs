//! What the user granted and installed.

use std::collections::BTreeMap;

use calzone_core::{
    Access, Digest, Folder, Grant, Installation, InstallationId, PluginReach, PluginRef, Preferences, Release, Result,
    Rules, SecretSource, ServerTerms, Switch,
};
use rusqlite::{Connection, Row, params};

use crate::{Store, all, from_json, to_json};

/// Small and seldom changed, so it is read and written whole.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Permits {
    pub grants: Vec<Grant>,
    pub plugins: Vec<Installation>,
    pub reach: BTreeMap<InstallationId, PluginReach>,
    pub switches: Vec<Switch>,
    /// Absent until the user changes them, so that a new release's defaults hold.
    pub rules: Option<Rules>,
    pub servers: BTreeMap<InstallationId, ServerTerms>,
    /// Those that any of the user's own MCP configs may name.
    pub variables: BTreeMap<String, SecretSource>,
    pub preferences: Preferences,
}

const PLUGIN_COLUMNS: &str =
    "id, installation, component, description, manifest, imports, source, watch, secrets, pending, bundle";

impl Store {
    pub async fn permits(&self) -> Result<Permits> {
        self.read(|db| {
            Ok(Permits {
                grants: all(db, "SELECT name, path, writable, ask, only_for FROM grants ORDER BY name", grant)?,
                plugins: all(db, &format!("SELECT {PLUGIN_COLUMNS} FROM plugins ORDER BY id"), plugin)?,
                switches: setting(db, "switches")?,
                rules: setting(db, "rules")?,
                servers: setting(db, "servers")?,
                variables: setting(db, "variables")?,
                preferences: setting(db, "preferences")?,
                reach: all(db, "SELECT installation, reach FROM plugin_reach", reach)?,
            })
        })
        .await
    }

    pub async fn set_permits(&self, permits: Permits) -> Result<()> {
        self.rearrange(move |db| {
            db.execute_batch("DELETE FROM grants; DELETE FROM plugins; DELETE FROM plugin_reach;")?;
            for Grant { folder, to } in &permits.grants {
                let row = params![folder.name, folder.path, folder.access == Access::Write, folder.ask, to];
                db.execute("INSERT INTO grants VALUES (?, ?, ?, ?, ?)", row)?;
            }
            for Installation { plugin, release, pending, watch, secrets } in &permits.plugins {
                let Release { component, description, manifest, imports, source, bundle } = release;
                let bundle = bundle.as_ref().map(to_json).transpose()?;
                let (imports, secrets, pending) =
                    (to_json(imports)?, to_json(secrets)?, pending.as_ref().map(to_json).transpose()?);
                let row = params![
                    plugin.id,
                    plugin.installation.0,
                    component.0,
                    description,
                    manifest,
                    imports,
                    source,
                    watch,
                    secrets,
                    pending,
                    bundle
                ];
                db.execute(
                    &format!("INSERT INTO plugins ({PLUGIN_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
                    row,
                )?;
            }
            for setting in [
                ("switches", to_json(&permits.switches)?),
                ("rules", to_json(&permits.rules)?),
                ("servers", to_json(&permits.servers)?),
                ("variables", to_json(&permits.variables)?),
                ("preferences", to_json(&permits.preferences)?),
            ] {
                db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", setting)?;
            }
            for (installation, reach) in &permits.reach {
                db.execute("INSERT INTO plugin_reach VALUES (?, ?)", params![installation.0, to_json(reach)?])?;
            }
            Ok(Ok(()))
        })
        .await
    }
}

pub fn setting<T: Default + serde::de::DeserializeOwned>(db: &Connection, name: &str) -> rusqlite::Result<T> {
    let mut query = db.prepare("SELECT value FROM settings WHERE name = ?")?;
    let mut values = query.query_map([name], |row| from_json(row.get_ref(0)?.as_str()?))?;
    values.next().unwrap_or_else(|| Ok(T::default()))
}

fn grant(row: &Row<'_>) -> rusqlite::Result<Grant> {
    let folder = Folder {
        name: row.get(0)?,
        path: row.get(1)?,
        access: if row.get(2)? { Access::Write } else { Access::Read },
        ask: row.get(3)?,
    };
    Ok(Grant { folder, to: row.get(4)? })
}

fn plugin(row: &Row<'_>) -> rusqlite::Result<Installation> {
    let plugin = PluginRef { id: row.get(0)?, installation: InstallationId(row.get(1)?) };
    let release = Release {
        component: Digest(row.get(2)?),
        description: row.get(3)?,
        manifest: row.get(4)?,
        imports: from_json(row.get_ref(5)?.as_str()?)?,
        source: row.get(6)?,
        bundle: row.get_ref(10)?.as_str_or_null()?.map(from_json).transpose()?,
    };
    let pending = row.get_ref(9)?.as_str_or_null()?.map(from_json).transpose()?;
    Ok(Installation { plugin, release, pending, watch: row.get(7)?, secrets: from_json(row.get_ref(8)?.as_str()?)? })
}

fn reach(row: &Row<'_>) -> rusqlite::Result<(InstallationId, PluginReach)> {
    Ok((InstallationId(row.get(0)?), from_json(row.get_ref(1)?.as_str()?)?))
}
