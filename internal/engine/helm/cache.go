package helm

import (
	"crypto/sha256"
	"regexp"

	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/releaseutil"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/object"
)

// parsedChart is a chart as one major version of Helm has loaded it. Rendering leaves it unchanged.
type parsedChart interface {
	execute(options Options, values object.Object, shared *sharedValues) (*output, error)
	// hasTemplate reports whether a template of the chart or of a subchart matches.
	hasTemplate(pattern *regexp.Regexp) bool
	// defaults returns the values of the chart, and of each of its subcharts.
	defaults() []object.Object
	// split returns the documents of a rendered file, and sort those of all files, in Helm's order with the hooks last.
	split(text string) []string
	sort(files map[string]string, options Options) ([]releaseutil.Manifest, error)
}

// output is the text that a chart gives.
type output struct {
	crds  []releaseutil.Manifest
	files map[string]string // by template
}

// chartCache is a worker's memory of the charts that it rendered last. A worker runs one task at a time.
type chartCache struct {
	charts map[cacheKey]*cachedChart
	size   int
}

// cacheBytes bounds the files of the charts that a worker keeps. Parsed, they take a few times as much.
const cacheBytes = 24 << 20

// alwaysSendBytes is the size of chart below which sending it costs less than asking whether the worker has it.
const alwaysSendBytes = 64 << 10

type cacheKey struct {
	digest [sha256.Size]byte
	helm   Version
}

type cachedChart struct {
	parsedChart
	shared *sharedValues

	// Decoding CRDs often takes longer than the templates do.
	crds  map[releaseutil.Manifest][]Document
	large map[string]largeFile // by template, as it was rendered last
}

func (c *chartCache) load(key cacheKey, files []*loader.BufferedFile, shared Shared) (*cachedChart, error) {
	if chart := c.charts[key]; chart != nil {
		return chart, nil
	}
	size, err := unpackedSize(files, limit.ChartBytes, 0)
	if err != nil {
		return nil, err
	}
	if c.charts == nil || c.size+size > cacheBytes {
		c.charts, c.size = map[cacheKey]*cachedChart{}, 0
	}
	parse := parseWithHelm4
	if key.helm == Version3 {
		parse = parseWithHelm3
	}
	parsed, err := parse(files)
	if err != nil {
		return nil, err
	}
	c.size += size
	c.charts[key] = &cachedChart{
		parsedChart: parsed, shared: newSharedValues(shared, parsed),
		crds: map[releaseutil.Manifest][]Document{}, large: map[string]largeFile{},
	}
	return c.charts[key], nil
}
