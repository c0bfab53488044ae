use calzone_app::{Memory, MemoryRow};

use super::*;

handlers! { list_memories, get_memory, save_memory, delete_memory }

#[derive(Serialize, ToSchema)]
struct Memories {
    memories: Vec<MemoryRow>,
}

/// Lists the memories, newest first, whether they are switched on or not.
#[utoipa::path(get, path = "/api/memories", responses((status = OK, body = Memories)))]
async fn list_memories(app: Api) -> Answer<Memories> {
    Ok(Memories { memories: app.memories.memories().await? }.into())
}

#[derive(Deserialize, IntoParams)]
struct Named {
    /// The memory's path below `/memories`.
    name: String,
}

/// Returns one memory's text.
#[utoipa::path(get, path = "/api/memories/file", params(Named), responses((status = OK, body = Memory)))]
async fn get_memory(app: Api, Query(it): Query<Named>) -> Answer<Memory> {
    Ok(app.memories.memory(it.name).await?.into())
}

/// Saves a memory. It answers 409 if the file is no longer at `version`.
#[utoipa::path(put, path = "/api/memories/file", request_body = Memory, responses((status = OK, body = Memory)))]
async fn save_memory(app: Api, Json(new): Json<Memory>) -> Answer<Memory> {
    Ok(app.memories.save_memory(new).await?.into())
}

/// Deletes a memory. This can't be undone.
#[utoipa::path(delete, path = "/api/memories/file", params(Named), responses((status = OK, body = Done)))]
async fn delete_memory(app: Api, Query(it): Query<Named>) -> Answer<Done> {
    done(app.memories.delete_memory(&it.name).await)
}
