//! Skills, the user's own calls, and the switches of tools.

use axum::extract::State;
use calzone_core::{Calls, Mode};
use calzone_engine::{CallOutput, SkillView};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Done;
use crate::App;
use crate::extract::{Json, Path};
use crate::refusal::Answer;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(list_skills)).routes(routes!(call_tool)).routes(routes!(set_switch))
}

#[derive(Serialize, ToSchema)]
struct Skills {
    skills: Vec<SkillView>,
}

/// Every skill, broken ones included.
#[utoipa::path(get, path = "/api/skills", responses((status = OK, body = Skills)))]
async fn list_skills(State(app): State<App>) -> Answer<Skills> {
    Ok(Skills { skills: app.engine.skills() }.into())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewCall {
    arguments: Option<Value>,
}

/// The user's own call through the gate, with no model and no approval. A call below it that needs one fails.
#[utoipa::path(post, path = "/api/tools/{name}/call", request_body = NewCall, responses((status = OK, body = CallOutput)))]
async fn call_tool(State(app): State<App>, Path(name): Path<String>, Json(new): Json<NewCall>) -> Answer<CallOutput> {
    Ok(app.engine.call(&name, new.arguments.unwrap_or(json!({}))).await?.into())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewSwitch {
    /// Without one, the plugin's own rules hold again.
    mode: Option<Mode>,
    /// Only for calls that are made within this skill.
    within: Option<String>,
}

/// Sets the switch of a plugin's tool or skill.
#[utoipa::path(put, path = "/api/tools/{name}/switch", request_body = NewSwitch, responses((status = OK, body = Done)))]
async fn set_switch(State(app): State<App>, Path(tool): Path<String>, Json(new): Json<NewSwitch>) -> Answer<Done> {
    app.engine.set_switch(Calls { tool, within: new.within }, new.mode).await?;
    Ok(Done {}.into())
}
