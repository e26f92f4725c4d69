/** Figures are laid out for Libertinus Serif, which few machines have. Whatever stands in is scaled to its widths. */
const STYLE = `<style>text{font-family:"Libertinus Serif","Times New Roman","Liberation Serif",serif;font-size-adjust:ch-width .475}</style>`;

/** A figure's SVG, for a browser. */
export function onScreen(svg: string): string {
  return svg.replace(/^<svg [^>]*[^/]>/, (tag) => tag + STYLE);
}
