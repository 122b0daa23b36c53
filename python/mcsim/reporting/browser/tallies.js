// Draws a tally, as explorers.py describes it: as curves, a map or three slices.

const MOST_SERIES = 10;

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
    const digits = zmax - zmin < 2.5 ? [1, 2, 5] : [1],
      step = Math.ceil((zmax - zmin) / 8);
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

// The numbers of one block, and the words for them.
function viewOf(spec, state, block, [values, errors]) {
  const scale = spec.scales[block.group];
  const measurement = (at) => {
    let flat = 0;
    for (let i = 0; i < spec.inner.length; i++) {
      const index = at[spec.inner[i]] - block.start[i];
      if (index < 0 || index >= block.shape[i]) return [0, 0];
      flat = flat * block.shape[i] + index;
    }
    return [values[flat] * block.scale, errors[flat] * block.scale];
  };
  const drawn = (at) => {
    const [value, error] = measurement(at);
    if (state.isError) return [value && (100 * error) / Math.abs(value), 0];
    return [state.isLog ? Math.abs(value) : value, error];
  };
  const describe = (at) => {
    const [value, error] = measurement(at),
      share = (100 * error) / Math.abs(value);
    return [
      `${scale.label}: ${value === 0 ? "0 (nothing scored)" : measured(value, error)}`,
      ...(share > 0 ? [`relative error: ${Number(share.toPrecision(2))}%`] : []),
      ...spec.axes.map((axis) => `${axis.name}: ${axis.entries[at[axis.name]]}`),
    ];
  };
  const peak = (at) => {
    // It is sought among the bins of this frame.
    const found = { ...at },
      here = { ...at },
      sides = spec.shown.map((name) => spec.inner.indexOf(name));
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
    ? "relative error (%)"
    : `${state.isLog && scale.low < 0 ? "magnitude of " : ""}${scale.label}`;
  return { scale, label, drawn, describe, peak };
}

function drawCurves(place, view, state, along, series) {
  const colour = (i) => COLOURS.series[i % COLOURS.series.length],
    numbers = [],
    reach = [];
  const atOf = (i, s) => ({ ...state.at, ...(series && { [series.name]: s }), [along.name]: i });
  const order = count(along.entries.length, (i) => i);
  if (along.values) order.sort((a, b) => along.values[a] - along.values[b]);
  const places = order.map((i) =>
    along.edges ? middle(along.edges, i) : (along.values?.[i] ?? i),
  );
  const isJoined = along.values && new Set(along.values).size === order.length;
  const traces = (series?.entries ?? [""]).flatMap((name, s, all) => {
    const points = order.map((i) => view.drawn(atOf(i, s)));
    const y = points.map(([value]) =>
      value === 0 && (state.isLog || state.isError) ? NaN : value,
    );
    const style = {
      legendgroup: `${s}`,
      name: plain(name),
      line: { color: colour(s), width: 1.5 },
    };
    const dodge = along.kind === "named" ? (0.6 * (s - (all.length - 1) / 2)) / all.length : 0;
    numbers.push(...y);
    reach.push(...y, ...points.map(([value, error]) => value + Math.sign(value) * error));
    if (!state.isLog)
      reach.push(...points.map(([value, error]) => value - Math.sign(value) * error));
    const marks = {
      ...style,
      x: places.map((x) => x + dodge),
      y,
      meta: s,
      uid: `marks${s}`,
      hoverinfo: "none",
      showlegend: !along.edges,
      mode: isJoined ? "lines+markers" : "markers",
      marker: { color: colour(s), size: order.length > 50 ? 3 : 6, opacity: along.edges ? 0 : 1 },
      error_y: {
        array: points.map(([, error]) => error),
        visible: !state.isError,
        color: `${colour(s)}77`,
        thickness: 1,
        width: 0,
      },
    };
    if (!along.edges) return [marks];
    return [
      {
        ...style,
        x: order.flatMap((i) => along.edges.slice(i, i + 2)),
        y: y.flatMap((value) => [value, value]),
        uid: `steps${s}`,
        mode: "lines",
        hoverinfo: "skip",
      },
      marks,
    ];
  });
  const ends = [
    ...limits(view.scale, state, reach),
    ...(state.isFitted || !state.sliders ? [] : limits(view.scale, state)),
  ];
  // Bars on a log scale can reach down without end, so the range is not left to plotly.
  const hasZeros = !state.isLog && numbers.includes(0);
  const [low, high] = [Math.min, Math.max].map((best) => best(...ends, ...(hasZeros ? [0] : []))),
    margin = 0.05 * (high - low);
  const yaxis = {
    ...axisLayout({ label: view.label, log: state.isLog }),
    range: [low - margin, high + margin],
  };
  const layout = {
    xaxis: axisLayout(along),
    yaxis,
    uirevision: along.name,
    showlegend: Boolean(series),
    legend: {
      title: { text: plain(series?.name ?? "") },
      uirevision: series?.name,
      tracegroupgap: 0,
    },
  };
  const describe = (point) => view.describe(atOf(order[point.pointIndex], point.data.meta));
  return plot(place, traces, layout, describe).then(() => numbers);
}

// Each of `planes` has the axes across and up a map and, in a volume, its normal.
async function drawMaps(places, spec, view, state, planes, grid, moved) {
  const atOf = ([across, up], [j, i], at = { ...state.at }) =>
    Object.assign(at, { [across.name]: i, [up.name]: j });
  const maps = planes.map(([across, up]) => {
    const at = { ...state.at };
    return count(up.entries.length, (j) =>
      count(across.entries.length, (i) => {
        at[across.name] = i;
        at[up.name] = j;
        return view.drawn(at)[0];
      }),
    );
  });
  const numbers = maps.flat(2),
    colours = colouring(spec, view, state, state.isFitted ? numbers : null);
  await Promise.all(
    planes.map((plane, p) => {
      const [across, up] = plane.map(asCells),
        normal = plane[2],
        index = state.at[normal?.name];
      const z = maps[p].map((row) =>
        row.map((number) => (!number ? null : state.isLog ? Math.log10(number) : number)),
      );
      const traces = [
        {
          type: "heatmap",
          x: across.edges,
          y: up.edges,
          z,
          hoverinfo: "none",
          ...colours,
          showscale: p === planes.length - 1,
        },
      ];
      const layout = mapLayout(across, up, normal && `${normal.name} = ${normal.entries[index]}`);
      if (grid) {
        const names = normal ? PLANES[p] : spec.outlines.plane,
          place = normal ? middle(normal.edges, index) : grid.edges[names[2]][0];
        layout.shapes = outlines(grid, names, place);
        traces.push(...marksNear(spec.outlines.marks, grid, names, place));
      }
      const pick = normal && ((point) => moved(atOf(plane, point.pointIndex)));
      return plot(
        places[p],
        traces,
        layout,
        (point) => view.describe(atOf(plane, point.pointIndex)),
        pick,
      );
    }),
  );
  return numbers;
}

function explore(root, spec) {
  const axis = (name) => spec.axes.find((each) => each.name === name),
    isVolume = spec.shown.length === 3;
  const outer = spec.axes.filter(({ name }) => !spec.inner.includes(name));
  const state = {
    at: spec.start,
    across: spec.shown[0],
    up: spec.shown[1] ?? spec.series,
    hasOutlines: true,
    isLog: spec.scales[0].log,
    isError: false,
    isFitted: false,
  };
  const controls = add(root, "div", { className: "controls" }),
    plots = add(root, "div", { className: "plots" });
  const places = count(isVolume ? 3 : 1, () => add(plots, "div")),
    status = add(root, "p", { className: "note status" });
  const unpacked = remembered((block) => Promise.all([unpack(block.value), unpack(block.errors)]));
  const set = (changes) => {
    Object.assign(state, changes);
    redraw();
  };
  let followers = [];
  const moveTo = (at) => {
    for (const name of spec.shown) state.at[name] = at[name];
    followers.forEach((follow) => follow?.());
    redraw();
  };
  const rebuild = (changes) => {
    set(changes);
    addControls();
  };

  const redraw = redrawer(root, async () => {
    const now = { ...state, at: { ...state.at } },
      block = spec.blocks[flatIndex(outer, now.at)];
    const view = viewOf(spec, now, block, await unpacked(block)),
      [across, up] = [axis(now.across), axis(now.up)];
    if (now.seeksPeak) {
      state.seeksPeak = false;
      return moveTo(view.peak(now.at));
    }
    const key = spec.outlines?.axes.map((name) => axis(name).indices[now.at[name]]).join();
    const id = spec.outlines?.grids[key],
      grid = now.hasOutlines && id && (await labelGrid(id));
    const isMap = spec.shown.length > 1 || up?.entries.length > MOST_SERIES;
    const planes = isVolume ? PLANES.map((names) => names.map(axis)) : [[across, up]];
    plots.dataset.shape = isVolume ? "volume" : spec.shown.length > 1 ? "map" : "curves";
    const numbers = await (isMap
      ? drawMaps(places, spec, view, now, planes, grid, moveTo)
      : drawCurves(places[0], view, now, across, up));
    status.textContent = [
      view.scale.note,
      !numbers.some(Boolean) &&
        "nothing to draw here: no score, no error yet, or a case that has not run",
      isMap &&
        `grey bins are empty or have no ${now.isError ? "error" : "value"}; the colour bar's ends also stand for all beyond them`,
      grid && spec.outlines.note,
      spec.outlines && !id && "the page has no outlines for this case",
    ]
      .filter(Boolean)
      .join("; ")
      .replace(/^.+/, (text) => `${text[0].toUpperCase()}${text.slice(1)}.`);
  });

  function addControls() {
    controls.replaceChildren();
    const [options, sliders] = count(2, () => add(controls, "div"));
    menu(options, "show", ["value", "relative error"], Number(state.isError), (i) =>
      set({ isError: i === 1 }),
    );
    checkbox(options, "log scale", state.isLog, (isLog) => set({ isLog }));
    checkbox(options, "fit the scale to what is shown", state.isFitted, (isFitted) =>
      set({ isFitted }),
    );
    if (spec.outlines)
      checkbox(options, "outlines", state.hasOutlines, (hasOutlines) => set({ hasOutlines }));
    if (isVolume)
      add(options, "button", {
        textContent: "go to the peak",
        onclick: () => set({ seeksPeak: true }),
      });
    const free = spec.inner.filter((name) => axis(name).kind !== "binned" || axis(name).edges);
    if (spec.shown.length === 1 && free.length > 1) {
      const others = free.filter((name) => name !== state.across);
      menu(options, "along", free, free.indexOf(state.across), (i) =>
        rebuild({ across: free[i], up: free[i] === state.up ? null : state.up }),
      );
      menu(options, "together", ["no other axis", ...others], others.indexOf(state.up) + 1, (i) =>
        rebuild({ up: others[i - 1] }),
      );
    }
    const hidden = spec.axes.filter(
      ({ name }) => isVolume || (name !== state.across && name !== state.up),
    );
    state.sliders = hidden.length;
    // Another source or pair has its light elsewhere in a volume.
    followers = hidden.map((each) =>
      chooser(sliders, each, state.at, () =>
        set({ seeksPeak: isVolume && ["source", "pair"].includes(each.name) }),
      ),
    );
  }
  addControls();
  return redraw();
}
