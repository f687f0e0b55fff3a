//! Places points in a plane so that given sets of them are straight, where no grid will do.
//!
//! From random places, the points are moved on to their lines, pushed apart and kept in a circle, in turn, until
//! nothing moves. Most starts end in a tangle, so there are many.

use ggp_runtime::Rng;

use super::Point;

/// The pairs of points that may be compared, over all starts.
const MOST_WORK: usize = 20_000_000;
/// A start is given up unless its movement falls to this share in every batch of rounds.
const PROGRESS: f64 = 0.8;
const BATCH: usize = 40;
/// The radius of the circle, over the root of the number of points. It grows with each start, to keep drawings small.
const RADII: std::ops::Range<f64> = 0.7..1.4;
const GROWTH: f64 = 0.005;
/// How far a point keeps from a line that it is not on.
const CLEARANCE: f64 = 0.2;
/// Points that move less than this in a batch, all together, are at rest.
const TOLERANCE: f64 = 4e-3;

type Vector = [f64; 2];

/// Points that must lie on one line.
pub(super) struct Line {
    pub points: Vec<usize>,
    /// Whether they must come in that order.
    pub is_ordered: bool,
}

/// Places for `count` points, at least 1 apart, on which all `lines` are straight. It may miss some that exist.
pub(super) fn align(count: usize, lines: &[Line]) -> Option<Vec<Point>> {
    let (mut rng, mut radius) = (Rng::new(0), RADII.start);
    let (mut points, mut last_movement) = (Vec::new(), f64::INFINITY);
    for _ in 0..MOST_WORK / (BATCH * count * (count / 2 + lines.len())) {
        let room = radius * (count as f64).sqrt();
        let mut anywhere = || room * (rng.below(2001) as f64 / 1000.0 - 1.0);
        points.resize_with(count, || [anywhere(), anywhere()]);
        let movement: f64 = (0..BATCH).map(|_| adjust(&mut points, lines, room)).sum();
        if movement < TOLERANCE && lines.iter().all(|line| is_clear(&points, line)) {
            return Some(points.iter().map(|point| point.map(|it| it as f32)).collect());
        }
        if (TOLERANCE..PROGRESS * last_movement).contains(&movement) {
            last_movement = movement;
        } else {
            (radius, last_movement) = ((radius + GROWTH).min(RADII.end), f64::INFINITY);
            points.clear();
        }
    }
    None
}

/// Meets each demand in turn, and gives the sum of all the moves that this took.
fn adjust(points: &mut [Vector], lines: &[Line], radius: f64) -> f64 {
    let (mut movement, mut own) = (0.0, Vec::new());
    let mut shift = |point: &mut Vector, times: f64, by: Vector| {
        movement += times.abs() * length(by);
        *point = plus(*point, times, by);
    };
    for one in 0..points.len() {
        let at = points[one];
        shift(&mut points[one], (radius / length(at)).min(1.0) - 1.0, at);
        for other in 0..one {
            let between = minus(points[other], points[one]);
            if dot(between, between) < 1.0 {
                let push = (1.0 / length(between) - 1.0) / 2.0;
                shift(&mut points[one], -push, between);
                shift(&mut points[other], push, between);
            }
        }
    }
    for line in lines {
        own.clear();
        own.extend(line.points.iter().map(|&point| points[point]));
        straighten(&mut own, line.is_ordered);
        for (&point, &to) in line.points.iter().zip(&own) {
            let by = minus(to, points[point]);
            shift(&mut points[point], 1.0, by);
        }
    }
    movement
}

/// Whether no other point seems to be on the line.
fn is_clear(points: &[Vector], line: &Line) -> bool {
    let start = points[line.points[0]];
    let [across, up] = minus(points[line.points[1]], start);
    let is_away = |at: usize| dot(minus(points[at], start), [-up, across]).abs() >= CLEARANCE * length([across, up]);
    (0..points.len()).all(|point| line.points.contains(&point) || is_away(point))
}

/// Moves the points on to the line that fits them best.
fn straighten(points: &mut [Vector], is_ordered: bool) {
    let centre = points.iter().fold([0.0; 2], |sum, &point| plus(sum, 1.0 / points.len() as f64, point));
    let doubled_angle = |[x, y]: Vector| [x * x - y * y, 2.0 * x * y];
    let [cosine, sine] = points.iter().fold([0.0; 2], |sum, &it| plus(sum, 1.0, doubled_angle(minus(it, centre))));
    let (up, across) = (sine.atan2(cosine) / 2.0).sin_cos();
    let is_backwards = dot(minus(points[points.len() - 1], points[0]), [across, up]) < 0.0;
    let direction = if is_backwards { [-across, -up] } else { [across, up] };
    points.iter_mut().for_each(|point| *point = plus(centre, dot(minus(*point, centre), direction), direction));
    if is_ordered {
        points.sort_unstable_by(|a, b| dot(*a, direction).total_cmp(&dot(*b, direction)));
    }
}

fn plus(a: Vector, times: f64, b: Vector) -> Vector {
    [a[0] + times * b[0], a[1] + times * b[1]]
}

fn minus(a: Vector, b: Vector) -> Vector {
    plus(a, -1.0, b)
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

fn length(vector: Vector) -> f64 {
    dot(vector, vector).sqrt().max(f64::EPSILON)
}
