//! Steps, and the usual sets of them.

use crate::Pos;
use std::convert::TryInto;
use std::ops::{Add, Mul, Neg};

/// A move from one position to another.
///
/// ```
/// use gridkit::Step;
///
/// assert_eq!(Step::UP.turn_right(), Step::RIGHT);
/// assert_eq!(-Step::UP * 2 + Step::LEFT, Step::new(2, -1));
/// assert_eq!(Step::from_letter(b'L').map(Step::letter), Some('L'));
/// assert_eq!((Step::square(2).len(), Step::diamond(2).len()), (24, 12));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// Rows moved down; negative is up.
    pub rows: i32,
    /// Columns moved right; negative is left.
    pub cols: i32,
}

impl Step {
    /// One row up.
    pub const UP: Step = Step::new(-1, 0);
    /// One column right.
    pub const RIGHT: Step = Step::new(0, 1);
    /// One row down.
    pub const DOWN: Step = Step::new(1, 0);
    /// One column left.
    pub const LEFT: Step = Step::new(0, -1);

    /// The step that goes `rows` down and `cols` right.
    #[inline]
    pub const fn new(rows: i32, cols: i32) -> Step {
        Step { rows, cols }
    }

    /// This step after a quarter turn anticlockwise.
    #[inline]
    pub const fn turn_left(self) -> Step {
        Step::new(-self.cols, self.rows)
    }

    /// This step after a quarter turn clockwise.
    #[inline]
    pub const fn turn_right(self) -> Step {
        Step::new(self.cols, -self.rows)
    }

    /// The rows and the columns moved, added up.
    #[inline]
    pub const fn manhattan(self) -> u32 {
        self.rows.unsigned_abs() + self.cols.unsigned_abs()
    }

    /// Whether this step moves at most `radius` rows and at most `radius` columns.
    #[inline(always)]
    pub(crate) fn is_within(self, radius: u32) -> bool {
        self.rows.unsigned_abs() <= radius && self.cols.unsigned_abs() <= radius
    }

    /// Every step of at most `radius` rows and at most `radius` columns, in reading order, except
    /// the one that stays put.
    pub fn square(radius: u16) -> Vec<Step> {
        let span = || -i32::from(radius)..=i32::from(radius);
        let steps = span().flat_map(|rows| span().map(move |cols| Step { rows, cols }));
        steps.filter(|step| step.manhattan() > 0).collect()
    }

    /// The steps of [`Step::square`] whose [`Step::manhattan`] length is at most `radius`.
    pub fn diamond(radius: u16) -> Vec<Step> {
        let mut steps = Step::square(radius);
        steps.retain(|step| step.manhattan() <= radius.into());
        steps
    }

    /// The step that a byte or a character names: `U`, `R`, `D` or `L`, or else `^`, `>`, `v` or `<`.
    #[inline]
    pub fn from_letter(letter: impl Into<char>) -> Option<Step> {
        match letter.into() {
            'U' | '^' => Some(Step::UP),
            'R' | '>' => Some(Step::RIGHT),
            'D' | 'v' => Some(Step::DOWN),
            'L' | '<' => Some(Step::LEFT),
            _ => None,
        }
    }

    /// `U`, `R`, `D` or `L`.
    ///
    /// # Panics
    /// If this is not one of [`ORTHOGONAL`].
    #[inline]
    #[track_caller]
    pub fn letter(self) -> char {
        match ORTHOGONAL.iter().position(|&step| step == self) {
            Some(index) => b"URDL"[index].into(),
            None => panic!("{:?} has no letter", self),
        }
    }

    /// The [`Step::letter`] of each step along `route`.
    ///
    /// ```
    /// use gridkit::{Pos, Step};
    ///
    /// assert_eq!(Step::spell(&[Pos::ORIGIN, Pos::new(1, 0), Pos::new(1, 1)]), "DR");
    /// ```
    pub fn spell(route: &[Pos]) -> String {
        route.windows(2).map(|pair| (pair[1] - pair[0]).letter()).collect()
    }
}

/// Up, right, down, left: clockwise, so adding one to an index turns right.
pub const ORTHOGONAL: &[Step] = &[Step::UP, Step::RIGHT, Step::DOWN, Step::LEFT];

/// The four steps of a chess bishop, clockwise from up and right.
pub const DIAGONAL: &[Step] =
    &[Step::new(-1, 1), Step::new(1, 1), Step::new(1, -1), Step::new(-1, -1)];

/// The eight moves of a chess king, clockwise from straight up.
pub const KING: &[Step] = &quarter_turns(Step::UP, Step::new(-1, 1));

/// The eight moves of a chess knight, clockwise from two up and one right.
pub const KNIGHT: &[Step] = &quarter_turns(Step::new(-2, 1), Step::new(-1, 2));

/// Two steps, then the same two after each quarter turn clockwise.
const fn quarter_turns(first: Step, second: Step) -> [Step; 8] {
    let mut steps = [first; 8];
    steps[1] = second;
    let mut index = 2;
    while index < 8 {
        steps[index] = steps[index - 2].turn_right();
        index += 1;
    }
    steps
}

impl Add for Step {
    type Output = Step;

    #[inline]
    fn add(self, step: Step) -> Step {
        Step::new(self.rows + step.rows, self.cols + step.cols)
    }
}

impl Neg for Step {
    type Output = Step;

    #[inline]
    fn neg(self) -> Step {
        Step::new(-self.rows, -self.cols)
    }
}

/// The step repeated, by a number of any integer type.
///
/// # Panics
/// If the number does not fit in `i32`.
impl<N: TryInto<i32>> Mul<N> for Step {
    type Output = Step;

    #[inline]
    #[track_caller]
    fn mul(self, times: N) -> Step {
        let Ok(times) = times.try_into() else { panic!("a step's multiplier does not fit in i32") };
        Step::new(self.rows * times, self.cols * times)
    }
}
