//! Sorts the loose files of a folder by kind and date, with no model.
//!
//! The skill in [`skill`] surveys the folder, has the [`duplicates`] tool compare files, draws up
//! a [`plan`] and hands it to the [`apply`] tool. That tool asks first, so the plan is one
//! approval whose arguments the user can edit. Nothing is deleted or overwritten, and sub-folders
//! are never taken apart.

mod apply;
mod duplicates;
mod kinds;
mod plan;
mod report;
mod skill;

use calzone_plugin::{Files, Plugin, Skill, Tool, export_plugin};

fn plugin() -> Plugin {
    let tidy = "Sorts a folder's loose files by kind and date and sets duplicates aside. Asks first.";
    let duplicates = "Finds files in a folder that have the same bytes.";
    let apply = "Moves files inside a folder. It never overwrites or deletes.";
    Plugin::new()
        .skill(Skill::new("tidy", tidy, skill::tidy))
        .tool(Tool::new("duplicates", duplicates, duplicates::find).files(Files::Read).private())
        .tool(Tool::new("apply", apply, apply::apply).files(Files::Write).private().ask())
}

export_plugin!(plugin());
