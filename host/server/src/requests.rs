//! Two rules for every request that has been admitted, so that no route has to repeat them.

use axum::extract::{MatchedPath, Request};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use calzone_sandbox::uninterrupted;

use crate::Api;
use crate::refusal::Refusal;

/// The inbox reads these routes constantly. None depends on the skills and configs on disk, so they skip the refresh.
const INBOX: [&str; 4] = ["/api/inbox", "/api/threads", "/api/approvals", "/api/events"];

/// These routes can wait minutes for a download, a model or a tool, so they end when their client goes away.
const INTERRUPTIBLE: [&str; 7] = [
    "/api/inspections",
    "/api/plugins",
    "/api/plugins/{id}/update",
    "/api/providers/{id}/test",
    "/api/skill-drafts",
    "/api/tools/{name}/call",
    "/api/mcp-client/tools/{name}/call",
];

/// A request sees the skills and configs as they are on the disk. One that changes something runs to its end, even if
/// its client goes away.
pub async fn run(app: Api, request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>().map_or("", MatchedPath::as_str);
    let only_reads = request.method().is_safe();
    let is_interruptible = only_reads || INTERRUPTIBLE.contains(&route);
    if route.starts_with("/api/") && !(only_reads && INBOX.iter().any(|it| route.starts_with(it))) {
        app.registry.refresh().await;
    }
    if is_interruptible {
        return next.run(request).await;
    }
    uninterrupted(async { Ok(next.run(request).await) }).await.map_err(Refusal::from).into_response()
}
