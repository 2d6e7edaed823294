//! Positions and the steps between them. Everything here takes constant time.

use std::ops::{Add, Mul, Sub};

/// A cell's place, counted from the top left. Positions sort in reading order.
///
/// Coordinates are signed, so a step off the grid gives a position that
/// [`Shape::contains`](crate::Shape::contains) rejects.
///
/// ```
/// use gridkit::{Pos, Step};
///
/// let pos = Pos::ORIGIN + Step::DOWN * 2 + Step::LEFT;
/// assert_eq!(pos, Pos::new(2, -1));
/// assert_eq!(pos - Pos::ORIGIN, Step::new(2, -1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// Rows below the top one.
    pub row: i32,
    /// Columns right of the first one.
    pub col: i32,
}

impl Pos {
    /// The top-left cell.
    pub const ORIGIN: Pos = Pos::new(0, 0);

    /// The position at `row` and `col`.
    pub const fn new(row: i32, col: i32) -> Pos {
        Pos { row, col }
    }
}

/// A move from one position to another.
///
/// ```
/// use gridkit::Step;
///
/// assert_eq!(Step::UP.turn_right(), Step::RIGHT);
/// assert_eq!(Step::UP * -1, Step::DOWN);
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
    pub const fn new(rows: i32, cols: i32) -> Step {
        Step { rows, cols }
    }

    /// This step after a quarter turn anticlockwise.
    pub const fn turn_left(self) -> Step {
        Step::new(-self.cols, self.rows)
    }

    /// This step after a quarter turn clockwise.
    pub const fn turn_right(self) -> Step {
        Step::new(self.cols, -self.rows)
    }
}

/// Up, right, down, left: clockwise, so adding one to an index turns right.
pub const ORTHOGONAL: &[Step] = &[Step::UP, Step::RIGHT, Step::DOWN, Step::LEFT];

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

impl Add<Step> for Pos {
    type Output = Pos;

    #[inline]
    fn add(self, step: Step) -> Pos {
        Pos::new(self.row + step.rows, self.col + step.cols)
    }
}

impl Sub for Pos {
    type Output = Step;

    #[inline]
    fn sub(self, from: Pos) -> Step {
        Step::new(self.row - from.row, self.col - from.col)
    }
}

impl Mul<i32> for Step {
    type Output = Step;

    #[inline]
    fn mul(self, times: i32) -> Step {
        Step::new(self.rows * times, self.cols * times)
    }
}
