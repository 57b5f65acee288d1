window.heldoutProgress ??= (async () => {
  const config = document.getElementById("jupyter-config-data");
  const { baseUrl, heldoutProgress } = JSON.parse(config?.textContent ?? "{}");
  while (heldoutProgress) {
    const boxes = [...document.querySelectorAll(".heldout-progress")].filter((box) => box.offsetParent);
    if (boxes.length && !document.hidden) {
      const reply = await fetch(baseUrl + heldoutProgress).catch(() => null);
      const table = reply?.ok ? await reply.text() : "<p>Your progress cannot be reached. Is JupyterLab still running?</p>";
      for (const box of boxes.filter((box) => box.shown !== table)) box.innerHTML = box.shown = table;
    }
    await new Promise((resume) => setTimeout(resume, boxes.length ? 1000 : 200));
  }
})();
