package plan

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/kube"
)

// Noise counts the changed values that tell a reviewer nothing.
type Noise struct {
	VersionLabels int `json:"versionLabels"`
	Checksums     int `json:"checksums"`
	Descriptions  int `json:"descriptions"` // in CRDs
}

// Plus adds two counts.
func (n Noise) Plus(other Noise) Noise {
	return Noise{n.VersionLabels + other.VersionLabels, n.Checksums + other.Checksums, n.Descriptions + other.Descriptions}
}

// foldedValue is what a folded diff shows for a label or a checksum.
const foldedValue = "(folded)"

// folding is two versions of an object, with their noise made equal.
type folding struct {
	Noise
	before, after object.Object
	isEdited      bool
}

// foldNoise leaves a label that comes or goes, since something may select by it. Either version may be nil.
func foldNoise(before, after object.Object) *folding {
	f := &folding{before: before, after: after}
	if !isCRD(before) && !isCRD(after) {
		f.foldMetadataBelow(nil, before, after)
		return f
	}
	f.foldMetadata([]string{"metadata"}, true)
	old, updated := map[string]string{}, map[string]string{}
	f.before = object.Get[object.Object](withoutDescriptions(f.before, "", old))
	f.after = object.Get[object.Object](withoutDescriptions(f.after, "", updated))
	f.Descriptions = len(lists.Filter(lists.KeysOfBoth(old, updated), func(place string) bool { return old[place] != updated[place] }))
	f.isEdited = f.isEdited || f.Descriptions > 0
	return f
}

func isCRD(obj object.Object) bool { return obj["kind"] == kube.CustomResourceDefinition.Kind }

// foldMetadataBelow finds the object's own metadata, and that of its templates.
func (f *folding) foldMetadataBelow(path []string, before, after object.Object) {
	for _, key := range lists.KeysOfBoth(before, after) {
		old, updated := object.Get[object.Object](before, key), object.Get[object.Object](after, key)
		switch below := append(slices.Clip(path), key); {
		case key == "metadata" || key == "podMetadata":
			f.foldMetadata(below, false)
		case old != nil || updated != nil:
			f.foldMetadataBelow(below, old, updated)
		}
	}
}

var (
	versionLabels = []string{"helm.sh/chart", "chart", "app.kubernetes.io/version"}
	checksumKey   = lazy.Regexp(`(?i)^checksum/|(checksum|hash|sha256sum)[^/]*$`)
	checksum      = lazy.Regexp(`^(sha256:)?[0-9a-f]{16,}$`)
)

func (f *folding) foldMetadata(path []string, isOfCRD bool) {
	for _, field := range []string{"labels", "annotations"} {
		at := append(slices.Clip(path), field)
		old, updated := object.Texts(f.before, at...), object.Texts(f.after, at...)
		for _, key := range lists.KeysOfBoth(old, updated) {
			isChanged := old[key] != updated[key] && old[key] != "" && updated[key] != ""
			isVersion := field == "labels" && slices.Contains(versionLabels, key) || isOfCRD && strings.HasSuffix(key, "/version")
			switch {
			case isVersion && isChanged:
				f.VersionLabels++
			// One that stays is folded too, since it may differ from cluster to cluster.
			case field == "annotations" && isChecksum(key, old[key]) && isChecksum(key, updated[key]):
				if old[key] != updated[key] {
					f.Checksums++
				}
			default:
				continue
			}
			f.before, f.after = withFolded(f.before, append(at, key)), withFolded(f.after, append(at, key))
			f.isEdited = true
		}
	}
}

// isChecksum takes "" for a version without the annotation. A hidden value may be anything, unless its key is plain.
func isChecksum(key, value string) bool {
	if value == mask.Hidden || value == mask.Changed {
		return strings.HasPrefix(key, "checksum/")
	}
	return checksumKey().MatchString(key) && (value == "" || checksum().MatchString(value))
}

func withFolded(obj object.Object, path []string) object.Object {
	if object.Lookup(obj, path) == nil {
		return obj
	}
	return object.Get[object.Object](object.With(obj, path, foldedValue))
}

// withoutDescriptions copies a part of a CRD, and records the descriptions that it drops by their places.
func withoutDescriptions(value any, place string, dropped map[string]string) any {
	if items, isList := value.([]any); isList {
		return lists.Map(items, func(item any) any {
			return withoutDescriptions(item, place+"["+object.Get[string](item, "name")+"]", dropped)
		})
	}
	fields := object.Get[object.Object](value)
	if fields == nil {
		return value
	}
	copied := make(object.Object, len(fields))
	for key, child := range fields {
		text, isText := child.(string)
		isData := (key == "default" || key == "enum") && !strings.HasSuffix(place, ".properties")
		switch {
		case key == "description" && isText && strings.HasPrefix(place, ".spec"):
			dropped[place] = text
		case isData:
			copied[key] = child
		default:
			copied[key] = withoutDescriptions(child, place+"."+key, dropped)
		}
	}
	return copied
}
