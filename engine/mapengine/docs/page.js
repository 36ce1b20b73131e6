// A rule that writes more lines than this copies fields in bulk.
const MAX_LINES_OF_SPECIFIC_RULE = 3;
const SCROLL_MARGIN_PIXELS = 60;
// A heading above this offset from the top of the window belongs to the current section.
const CURRENT_HEADING_PIXELS = 120;

const queryAll = (selector, root = document) => [...root.querySelectorAll(selector)];
const splitWords = (text) => (text || "").split(" ").filter(Boolean);

function onEscape(element, callback) {
  element.addEventListener("keydown", (event) => {
    if (event.key === "Escape") callback();
  });
}

// Fills `panel` with copies of the rules at `anchors`. Each rule is stated once, in the reference tables.
function showRules(panel, anchors) {
  panel.replaceChildren(...anchors.flatMap((anchor) => {
    const [nameCell, ruleCell] = document.getElementById(anchor).cells;
    const link = document.createElement("a");
    link.href = "#" + anchor;
    link.textContent = nameCell.textContent.replace(/\s*#\s*$/, "");
    const heading = document.createElement("h4");
    heading.append(link);
    return [heading, ...queryAll(":scope > p", ruleCell).map((paragraph) => paragraph.cloneNode(true))];
  }));
}

// The graph of source fields and the rules that read them.
function setUpTracer(tracer) {
  const graph = tracer.querySelector(".wired");
  const viewport = tracer.querySelector(".board");
  const svg = tracer.querySelector("svg");
  const searchInput = tracer.querySelector("input");
  const buttons = queryAll(".side button", tracer);
  const ruleButtons = new Map(queryAll("[data-rule]", tracer).map((button) => [button.dataset.rule, button]));
  const edges = queryAll(".sources button", tracer).flatMap((from) => ["feeds", "decides"].flatMap(
    (kind) => splitWords(from.dataset[kind]).map((anchor) => ({from, to: ruleButtons.get(anchor), kind}))));
  let visibleEdges = edges;

  function drawEdges() {
    const {top, width} = svg.getBoundingClientRect();
    const getCenterY = (button) => {
      const bounds = button.getBoundingClientRect();
      return bounds.top + bounds.height / 2 - top;
    };
    svg.replaceChildren(...visibleEdges.map(({from, to, kind}) => {
      const startY = getCenterY(from);
      const endY = getCenterY(to);
      const path = document.createElementNS(svg.namespaceURI, "path");
      path.setAttribute("d", `M0 ${startY} C${width / 2} ${startY} ${width / 2} ${endY} ${width} ${endY}`);
      path.setAttribute("class", kind);
      return path;
    }));
  }

  function filterButtons(selected, isVisible) {
    for (const button of buttons) {
      button.hidden = !isVisible(button);
      button.setAttribute("aria-pressed", button === selected);
    }
    for (const group of queryAll(".group", tracer)) group.hidden = !group.querySelector("button:not([hidden])");
    visibleEdges = edges.filter(({from, to}) => !from.hidden && !to.hidden);
    graph.classList.toggle("is-open", !selected);
    graph.classList.toggle("is-tall", graph.offsetHeight > viewport.clientHeight + 1);
    const visibleAnchors = [...ruleButtons.keys()].filter((anchor) => !ruleButtons.get(anchor).hidden);
    showRules(tracer.querySelector(".detail"), selected ? visibleAnchors : []);
    drawEdges();
  }

  // Hides every field that has no edge to `selected`, so that both ends of each edge are in view.
  function selectButton(selected) {
    const ownEdges = edges.filter(({from, to}) => from === selected || to === selected);
    const endpoints = new Set(ownEdges.flatMap(({from, to}) => [from, to]));
    filterButtons(selected, (button) => endpoints.has(button));
    viewport.scrollTop = 0;
  }

  function clearSelection() {
    searchInput.value = "";
    filterButtons(null, () => true);
  }

  for (const button of buttons) {
    button.addEventListener("click", () => {
      if (button.getAttribute("aria-pressed") === "true") clearSelection();
      else selectButton(button);
      button.scrollIntoView({block: "nearest"});
    });
  }
  searchInput.addEventListener("input", () => {
    const query = searchInput.value.toLowerCase();
    filterButtons(null, (button) => button.textContent.toLowerCase().includes(query));
  });
  tracer.querySelector(".all").addEventListener("click", clearSelection);
  onEscape(tracer, clearSelection);
  const initialButton = ruleButtons.get(tracer.dataset.first);
  if (initialButton) selectButton(initialButton);
  else clearSelection();
  viewport.addEventListener("scroll", drawEdges, {passive: true});
  new ResizeObserver(drawEdges).observe(graph);
}

// The input and the output of one record, side by side.
function setUpExample(example) {
  const lines = queryAll("button.line", example);
  const getRules = (line) => splitWords(line.dataset.rules);
  const getText = (line) => line.textContent.replace(/,$/, "");

  function isBulkRule(rule) {
    const outputLines = lines.filter((line) => line.closest(".after") && getRules(line).includes(rule));
    return outputLines.length > MAX_LINES_OF_SPECIFIC_RULE;
  }

  // Returns the lines on the other side that share a rule with `selected`. A bulk rule would link all its fields, so
  // it counts only for an identical line, if there is one.
  function findLinkedLines(selected) {
    const ownSide = selected.closest(".panes");
    const getSharedRules = (line) => getRules(line).filter((rule) => getRules(selected).includes(rule));
    const candidates = lines.filter((line) => !ownSide.contains(line) && getSharedRules(line).length > 0);
    const isIdentical = (line) => getText(line) === getText(selected);
    if (!candidates.some(isIdentical)) return candidates;
    return candidates.filter((line) => isIdentical(line) || !getSharedRules(line).every(isBulkRule));
  }

  function selectLine(selected) {
    const linkedLines = selected ? findLinkedLines(selected) : [];
    for (const line of lines) line.classList.toggle("linked", line === selected || linkedLines.includes(line));
    const [firstLine] = linkedLines;
    if (firstLine) firstLine.closest(".panes").scrollTop = firstLine.offsetTop - SCROLL_MARGIN_PIXELS;
    showRules(example.querySelector(".detail"), selected ? getRules(selected) : []);
  }

  for (const line of lines) line.addEventListener("click", () => selectLine(line));
  onEscape(example, () => selectLine(null));
}

// Each list of buttons is one tab stop, and the arrow keys move the focus within it.
function setUpRovingTabIndex(list) {
  const buttons = queryAll("button", list);
  const getVisibleButtons = () => buttons.filter((button) => !button.hidden);

  function setTabStop(tabStop) {
    for (const button of buttons) button.tabIndex = button === tabStop ? 0 : -1;
  }

  setTabStop(getVisibleButtons()[0]);
  list.addEventListener("focusin", (event) => setTabStop(event.target));
  new MutationObserver(() => {
    if (!list.contains(document.activeElement)) setTabStop(getVisibleButtons()[0]);
  }).observe(list, {subtree: true, attributeFilter: ["hidden"]});
  list.addEventListener("keydown", (event) => {
    const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
    if (!step) return;
    event.preventDefault();
    const visibleButtons = getVisibleButtons();
    visibleButtons[visibleButtons.indexOf(event.target) + step]?.focus();
  });
}

function setUpTableOfContents(nav) {
  const links = queryAll("a", nav);
  const getHeadingTop = (link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top;

  function markCurrentLink() {
    const currentLink = links.findLast((link) => getHeadingTop(link) < CURRENT_HEADING_PIXELS);
    for (const link of links) link.ariaCurrent = link === currentLink ? "true" : null;
  }

  nav.querySelector("details").open = !matchMedia("(max-width: 60rem)").matches;
  addEventListener("scroll", markCurrentLink, {passive: true});
}

queryAll(".tracer").forEach(setUpTracer);
queryAll(".example").forEach(setUpExample);
queryAll(".side, .panes").forEach(setUpRovingTabIndex);
setUpTableOfContents(document.querySelector("nav"));
