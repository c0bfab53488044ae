//! The browsers that are signed in. Each is known by a proof, which the server derives from its cookie.

use std::sync::Arc;

use calzone_core::{Digest, Result, SessionId, err, limits, text};
use calzone_registry::DataFolder;
use calzone_store::StoredSession;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct SessionView {
    pub id: SessionId,
    /// The browser and its system, as it named them.
    pub device: String,
    pub created_at: Timestamp,
    /// Whether this session made the request.
    pub current: bool,
}

fn is_valid(session: &StoredSession) -> bool {
    session.created_at > Timestamp::now() - limits::SESSION_TIME
}

pub struct Sessions {
    pub(crate) data: Arc<DataFolder>,
    pub(crate) sessions: tokio::sync::Mutex<Vec<StoredSession>>,
}

impl Sessions {
    pub async fn session(&self, proof: Digest) -> Option<SessionId> {
        self.sessions.lock().await.iter().find(|it| it.proof == proof && is_valid(it)).map(|it| it.id.clone())
    }

    /// Lists the sessions, newest first.
    pub async fn sessions(&self, current: Option<&SessionId>) -> Vec<SessionView> {
        let view = |it: &StoredSession| SessionView {
            id: it.id.clone(),
            device: it.device.clone(),
            created_at: it.created_at,
            current: Some(&it.id) == current,
        };
        self.sessions.lock().await.iter().rev().filter(|it| is_valid(it)).map(view).collect()
    }

    /// At the limit, the oldest session is ended.
    pub async fn open_session(&self, proof: Digest, device: String) -> Result<()> {
        let mut sessions = self.sessions.lock().await;
        let mut next = sessions[sessions.len().saturating_sub(limits::SESSIONS - 1)..].to_vec();
        next.retain(is_valid);
        next.push(StoredSession { id: SessionId::random(), proof, device, created_at: Timestamp::now() });
        self.data.store.set_sessions(next.clone()).await.map(|()| *sessions = next)
    }

    pub async fn end_session(&self, id: &SessionId) -> Result<()> {
        let mut sessions = self.sessions.lock().await;
        if !sessions.iter().any(|it| it.id == *id) {
            return Err(err!(NotFound, "There is no session {}.", text::line(&id.0, 60)));
        }
        // The session ends in memory first, so that it is signed out even if the write fails or the client goes away.
        sessions.retain(|it| it.id != *id);
        self.data.store.set_sessions(sessions.clone()).await
    }
}
