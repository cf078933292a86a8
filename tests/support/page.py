"""Reading a report's page, and what it should say, worked out independently."""

from scipy import stats


def tabs_of(page):
    return [tab.get_attribute("aria-controls") for tab in page.get_by_role("tab").all()]


def one_in(p):
    for step, below in {2: "1.9", 5: "4.9", 20: "19"}.items():
        if float(below) < 1 / p < step - 1e-6:
            return f"1 in {below}"
    return f"1 in {1 / p:.1f}" if 1 / p < 9.95 else f"1 in {1 / p:,.0f}"


def shown(panel):
    return " ".join(panel.locator(".readout .figure").first.inner_text().split())


def worded(p, direction):
    steps = {2: "even", 5: f"{direction} but ordinary", 20: f"leaning {direction}"}
    words = next((words for below, words in steps.items() if 1 / p < below), direction)
    return f"{one_in(p)} {words}"


def wanted(figure):
    return figure["words"] or worded(figure["p"], figure["direction"])


def binomial(count, tries, chance):
    gap = abs(count - tries * chance) - 1e-9
    return sum(
        stats.binom.pmf(k, tries, chance)
        for k in range(tries + 1)
        if abs(k - tries * chance) >= gap
    )
