// Each view attaches itself to the page when it is imported.
const starting = document.getElementById("starting");
const views = ["status", "unit-bar", "concept-panel", "summary-panel", "filmstrip", "overview"];

try {
  await import("./sync.js");
  await Promise.all([...views, "keyboard"].map((name) => import(`./${name}.js`)));
  starting.remove();
} catch (error) {
  starting.textContent = error.message;
}
