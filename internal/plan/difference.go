package plan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/kube"
)

// Difference is how two versions of an object differ, without secrets or random values.
type Difference struct {
	Diff       string // unified, without file names
	FoldedDiff string // the same without the noise; "" if there is nothing else
	Noise      Noise
	Fields     []Field

	highlights            []Highlight // with nothing but their kinds and values
	keysBefore, keysAfter []storeKey  // that an ExternalSecret reads
}

// Field is one changed value. From or To is empty where the value is absent.
type Field struct {
	Path string `json:"path"`
	From string `json:"from"`
	To   string `json:"to"`
}

// renders are a resource as each of two seeds gives it, which shows what is random in it. Both are nil if it is absent.
type renders struct{ first, second *kube.Resource }

func (r renders) withSecond(all map[kube.ResourceKey]*kube.Resource) renders {
	if r.first != nil {
		r.second = cmp.Or(all[r.first.ResourceKey], r.first)
	}
	return r
}

// differ works out each difference once, since many clusters get the same objects.
type differ struct {
	secrets *mask.Secrets
	decode  func(*kube.Resource) object.Object
	known   parallel.Memo[[4]kube.ContentID, Difference]
}

func (d *differ) between(before, after renders) Difference {
	key := [...]kube.ContentID{before.first.ContentID(), before.second.ContentID(), after.first.ContentID(), after.second.ContentID()}
	return d.known.Get(key, func() Difference {
		return differenceOf(d.secrets.Objects(object.WithoutUnstable(d.decodeBoth(before), d.decodeBoth(after))))
	})
}

func (d *differ) decodeBoth(r renders) object.Renders {
	first := d.decode(r.first)
	if r.first.ContentID() == r.second.ContentID() {
		return object.Renders{First: first, Second: first}
	}
	return object.Renders{First: first, Second: d.decode(r.second)}
}

// differenceOf takes two masked versions, either of which may be nil.
func differenceOf(before, after object.Object) Difference {
	d := Difference{Diff: unifiedDiff(before, after), Fields: changedFields("", before, after), highlights: highlightsOf(before, after)}
	d.FoldedDiff, d.keysBefore, d.keysAfter = d.Diff, storeKeysOf(before), storeKeysOf(after)
	if folded := foldNoise(before, after); folded.isEdited {
		d.FoldedDiff, d.Noise = unifiedDiff(folded.before, folded.after), folded.Noise
	}
	return d
}

// unifiedDiff compares two objects as YAML, without file names. Either may be nil.
func unifiedDiff(before, after object.Object) string {
	text := func(obj object.Object) string {
		if obj == nil {
			return ""
		}
		return string(object.AppendYAML(nil, obj))
	}
	old, updated := text(before), text(after)
	edits := []udiff.Edit{{End: len(old), New: updated}}
	if before != nil && after != nil {
		edits = udiff.Lines(old, updated)
	}
	patch, _ := udiff.ToUnified("", "", old, edits, udiff.DefaultContextLines) // the edits are within the text
	return patch[max(0, strings.Index(patch, "@@")):]
}

// changedFields lists the values that differ below a path, down to the smallest that both sides have.
func changedFields(path string, before, after any) []Field {
	if object.Equal(before, after) {
		return nil
	}
	oldMap, wasMap := before.(object.Object)
	newMap, isMap := after.(object.Object)
	oldList, wasList := before.([]any)
	newList, isList := after.([]any)
	bothMaps := (wasMap || before == nil) && (isMap || after == nil) && len(oldMap)+len(newMap) > 0

	var fields []Field
	switch {
	case bothMaps:
		for _, key := range lists.KeysOfBoth(oldMap, newMap) {
			fields = append(fields, changedFields(strings.TrimPrefix(path+"."+key, "."), oldMap[key], newMap[key])...)
		}
	case wasList && isList && len(oldList) == len(newList):
		for i := range oldList {
			fields = append(fields, changedFields(fmt.Sprintf("%s[%d]", path, i), oldList[i], newList[i])...)
		}
	default:
		fields = []Field{{Path: path, From: formatValue(before), To: formatValue(after)}}
	}
	return fields
}

func formatValue(value any) string {
	if text, isString := value.(string); isString && text != "" || value == nil {
		return text
	}
	return string(object.Encode(value))
}
