from tests.course.harness import Try

XY = "x, y = penguins.flipper_length, penguins.body_mass\n"
FIT = "lm('body_mass ~ flipper_length', penguins)"
FUNCTION = "def least_squares(x, y):\n    "
SUMS = FUNCTION + "b = x.cov(y) / x.var()\n    a = y.mean() - b * x.mean()\n    "

TRIES = [
    Try("slope", f"slope = {FIT}.coef['flipper_length']", None),
    Try("slope", "slope = round(slope, 2)", None),
    Try("slope", XY + "slope = x.cov(y) / y.var()", "swapped x and y"),
    Try("slope", XY + "slope = (x * y).sum() / (x * x).sum()", "left out the intercept"),
    Try("slope", XY + "slope = x.corr(y)", "gave the correlation for the slope"),
    Try("slope", XY + "slope = np.polyfit(x, y, 1)[1]", "gave the intercept for the slope"),
    Try("slope", XY + "slope = np.cov(x, y)[0, 1] / np.var(x)", "mixed n and n - 1"),
    Try("intercept", XY + "intercept = y.mean()", "gave the mean of y for the intercept"),
    Try(
        "intercept", XY + "intercept = y.mean() + slope * x.mean()", "added slope × mean to get the intercept"
    ),
    Try("intercept", XY + "intercept = np.polyfit(x, y, 1)[0]", "gave the slope for the intercept"),
    Try("intercept", XY + "intercept = x.mean() - slope * y.mean()", "exchanged the means in the intercept"),
    Try("least_squares", SUMS + "return [a, b]", None),
    Try("least_squares", SUMS + "return b, a", "gave the slope before the intercept"),
    Try("least_squares", FUNCTION + "return np.polyfit(x, y, 1)[::-1]", "called a ready-made function"),
    Try(
        "least_squares",
        FUNCTION + "return intercept, slope",
        "used the notebook's variables inside a function",
    ),
    Try("mass_gap", "mass_gap = intercept + 15 * slope", "added the intercept to a difference"),
    Try("mass_gap", "mass_gap = slope", "gave the change for one unit"),
    Try("mass_at_205", f"mass_at_205 = {FIT}.predict({{'flipper_length': 205}})", None),
    Try("mass_at_205", "mass_at_205 = 205 * slope", "predicted without the intercept"),
    Try("residuals", f"residuals = {FIT}.residuals.sort_values()", None),
    Try("residuals", "residuals = list(residuals.round(1))", None),
    Try("residuals", f"residuals = {FIT}.fitted - penguins.body_mass", "flipped the residual's sign"),
    Try("residuals", f"residuals = {FIT}.fitted", "gave predictions for residuals"),
    Try("residuals", "residuals = abs(residuals)", "dropped the residuals' signs"),
    Try("residuals", XY + "residuals = y - intercept + slope * x", "subtracted only the intercept"),
    Try("worst_fit", "worst_fit = str(worst_fit)", None),
    Try(
        "worst_fit",
        "worst_fit = ({residuals.idxmin(), residuals.idxmax()} - {worst_fit}).pop()",
        "looked at one side of the line only",
    ),
    Try("worst_fit", "worst_fit = np.argmax(abs(residuals))", "gave a position for a label"),
    Try(
        "worst_fit",
        "worst_fit = penguins.body_mass.idxmax()",
        "took the largest response for the largest residual",
    ),
    Try("sst", XY + "sst = y @ y", "did not centre SST"),
    Try("sst", XY + "sst = np.var(y)", "gave a variance for SST"),
    Try("sst", XY + "sst = y.var() * 60", "mixed n and n - 1"),
    Try("sst", XY + "sst = np.sum(y - y.mean()) ** 2", "squared after summing"),
    Try("sse", "sse = residuals.sum() ** 2", "squared after summing"),
    Try("sse", "sse = np.mean(residuals**2)", "averaged the squares for SSE"),
    Try("sse", "sse = sum(abs(residuals))", "summed absolute residuals for SSE"),
    Try("sse", "sse = residuals.abs().sum() ** 2", "squared after summing"),
    Try("r2", XY + "r2 = round(x.corr(y) ** 2, 3)", None),
    Try("r2", XY + "r2 = x.corr(y)", "gave r for R²"),
    Try("r2", "r2 = sse / sst", "gave 1 - R² for R²"),
    Try("r2", XY + "r2 = 1 - sse / (y @ y)", "did not centre SST"),
    Try("r2", f"r2 = {FIT}.summary().adj_r_squared", "gave adjusted R² for R²"),
    Try("r2", "r2 = 1 - sst / sse", "divided SST by SSE"),
    Try("reverse_slope", "reverse_slope = 1 / slope", "inverted the slope of the other line"),
    Try("reverse_slope", "reverse_slope = slope", "swapped x and y"),
]
