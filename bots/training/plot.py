"""The duel's fitness plot, and the finish that every trainer's plot gets."""

import io

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bots.training.checkpoint import Run


def as_svg(figure: Figure) -> bytes:
    """Of one plot over whole steps, such as generations."""
    [axes] = figure.axes
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return image.getvalue()


def fitness_plot(run: Run) -> bytes:
    """As SVG."""
    figure = Figure(figsize=(6.5, 3.4), layout="constrained")
    axes = figure.add_subplot()
    best, mean = zip(*run.history, strict=True)
    axes.plot(best, color="#0072b2", marker=".", label="Best")
    axes.plot(mean, color="#666666", linestyle="--", label="Mean")
    axes.set(xlabel="Generation", ylabel=f"Fitness in one match of {run.settings.seconds:g} s")
    axes.legend(frameon=False)
    return as_svg(figure)
