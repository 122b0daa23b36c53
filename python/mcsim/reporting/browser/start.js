// Draws each live picture when it first comes into view. If that fails, the still ones come back.

const watcher = new IntersectionObserver(
  (sightings) => {
    for (const { target } of sightings.filter((each) => each.isIntersecting)) {
      watcher.unobserve(target);
      const show = async () =>
        (target.id === "live-geometry" ? showGeometry : explore)(target, read(`${target.id}-data`));
      show().catch((error) => {
        target.closest("section").classList.remove("scripted");
        throw error;
      });
    }
  },
  { rootMargin: "200px" },
);

for (const root of document.querySelectorAll(".live")) {
  root.closest("section").classList.add("scripted");
  watcher.observe(root);
}
