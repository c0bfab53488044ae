//! Decides whether a location may be changed.

use calzone_core::{Access, Detail, Error, Need, Remedy, Result, err, lies_within, limits, text};
use cap_fs_ext::DirExt;
use cap_std::fs::Dir;

use super::locate::{Location, NOTED_PATH_CHARS, grant_of};
use super::path::join;
use super::{Tree, about};

impl Tree {
    /// Returns whether the change needs approval. If grants overlap, the strictest one wins.
    pub(super) fn may_change(&self, location: &Location) -> Result<bool> {
        let path = &location.place.path;
        let host = &location.place.host;
        let denied = |why: String| err!(Denied, "{path} can't be changed: {why}.");
        if self.read_only {
            return Err(denied("this tool declared that it only reads".into()));
        }
        if location.is_top() {
            return Err(denied("only what is in it can".into()));
        }
        if location.in_scratch {
            return Ok(false);
        }
        if path.starts_with(super::MEMORIES) {
            return self.may_use_memories(Access::Write).map(|()| false);
        }
        let need = Need::Folder { name: grant_of(path).unwrap_or_default().to_owned(), access: Access::Write };
        if let Some(rule) = self.reach.rules_at(host).find(|rule| rule.access == Access::Read) {
            self.note(need, true);
            let error = denied(format!("/local/{} is granted read-only", rule.name)).detail(Detail::NotGranted);
            return Err(error.remedy("The user can grant it again for writing.", Remedy::GrantFolder(Access::Write)));
        }
        // Otherwise moving a folder would take what is in it out from under its own rules.
        if self.granted.iter().chain(&self.disk.hidden).any(|inner| lies_within(inner, host)) {
            return Err(denied("it is or holds another granted folder, or Calzone's own data".into()));
        }
        // Check the path as it was spelled too, since `.git/hooks` is often a link to an ordinary folder.
        let spelled = path.splitn(4, '/').nth(3).unwrap_or_default();
        if let Some(rule) = self.patterns.protected.rule_for(host).or_else(|| self.patterns.protected.rule_for(spelled))
        {
            return Err(self.protected(path, &format!("{rule} protects it")));
        }
        self.note(need, false);
        Ok(self.reach.rules_at(host).any(|rule| rule.ask))
    }

    /// A folder is moved or deleted with all that is in it, so none of that may be hidden or
    /// protected, where it is or where it would arrive.
    pub(super) fn may_take_along(&self, folder: &Location, to: Option<&Location>) -> Result<()> {
        let ends = [Some(folder), to].into_iter().flatten();
        let ends = ends.filter(|end| !end.in_scratch && !self.disk.is_memory(&end.place.host));
        let hosts: Vec<&str> = ends.map(|end| &*end.place.host).collect();
        if hosts.is_empty() || !folder.is_folder() {
            return Ok(());
        }
        let mut left = limits::SEARCHED_ENTRIES;
        self.look_through(&folder.open_folder()?, "", &hosts, &folder.place.path, &mut left)
    }

    fn look_through(&self, folder: &Dir, below: &str, hosts: &[&str], path: &str, left: &mut usize) -> Result<()> {
        for entry in folder.entries().map_err(about(path))? {
            let entry = entry.map_err(about(path))?;
            let is_folder = entry.file_type().map_err(about(path))?.is_dir();
            let below = join(below, &entry.file_name().to_string_lossy());
            let sets = [&self.patterns.hidden, &self.patterns.protected];
            if let Some(rule) =
                hosts.iter().find_map(|host| sets.iter().find_map(|it| it.rule_for(&format!("{host}{below}"))))
            {
                return Err(self.protected(path, &format!("{rule} hides or protects something in it")));
            }
            *left = left.checked_sub(1).filter(|_| below.matches('/').count() <= limits::FOLDER_DEPTH).ok_or_else(
                || {
                    let entries = limits::SEARCHED_ENTRIES;
                    let levels = limits::FOLDER_DEPTH;
                    err!(Limit, "{path} is over the limit of {entries} entries or {levels} levels.")
                },
            )?;
            if is_folder {
                let inner = folder.open_dir_nofollow(entry.file_name()).map_err(about(path))?;
                self.look_through(&inner, &below, hosts, path, left)?;
            }
        }
        Ok(())
    }

    fn protected(&self, path: &str, why: &str) -> Error {
        self.note(Need::Protected { path: text::clip(path, NOTED_PATH_CHARS) }, true);
        err!(Denied, "{path} can't be changed: {why}.").remedy("The user can see the patterns.", Remedy::ListRules)
    }
}
