package helm

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/releaseutil"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// parsedChart is a chart as one major version of Helm has loaded it. Rendering leaves it unchanged.
type parsedChart struct {
	// Of the chart, and of each of its subcharts.
	templates [][]byte
	defaults  []object.Object

	execute func(options Options, values object.Object, shared *sharedValues) (*output, error)
	split   func(text string) map[string]string // Helm's SplitManifests
	trim    func(text string) string            // what split does to a file without a separator
	// sort returns the documents of all files, in Helm's order with the hooks last.
	sort func(files map[string]string, options Options) ([]releaseutil.Manifest, error)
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
	shared    *sharedValues
	listsAPIs bool
	lastReads engine.Reads // of the last run, even if it failed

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
		parsedChart: parsed, shared: newSharedValues(shared, parsed), listsAPIs: slices.ContainsFunc(parsed.templates, listsAPIs),
		crds: map[releaseutil.Manifest][]Document{}, large: map[string]largeFile{},
	}
	return c.charts[key], nil
}

// Shared are the values that every release of a chart has below one key. The chart's schema need not know that key.
type Shared struct {
	Key    string
	Values worker.Document
}

// Share gives every release the values, in place of any with the same names. A worker gets them once, so a long
// list does not make each render slower. Call it before the first render.
func (c *Chart) Share(shared Shared) {
	encoded := object.Encode(shared)
	c.shared, c.digest = shared, sha256.Sum256(slices.Concat(c.digest[:], encoded))
	c.size += len(encoded)
}

// sharedValues are the values of Share, in a worker.
type sharedValues struct {
	key       string
	original  object.Object
	inUse     object.Object // a copy if mayChange is set, and otherwise the original
	mayChange bool          // a template of the chart could change them
}

// changesMaps matches every function that changes a map in place, and tpl, which can call any function.
var changesMaps = regexp.MustCompile(`\b(set|unset|merge|mergeOverwrite|mustMerge|mustMergeOverwrite|tpl)\b`)

func newSharedValues(shared Shared, chart parsedChart) *sharedValues {
	s := &sharedValues{key: shared.Key, original: shared.Values}
	s.mayChange = len(s.original) > 0 && slices.ContainsFunc(chart.templates, changesMaps.Match)
	if !s.mayChange {
		s.inUse = s.original
	}
	return s
}

// addTo is for a release's final values, since Helm makes several deep copies on the way there. It returns the
// values that the chart's schema gets to see: without the key, unless the schema declares it.
func (s *sharedValues) addTo(values object.Object, schema []byte) (forSchema object.Object) {
	below, isShared := values[s.key].(object.Object)
	if s.key == "" || !isShared {
		return values
	}
	if s.mayChange && !object.Equal(s.inUse, s.original) { // this is the first render, or an earlier one changed them
		s.inUse = runtime.DeepCopyJSON(s.original)
	}
	maps.Copy(below, s.inUse)

	var declared struct{ Properties map[string]json.RawMessage }
	_ = json.Unmarshal(schema, &declared) // Helm reports a broken schema
	if declared.Properties[s.key] == nil {
		values = maps.Clone(values)
		delete(values, s.key)
	}
	return values
}
