//! The error for input that is not a grid.

use std::fmt;

/// Why some input is not a grid. The message counts rows and columns from 1, as an editor does.
#[derive(Clone, PartialEq, Eq)]
pub struct GridError(pub(crate) String);

impl fmt::Display for GridError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Shows the message as a `String` would, since `unwrap` and `main` print errors this way.
impl fmt::Debug for GridError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

impl std::error::Error for GridError {}

#[inline(always)]
#[track_caller]
pub fn or_panic<T>(result: Result<T, GridError>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{}", error),
    }
}
