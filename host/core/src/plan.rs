//! The plan that an agent keeps with `write_todos`.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Todo {
    pub content: String,
    pub status: TodoStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TodoStatus {
    Pending,
    InProgress,
    Completed,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PlanProgress {
    pub done: usize,
    pub total: usize,
    /// The first item that is in progress.
    pub current: Option<String>,
}

impl PlanProgress {
    pub fn of(todos: &[Todo]) -> Option<Self> {
        let with = |status: TodoStatus| todos.iter().filter(move |it| it.status == status);
        let current = with(TodoStatus::InProgress).next().map(|it| crate::text::line(&it.content, 160));
        (!todos.is_empty()).then(|| Self { done: with(TodoStatus::Completed).count(), total: todos.len(), current })
    }
}

impl std::fmt::Display for Todo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mark = match self.status {
            TodoStatus::Pending => ' ',
            TodoStatus::InProgress => '>',
            TodoStatus::Completed => 'x',
        };
        write!(f, "[{mark}] {}", self.content)
    }
}
