//! The order in which a person reads the shapes of a slide. Files list them from back to front.

/// With more shapes, it is a drawing, in which nobody seeks rows and columns.
const MOST_SHAPES: usize = 300;
/// Text boxes are larger than their text, so neighbours may overlap by this share of their size.
const OVERLAP: f32 = 0.15;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

impl Bounds {
    fn across(self) -> (f32, f32) {
        (self.left + self.width * OVERLAP, self.left + self.width * (1.0 - OVERLAP))
    }

    fn down(self) -> (f32, f32) {
        (self.top + self.height * OVERLAP, self.top + self.height * (1.0 - OVERLAP))
    }

    /// Whether it lies wholly beside a slide of that size.
    pub fn is_outside(self, (width, height): (f32, f32)) -> bool {
        self.left >= width
            || self.top >= height
            || self.left + self.width < 0.0
            || self.top + self.height < 0.0
    }
}

/// A shape's rank in the file, and its bounds.
type Placed = (usize, Bounds);

/// Shapes whose place is not known come first, as the text under a title does.
pub fn sorted<T: Copy>(shapes: &[T], bounds: impl Fn(T) -> Option<Bounds>) -> Vec<T> {
    let (mut order, mut placed) = (Vec::new(), Vec::new());
    for (rank, &shape) in shapes.iter().enumerate() {
        match bounds(shape) {
            Some(bounds) => placed.push((rank, bounds)),
            None => order.push(rank),
        }
    }
    cut(placed, &mut order);
    order.into_iter().map(|rank| shapes[rank]).collect()
}

/// Parts the shapes into rows or columns, and those again.
fn cut(mut shapes: Vec<Placed>, order: &mut Vec<usize>) {
    let (rows, columns) = (bands(&shapes, Bounds::down), bands(&shapes, Bounds::across));
    // A grid can be read either way. The order in which its author made it tells which.
    let is_by_columns = columns.len() > 1 && (rows.len() < 2 || jumps(&columns) < jumps(&rows));
    let parts = if is_by_columns { columns } else { rows };
    if parts.len() > 1 && shapes.len() <= MOST_SHAPES {
        return parts.into_iter().for_each(|part| cut(part, order));
    }
    shapes.sort_by(|(_, a), (_, b)| a.top.total_cmp(&b.top).then(a.left.total_cmp(&b.left)));
    order.extend(shapes.iter().map(|(rank, _)| rank));
}

/// The groups of shapes that gaps part along one axis.
fn bands(shapes: &[Placed], extent: fn(Bounds) -> (f32, f32)) -> Vec<Vec<Placed>> {
    let mut sorted = shapes.to_vec();
    sorted.sort_by(|a, b| extent(a.1).0.total_cmp(&extent(b.1).0));
    let (mut bands, mut reach) = (Vec::<Vec<Placed>>::new(), f32::MIN);
    for shape in sorted {
        let (start, end) = extent(shape.1);
        match bands.last_mut().filter(|_| start < reach) {
            Some(band) => band.push(shape),
            None => bands.push(vec![shape]),
        }
        reach = reach.max(end);
    }
    bands
}

/// How often the file's order comes back to a band that it has left, for each time that it could.
fn jumps(bands: &[Vec<Placed>]) -> f32 {
    let numbered = bands.iter().enumerate();
    let mut all: Vec<_> =
        numbered.flat_map(|(band, own)| own.iter().map(move |shape| (shape.0, band))).collect();
    all.sort_unstable();
    let stays = all.chunk_by(|a, b| a.1 == b.1).count();
    (stays - bands.len()) as f32 / (all.len() - bands.len()).max(1) as f32
}
