"use strict";
// Stored text only ever becomes text nodes. The page's policy refuses anything else.
// passdown puts each of these files in the place of its line.
// include report/dom.js
// include report/memory.js
// include report/periods.js
// include report/address.js
// include report/search.js
// include report/prose.js
// include report/entries.js
// include report/lists.js
// include report/chart.js
// include report/controls.js
// include report/brief.js
// include report/place.js

function draw() {
  const query = parseQuery(view.q);
  const opened = openedSession();
  const { matches, partial } = search(entries.filter(passesFilters), query);
  const found = view.entry || view.session ? (opened?.entries ?? []) : matches.filter(isInPeriod);
  highlight = query.highlight;
  drawControls(found, partial);
  drawChart(matches);
  drawBrief(query);
  drawTimeline(found, query.words.length > 0, partial);
  drawPanels(found);
}

// A place that the history already knows gets its focus back. The browser restores its scroll position.
function arrive() {
  const isNew = !history.state;
  readAddress();
  draw();
  if (isNew) {
    writeAddress("replaceState");
    if (view.entry || view.session) revealOpened();
    else if (view.q) revealResults();
    keepPlace();
  } else restoreFocus();
}

setUpControls();
setUpChart();
setUpPlace();
onpopstate = arrive;
arrive();
