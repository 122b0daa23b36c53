// The axes of maps, and the materials and instruments in their planes.

const PLANES = [
  ["x", "y", "z"],
  ["x", "z", "y"],
  ["y", "z", "x"],
]; // across, up and normal
const MOST_TRUE_ASPECT = 8;
const MOST_BOLD_PATH = 500_000; // characters

function axisLayout(axis) {
  const layout = {
    title: { text: plain(axis.label) },
    type: axis.log ? "log" : "linear",
    zeroline: false,
    automargin: true,
    exponentformat: "power",
    showline: true,
    mirror: true,
    ticks: "outside",
  };
  if (axis.kind !== "named") return layout;
  const tickvals = axis.entries
    .map((_, i) => i)
    .filter((i) => i % Math.ceil(axis.entries.length / 24) === 0);
  const short = (name) => (name.length > 25 ? `${name.slice(0, 12)}…${name.slice(-12)}` : name);
  return { ...layout, tickvals, ticktext: tickvals.map((i) => plain(short(axis.entries[i]))) };
}

// The entries of an axis without bins get cells of equal width, as names do.
const asCells = (axis) =>
  axis.edges
    ? axis
    : { ...axis, kind: "named", log: false, edges: count(axis.entries.length + 1, (i) => i - 0.5) };

function mapLayout(across, up, title) {
  const ends = (axis) =>
    [axis.edges[0], axis.edges.at(-1)].map((x) => (axis.log ? Math.log10(x) : x));
  const [[left, right], [bottom, top]] = [ends(across), ends(up)];
  const isPlace = across.spatial && up.spatial;
  const isToScale =
    isPlace && Math.abs(Math.log((right - left) / (top - bottom))) <= Math.log(MOST_TRUE_ASPECT);
  const side = (axis, range) => ({
    ...axisLayout(axis),
    range,
    showgrid: false,
    constrain: "domain",
  });
  const words = [title, isPlace && !isToScale && "not to scale"].filter(Boolean).join("; ");
  return {
    title: { text: plain(words), font: { size: 13 }, x: 0.02 },
    plot_bgcolor: "#ebebeb",
    showlegend: false,
    uirevision: `${across.name} ${up.name}`,
    xaxis: side(across, [left, right]),
    yaxis: { ...side(up, up.down ? [top, bottom] : [bottom, top]), scaleanchor: isToScale && "x" },
  };
}

const labelGrid = (() => {
  const grids = {};
  return (id) =>
    (grids[id] ??= (async (grid) => ({ ...grid, labels: await unpack(grid.labels) }))(read(id)));
})();

// The rows of a grid's labels in one plane, where `index` counts along its normal.
function labelRows({ edges, labels }, [across, up, normal], index) {
  const size = (name) => edges[name].length - 1;
  const stride = { x: size("y") * size("z"), y: size("z"), z: 1 };
  const first = index * stride[normal];
  return count(size(up), (j) =>
    count(size(across), (i) => labels[first + i * stride[across] + j * stride[up]]),
  );
}

// The borders between materials in a plane. One path draws far faster than as many lines.
function outlines(grid, plane, place) {
  const rows = labelRows(grid, plane, binAt(grid.edges[plane[2]], place));
  const [x, y] = plane.map((name) => grid.edges[name]);
  let path = "";
  const trace = (along, between, label, segment) => {
    for (let j = 1; j < between.length - 1; j++) {
      const differs = (i) => i < along.length - 1 && label(i, j - 1) !== label(i, j);
      for (let i = 0; i < along.length; i++) {
        const first = i;
        while (differs(i)) i++;
        if (i > first) path += segment(along[first], along[i], between[j]);
      }
    }
  };
  trace(
    x,
    y,
    (i, j) => rows[j][i],
    (from, to, at) => `M${from},${at}H${to}`,
  );
  trace(
    y,
    x,
    (i, j) => rows[i][j],
    (from, to, at) => `M${at},${from}V${to}`,
  );
  // A dark line on a light one shows on every colour. Those of a lattice would hide the field.
  const isCrowded = path.length > MOST_BOLD_PATH;
  const lines = isCrowded
    ? [["#00000055", 0.5]]
    : [
        ["#ffffff66", 2],
        ["#000000aa", 0.8],
      ];
  return path
    ? lines.map(([color, width]) => ({ type: "path", path, line: { color, width } }))
    : [];
}

// The sources, detectors and points of tallies that lie in a plane, or nearly so.
function marksNear(marks, grid, [across, up, normal], place) {
  const reach =
    0.025 * Math.max(...[across, up].map((name) => grid.edges[name].at(-1) - grid.edges[name][0]));
  return marks
    .filter(({ symbol }) => symbol)
    .map((mark) => {
      const near = (name) =>
        mark[name].filter((_, i) => Math.abs(mark[normal][i] - place) <= reach);
      const marker = {
        symbol: mark.symbol,
        color: mark.colour,
        size: 8,
        line: { color: "white", width: 1 },
      };
      return { x: near(across), y: near(up), mode: "markers", marker, hoverinfo: "skip" };
    });
}
