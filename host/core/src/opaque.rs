//! A shared pointer that keeps the build quick.

use std::borrow::Borrow;
use std::sync::Arc;

/// An [`Arc`] whose content the compiler doesn't look into when it checks that a future is `Send`.
///
/// That check is repeated for every async method, through every type that the method holds. Use this for a large type
/// from a library, such as wasmtime's, that the engine holds. Without it, each new tool adds seconds to every build.
pub struct Opaque<T>(Arc<dyn Borrow<T> + Send + Sync>);

impl<T: Send + Sync + 'static> From<T> for Opaque<T> {
    fn from(content: T) -> Self {
        Self(Arc::new(content))
    }
}

impl<T> Clone for Opaque<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> std::ops::Deref for Opaque<T> {
    type Target = T;

    fn deref(&self) -> &T {
        (*self.0).borrow()
    }
}
