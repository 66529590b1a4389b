//! Untrusted. The states and steps of a small model, as an SVG picture.

use std::collections::BTreeMap;

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use maud::{Markup, html};

use explorer::dot::Graph;
use language::source::Source;
use language::spec::Spec;

/// Past either of these, a picture is too tangled to read.
const MOST_STATES: u64 = 40;
const MOST_EDGES: usize = 80;

/// A line of a label is cut to this many characters. A list under the picture has the states whole.
const LABEL_LENGTH: usize = 32;

/// Of a character of a label, in pixels.
const WIDTH: f64 = 7.3;
const HEIGHT: f64 = 15.0;

/// A certificate holds states and no steps, so the model is explored again to find those.
pub(super) fn figure(anchor: &str, states: u64, spec: Spec, config: &Source) -> Markup {
    let graph = (1..=MOST_STATES).contains(&states).then(|| explorer::graph(spec, config.clone()));
    let Some(graph) = graph.flatten().filter(|graph| !graph.nodes.is_empty()) else {
        return html! {};
    };
    let mut edges = BTreeMap::<_, Vec<String>>::new();
    for (from, to, action) in &graph.edges {
        edges.entry((*from, *to)).or_default().push(cut(action));
    }
    html! {
        h3 { "States" }
        @if edges.len() <= MOST_EDGES {
            p .quiet { "The reachable states and their steps. Initial states are shaded." }
            div .scrolls { (picture(anchor, &graph, edges)) }
        }
        details {
            summary { "As a list" }
            ol { @for node in &graph.nodes { li { pre { (node.lines.join("\n")) } } } }
        }
    }
}

fn cut(line: &str) -> String {
    match line.char_indices().nth(LABEL_LENGTH) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}

fn size(label: &str) -> Point {
    let longest = label.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    Point::new(longest as f64 * WIDTH, label.lines().count() as f64 * HEIGHT)
}

fn picture(anchor: &str, graph: &Graph, edges: BTreeMap<(usize, usize), Vec<String>>) -> Markup {
    let mut visual = VisualGraph::new(Orientation::TopToBottom);
    let mut handles = Vec::new();
    for node in &graph.nodes {
        let label = node.lines.iter().map(|line| cut(line)).collect::<Vec<_>>().join("\n");
        handles.push(visual.add_node(Element::create_with_properties(
            ShapeKind::new_box(&label),
            StyleAttr::simple(),
            Orientation::TopToBottom,
            size(&label).add(Point::new(16.0, 10.0)),
            if node.is_initial { "initial" } else { "later" },
        )));
    }
    for ((from, to), actions) in edges {
        let mut arrow = Arrow::simple(&actions.join("\n"));
        // The layout takes a character to be as wide as its font's size.
        arrow.look.font_size = WIDTH.ceil() as usize;
        visual.add_edge(arrow, handles[from], handles[to]);
    }
    let mut canvas = Canvas {
        head: format!("{anchor}-head"),
        shapes: Vec::new(),
        labels: Vec::new(),
        least: Point::splat(f64::MAX),
        most: Point::splat(f64::MIN),
    };
    visual.do_it(false, false, false, &mut canvas);
    let corner = canvas.least.sub(Point::splat(8.0));
    let whole = canvas.most.sub(corner).add(Point::splat(8.0));
    let view = format!("{:.0} {:.0} {:.0} {:.0}", corner.x, corner.y, whole.x, whole.y);
    html! {
        svg viewBox=(view) width=(whole.x.round()) role="img" aria-label="The graph of the states" {
            marker id=(canvas.head) viewBox="0 0 10 10" refX="10" refY="5" markerWidth="8"
                markerHeight="8" orient="auto-start-reverse" { polygon points="0,1 10,5 0,9" {} }
            @for part in canvas.shapes.iter().chain(&canvas.labels) { (part) }
        }
    }
}

/// Draws through maud, so that labels stay text and the style sheet gives the colours.
struct Canvas {
    /// The id of the arrowhead.
    head: String,
    shapes: Vec<Markup>,
    labels: Vec<Markup>,
    /// The corners of all that is drawn.
    least: Point,
    most: Point,
}

impl Canvas {
    fn cover(&mut self, points: [Point; 2]) {
        for Point { x, y } in points {
            self.least = Point::new(self.least.x.min(x), self.least.y.min(y));
            self.most = Point::new(self.most.x.max(x), self.most.y.max(y));
        }
    }
}

impl RenderBackend for Canvas {
    fn draw_rect(
        &mut self,
        corner: Point,
        size: Point,
        _: &StyleAttr,
        class: Option<String>,
        _: Option<ClipHandle>,
    ) {
        self.cover([corner, corner.add(size)]);
        let [x, y, width, height] = [corner.x, corner.y, size.x, size.y].map(f64::round);
        self.shapes
            .push(html! { rect class=[class] x=(x) y=(y) width=(width) height=(height) rx="5" {} });
    }

    fn draw_text(&mut self, centre: Point, text: &str, look: &StyleAttr) {
        let half = size(text).scale(0.5);
        let corner = centre.sub(half);
        self.cover([corner, centre.add(half)]);
        let is_action = look.font_size != StyleAttr::simple().font_size;
        self.labels.push(html! {
            @for (index, line) in text.lines().enumerate() {
                @let y = corner.y + (index as f64 + 0.75) * HEIGHT;
                text .action[is_action] x=(corner.x.round()) y=(y.round()) { (line) }
            }
        });
    }

    /// The first pair is a point and its control point; each later one is the reverse.
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        (at_start, at_end): (bool, bool),
        _: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        let mut curve = String::new();
        for (index, &(a, b)) in path.iter().enumerate() {
            self.cover([a, b]);
            let (before, between) = [("M", "C"), (" ", " ")].get(index).unwrap_or(&("S", " "));
            curve += &format!("{before}{:.0},{:.0}{between}{:.0},{:.0}", a.x, a.y, b.x, b.y);
        }
        let head = |is_there: bool| is_there.then(|| format!("url(#{})", self.head));
        let arrow =
            html! { path d=(curve) marker-start=[head(at_start)] marker-end=[head(at_end)] {} };
        self.shapes.push(arrow);
    }

    // A graph of boxes has none of these.
    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
