// Draws each live picture when it first comes into view. If that fails, the still ones come back.

async function show(root) {
  const spec = read(`${root.id}-data`);
  await (root.id === "live-geometry"
    ? showGeometry(root, spec)
    : new Explorer(root, spec).redraw());
}

function showThoseInView(sightings) {
  for (const { target } of sightings.filter((each) => each.isIntersecting)) {
    watcher.unobserve(target);
    show(target).catch((error) => {
      target.closest("section").classList.remove("scripted");
      throw error;
    });
  }
}

const watcher = new IntersectionObserver(showThoseInView, { rootMargin: "200px" });
for (const root of document.querySelectorAll(".live")) {
  root.closest("section").classList.add("scripted");
  watcher.observe(root);
}
