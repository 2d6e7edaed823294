use gridkit::{Grid, Maze, Picture, Pos, Shape, ORTHOGONAL};

#[test]
fn a_field_as_text_and_as_svg() {
    let grid = Grid::from_rows([*b".#.#.", *b"...##"]).unwrap();
    let maze = Maze::new(&grid, ORTHOGONAL, |&cell| (cell != b'#').then_some(4));
    let field = maze.distances([Pos::ORIGIN]);
    assert_eq!(field.to_text(), " 0  . 16  .  .\n 4  8 12  .  .\n");
    let picture = Picture::new(grid.shape())
        .fill(grid.find_all(b'#'), "black")
        .field(&field, "teal")
        .route(&maze.path([Pos::ORIGIN], Pos::new(0, 2)).unwrap(), "orange")
        .mark([Pos::ORIGIN], "S", "navy")
        .caption("16 away");
    insta::assert_snapshot!(picture);
}

#[test]
fn text_stays_text() {
    let (text, cell) = ("'\"><script>&\0", [Pos::ORIGIN]);
    let picture = Picture::new(Shape::new(1, 1)).fill(cell, text).route(&cell, text);
    let svg = picture.mark(cell, text, text).caption(text).to_string();
    assert_eq!(svg.matches("&#39;&#34;&#62;&#60;script&#62;&#38; ").count(), 5);
    assert!(!svg.contains("<script"));
}

#[test]
fn a_large_field_is_drawn_in_runs_without_numbers() {
    let shape = Shape::new(300, 300);
    let maze = Maze::new(&Grid::filled(shape, ()), ORTHOGONAL, |_| Some(1));
    let svg = Picture::new(shape).field(&maze.distances([Pos::ORIGIN]), "teal").to_string();
    assert!(svg.len() < shape.area() && !svg.contains("<text"));
}
