//! The answers that are an object with one field. The routes write them, and the command line reads them.

use calzone_app::{ChangedFile, Examining, Holder, NeededVariable, PluginView, PriceRow, SkillView, ToolChoice, Use};
use calzone_core::{FolderId, Grant, SecretSource, ThreadId, ToolSpec};
use calzone_registry::SetAside;
use calzone_store::AccessChange;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Declares a struct for each line. A doc comment above a line describes its field in the OpenAPI document.
macro_rules! answers {
    ($($(#[$doc:meta])* $name:ident { $field:ident: $($kind:tt)+ })+) => {$(
        #[derive(Serialize, Deserialize, ToSchema)]
        pub struct $name {
            $(#[$doc])*
            pub $field: $($kind)+,
        }
    )+};
}

answers! {
    AccessHistory { changes: Vec<AccessChange> }
    Changes { files: Vec<ChangedFile> }
    ClientTools { tools: Vec<ToolSpec> }
    Denials { denials: Vec<Use> }
    Grants { grants: Vec<Grant> }
    Holders { holders: Vec<Holder> }
    Kept { source: Option<SecretSource> }
    NeededVariables { variables: Vec<NeededVariable> }
    NewFolder { id: FolderId }
    Plugins { plugins: Vec<PluginView> }
    Prices { prices: Vec<PriceRow> }
    /// Each model is named as `provider:model`.
    ProviderModels { models: Vec<String> }
    /// The lines of the log, oldest first.
    ServerLog { lines: Vec<String> }
    SetAsideItems { items: Vec<SetAside> }
    /// The address to open in a browser.
    SignInPage { url: String }
    Skills { skills: Vec<SkillView> }
    Started { id: ThreadId }
    ToolChoices { tools: Vec<ToolChoice> }
    UnderWay { sources: Vec<Examining> }
}
