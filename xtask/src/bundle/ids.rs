//! Positions in lists, with a type for each list so that one cannot stand in for another.

pub trait Id: Copy {
    fn new(position: usize) -> Self;

    fn position(self) -> usize;

    /// The ids of a list of `length` entries.
    fn up_to(length: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..length).map(Self::new)
    }

    /// The entries of a list, each with its id.
    fn enumerate<T>(list: impl IntoIterator<Item = T>) -> impl Iterator<Item = (Self, T)> {
        (0..).map(Self::new).zip(list)
    }
}

/// Declares an [`Id`] that indexes slices and vectors.
macro_rules! id {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $crate::bundle::ids::Id for $name {
            fn new(position: usize) -> Self {
                Self(position as u32)
            }

            fn position(self) -> usize {
                self.0 as usize
            }
        }

        id!($name indexes [T]);
        id!($name indexes Vec<T>);
    };
    ($name:ident indexes $list:ty) => {
        impl<T> std::ops::Index<$name> for $list {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.0 as usize]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $list {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.0 as usize]
            }
        }
    };
}

pub(super) use id;

id! {
    /// A crate of the program. Each stage lists the crates in the same order.
    #[derive(serde::Serialize, serde::Deserialize)]
    CrateId
}

pub const SOLVER: CrateId = CrateId(0);

impl CrateId {
    /// The crate of a token that the bundler made.
    pub const NONE: Self = Self(u32::MAX);
}
