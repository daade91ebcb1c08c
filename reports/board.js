// The playable board. It knows no rules: positions are numbers, and the engine's tables say what
// each looks like, whose move it is, where each move leads and who has won.
(() => {
  "use strict";
  const part = (name) => document.getElementById(`play-${name}`);
  const tables = JSON.parse(part("tables").textContent);
  const WORTH = { W: "win", D: "draw", L: "loss" };
  const RESULTS = ["A draw.", "X wins.", "O wins."];
  const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  const SIDE = Math.sqrt(tables.names.length);

  let moves = []; // each is { from: position, cell }
  let line = null; // the losing line being stepped through, if any

  const agent = () => tables.agents[part("agent").selectedIndex];
  const agentSeat = () => (part("seat").value === "X" ? "O" : "X");
  const after = (move) => tables.next[move.from][move.cell];
  const position = () => (moves.length ? after(moves.at(-1)) : 0);
  const isOver = () => tables.winners[position()] >= 0;
  const isAgents = (move) => tables.movers[move.from] === agentSeat();
  const play = (cell) => moves.push({ from: position(), cell });
  const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

  function reply() {
    if (isOver() || tables.movers[position()] !== agentSeat()) return;
    const shares = agent().policy[position()];
    let left = (1 - Math.random()) * shares.reduce((sum, share) => sum + share);
    const cell = shares.findIndex((share) => share > 0 && (left -= share) <= 1e-9);
    play(cell);
  }

  function restart(newLine = null) {
    moves = [];
    line = newLine;
    if (!line) reply();
    draw();
  }

  function choose(cell) {
    if (line || tables.next[position()][cell] < 0) return;
    play(cell);
    reply();
    draw();
  }

  function undo() {
    if (!canUndo()) return;
    while (isAgents(moves.pop()) && !line);
    draw();
  }

  const canUndo = () => (line ? moves.length > 0 : moves.some((move) => !isAgents(move)));

  function stepLine() {
    if (line) {
      if (!isOver()) play(line[moves.length]);
      return draw();
    }
    if (!agent().lines[agentSeat()]) part("seat").value = agentSeat();
    restart(agent().lines[agentSeat()]);
  }

  function fill(element, at, cell, { share, latest }) {
    const mark = tables.boards[at][cell].replace(".", "");
    const worth = part("values").checked ? (WORTH[tables.values[at][cell]] ?? "") : "";
    const main = mark || (share === undefined ? "" : percent(share));
    element.firstChild.textContent = main;
    element.lastChild.textContent = worth;
    element.className = ["play-cell", mark && `mark-${mark}`, worth, latest && "latest"]
      .filter(Boolean)
      .join(" ");
    const words = [tables.names[cell], main || "free", worth].filter(Boolean);
    element.setAttribute("aria-label", words.join(", "));
  }

  function status() {
    const last = moves.at(-1);
    const who = last && (isAgents(last) ? agent().name : line ? "Its opponent" : "You");
    const played = last ? `${who} played ${tables.names[last.cell]}. ` : "";
    if (isOver()) return played + RESULTS[tables.winners[position()]];
    if (line) return `${played}Move ${moves.length} of ${line.length}, with the agent as ${agentSeat()}.`;
    return `${played}Your move, as ${part("seat").value}.`;
  }

  function draw() {
    const [here, last, own] = [position(), moves.at(-1), moves.findLast(isAgents)];
    const shares = own && agent().policy[own.from];
    tables.names.forEach((_, cell) => {
      const button = part("board").children[cell];
      fill(button, here, cell, { latest: last?.cell === cell });
      button.setAttribute("aria-disabled", Boolean(line) || tables.next[here][cell] < 0);
      const thought = { share: shares?.[cell], latest: own?.cell === cell };
      fill(part("thoughts").children[cell], own ? own.from : 0, cell, thought);
    });
    const sampled = agent().asks ? `, sampled from ${agent().asks} tries` : "";
    part("thoughts").style.visibility = own ? "visible" : "hidden";
    part("caption").textContent = own
      ? `The probability that it gave each cell on its last move${sampled}`
      : "Its move probabilities appear here once it has moved";
    part("status").textContent = status();
    part("undo").disabled = !canUndo();
    const loses = Object.keys(agent().lines).length > 0;
    const safe = agent().asks ? "No loss was found" : "It never loses";
    part("line").textContent = line ? "Next move" : loses ? "Show how it loses" : safe;
    part("line").disabled = line ? isOver() : !loses;
  }

  function moveFocus(event, cell) {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [down, right] = ARROWS[event.key];
    const wrap = (index) => (index + SIDE) % SIDE;
    part("board").children[wrap(Math.floor(cell / SIDE) + down) * SIDE + wrap((cell % SIDE) + right)].focus();
  }

  function addCell(grid, tag) {
    const element = part(grid).appendChild(document.createElement(tag));
    element.append(document.createElement("span"), document.createElement("small"));
    return element;
  }

  if (!tables.agents.length) {
    part("status").parentNode.textContent = "These agents keep state, so they cannot be tabulated.";
    return;
  }
  tables.agents.forEach(({ name }) => part("agent").add(new Option(name)));
  tables.names.forEach((name, cell) => {
    addCell("thoughts", "div");
    const button = addCell("board", "button");
    button.dataset.cell = name;
    button.addEventListener("click", () => choose(cell));
    button.addEventListener("keydown", (event) => moveFocus(event, cell));
  });
  part("agent").addEventListener("change", () => restart());
  part("seat").addEventListener("change", () => restart());
  part("values").addEventListener("change", draw);
  part("new").addEventListener("click", () => restart());
  part("undo").addEventListener("click", undo);
  part("line").addEventListener("click", stepLine);
  restart();
})();
