// The grip above the tabs sets their share of the column's height, in per cent.

const keyStep = 6;

export function startGrip(): void {
  const grip = document.querySelector<HTMLElement>("[data-grip]");
  const bench = grip?.closest<HTMLElement>(".workbench");
  if (!grip || !bench) {
    return;
  }
  const resize = (share: number): void => {
    const bounded = Math.min(Math.max(share, Number(grip.ariaValueMin)), Number(grip.ariaValueMax));
    grip.ariaValueNow = bounded.toFixed(0);
    bench.style.setProperty("--tabs-share", bounded.toFixed(1));
  };
  grip.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    grip.setPointerCapture(event.pointerId);
  });
  grip.addEventListener("pointermove", (event) => {
    if (grip.hasPointerCapture(event.pointerId)) {
      const { bottom, height } = bench.getBoundingClientRect();
      resize((100 * (bottom - event.clientY)) / height);
    }
  });
  grip.addEventListener("keydown", (event) => {
    if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      event.preventDefault();
      resize(Number(grip.ariaValueNow) + (event.key === "ArrowUp" ? keyStep : -keyStep));
    }
  });
}
