package engine

// ChartVersion is a chart that a source renders, or one of that chart's dependencies.
type ChartVersion struct{ Name, Version string }
