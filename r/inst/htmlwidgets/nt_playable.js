// Puts the engine's noughts-board element into a widget, and tells Shiny how its game stands.
HTMLWidgets.widget({
  name: "nt_playable",
  type: "output",
  factory(el) {
    if (HTMLWidgets.shinyMode) {
      el.addEventListener("noughts-change", ({ detail }) => Shiny.setInputValue(`${el.id}_state`, detail));
    }
    return {
      renderValue({ tables }) {
        const board = document.createElement("noughts-board");
        board.setAttribute("tables", tables);
        el.replaceChildren(board);
      },
      resize() {},
    };
  },
});
