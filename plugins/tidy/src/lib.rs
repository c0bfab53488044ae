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
