// Draws the geometry, as geometry.py describes it: in 3-D and as slices.

async function drawScene(place, spec, shape, grid, marks, state) {
  const meshes = await Promise.all(
    read(shape.surfaces).map(async ({ name, colour, points, corners, ...look }) => {
      const [[x, y, z], [i, j, k]] = await Promise.all(
        [points, corners].map((each) => Promise.all(each.map(unpack))),
      );
      return {
        type: "mesh3d",
        x,
        y,
        z,
        i,
        j,
        k,
        name: plain(name),
        color: colour,
        showlegend: true,
        opacity: state.seesThrough ? look.opacity : 1,
        visible: look.hidden ? "legendonly" : true,
        hoverinfo: "skip",
        flatshading: look.flat,
        lighting: {
          ambient: 0.68,
          diffuse: 0.5,
          specular: 0.05,
          facenormalsepsilon: 0,
          vertexnormalsepsilon: 0,
        },
      };
    }),
  );
  const lines = marks.map((mark) => ({
    type: "scatter3d",
    ...markTrace(mark),
    x: mark.x,
    y: mark.y,
    z: mark.z,
  }));
  const side = (name) => ({ title: { text: `${name} (${spec.unit})` }, showspikes: false });
  const camera = cameraFor(spec, grid, marks);
  const scene = {
    xaxis: side("x"),
    yaxis: side("y"),
    zaxis: side("z"),
    camera,
    aspectmode: spec.layered ? "manual" : "data",
    aspectratio: spec.layered ? { x: 1.2, y: 1.2, z: 0.7 } : undefined,
    dragmode: spec.down ? "orbit" : "turntable",
  };
  return plot(place, [...meshes, ...lines], {
    scene,
    uirevision: "kept",
    showlegend: true,
    legend: { y: 0.9 },
    margin: { t: 0, r: 0, b: 0, l: 0 },
  });
}

// From the broad side and the side of the sources, far enough away to see it all.
function cameraFor(spec, grid, marks) {
  const spans = ["x", "y", "z"].map((name) => {
    const places = [...grid.edges[name], ...marks.flatMap((mark) => mark[name])].filter(
      (x) => x !== null,
    );
    return places.reduce((a, b) => Math.max(a, b)) - places.reduce((a, b) => Math.min(a, b));
  });
  // Plotly scales the sides of a scene so that their product is 1.
  const reach = spec.layered
    ? 2.3
    : (1.3 * Math.hypot(...spans)) / Math.cbrt(spans[0] * spans[1] * spans[2]);
  const [x, y] = spans[1] > 1.5 * spans[0] ? [0.72, 0.3] : [0.52, 0.7];
  const up = spec.down ? -1 : 1;
  const sources = marks.find(({ name }) => name === "sources");
  const side = (name, usual) => {
    if (spec.layered || !sources) return usual;
    const [low, high] = [grid.edges[name][0], grid.edges[name].at(-1)];
    const mean = sources[name].reduce((a, b) => a + b) / sources[name].length;
    const share = (mean - low) / (high - low) - 0.5;
    return Math.abs(share) > (name === "z" ? 0.4 : 0.1) ? Math.sign(share) : usual;
  };
  return {
    eye: {
      x: reach * x * side("x", 1),
      y: reach * y * side("y", -up),
      z: reach * 0.45 * side("z", up),
    },
    up: { x: 0, y: 0, z: up },
    center: { x: 0, y: 0, z: -0.12 * up },
  };
}

function markTrace({ name, colour, symbol, text }) {
  const look = symbol
    ? {
        mode: "markers",
        marker: { symbol, color: colour, size: 5 },
        hoverinfo: "text",
        text: text.map(plain),
      }
    : { mode: "lines", line: { color: colour, width: 2 }, hoverinfo: "skip" };
  return { name: plain(name), ...look };
}

