//! What clients read. All of it comes from the disk, so it is never ahead of what would survive a crash.

use calzone_core::{
    Approval, ApprovalId, ApprovalKind, Calls, Card, Code, DecisionKind, Need, Overview, Recorded, Result, Selection,
    Seq, ThreadId, ThreadPage, ThreadRow, limits, text,
};
use calzone_store::{StoredApproval, StoredThread, Term};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::watch;
use utoipa::ToSchema;

use crate::open_thread::no_such_thread;
use crate::{Engine, tools};

const DEFAULT_PAGE: u32 = 50;
const DESCRIPTION_CHARS: usize = 200;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ThreadView {
    #[serde(flatten)]
    pub row: ThreadRow,
    /// The text of the last answer.
    pub reply: Option<String>,
    /// Why the last run failed, and what to do.
    pub error: Option<String>,
    /// When its first timer runs out.
    pub wakes_at: Option<Timestamp>,
    /// The one that was chosen for it. Absent for the default.
    pub model: Option<String>,
    pub todos: Vec<calzone_core::Todo>,
    /// By all its runs, with their specialists and summaries.
    pub spent: calzone_core::Spent,
    /// Of the conversation that was last answered.
    pub context: Option<calzone_core::Fullness>,
    /// The open ones, those of its scripts and skills included.
    pub approvals: Vec<ApprovalView>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ApprovalView {
    pub id: ApprovalId,
    pub thread: ThreadId,
    pub kind: ApprovalKind,
    pub tool: Option<String>,
    /// The start of what a plugin or server says of its tool. These are its words, and nobody has checked them.
    pub description: Option<String>,
    pub arguments: Value,
    /// Of the tool's arguments, where they may be edited.
    pub schema: Option<Value>,
    pub decisions: Vec<DecisionKind>,
    /// How often its card was written anew because a file had changed. Send it with a decision.
    #[serde(default)]
    pub revision: u32,
    /// What approving gives, for this thread or with `always` for good.
    pub offer: Option<Need>,
    /// The switch that deciding with `always` sets: to allow with approve, and to off with reject.
    pub switch: Option<Calls>,
    /// When it is rejected if nobody has decided.
    pub expires_at: Option<Timestamp>,
    /// Present when an MCP server asks. Respond with a JSON object that fits its schema, or with words if it needs just one thing.
    pub inquiry: Option<calzone_core::Inquiry>,
    #[serde(flatten)]
    pub card: Card,
}

impl Engine {
    pub async fn threads(&self, within: Selection, words: &str, cursor: &str, most: Option<u32>) -> Result<ThreadPage> {
        let most = most.unwrap_or(DEFAULT_PAGE);
        if !(1..=limits::PAGE_THREADS).contains(&most) {
            return Err(Code::Invalid.because(format!("The limit must be from 1 to {}.", limits::PAGE_THREADS)));
        }
        let foreign = |_| {
            Code::Invalid.because("The cursor is not one that this server gave out.").hint("Pass the last page's next.")
        };
        let cursor = if cursor.is_empty() { i64::MAX } else { cursor.parse().map_err(foreign)? };
        if words.trim().is_empty() {
            return self.store.threads(within, cursor, most).await;
        }
        let terms = Term::parse(text::head(words, limits::SEARCH_CHARS));
        if words.chars().count() > limits::SEARCH_CHARS || terms.len() > limits::SEARCH_TERMS {
            let (chars, terms) = (limits::SEARCH_CHARS, limits::SEARCH_TERMS);
            let error = Code::Limit.because(format!("A search is limited to {terms} terms and {chars} characters."));
            return Err(error.hint("Put a passage in quotes to make it one term."));
        }
        self.store.search(within, terms, cursor, most).await
    }

    pub async fn overview(&self) -> Result<Overview> {
        Ok(Overview { trouble: self.trouble(), ..self.store.overview().await? })
    }

    pub async fn thread(&self, id: &ThreadId) -> Result<ThreadView> {
        let stored = self.store.thread(id.clone()).await?.ok_or_else(|| no_such_thread(id))?;
        let StoredThread { row, reply, error, wakes_at, model, todos, spent, context, approvals: open } = stored;
        let mut approvals = Vec::new();
        for approval in open {
            approvals.push(self.view(id.clone(), approval).await?);
        }
        Ok(ThreadView { row, reply, error, wakes_at, model, todos, spent, context, approvals })
    }

    /// Open or not.
    pub async fn approval(&self, id: &ApprovalId) -> Result<ApprovalView> {
        let StoredApproval { thread, approval, .. } = self.stored_approval(id).await?;
        self.view(thread, approval).await
    }

    /// Up to `most` entries that follow `after`, of one thread or of all.
    pub async fn entries(&self, thread: Option<ThreadId>, after: Seq, most: u32) -> Result<Vec<Recorded>> {
        self.store.entries(thread, after, most).await
    }

    /// The sequence number of the newest entry.
    pub fn newest(&self) -> watch::Receiver<Seq> {
        self.store.newest()
    }

    /// Hears of what changes without an entry: filing, deletion, grants and sessions.
    pub fn rearranged(&self) -> watch::Receiver<()> {
        self.store.rearranged()
    }

    pub(crate) async fn stored_approval(&self, id: &ApprovalId) -> Result<StoredApproval> {
        let missing = || {
            Code::NotFound
                .because(format!("There is no approval {}.", text::line(&id.0, 60)))
                .hint("List them with: calzone inbox --action")
        };
        self.store.approval(id.clone()).await?.ok_or_else(missing)
    }

    async fn view(&self, thread: ThreadId, approval: Approval) -> Result<ApprovalView> {
        let (arguments, decisions) = (self.fetch(&approval.arguments).await?, approval.decisions().to_vec());
        let Approval { id, kind, tool, card, offer, switch, expires_at, inquiry, revision, .. } = approval;
        let spec = tool.as_deref().and_then(|tool| tools::spec_of(tool, &self.registry()));
        let is_theirs = |it: &&calzone_core::ToolSpec| !tools::is_builtin(&it.name) && inquiry.is_none();
        let description = spec.as_ref().filter(is_theirs).map(|it| text::line(&it.description, DESCRIPTION_CHARS));
        let schema = spec.filter(|_| decisions.contains(&DecisionKind::Edit)).map(|it| it.schema);
        Ok(ApprovalView {
            id,
            thread,
            kind,
            tool,
            description,
            arguments,
            schema,
            decisions,
            revision: revision.unwrap_or(0),
            offer: offer.map(|it| it.what.need()),
            switch,
            expires_at,
            inquiry,
            card,
        })
    }
}
