// Draws one frame of a tally: as curves, a map or three slices.

// The least and the greatest number of a scale, as drawn. `fitted` holds numbers to fit it to.
function limits(scale, state, fitted) {
  let { low, high, least } = state.isError ? { low: 0.1, high: 100, least: 0.1 } : scale;
  const scores = fitted?.filter(Boolean);
  if (scores?.length) {
    [low, high] = [Math.min, Math.max].map((best) => scores.reduce((a, b) => best(a, b)));
    least = scores.reduce((a, b) => Math.min(a, Math.abs(b)), Infinity);
  }
  const most = Math.max(high, -low);
  if (state.isLog) return [Math.log10(Math.min(least, most / 10)), Math.log10(most)];
  if (scale.signed && !state.isError) return [-most, most];
  return [low > high / 10 && low < 0.999 * high ? low : Math.min(low, 0), Math.max(high, 0)];
}

function colouring(spec, view, state, fitted) {
  let [zmin, zmax] = limits(view.scale, state, fitted);
  const isSigned = zmin < 0 && zmax > 0 && !state.isLog;
  if (state.isLog) zmin = Math.max(zmin, zmax - 12);
  if (isSigned) zmin = -(zmax = Math.max(zmax, -zmin));
  const colorbar = {
    title: { text: plain(view.label), side: "right" },
    thickness: 14,
    exponentformat: "power",
  };
  if (state.isLog) {
    const digits = zmax - zmin < 2.5 ? [1, 2, 5] : [1];
    const step = Math.ceil((zmax - zmin) / 8);
    const ticks = count(14, (i) => Math.floor(zmin) + i * step).flatMap((power) =>
      digits.map((d) => [d, power]),
    );
    colorbar.tickvals = ticks.map(([digit, power]) => power + Math.log10(digit));
    colorbar.ticktext = ticks.map(([digit, power]) =>
      Math.abs(power) < 3
        ? `${Number(`${digit}e${power}`)}`
        : `${digit > 1 ? `${digit}×` : ""}10<sup>${power}</sup>`,
    );
  }
  return {
    zmin,
    zmax,
    colorbar,
    colorscale: COLOURS[state.isError ? "error" : isSigned ? "signed" : spec.colours],
  };
}

// Gives the value and the error at a place in a block.
function reader(spec, block, [values, errors]) {
  return (at) => {
    let flat = 0;
    for (let i = 0; i < spec.inner.length; i++) {
      const index = at[spec.inner[i]] - block.start[i];
      if (index < 0 || index >= block.shape[i]) return [0, 0];
      flat = flat * block.shape[i] + index;
    }
    return [values[flat] * block.scale, errors[flat] * block.scale];
  };
}

// The numbers of one block, and the words for them. `intensity` reads the I or the M00 of the same
// bins, beside which the error of a Q, U or V is judged. For other tallies it is the value itself.
function viewOf(spec, state, block, measurement, intensity) {
  const scale = spec.scales[block.group];
  const shareAt = (at) => {
    const size = Math.abs(intensity(at)[0]);
    return size && (100 * measurement(at)[1]) / size;
  };
  const shareName = spec.parts.length ? "error over the intensity" : "relative error";
  const drawn = (at) => {
    const [value, error] = measurement(at);
    if (state.isError) return [shareAt(at), 0];
    return [state.isLog ? Math.abs(value) : value, error];
  };
  const describe = (at) => {
    const [value, error] = measurement(at);
    const share = shareAt(at);
    return [
      `${scale.label}: ${intensity(at)[0] === 0 ? "0 (nothing scored)" : measured(value, error)}`,
      ...(share > 0 ? [`${shareName}: ${Number(share.toPrecision(2))}%`] : []),
      ...spec.axes.map((axis) => `${axis.caption}: ${axis.entries[at[axis.name]]}`),
    ];
  };
  const peak = (at) => {
    // It is sought among the bins of this frame.
    const found = { ...at };
    const here = { ...at };
    const sides = spec.shown.map((name) => spec.inner.indexOf(name));
    let height = 0;
    const search = ([side, ...rest]) => {
      for (let i = 0; i < block.shape[side]; i++) {
        here[spec.inner[side]] = block.start[side] + i;
        const size = rest.length ? search(rest) : Math.abs(measurement(here)[0]);
        if (size > height) {
          height = size;
          Object.assign(found, here);
        }
      }
    };
    search(sides.sort());
    return found;
  };
  const label = state.isError
    ? `${shareName} (%)`
    : `${state.isLog && scale.low < 0 ? "magnitude of " : ""}${scale.label}`;
  return { scale, label, drawn, describe, peak };
}

