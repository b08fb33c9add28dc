// For run_page.py: how long a large report takes to open and to answer.
const time = (label, action) => {
  const start = action ? performance.now() : 0;
  action?.();
  document.body.getBoundingClientRect(); // Includes the layout.
  say(`${label}: ${Math.round(performance.now() - start)} ms`);
};
time("open");
time("sort by kernel", () => all("#launches th button")[1].click());
time("sort by occupancy", () => all("#launches th button")[2].click());
time("filter", () => type(all("#launches input")[0], "k99"));
time("select", () => all("#launches tbody tr")[3].click());
time("sort kernels", () => all("#kernels th button")[0].click());
