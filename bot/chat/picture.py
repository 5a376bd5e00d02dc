"""Draw a chart as a PNG. Importing this takes about a second, so only `jobs/easel.py` does, on its own thread."""

import io

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from bot.cards.core.card import Chart, Curve

# It brings its own ground, since it cannot know the reader's theme.
GROUND, INK, GRID, LINE, MARK = "#23252b", "#f2f3f5", "#4a4d57", "#b9a2ff", "#f1c40f"
WIDTH, PANEL, MARGIN, DPI = 4.0, 1.35, 0.75, 200
"""The three lengths are in inches. At a phone's 300 pixels a point of type is about one pixel."""
TYPE = 12


def _panel(axes: Axes, chart: Chart, curve: Curve) -> None:
    axes.set(facecolor=GROUND, xlim=(0, chart.points[-1]), ylim=(-0.04, 1.04), yticks=(0, 0.5, 0.9))
    axes.set_title(curve.title, loc="left", color=INK, size=TYPE, weight="bold", pad=5)
    axes.tick_params(colors=INK, labelsize=TYPE, length=0)
    axes.spines[:].set_visible(False)
    axes.grid(axis="y", color=GRID)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_locator(MaxNLocator(5 if chart.points[-1] < 1000 else 3, integer=True, steps=(1, 2, 5, 10)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:.0f}"))
    if curve.beneath:
        axes.fill_between(chart.points, curve.lowest, fc="none", ec=LINE, alpha=0.4, hatch="//", label=curve.beneath)
    if curve.lowest != curve.highest:
        axes.fill_between(chart.points, curve.lowest, curve.highest, color=LINE, alpha=0.45, label=chart.band)
    axes.plot(chart.points, curve.highest, color=LINE, linewidth=2.5)
    if chart.mark is not None and chart.mark <= chart.points[-1]:
        axes.axvline(chart.mark, color=MARK, linewidth=2, linestyle="--", clip_on=False)


def png(chart: Chart) -> bytes:
    figure = Figure((WIDTH, MARGIN + PANEL * len(chart.curves)), DPI, facecolor=GROUND)
    figure.set_layout_engine("constrained", w_pad=0.1, h_pad=0.07)
    panels = figure.subplots(len(chart.curves), sharex=True, squeeze=False)[:, 0]
    for axes, curve in zip(panels, chart.curves, strict=True):
        _panel(axes, chart, curve)
    panels[-1].set_xlabel(chart.across, color=INK, size=TYPE)
    if chart.mark is not None:
        label = f"{chart.marked} →" if chart.mark > chart.points[-1] else f"┇ {chart.marked}"
        panels[0].set_title(label, loc="right", color=MARK, size=TYPE, pad=5)
    keys = {label: shape for axes in panels for shape, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    if keys:
        figure.set_figheight(figure.get_figheight() + 0.25 * len(keys))
        look = {"frameon": False, "labelcolor": INK, "fontsize": TYPE - 1, "borderpad": 0, "labelspacing": 0.2}
        figure.legend(keys.values(), keys, loc="outside lower center", **look)
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()
