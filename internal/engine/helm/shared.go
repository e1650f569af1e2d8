package helm

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// Shared are the values that every release of a chart has below one key. The chart's schema need not know that key.
type Shared struct {
	Key    string
	Values worker.Document
}

// Share gives every release the values, in place of any with the same names. A worker gets them once, so a long
// list does not make each render slower. Call it before the first render.
func (c *Chart) Share(shared Shared) {
	encoded, _ := json.Marshal(shared) // they were decoded from JSON or YAML
	c.shared, c.digest = shared, sha256.Sum256(slices.Concat(c.digest[:], encoded))
	c.size += len(encoded)
}

// sharedValues are the values of Share, in a worker.
type sharedValues struct {
	key      string
	original object.Object
	inUse    object.Object // a copy, for a chart that could change them
}

// changesMaps matches every function that changes a map in place, and tpl, which can call any function.
var changesMaps = regexp.MustCompile(`\b(set|unset|merge|mergeOverwrite|mustMerge|mustMergeOverwrite|tpl)\b`)

func newSharedValues(shared Shared, chart parsedChart) *sharedValues {
	s := &sharedValues{key: shared.Key, original: shared.Values}
	if len(s.original) > 0 && chart.hasTemplate(changesMaps) {
		s.inUse = runtime.DeepCopyJSON(s.original)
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
	maps.Copy(below, s.forRender())

	var declared struct{ Properties map[string]json.RawMessage }
	_ = json.Unmarshal(schema, &declared) // Helm reports a broken schema
	if declared.Properties[s.key] == nil {
		values = maps.Clone(values)
		delete(values, s.key)
	}
	return values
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
