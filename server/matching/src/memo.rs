use std::{
    borrow::Borrow,
    collections::HashMap,
    hash::Hash,
    sync::{Mutex, MutexGuard, PoisonError},
};

/// Keeps a server that runs for days from growing without end.
const CAPACITY: usize = 30_000;

/// Results that are worth keeping, shared between threads.
pub(crate) struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    pub(crate) fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        lock(&self.0).get(key).cloned()
    }

    pub(crate) fn insert(&self, key: K, value: V) -> V {
        let mut entries = lock(&self.0);
        if entries.len() >= CAPACITY {
            entries.clear();
        }
        entries.insert(key, value.clone());
        value
    }
}

/// Nothing here is left half changed by a panic, so a poisoned lock is still good.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
