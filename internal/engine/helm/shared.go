package helm

import (
	"crypto/sha256"
	"encoding/json"
	"regexp"
	"slices"

	"helm.sh/helm/v3/pkg/chart"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/argocd-roster/roster/internal/core/object"
)

// Share gives every release the same values below its standard key, in place of any with the same names. A worker
// gets them once, so a long list does not make each render slower. Call it before the first render.
func (c *Chart) Share(values object.Object) {
	encoded, _ := json.Marshal(values) // they were decoded from JSON or YAML
	c.shared, c.digest = values, sha256.Sum256(slices.Concat(c.digest[:], encoded))
	c.size += len(encoded)
}

// sharedValues are the values of Share, in a worker.
type sharedValues struct {
	original object.Object
	inUse    object.Object // a copy, for a chart that could change them
}

// changesMaps matches every function that changes a map in place, and tpl, which can call any function.
var changesMaps = regexp.MustCompile(`\b(set|unset|merge|mergeOverwrite|mustMerge|mustMergeOverwrite|tpl)\b`)

func newSharedValues(values object.Object, loaded *chart.Chart) *sharedValues {
	shared := &sharedValues{original: values}
	if len(values) > 0 && mayChangeMaps(loaded) {
		shared.inUse = runtime.DeepCopyJSON(values)
	}
	return shared
}

func mayChangeMaps(c *chart.Chart) bool {
	inTemplate := func(file *chart.File) bool { return changesMaps.Match(file.Data) }
	return slices.ContainsFunc(c.Templates, inTemplate) || slices.ContainsFunc(c.Dependencies(), mayChangeMaps)
}

// forRender returns the values without what an earlier render did to them.
func (s *sharedValues) forRender() object.Object {
	if s.inUse == nil {
		return s.original
	}
	if !object.Equal(s.inUse, s.original) {
		s.inUse = runtime.DeepCopyJSON(s.original)
	}
	return s.inUse
}