// One curve. `points` are its values and errors, at the entries `order` of the axis `along`.
function curveTraces(along, order, points, { number, name, shift }) {
  const color = COLOURS.series[number % COLOURS.series.length];
  const y = points.map(([value]) => value);
  const shared = { legendgroup: `${number}`, name: plain(name), line: { color, width: 1.5 } };
  // Rows of a table can share a value, and then are no curve.
  const isJoined = along.values && new Set(along.values).size === order.length;
  const placeOf = (i) => (along.edges ? middle(along.edges, i) : (along.values?.[i] ?? i + shift));
  const marks = {
    ...shared,
    x: order.map(placeOf),
    y,
    meta: number,
    uid: `marks${number}`,
    hoverinfo: "none",
    showlegend: !along.edges,
    mode: isJoined ? "lines+markers" : "markers",
    marker: { color, size: order.length > 50 ? 3 : 6, opacity: along.edges ? 0 : 1 },
    error_y: {
      array: points.map(([, error]) => error),
      color: `${color}77`,
      thickness: 1,
      width: 0,
    },
  };
  if (!along.edges) return [marks];
  const steps = {
    x: order.flatMap((i) => along.edges.slice(i, i + 2)),
    y: y.flatMap((v) => [v, v]),
  };
  return [{ ...shared, ...steps, uid: `steps${number}`, mode: "lines", hoverinfo: "skip" }, marks];
}

// Bars on a log scale can reach down without end, so the range is not left to plotly.
function valueRange(view, state, points) {
  const tips = points.flatMap(([value, error]) => {
    const bar = Math.sign(value) * error;
    return [value, value + bar, state.isLog ? value : value - bar];
  });
  const ends = limits(view.scale, state, tips);
  if (state.hasSliders && !state.isFitted) ends.push(...limits(view.scale, state));
  if (!state.isLog && tips.includes(0)) ends.push(0);
  const margin = 0.05 * (Math.max(...ends) - Math.min(...ends));
  return [Math.min(...ends) - margin, Math.max(...ends) + margin];
}

// Like drawMaps, it gives the numbers that it drew.
async function drawCurves(place, view, state, along, series) {
  const names = series?.entries ?? [""];
  const order = count(along.entries.length, (i) => i);
  if (along.values) order.sort((a, b) => along.values[a] - along.values[b]);
  const atOf = (i, s) => ({ ...state.at, ...(series && { [series.name]: s }), [along.name]: i });
  const gapped = (point) => (point[0] === 0 && (state.isLog || state.isError) ? [NaN, 0] : point);
  const curves = names.map((_, s) => order.map((i) => gapped(view.drawn(atOf(i, s)))));
  const traces = names.flatMap((name, number) => {
    const shift = (0.6 * (number - (names.length - 1) / 2)) / names.length;
    return curveTraces(along, order, curves[number], { number, name, shift });
  });
  const range = valueRange(view, state, curves.flat());
  const layout = {
    xaxis: axisLayout(along),
    yaxis: { ...axisLayout({ label: view.label, log: state.isLog }), range },
    uirevision: along.name,
    showlegend: Boolean(series),
    legend: {
      title: { text: plain(series?.name ?? "") },
      uirevision: series?.name,
      tracegroupgap: 0,
    },
  };
  const describe = (point) => view.describe(atOf(order[point.pointIndex], point.data.meta));
  await plot(place, traces, layout, describe);
  return curves.flat().map(([value]) => value);
}

function mapRows(view, state, [across, up]) {
  const at = { ...state.at };
  return count(up.entries.length, (j) =>
    count(across.entries.length, (i) => {
      at[across.name] = i;
      at[up.name] = j;
      return view.drawn(at)[0];
    }),
  );
}

// Each of `planes` has the axes across and up a map and, in a volume, its normal.
async function drawMaps(places, spec, view, state, planes, grid, moveTo) {
  const maps = planes.map((plane) => mapRows(view, state, plane));
  const numbers = maps.flat(2);
  const colours = colouring(spec, view, state, state.isFitted ? numbers : null);
  const scaled = (number) => (!number ? null : state.isLog ? Math.log10(number) : number);
  const draw = (plane, p) => {
    const [across, up, normal] = plane.map(asCells);
    const index = state.at[normal?.name];
    const atOf = ({ pointIndex: [j, i] }) => ({ ...state.at, [across.name]: i, [up.name]: j });
    const cells = { x: across.edges, y: up.edges, z: maps[p].map((row) => row.map(scaled)) };
    const showscale = p === planes.length - 1;
    const traces = [{ type: "heatmap", hoverinfo: "none", ...cells, ...colours, showscale }];
    const layout = mapLayout(across, up, normal && `${normal.caption} = ${normal.entries[index]}`);
    if (grid) {
      const names = normal ? PLANES[p] : spec.outlines.plane;
      const place = normal ? middle(normal.edges, index) : grid.edges[names[2]][0];
      layout.shapes = outlines(grid, names, place);
      traces.push(...marksNear(spec.outlines.marks, grid, names, place));
    }
    const pick = normal && ((point) => moveTo(atOf(point)));
    return plot(places[p], traces, layout, (point) => view.describe(atOf(point)), pick);
  };
  await Promise.all(planes.map(draw));
  return numbers;
}