function drawSlices(places, spec, grid, marks, axes, state, moved) {
  const colours = ["#ffffff", ...spec.materials.map(({ colour }) => colour)];
  const colorscale = colours.flatMap((colour, i) => [
    [i / colours.length, colour],
    [(i + 1) / colours.length, colour],
  ]);
  return Promise.all(
    (spec.layered ? [PLANES[1]] : PLANES).map((plane, p) => {
      const [across, up, normal] = plane.map((name) => axes[name]);
      const index = state.at[normal.name];
      const z = labelRows(grid, plane, index);
      const atOf = ([j, i]) => ({ ...state.at, [across.name]: i, [up.name]: j });
      const map = {
        type: "heatmap",
        x: across.edges,
        y: up.edges,
        z,
        colorscale,
        zmin: -0.5,
        zmax: colours.length - 0.5,
        showscale: false,
        hoverinfo: "none",
      };
      const describe = ({ z: label, pointIndex }) => [
        spec.materials[label - 1]?.name ?? "the surroundings",
        ...["x", "y", "z"].map((name) => `${name}: ${axes[name].entries[atOf(pointIndex)[name]]}`),
      ];
      const layout = mapLayout(
        across,
        up,
        !spec.layered && `${normal.name} = ${normal.entries[index]}`,
      );
      const near = marksNear(marks, grid, plane, middle(normal.edges, index));
      return plot(places[p], [map, ...near], layout, describe, (point) =>
        moved(atOf(point.pointIndex)),
      );
    }),
  );
}

// Each cell is named by its centre, where it was sampled, to the second digit of its width.
function cellAxis(spec, name, edges) {
  const entries = count(edges.length - 1, (i) => {
    const decimals = Math.max(0, 1 - Math.floor(Math.log10(edges[i + 1] - edges[i])));
    return `${Number(middle(edges, i).toFixed(decimals))} ${spec.unit}`;
  });
  const look = { spatial: !spec.layered, down: name === "z" && spec.down };
  return { name, caption: name, edges, entries, label: `${name} (${spec.unit})`, ...look };
}

function showGeometry(root, spec) {
  const at = Object.fromEntries(spec.axes.map(({ name }) => [name, 0]));
  const state = { at, seesThrough: true };
  const [above, scene, below, plots, key] = ["controls", "scene", "controls", "plots", "key"].map(
    (className) => add(root, "div", { className }),
  );
  const [options, sliders] = [above, below].map((each) => add(each, "div"));
  const places = count(spec.layered ? 1 : 3, () => add(plots, "div"));
  for (const { name, colour } of spec.materials)
    add(key, "span", { textContent: name }).style.borderColor = colour;
  let drawn = {};
  const redraw = redrawer(root, async () => {
    const { marks, shape: number } = spec.cases[flatIndex(spec.axes, at)];
    const shape = spec.shapes[number];
    const grid = await labelGrid(shape.grid);
    const axes = Object.fromEntries(
      [..."xyz"].map((name) => [name, cellAxis(spec, name, grid.edges[name])]),
    );
    const moveTo = (place) => {
      for (const name of "xyz") at[name] = place(name);
      sliders.replaceChildren();
      for (const name of spec.layered ? "" : "xyz") chooser(sliders, axes[name], at, redraw);
    };
    if (shape !== drawn.shape) moveTo((name) => binAt(grid.edges[name], shape.through[name]));
    await drawSlices(places, spec, grid, marks, axes, state, (clicked) => {
      moveTo((name) => clicked[name]);
      redraw();
    });
    const isNew = marks !== drawn.marks || state.seesThrough !== drawn.seesThrough;
    drawn = { shape, marks, seesThrough: state.seesThrough };
    if (isNew) await drawScene(scene, spec, shape, grid, marks, state);
  });
  checkbox(options, "see through outer materials", true, (seesThrough) => {
    state.seesThrough = seesThrough;
    redraw();
  });
  for (const axis of spec.axes) chooser(options, axis, at, redraw);
  return redraw();
}
