// Keys and the running total. Whatever has a data-key is worked by that key.
const mark = document.querySelector("#mark");

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const typing = target.matches("textarea, input:not([type=checkbox])");
  const chord = event.ctrlKey || event.metaKey || event.altKey;
  let control = null;
  if (key === "Escape") target.blur();
  else if (key === "Enter" && target.matches("[data-own-button] input")) {
    control = target.parentElement.querySelector("button");
  } else if (key === "Enter" ? saves(event) : !typing && !chord) {
    control = document.querySelector(`[data-key~="${CSS.escape(key)}"]`);
  }
  if (!control) return;
  event.preventDefault();
  if (event.repeat) return; // a key held down must not mark answers unread
  if (!control.select || control.type === "checkbox") return control.click();
  control.closest("details")?.setAttribute("open", "");
  control.focus();
  if (control.matches("input")) control.select();
});

function saves({ target, shiftKey, isComposing }) {
  return !shiftKey && !isComposing && !target.matches("a, button, summary");
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("img")) target.classList.toggle("zoomed");
});

if (mark) {
  let unsaved = "unsaved" in mark.dataset;
  const showTotal = () => {
    let total = Number(mark.elements.points.value.replace(",", ".") || NaN);
    for (const item of mark.querySelectorAll(":checked")) total += Number(item.dataset.points);
    total = Math.min(Math.max(total, 0), mark.dataset.max);
    mark.querySelector("output").value = isNaN(total) ? "?" : Math.round(total * 100) / 100;
  };
  showTotal();
  mark.addEventListener("input", () => {
    unsaved = true;
    showTotal();
  });
  mark.addEventListener("submit", () => (unsaved = false));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
}
