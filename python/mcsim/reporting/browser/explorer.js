// The live picture of a tally, as explorers.py describes it, with its controls.

const MOST_SERIES = 10;
const APART = ["band", "stokes", "stokes_in"]; // Each entry has its own scale, as in frames.py.

class Explorer {
  constructor(root, spec) {
    this.spec = spec;
    this.isVolume = spec.shown.length === 3;
    this.state = {
      at: spec.start,
      across: spec.shown[0],
      up: spec.shown[1] ?? spec.series,
      isLog: spec.scales[this.blockAt(spec.start).group].log,
      isError: false,
      isFitted: false,
      hasOutlines: true,
    };
    this.controls = add(root, "div", { className: "controls" });
    const plots = add(root, "div", { className: "plots" });
    plots.dataset.shape = ["curves", "map", "volume"][spec.shown.length - 1];
    this.places = count(this.isVolume ? 3 : 1, () => add(plots, "div"));
    this.status = add(root, "p", { className: "note" });
    const readerOf = async (block) =>
      reader(spec, block, await Promise.all([block.value, block.errors].map(unpack)));
    [this.values, this.intensities] = count(2, () => remembered(readerOf));
    this.redraw = redrawer(root, () => this.draw({ ...this.state, at: { ...this.state.at } }));
    this.addControls();
  }

  axis = (name) => this.spec.axes.find((each) => each.name === name);

  blockAt(at) {
    const outer = this.spec.axes.filter(({ name }) => !this.spec.inner.includes(name));
    return this.spec.blocks[flatIndex(outer, at)];
  }

  async viewAt(state) {
    const first = Object.fromEntries(this.spec.parts.map((name) => [name, 0]));
    const [block, whole] = [state.at, { ...state.at, ...first }].map((at) => this.blockAt(at));
    const values = await this.values(block);
    const totals = whole === block ? values : await this.intensities(whole);
    const intensity = this.spec.parts.length ? (at) => totals({ ...at, ...first }) : values;
    return viewOf(this.spec, state, block, values, intensity);
  }

  set(changes) {
    Object.assign(this.state, changes);
    this.redraw();
  }

  moveTo = (at) => {
    for (const name of this.spec.shown) this.state.at[name] = at[name];
    for (const follow of this.followers) follow?.();
    this.set({ seeksPeak: false });
  };

  async draw(state) {
    const { spec, axis, places } = this;
    const view = await this.viewAt(state);
    if (state.seeksPeak) return this.moveTo(view.peak(state.at));
    const shape = spec.outlines?.axes.map((name) => axis(name).indices[state.at[name]]).join();
    const id = spec.outlines?.grids[shape];
    const grid = state.hasOutlines && id && (await labelGrid(id));
    const [across, up] = [state.across, state.up].map(axis);
    const isMap = spec.shown.length > 1 || up?.entries.length > MOST_SERIES;
    const planes = this.isVolume ? PLANES.map((names) => names.map(axis)) : [[across, up]];
    const numbers = await (isMap
      ? drawMaps(places, spec, view, state, planes, grid, this.moveTo)
      : drawCurves(places[0], view, state, across, up));
    const notes = [
      view.scale.note,
      !numbers.some(Boolean) && "Nothing has scored here, or too little has run.",
      isMap && `Grey bins are empty or have no ${state.isError ? "error" : "value"}.`,
      isMap && "Each end of the colour bar also stands for all beyond it.",
      grid && spec.outlines.note,
      spec.outlines && !id && "The page has no outlines for this case.",
    ];
    this.status.textContent = notes.filter(Boolean).join(" ");
  }

  addControls() {
    const { spec, state, isVolume } = this;
    this.controls.replaceChildren();
    const [options, sliders] = count(2, () => add(this.controls, "div"));
    const toggle = (name, key) =>
      checkbox(options, name, state[key], (is) => this.set({ [key]: is }));
    const show = (index) => this.set({ isError: index === 1 });
    menu(options, "show", ["value", "relative error"], Number(state.isError), show);
    toggle("log scale", "isLog");
    toggle("fit the scale to what is shown", "isFitted");
    if (spec.outlines) toggle("outlines", "hasOutlines");
    const onclick = () => this.set({ seeksPeak: true });
    if (isVolume) add(options, "button", { textContent: "go to the peak", onclick });
    if (spec.shown.length === 1) this.addAxisMenus(options);
    const rest = spec.axes.filter(
      ({ name }) => isVolume || ![state.across, state.up].includes(name),
    );
    state.hasSliders = rest.length > 0;
    this.followers = rest.map((axis) => {
      // Another source or pair has its light elsewhere in a volume.
      const seeksPeak = isVolume && ["source", "pair"].includes(axis.name);
      return chooser(sliders, axis, state.at, () => {
        if (APART.includes(axis.name)) this.takeOwnScale(options);
        this.set({ seeksPeak });
      });
    });
  }

  // A log scale suits an intensity, but would hide the sign of a Q.
  takeOwnScale(options) {
    this.state.isLog = this.spec.scales[this.blockAt(this.state.at).group].log;
    options.querySelector("input").checked = this.state.isLog;
  }

  // A curve can run along any axis that a block holds, unless some of its bins are left out.
  addAxisMenus(options) {
    const { across, up } = this.state;
    const free = this.spec.inner
      .map(this.axis)
      .filter((axis) => axis.kind !== "binned" || axis.edges)
      .map((axis) => axis.name);
    const others = free.filter((name) => name !== across);
    const choose = (across, up) => {
      Object.assign(this.state, { across, up: up === across ? null : up });
      this.addControls();
      this.redraw();
    };
    if (!others.length) return;
    menu(options, "along", free, free.indexOf(across), (i) => choose(free[i], up));
    const entries = ["no other axis", ...others];
    menu(options, "together", entries, others.indexOf(up) + 1, (i) =>
      choose(across, others[i - 1]),
    );
  }
}
