//! What the topics share.

mod drive;
mod random;
mod reference;
mod samples;

pub use drive::*;
pub use random::*;
pub use reference::*;
pub use samples::*;

/// Compares long lists, and shows only where they part.
#[track_caller]
pub fn assert_same<T: PartialEq + std::fmt::Debug>(got: &[T], wanted: &[T], context: impl std::fmt::Display) {
    if got != wanted {
        let at = got.iter().zip(wanted).take_while(|(got, wanted)| got == wanted).count();
        let [got, wanted] = [got, wanted].map(|items| &items[at..items.len().min(at + 8)]);
        panic!("{context}: from item {at}, got {got:?} and wanted {wanted:?}");
    }
}

/// Checks every case even after one has failed, and then names those that did.
#[track_caller]
pub fn check_each<N: std::fmt::Debug, T>(cases: impl IntoIterator<Item = (N, T)>, check: impl Fn(&N, T)) {
    let run = |name: &N, case| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(name, case))).is_ok();
    let results: Vec<(bool, N)> = cases.into_iter().map(|(name, case)| (run(&name, case), name)).collect();
    assert!(!results.is_empty(), "there are no cases");
    let failed: Vec<&N> = results.iter().filter(|(passed, _)| !passed).map(|(_, name)| name).collect();
    assert!(failed.is_empty(), "failed: {failed:?}");
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, flashtok::build::Error>, parts: &[&str]) {
    let Err(error) = result else { panic!("accepted, but should be refused with {parts:?}") };
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "`{error}` should mention {parts:?}");
}
