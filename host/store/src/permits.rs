//! What the user granted and installed.

use std::collections::BTreeMap;

use calzone_core::{Access, Digest, Folder, Grant, Installation, InstallationId, PluginReach, PluginRef, Result};
use rusqlite::{Connection, Row, params};

use crate::{Store, from_json, to_json};

/// Small and seldom changed, so it is read and written whole.
#[derive(Clone, Debug, Default)]
pub struct Permits {
    pub grants: Vec<Grant>,
    pub plugins: Vec<Installation>,
    pub reach: BTreeMap<InstallationId, PluginReach>,
}

impl Store {
    pub async fn permits(&self) -> Result<Permits> {
        self.read(|db| {
            Ok(Permits {
                grants: all(db, "SELECT name, path, writable, ask, only_for FROM grants ORDER BY name", grant)?,
                plugins: all(db, "SELECT id, installation, component, description FROM plugins ORDER BY id", plugin)?,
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
            for it in &permits.plugins {
                let row = params![it.plugin.id, it.plugin.installation.0, it.component.0, it.description];
                db.execute("INSERT INTO plugins VALUES (?, ?, ?, ?)", row)?;
            }
            for (installation, reach) in &permits.reach {
                db.execute("INSERT INTO plugin_reach VALUES (?, ?)", params![installation.0, to_json(reach)?])?;
            }
            Ok(Ok(()))
        })
        .await
    }
}

fn all<T, C: FromIterator<T>>(
    db: &Connection,
    sql: &str,
    item: fn(&Row<'_>) -> rusqlite::Result<T>,
) -> rusqlite::Result<C> {
    db.prepare(sql)?.query_map([], item)?.collect()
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
    Ok(Installation { plugin, component: Digest(row.get(2)?), description: row.get(3)? })
}

fn reach(row: &Row<'_>) -> rusqlite::Result<(InstallationId, PluginReach)> {
    Ok((InstallationId(row.get(0)?), from_json(row.get_ref(1)?.as_str()?)?))
}
